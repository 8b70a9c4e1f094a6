#include "metacopy.h"

gboolean gst_ek_is_analytics(const GstMeta *meta)
{
  return g_str_has_prefix(g_type_name(meta->info->api), "GstAnalyticsRelationMeta");
}

/* A scaling by 1 works on every release. */
void gst_ek_copy_analytics(GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  GstVideoInfo unit;
  GstVideoMetaTransform by_one = {&unit, &unit};

  gst_video_info_set_format(&unit, GST_VIDEO_FORMAT_GRAY8, 1, 1);
  meta->info->transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(),
                             &by_one);
}

GstBuffer *gst_ek_buffer_copy_deep(GstBuffer *buffer)
{
  GstBuffer *copy = gst_buffer_copy_deep(buffer);
  gpointer state = NULL;

  for (GstMeta *meta; copy && (meta = gst_buffer_iterate_meta(buffer, &state));) {
    GstMeta *copied = gst_ek_is_analytics(meta) ? gst_buffer_get_meta(copy, meta->info->api) : NULL;

    if (copied && gst_buffer_remove_meta(copy, copied))
      gst_ek_copy_analytics(copy, meta, buffer);
  }
  return copy;
}
