#include "analytics.h"

GstMeta *gst_ek_analytics_of(GstBuffer *frame)
{
  return NULL;
}

guint gst_ek_analytics_length(GstMeta *meta)
{
  return 0;
}

gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection)
{
  return FALSE;
}

gboolean gst_ek_analytics_mask(GstMeta *meta, guint id, EkRect *place)
{
  return FALSE;
}

gboolean gst_ek_analytics_track(GstMeta *meta, guint id, guint64 *track)
{
  return FALSE;
}

gboolean gst_ek_analytics_are_alike(GstMeta *meta, guint id, GstMeta *other, guint other_id)
{
  return FALSE;
}

GArray *gst_ek_analytics_relations(GstMeta *meta)
{
  return g_array_new(FALSE, FALSE, sizeof(GstEkRelation));
}

void gst_ek_analytics_reserve(GstBuffer *output, gsize count)
{
}

guint gst_ek_analytics_add_detection(GstMeta *meta, const GstEkDetection *detection)
{
  return GST_EK_NO_ENTRY;
}

guint gst_ek_analytics_move_entry(GstBuffer *output, GstMeta *to, GstBuffer *input, GstMeta *meta,
                                  guint id, const GstEkMove *move)
{
  return GST_EK_NO_ENTRY;
}

void gst_ek_analytics_relate(GstMeta *meta, GstEkRelation relation)
{
}

void gst_ek_analytics_set_parent(GstMeta *meta, guint id, guint parent)
{
}

gboolean gst_ek_relation_contains(GstEkRelation relation)
{
  return FALSE;
}

gboolean gst_ek_relation_is_part(GstEkRelation relation)
{
  return FALSE;
}

guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move)
{
  return NULL;
}

void gst_ek_analytics_move_some(GstBuffer *output, GstMeta *meta, GstBuffer *input, GArray *entries,
                                gboolean with_details, const GstEkMove *move)
{
}
