/* With no device, CUDA caps are never accepted, so nothing here is ever opened. */
#include "cudamemory.h"

gboolean gst_ek_cuda_can_use(int device)
{
  return FALSE;
}

GstEkCuda *gst_ek_cuda_new(GstElement *element)
{
  return NULL;
}

void gst_ek_cuda_free(GstEkCuda *cuda)
{
}

int gst_ek_cuda_expected_device(GstEkCuda *cuda, int device)
{
  return 0;
}

gboolean gst_ek_cuda_open(GstEkCuda *cuda, int device)
{
  return FALSE;
}

void gst_ek_cuda_close(GstEkCuda *cuda)
{
}

void gst_ek_cuda_set_context(GstEkCuda *cuda, GstContext *context, int device)
{
}

gboolean gst_ek_cuda_answer_context_query(GstEkCuda *cuda, GstQuery *query)
{
  return FALSE;
}

gboolean gst_ek_cuda_add_pool(GstEkCuda *cuda, GstQuery *query)
{
  return FALSE;
}

gboolean gst_ek_cuda_follow(GstEkCuda *cuda, GstBuffer *input, int device)
{
  return FALSE;
}

EkStatus gst_ek_cuda_begin(GstEkCuda *cuda, EkContext *context, GstBuffer *output)
{
  return EK_ERROR_CUDA;
}

gboolean gst_ek_cuda_map(GstEkCuda *cuda, GstEkFrame *frame, const GstVideoInfo *info,
                         GstBuffer *buffer, GstMapFlags flags)
{
  return FALSE;
}

gboolean gst_ek_cuda_end(GstEkCuda *cuda)
{
  return FALSE;
}

gboolean gst_ek_cuda_pass_on(GstEkCuda *cuda, GstBuffer *input)
{
  return FALSE;
}
