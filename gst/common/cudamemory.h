/* The engine's use of GStreamer's CUDA library. A build without it has a stub, with no device. */
#pragma once

#include "engine.h"

/* Whether the first device can run the kernels. */
gboolean gst_ek_cuda_has_device(void);

GstEkCuda *gst_ek_cuda_new(GstElement *element);
void gst_ek_cuda_free(GstEkCuda *cuda);

/* Finds or makes the pipeline's CUDA context. */
gboolean gst_ek_cuda_open(GstEkCuda *cuda);

/* Lets go of what frames needed. The EkContext must be freed first. */
void gst_ek_cuda_close(GstEkCuda *cuda);

void gst_ek_cuda_set_context(GstEkCuda *cuda, GstContext *context);
gboolean gst_ek_cuda_answer_context_query(GstEkCuda *cuda, GstQuery *query);

/* Makes the first pool of an allocation query a CUDA pool of the open context. */
gboolean gst_ek_cuda_add_pool(GstEkCuda *cuda, GstQuery *query);

/* These need an open context, and are as in engine.h. */
gboolean gst_ek_cuda_follow(GstEkCuda *cuda, GstBuffer *input);
EkStatus gst_ek_cuda_begin(GstEkCuda *cuda, EkContext *context, GstBuffer *output);
gboolean gst_ek_cuda_map(GstEkCuda *cuda, GstEkFrame *frame, const GstVideoInfo *info,
                         GstBuffer *buffer, GstMapFlags flags);
gboolean gst_ek_cuda_end(GstEkCuda *cuda);
