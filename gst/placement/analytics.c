#include "analytics.h"

#include "matrix.h"

gboolean gst_ek_is_analytics(const GstMeta *meta)
{
  return g_str_has_prefix(g_type_name(meta->info->api), "GstAnalyticsRelationMeta");
}

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>

GArray *gst_ek_detections(GstMeta *meta)
{
  GArray *detections = g_array_new(FALSE, FALSE, sizeof(GstEkDetection));
  GstAnalyticsODMtd found;
  gpointer state = NULL;

  while (gst_analytics_relation_meta_iterate((GstAnalyticsRelationMeta *)meta, &state,
                                             gst_analytics_od_mtd_get_mtd_type(), &found)) {
    GstEkDetection detection = {.id = found.id, .label = gst_analytics_od_mtd_get_obj_type(&found)};
    EkRect *box = &detection.box;
    gfloat confidence;

    gst_analytics_od_mtd_get_location(&found, &box->x, &box->y, &box->width, &box->height,
                                      &confidence);
    g_array_append_val(detections, detection);
  }
  return detections;
}

/* It may not be 0. */
static float ratio(int to, int from)
{
  return MAX((float)to / (float)MAX(from, 1), G_MINFLOAT);
}

/* Detections have no setter, but each follows a transform. */
void gst_ek_move_detection(GstBuffer *buffer, GstMeta *meta, const GstEkDetection *detection,
                           EkRect to)
{
  const GstAnalyticsMtdImpl *type = (gpointer)gst_analytics_od_mtd_get_mtd_type();
  const EkRect from = detection->box;
  GstAnalyticsMtd mtd = {detection->id, (GstAnalyticsRelationMeta *)meta};
  GstVideoMetaTransformMatrix transform = {
      .in_rectangle = {from.x, from.y, from.width, from.height},
      .out_rectangle = {to.x, to.y, to.width, to.height},
      .matrix = {{ratio(to.width, from.width), 0, 0},
                 {0, ratio(to.height, from.height), 0},
                 {0, 0, 1}},
  };

  type->mtd_meta_transform(buffer, &mtd, buffer, gst_video_meta_transform_matrix_get_quark(),
                           &transform);
}

#else

GArray *gst_ek_detections(GstMeta *meta)
{
  return NULL;
}

void gst_ek_move_detection(GstBuffer *buffer, GstMeta *meta, const GstEkDetection *detection,
                           EkRect to)
{
}

#endif
