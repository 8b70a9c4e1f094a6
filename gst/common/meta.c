#include "meta.h"

const GstMetaInfo *gst_ek_custom_meta_register(const char *name,
                                               GstCustomMetaTransformFunction transform)
{
  static const char *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                               GST_META_TAG_VIDEO_ORIENTATION_STR, NULL};
  const GstMetaInfo *known = gst_meta_get_info(name);

  return known ? known : gst_meta_register_custom(name, tags, transform, NULL, NULL);
}

static gboolean keeps_size(const GstVideoMetaTransform *scale)
{
  return scale->in_info->width == scale->out_info->width &&
         scale->in_info->height == scale->out_info->height;
}

/* videoconvert calls its copy a scaling. */
gboolean gst_ek_custom_meta_keep_if_unmoved(GstBuffer *output, GstCustomMeta *meta,
                                            GstBuffer *input, GQuark type, gpointer data,
                                            gpointer user_data)
{
  const GstStructure *fields = gst_custom_meta_get_structure(meta);

  if (!GST_META_TRANSFORM_IS_COPY(type) &&
      !(GST_VIDEO_META_TRANSFORM_IS_SCALE(type) && keeps_size(data)))
    return FALSE;

  GstStructure *copy = gst_custom_meta_get_structure(
      (GstCustomMeta *)gst_buffer_add_meta(output, meta->meta.info, NULL));
  for (gint i = 0; i < gst_structure_n_fields(fields); i++) {
    const char *name = gst_structure_nth_field_name(fields, i);
    gst_structure_set_value(copy, name, gst_structure_get_value(fields, name));
  }
  return TRUE;
}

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
