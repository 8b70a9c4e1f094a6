#include "analytics.h"

GstMeta *gst_ek_analytics_of(GstBuffer *frame)
{
  return NULL;
}

gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection)
{
  return FALSE;
}

gsize gst_ek_analytics_count(GstBuffer *frame)
{
  return 0;
}

void gst_ek_analytics_reserve(GstBuffer *output, gsize count)
{
}

guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move)
{
  return NULL;
}

guint gst_ek_analytics_move_one(GstBuffer *output, GstMeta *meta, GstBuffer *input, guint id,
                                gboolean with_details, const GstEkMove *move)
{
  return id;
}
