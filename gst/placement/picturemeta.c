#include "picturemeta.h"

#include "attach.h"
#include "common/meta.h"
#include "fields.h"

#define META_NAME "GstPadBorderMeta"

static const GstMetaInfo *meta_info;

static EkRect whole(GstEkSize size)
{
  return (EkRect){0, 0, size.width, size.height};
}

/* Fields ======================================================================================= */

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

static gboolean read_fields(const GstStructure *fields, GstEkPlace *place)
{
  const GValue *sample = gst_structure_get_value(fields, "sample");

  *place = (GstEkPlace){
      .sample = sample && GST_VALUE_HOLDS_SAMPLE(sample) ? gst_value_get_sample(sample) : NULL};
  gst_structure_get(fields, "source-x", G_TYPE_INT, &place->source.x, "source-y", G_TYPE_INT,
                    &place->source.y, NULL);
  return read_matrix(fields, &place->to_source) &&
         gst_structure_get(fields, "x", G_TYPE_INT, &place->picture.x, "y", G_TYPE_INT,
                           &place->picture.y, "width", G_TYPE_INT, &place->picture.width, "height",
                           G_TYPE_INT, &place->picture.height, "source-width", G_TYPE_INT,
                           &place->source.width, "source-height", G_TYPE_INT, &place->source.height,
                           NULL);
}

void gst_ek_slot_write(GstStructure *fields, const GstEkPlace *place)
{
  GST_EK_SET_FIELD(fields, "x", G_TYPE_INT, place->picture.x);
  GST_EK_SET_FIELD(fields, "y", G_TYPE_INT, place->picture.y);
  GST_EK_SET_FIELD(fields, "width", G_TYPE_INT, place->picture.width);
  GST_EK_SET_FIELD(fields, "height", G_TYPE_INT, place->picture.height);
  GST_EK_SET_FIELD(fields, "source-x", G_TYPE_INT, place->source.x);
  GST_EK_SET_FIELD(fields, "source-y", G_TYPE_INT, place->source.y);
  GST_EK_SET_FIELD(fields, "source-width", G_TYPE_INT, place->source.width);
  GST_EK_SET_FIELD(fields, "source-height", G_TYPE_INT, place->source.height);
  write_matrix(fields, place->to_source);
}

static gboolean read_meta(GstCustomMeta *meta, GstEkPlace *place, GstEkSize *frame)
{
  const GstStructure *fields = meta ? gst_custom_meta_get_structure(meta) : NULL;

  return fields && read_fields(fields, place) &&
         gst_structure_get(fields, "frame-width", G_TYPE_INT, &frame->width, "frame-height",
                           G_TYPE_INT, &frame->height, NULL);
}

static GstCustomMeta *add_meta(GstBuffer *buffer, const GstEkPlace *place, GstEkSize frame)
{
  GstCustomMeta *meta = (GstCustomMeta *)gst_buffer_add_meta(buffer, meta_info, NULL);
  GstStructure *fields = gst_custom_meta_get_structure(meta);

  gst_structure_set(fields, "frame-width", G_TYPE_INT, frame.width, "frame-height", G_TYPE_INT,
                    frame.height, NULL);
  gst_ek_slot_write(fields, place);
  if (place->sample)
    gst_structure_set(fields, "sample", GST_TYPE_SAMPLE, place->sample, NULL);
  return meta;
}

gboolean gst_ek_picture_meta_read(GstBuffer *frame, GstEkPlace *place, GstEkSize *size)
{
  return read_meta((GstCustomMeta *)gst_buffer_get_meta(frame, meta_info->api), place, size);
}

const GValue *gst_ek_slots_of(GstBuffer *frame)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(frame, GST_EK_BATCH_META);
  const GValue *slots =
      meta ? gst_structure_get_value(gst_custom_meta_get_structure(meta), "slots") : NULL;

  return slots && GST_VALUE_HOLDS_ARRAY(slots) && gst_value_array_get_size(slots) ? slots : NULL;
}

