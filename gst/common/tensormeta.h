/* GstTensorMeta, which GStreamer has from 1.26 on. A build without it adds none. */
#pragma once

#include <gst/gst.h>

#include "edgekit.h"

#define GST_EK_BATCH_TENSOR "padstack-batch"

/* Says that all of a finished buffer is a dense array of U8, U16, F16 or F32. */
void gst_ek_tensor_meta_add(GstBuffer *buffer, GQuark id, EkSampleType type, const gsize dims[4]);

gboolean gst_ek_is_tensor_meta(const GstMeta *meta);

/* Whether the meta holds a batch's pixels, which drawing the frame anew makes stale. */
gboolean gst_ek_is_batch_tensor(const GstMeta *meta);
