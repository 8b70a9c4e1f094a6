/* The engine's use of GStreamer's CUDA library. A build without it has a stub, with no device. */
#pragma once

#include "engine.h"

/* Whether GStreamer can put frames on that device, and the kernels can run there. */
gboolean gst_ek_cuda_can_use(int device);

GstEkCuda *gst_ek_cuda_new(GstElement *element);
void gst_ek_cuda_free(GstEkCuda *cuda);

/* Here and below, `device` is the value of cuda-device-id. This gives the device that frames are
 * going to be on: that one, or else upstream's, or else the first. */
int gst_ek_cuda_expected_device(GstEkCuda *cuda, int device);

/* Finds or makes the pipeline's CUDA context. */
gboolean gst_ek_cuda_open(GstEkCuda *cuda, int device);

/* Lets go of what frames needed. The EkContext must be freed first. */
void gst_ek_cuda_close(GstEkCuda *cuda);

void gst_ek_cuda_set_context(GstEkCuda *cuda, GstContext *context, int device);
gboolean gst_ek_cuda_answer_context_query(GstEkCuda *cuda, GstQuery *query);

/* Makes the first pool of an allocation query a CUDA pool of the open context. */
gboolean gst_ek_cuda_add_pool(GstEkCuda *cuda, GstQuery *query);

/* These need an open context, and are as in engine.h. */
gboolean gst_ek_cuda_follow(GstEkCuda *cuda, GstBuffer *input, int device);
EkStatus gst_ek_cuda_begin(GstEkCuda *cuda, EkContext *context, GstBuffer *output);
gboolean gst_ek_cuda_map(GstEkCuda *cuda, GstEkFrame *frame, const GstVideoInfo *info,
                         GstBuffer *buffer, GstMapFlags flags);
gboolean gst_ek_cuda_end(GstEkCuda *cuda);
gboolean gst_ek_cuda_pass_on(GstEkCuda *cuda, GstBuffer *input);
