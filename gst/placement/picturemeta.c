#include "picturemeta.h"

#include "matrix.h"

#define META_NAME "GstPadBorderMeta"

static const GstMetaInfo *meta_info;

static gboolean read_fields(GstCustomMeta *meta, GstEkMapping *mapping)
{
  return meta && gst_structure_get(gst_custom_meta_get_structure(meta), "x", G_TYPE_INT,
                                   &mapping->picture.x, "y", G_TYPE_INT, &mapping->picture.y,
                                   "width", G_TYPE_INT, &mapping->picture.width, "height",
                                   G_TYPE_INT, &mapping->picture.height, "source-width", G_TYPE_INT,
                                   &mapping->source.width, "source-height", G_TYPE_INT,
                                   &mapping->source.height, NULL);
}

static void write_fields(GstStructure *fields, const GstEkMapping *mapping)
{
  gst_structure_set(fields, "x", G_TYPE_INT, mapping->picture.x, "y", G_TYPE_INT,
                    mapping->picture.y, "width", G_TYPE_INT, mapping->picture.width, "height",
                    G_TYPE_INT, mapping->picture.height, "source-width", G_TYPE_INT,
                    mapping->source.width, "source-height", G_TYPE_INT, mapping->source.height,
                    NULL);
}

static GstStructure *fields_of(GstBuffer *buffer)
{
  GstCustomMeta *meta =
      meta_info ? (GstCustomMeta *)gst_buffer_get_meta(buffer, meta_info->api) : NULL;
  return meta ? gst_custom_meta_get_structure(meta) : NULL;
}

static gboolean is_stale(GstBuffer *buffer)
{
  const GstStructure *fields = fields_of(buffer);
  gboolean stale = FALSE;

  return fields && gst_structure_get_boolean(fields, "stale", &stale) && stale;
}

static GstStructure *add_meta(GstBuffer *buffer, GstEkSize frame, gboolean stale)
{
  GstStructure *fields =
      gst_custom_meta_get_structure((GstCustomMeta *)gst_buffer_add_meta(buffer, meta_info, NULL));

  gst_structure_set(fields, "frame-width", G_TYPE_INT, frame.width, "frame-height", G_TYPE_INT,
                    frame.height, "stale", G_TYPE_BOOLEAN, stale, NULL);
  return fields;
}

/* Any video filter copies metas as they are, videoflip too. All that shows is that the pixels are
 * in new memory. Memory of another kind means an upload or a download. */
static gboolean is_redrawn(GstBuffer *output, GstBuffer *input)
{
  if (!gst_buffer_n_memory(output) || !gst_buffer_n_memory(input))
    return FALSE;

  const GstMemory *new = gst_buffer_peek_memory(output, 0), *old = gst_buffer_peek_memory(input, 0);
  const gboolean on_gpu = gst_memory_is_type((GstMemory *)new, "gst.cuda.memory");
  return (new->parent ? new->parent : new) != (old->parent ? old->parent : old) &&
         on_gpu == gst_memory_is_type((GstMemory *)old, "gst.cuda.memory");
}

static GstEkSize size_of(const GstVideoInfo *info)
{
  return (GstEkSize){info->width, info->height};
}

/* Readers divide by the size, so a picture never shrinks to nothing. */
static void follow(GstEkMapping *mapping, const GstEkMapping *next)
{
  mapping->picture = gst_ek_map_rect(next, mapping->picture);
  mapping->picture.width = MAX(mapping->picture.width, 1);
  mapping->picture.height = MAX(mapping->picture.height, 1);
}

static void follow_scale(GstEkMapping *mapping, const GstVideoMetaTransform *scale)
{
  follow(mapping, &(GstEkMapping){{scale->in_info->width, scale->in_info->height},
                                  {0, 0, scale->out_info->width, scale->out_info->height}});
}

/* The fields cannot describe a picture that was turned or mirrored. */
static gboolean follow_matrix(GstEkMapping *mapping, const GstVideoMetaTransformMatrix *transform)
{
  const GstVideoRectangle from = transform->in_rectangle;
  const GstVideoRectangle to = transform->out_rectangle;

  if (transform->matrix[0][0] <= 0 || transform->matrix[1][1] <= 0 ||
      transform->matrix[0][1] != 0 || transform->matrix[1][0] != 0)
    return FALSE;
  mapping->picture.x -= from.x;
  mapping->picture.y -= from.y;
  follow(mapping, &(GstEkMapping){{from.w, from.h}, {to.x, to.y, to.w, to.h}});
  return TRUE;
}

static gboolean transform_meta(GstBuffer *output, GstCustomMeta *meta, GstBuffer *input,
                               GQuark type, gpointer data, gpointer user_data)
{
  GstEkMapping mapping;
  GstEkSize frame = {0, 0};
  gboolean stale = is_stale(input);

  if (!read_fields(meta, &mapping))
    return FALSE;
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    follow_scale(&mapping, data);
    frame = size_of(((const GstVideoMetaTransform *)data)->out_info);
  } else if (type == gst_video_meta_transform_matrix_get_quark()) {
    if (!follow_matrix(&mapping, data))
      return FALSE;
    frame = size_of(((const GstVideoMetaTransformMatrix *)data)->out_info);
  } else if (GST_META_TRANSFORM_IS_COPY(type)) {
    stale |= is_redrawn(output, input);
    gst_structure_get(gst_custom_meta_get_structure(meta), "frame-width", G_TYPE_INT, &frame.width,
                      "frame-height", G_TYPE_INT, &frame.height, NULL);
  } else {
    return FALSE;
  }
  write_fields(add_meta(output, frame, stale), &mapping);
  return TRUE;
}

const GstMetaInfo *gst_ek_custom_meta_register(const char *name,
                                               GstCustomMetaTransformFunction transform)
{
  static const char *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                               GST_META_TAG_VIDEO_ORIENTATION_STR, NULL};
  const GstMetaInfo *known = gst_meta_get_info(name);

  return known ? known : gst_meta_register_custom(name, tags, transform, NULL, NULL);
}

void gst_ek_picture_meta_register(void)
{
  meta_info = gst_ek_custom_meta_register(META_NAME, transform_meta);
}

gboolean gst_ek_is_picture_meta(const GstMeta *meta)
{
  return meta->info == meta_info;
}

void gst_ek_picture_fields_set(GstStructure *fields, const GstEkMapping *mapping, GstBuffer *input)
{
  GstEkMapping both;

  if (input && read_fields((GstCustomMeta *)gst_buffer_get_meta(input, meta_info->api), &both)) {
    follow(&both, mapping);
    write_fields(fields, &both);
  } else {
    write_fields(fields, mapping);
  }
}

void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input)
{
  gst_ek_picture_fields_set(add_meta(output, frame, is_stale(input)), mapping, input);
}

void gst_ek_picture_meta_vouch(GstBuffer *output, GstBuffer *input)
{
  if (fields_of(output) && gst_buffer_is_writable(output))
    gst_structure_set(fields_of(output), "stale", G_TYPE_BOOLEAN, is_stale(input), NULL);
}
