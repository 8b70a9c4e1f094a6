/* Draws a batch whose size has been agreed. */
#pragma once

#include "batch.h"

/* Places the pictures, draws them into `output`, which `info` describes, and adds the metas. A
 * failure has posted its error. */
gboolean gst_ek_batch_render(GstEkBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                             GstBuffer *output);