const GstStructure *gst_ek_slot_read(const GValue *slots, int index, int slot_height,
                                     GstEkPlace *place)
{
  const GValue *slot = gst_value_array_get_value(slots, index);
  const GstStructure *fields =
      GST_VALUE_HOLDS_STRUCTURE(slot) ? gst_value_get_structure(slot) : NULL;
  const int top = index * slot_height;

  if (!fields || !read_fields(fields, place))
    return NULL;
  place->picture.y += top;
  place->to_source = gst_ek_affine_compose((GstEkAffine){1, 0, 0, 0, 1, -top}, place->to_source);
  return fields;
}

GstEkPlace gst_ek_place_in(GstBuffer *frame, EkRect picture)
{
  GstEkPlace place;
  GstEkSize size;

  if (gst_ek_picture_meta_read(frame, &place, &size))
    return place;

  const GValue *slots = gst_ek_slots_of(frame);
  if (slots && gst_value_array_get_size(slots) == 1 && gst_ek_slot_read(slots, 0, 0, &place) &&
      place.picture.width > 0)
    return place;
  return (GstEkPlace){picture, {0, 0, picture.width, picture.height}, GST_EK_IDENTITY, NULL};
}

/* Steps ======================================================================================== */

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
static void follow(GstEkPlace *place, GstEkAffine back)
{
  place->picture = at_least_a_pixel(gst_ek_affine_rect(gst_ek_affine_invert(back), place->picture));
  place->to_source = gst_ek_affine_compose(back, place->to_source);
}

/* FALSE for an unknown transform, and for another element's turn or mirror. */
static gboolean follow_transform(GstEkPlace *place, GstEkSize *frame, GQuark type, gpointer data)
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
  GstEkPlace place;
  GstEkSize frame;

  if (!read_meta(meta, &place, &frame) || !follow_transform(&place, &frame, type, data))
    return FALSE;
  add_meta(output, &place, frame);
  return TRUE;
}

GstEkPlace gst_ek_place_whole(GstEkPlace before, const GstEkMapping *mapping)
{
  const GstEkSize size = gst_ek_turned_size((GstEkSize){before.source.width, before.source.height},
                                            mapping->orientation);

  follow(&before, gst_ek_mapping_to_source(mapping));
  before.source = (EkRect){before.source.x, before.source.y, size.width, size.height};
  return before;
}

/* An oriented part is given as it lies before its rotation. */
GstEkPlace gst_ek_place_part(GstEkPlace before, const GstEkMapping *mapping)
{
  const EkRect all = {0, 0, before.source.width, before.source.height};
  const EkOrientation turn = mapping->angle == 0 ? mapping->orientation : EK_ORIENTATION_UPRIGHT;
  const GstEkAffine to_upright =
      gst_ek_affine_compose(gst_ek_affine_between(before.picture, all),
                            gst_ek_affine_invert(gst_ek_affine_unturn(all, turn)));
  EkRect part = at_least_a_pixel(gst_ek_affine_rect(to_upright, mapping->from));

  part.x += before.source.x;
  part.y += before.source.y;
  return (GstEkPlace){mapping->picture, part,
                      gst_ek_affine_compose(gst_ek_mapping_to_source(mapping), before.to_source),
                      NULL};
}

/* The meta ===================================================================================== */

void gst_ek_picture_meta_register(void)
{
  meta_info = gst_ek_custom_meta_register(META_NAME, transform_meta);
  gst_ek_meta_keep_samples_local(meta_info);
}

gboolean gst_ek_is_picture_meta(const GstMeta *meta)
{
  return meta->info == meta_info;
}

void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input)
{
  const GstEkPlace place = gst_ek_place_whole(gst_ek_place_in(input, mapping->from), mapping);

  add_meta(output, &place, frame);
}

void gst_ek_picture_meta_attach(GstBuffer *output, GstEkSize frame, GstSample *sample)
{
  GstCustomMeta *meta = (GstCustomMeta *)gst_buffer_get_meta(output, meta_info->api);

  if (!meta) {
    const GstEkPlace place = gst_ek_place_in(output, whole(frame));

    meta = add_meta(output, &place, frame);
  }
  gst_structure_set(gst_custom_meta_get_structure(meta), "sample", GST_TYPE_SAMPLE, sample, NULL);
}
