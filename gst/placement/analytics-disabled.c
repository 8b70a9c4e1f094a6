#include "analytics.h"

GArray *gst_ek_detections(GstMeta *meta)
{
  return NULL;
}

gsize gst_ek_analytics_count(GstBuffer *frame)
{
  return 0;
}

void gst_ek_analytics_reserve(GstBuffer *output, gsize count)
{
}

gboolean gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                   const GstEkMove *move)
{
  return FALSE;
}

void gst_ek_analytics_move_one(GstBuffer *output, GstMeta *meta, GstBuffer *input, guint id,
                               gboolean with_details, const GstEkMove *move)
{
}
