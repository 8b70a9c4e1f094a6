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

static GstStructure *add_meta(GstBuffer *buffer, GstEkSize frame)
{
  GstStructure *fields =
      gst_custom_meta_get_structure((GstCustomMeta *)gst_buffer_add_meta(buffer, meta_info, NULL));

  gst_structure_set(fields, "frame-width", G_TYPE_INT, frame.width, "frame-height", G_TYPE_INT,
                    frame.height, NULL);
  return fields;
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
    gst_structure_get(gst_custom_meta_get_structure(meta), "frame-width", G_TYPE_INT, &frame.width,
                      "frame-height", G_TYPE_INT, &frame.height, NULL);
  } else {
    return FALSE;
  }
  write_fields(add_meta(output, frame), &mapping);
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

void gst_ek_part_fields_set(GstStructure *fields, EkRect picture, EkRect from, GstBuffer *input)
{
  GstEkMapping padded;

  if (read_fields((GstCustomMeta *)gst_buffer_get_meta(input, meta_info->api), &padded)) {
    GstEkMapping part = {
        .picture = {from.x - padded.picture.x, from.y - padded.picture.y, from.width, from.height}};

    follow(&part, &(GstEkMapping){{padded.picture.width, padded.picture.height},
                                  {0, 0, padded.source.width, padded.source.height}});
    from = part.picture;
  }
  write_fields(fields, &(GstEkMapping){{from.width, from.height}, picture});
  gst_structure_set(fields, "source-x", G_TYPE_INT, from.x, "source-y", G_TYPE_INT, from.y, NULL);
}

void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input)
{
  gst_ek_picture_fields_set(add_meta(output, frame), mapping, input);
}
