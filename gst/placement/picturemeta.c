#include "picturemeta.h"

#include "common/meta.h"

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

static EkRect whole(GstEkSize size)
{
  return (EkRect){0, 0, size.width, size.height};
}

static GstEkSize size_of(const GstVideoInfo *info)
{
  return (GstEkSize){info->width, info->height};
}

/* Readers divide by the size, so nothing shrinks to nothing. */
static EkRect at_least_a_pixel(EkRect rect)
{
  return (EkRect){rect.x, rect.y, MAX(rect.width, 1), MAX(rect.height, 1)};
}

/* Adds a step to the chain: `back` leads from a new result to the one that `mapping` describes. */
static void follow(GstEkMapping *mapping, GstEkAffine back)
{
  const GstEkAffine to_source = gst_ek_affine_compose(back, gst_ek_mapping_to_source(mapping));

  mapping->picture =
      at_least_a_pixel(gst_ek_affine_rect(gst_ek_affine_invert(to_source), whole(mapping->source)));
}

/* FALSE for an unknown transform, and for a turn or a mirror, which the fields cannot describe. */
static gboolean follow_transform(GstEkMapping *mapping, GstEkSize *frame, GQuark type,
                                 gpointer data)
{
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    const GstVideoMetaTransform *scale = data;

    *frame = size_of(scale->out_info);
    follow(mapping, gst_ek_affine_between(whole(*frame), whole(size_of(scale->in_info))));
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
    const GstVideoMetaTransformMatrix *move = data;
    const GstVideoRectangle from = move->in_rectangle, to = move->out_rectangle;

    *frame = size_of(move->out_info);
    follow(mapping, gst_ek_affine_between((EkRect){to.x, to.y, to.w, to.h},
                                          (EkRect){from.x, from.y, from.w, from.h}));
    return move->matrix[0][0] > 0 && move->matrix[1][1] > 0 && move->matrix[0][1] == 0 &&
           move->matrix[1][0] == 0;
  }
#endif
  return GST_META_TRANSFORM_IS_COPY(type);
}

static gboolean transform_meta(GstBuffer *output, GstCustomMeta *meta, GstBuffer *input,
                               GQuark type, gpointer data, gpointer user_data)
{
  GstEkMapping mapping;
  GstEkSize frame = {0, 0};

  gst_structure_get(gst_custom_meta_get_structure(meta), "frame-width", G_TYPE_INT, &frame.width,
                    "frame-height", G_TYPE_INT, &frame.height, NULL);
  if (!read_fields(meta, &mapping) || !follow_transform(&mapping, &frame, type, data))
    return FALSE;
  write_fields(add_meta(output, frame), &mapping);
  return TRUE;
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
    follow(&both, gst_ek_mapping_to_source(mapping));
    write_fields(fields, &both);
  } else {
    write_fields(fields, mapping);
  }
}

void gst_ek_part_fields_set(GstStructure *fields, EkRect picture, EkRect from, GstBuffer *input)
{
  GstEkMapping padded;

  if (read_fields((GstCustomMeta *)gst_buffer_get_meta(input, meta_info->api), &padded))
    from = at_least_a_pixel(gst_ek_affine_rect(gst_ek_mapping_to_source(&padded), from));
  write_fields(fields, &(GstEkMapping){{from.width, from.height}, picture});
  gst_structure_set(fields, "source-x", G_TYPE_INT, from.x, "source-y", G_TYPE_INT, from.y, NULL);
}

void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input)
{
  gst_ek_picture_fields_set(add_meta(output, frame), mapping, input);
}
