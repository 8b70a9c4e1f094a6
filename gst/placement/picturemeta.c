#include "picturemeta.h"

#include "common/meta.h"

#define META_NAME "GstPadBorderMeta"

static const GstMetaInfo *meta_info;

/* What the fields say. */
typedef struct {
  EkRect picture;
  GstEkSize source;      /* the picture's size before any scaling, turned as it is now */
  GstEkAffine to_source; /* as that is stored */
} Place;

static gboolean read_matrix(const GstStructure *fields, GstEkAffine *map)
{
  const GValue *array = gst_structure_get_value(fields, "matrix");
  double *const numbers[] = {&map->xx, &map->xy, &map->x0, &map->yx, &map->yy, &map->y0};

  if (!array || !GST_VALUE_HOLDS_ARRAY(array) ||
      gst_value_array_get_size(array) != G_N_ELEMENTS(numbers) ||
      !G_VALUE_HOLDS_DOUBLE(gst_value_array_get_value(array, 0)))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
    *numbers[i] = g_value_get_double(gst_value_array_get_value(array, i));
  return TRUE;
}

static void write_matrix(GstStructure *fields, GstEkAffine map)
{
  const double numbers[] = {map.xx, map.xy, map.x0, map.yx, map.yy, map.y0};
  GValue array = G_VALUE_INIT;

  gst_value_array_init(&array, G_N_ELEMENTS(numbers));
  for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
    GValue number = G_VALUE_INIT;

    g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), numbers[i] + 0.0); /* never -0 */
    gst_value_array_append_and_take_value(&array, &number);
  }
  gst_structure_take_value(fields, "matrix", &array);
}

static gboolean read_fields(GstCustomMeta *meta, Place *place)
{
  const GstStructure *fields = meta ? gst_custom_meta_get_structure(meta) : NULL;

  return fields && read_matrix(fields, &place->to_source) &&
         gst_structure_get(fields, "x", G_TYPE_INT, &place->picture.x, "y", G_TYPE_INT,
                           &place->picture.y, "width", G_TYPE_INT, &place->picture.width, "height",
                           G_TYPE_INT, &place->picture.height, "source-width", G_TYPE_INT,
                           &place->source.width, "source-height", G_TYPE_INT, &place->source.height,
                           NULL);
}

static void write_fields(GstStructure *fields, const Place *place)
{
  gst_structure_set(fields, "x", G_TYPE_INT, place->picture.x, "y", G_TYPE_INT, place->picture.y,
                    "width", G_TYPE_INT, place->picture.width, "height", G_TYPE_INT,
                    place->picture.height, "source-width", G_TYPE_INT, place->source.width,
                    "source-height", G_TYPE_INT, place->source.height, NULL);
  write_matrix(fields, place->to_source);
}

/* Where the source's picture lies in `input`: as its meta says, or else unmoved in `picture`. */
static Place place_in(GstBuffer *input, EkRect picture)
{
  Place place;

  return read_fields((GstCustomMeta *)gst_buffer_get_meta(input, meta_info->api), &place)
             ? place
             : (Place){picture, {picture.width, picture.height}, {1, 0, 0, 0, 1, 0}};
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

/* Adds a step to the chain: `back` leads from a new result to the one that `place` describes. */
static void follow(Place *place, GstEkAffine back)
{
  place->picture = at_least_a_pixel(gst_ek_affine_rect(gst_ek_affine_invert(back), place->picture));
  place->to_source = gst_ek_affine_compose(back, place->to_source);
}

/* FALSE for an unknown transform, and for another element's turn or mirror. */
static gboolean follow_transform(Place *place, GstEkSize *frame, GQuark type, gpointer data)
{
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    const GstVideoMetaTransform *scale = data;

    *frame = size_of(scale->out_info);
    follow(place, gst_ek_affine_between(whole(*frame), whole(size_of(scale->in_info))));
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
    const GstVideoMetaTransformMatrix *move = data;
    const GstVideoRectangle from = move->in_rectangle, to = move->out_rectangle;

    *frame = size_of(move->out_info);
    follow(place, gst_ek_affine_between((EkRect){to.x, to.y, to.w, to.h},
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
  Place place;
  GstEkSize frame = {0, 0};

  gst_structure_get(gst_custom_meta_get_structure(meta), "frame-width", G_TYPE_INT, &frame.width,
                    "frame-height", G_TYPE_INT, &frame.height, NULL);
  if (!read_fields(meta, &place) || !follow_transform(&place, &frame, type, data))
    return FALSE;
  write_fields(add_meta(output, frame), &place);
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
  Place place = place_in(input, mapping->from);

  follow(&place, gst_ek_mapping_to_source(mapping));
  place.source = gst_ek_turned_size(place.source, mapping->orientation);
  write_fields(fields, &place);
}

static void write_part(GstStructure *fields, EkRect picture, EkRect part, GstEkAffine to_source)
{
  gst_structure_set(fields, "source-x", G_TYPE_INT, part.x, "source-y", G_TYPE_INT, part.y, NULL);
  write_fields(fields, &(Place){picture, {part.width, part.height}, to_source});
}

void gst_ek_part_fields_set(GstStructure *fields, const GstEkMapping *mapping, GstBuffer *input,
                            GstEkSize frame)
{
  const Place before = place_in(input, whole(frame));
  const GstEkAffine to_upright = gst_ek_affine_compose(
      gst_ek_affine_between(before.picture, whole(before.source)),
      gst_ek_affine_invert(gst_ek_affine_unturn(whole(before.source), mapping->orientation)));

  write_part(fields, mapping->picture,
             at_least_a_pixel(gst_ek_affine_rect(to_upright, mapping->from)),
             gst_ek_affine_compose(gst_ek_mapping_to_source(mapping), before.to_source));
}

void gst_ek_empty_fields_set(GstStructure *fields)
{
  write_part(fields, (EkRect){0}, (EkRect){0}, (GstEkAffine){0});
}

void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input)
{
  gst_ek_picture_fields_set(add_meta(output, frame), mapping, input);
}
