#include "objects.h"

#include <math.h>

#define ROTATION "rotation"

static GstStructure *param_of(const GstVideoRegionOfInterestMeta *region, const char *name)
{
  return gst_video_region_of_interest_meta_get_param((GstVideoRegionOfInterestMeta *)region, name);
}

/* Of any type that is a number; otherwise NAN. */
static double number_of(const GstVideoRegionOfInterestMeta *region, const char *name,
                        const char *field)
{
  const GstStructure *param = param_of(region, name);
  const GValue *value = param ? gst_structure_get_value(param, field) : NULL;
  GValue number = G_VALUE_INIT;

  return value && g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE))
             ? g_value_get_double(&number)
             : NAN;
}

static int to_int(guint value)
{
  return (int)MIN(value, G_MAXINT);
}

/* Detectors store a corner that lies outside the frame as a negative number in the guint. */
GstEkBox gst_ek_region_box(const GstVideoRegionOfInterestMeta *region)
{
  const double angle = number_of(region, ROTATION, "angle");

  return (GstEkBox){{(int)region->x, (int)region->y, to_int(region->w), to_int(region->h)},
                    isfinite(angle) ? angle : 0};
}

GstVideoRegionOfInterestMeta *
gst_ek_region_add(GstBuffer *buffer, const GstVideoRegionOfInterestMeta *model, GstEkBox box)
{
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta_id(
      buffer, model->roi_type, box.rect.x, box.rect.y, box.rect.width, box.rect.height);

  region->id = model->id;
  region->parent_id = model->parent_id;
  for (const GList *param = model->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(region, gst_structure_copy(param->data));
  if (box.angle == gst_ek_region_box(model).angle)
    return region;
  if (!param_of(region, ROTATION))
    gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty(ROTATION));
  gst_structure_set(param_of(region, ROTATION), "angle", G_TYPE_DOUBLE, box.angle, NULL);
  return region;
}

void gst_ek_region_adopt_params(GstVideoRegionOfInterestMeta *region,
                                const GstVideoRegionOfInterestMeta *other)
{
  GList *added = NULL;

  for (const GList *param = other->params; param; param = param->next)
    if (!gst_structure_has_name(param->data, ROTATION) &&
        !param_of(region, gst_structure_get_name(param->data)))
      added = g_list_append(added, gst_structure_copy(param->data));
  region->params = g_list_concat(region->params, added);
}

/* An id of 0 may also be no id at all, so the label and the place have to agree too. */
gboolean gst_ek_region_has_twin(const GstVideoRegionOfInterestMeta *region, GstMeta *analytics)
{
  GstEkDetection twin;

  if (!analytics || !gst_ek_detection(analytics, (guint)region->id, &twin) ||
      twin.label != region->roi_type)
    return FALSE;

  EkRect shared = gst_ek_box_bounds(twin.box);
  return gst_ek_clip_rect(&shared, gst_ek_box_bounds(gst_ek_region_box(region)));
}

static GstEkObject object_of_region(GstVideoRegionOfInterestMeta *region, GstMeta *twin_in)
{
  GstEkObject object = {gst_ek_region_box(region), region->roi_type,
                        number_of(region, "detection", "confidence"), region, GST_EK_NO_ENTRY};
  GstEkDetection twin;

  if (!twin_in || !gst_ek_detection(twin_in, (guint)region->id, &twin))
    return object;
  object.entry = (guint)region->id;
  object.confidence = twin.confidence;
  if (twin.box.angle != 0) /* the region may be just its bounds */
    object.box = twin.box;
  return object;
}

GArray *gst_ek_objects_of(GstBuffer *frame)
{
  GArray *objects = g_array_new(FALSE, FALSE, sizeof(GstEkObject));
  GstMeta *analytics = gst_ek_analytics_of(frame);
  const guint n_entries = gst_ek_analytics_length(analytics);
  g_autofree gboolean *is_twin = g_new0(gboolean, n_entries + 1);
  GstEkDetection found;
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                           frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));) {
    GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *)meta;
    const gboolean has_twin = gst_ek_region_has_twin(region, analytics) && !is_twin[region->id];
    const GstEkObject object = object_of_region(region, has_twin ? analytics : NULL);

    if (has_twin)
      is_twin[region->id] = TRUE;
    g_array_append_val(objects, object);
  }
  for (guint id = 0; id < n_entries; id++) {
    if (is_twin[id] || !gst_ek_detection(analytics, id, &found))
      continue;
    const GstEkObject object = {found.box, found.label, found.confidence, NULL, id};
    g_array_append_val(objects, object);
  }
  return objects;
}

/* DL Streamer's tracker gives a region the parameter `object_id`. */
gboolean gst_ek_object_track(const GstEkObject *object, GstMeta *analytics, guint64 *track)
{
  const GstStructure *param = object->region ? param_of(object->region, "object_id") : NULL;
  const GValue *id = param ? gst_structure_get_value(param, "id") : NULL;
  GValue number = G_VALUE_INIT;

  if (analytics && object->entry != GST_EK_NO_ENTRY &&
      gst_ek_analytics_track(analytics, object->entry, track))
    return TRUE;
  if (!id || !g_value_transform(id, g_value_init(&number, G_TYPE_UINT64)))
    return FALSE;
  *track = g_value_get_uint64(&number);
  return TRUE;
}
