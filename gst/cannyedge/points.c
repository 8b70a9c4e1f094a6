#include "points.h"

#include "common/meta.h"

static const GstMetaInfo *meta_info;

void gst_canny_edge_meta_register(void)
{
  meta_info = gst_ek_custom_meta_register("GstCannyEdgeMeta", gst_ek_custom_meta_keep_if_unmoved);
}

EkEdgePoint *gst_canny_edge_points_reserve(void *user, size_t count)
{
  GstCannyEdgePoints *found = user;

  *found = (GstCannyEdgePoints){g_try_new(EkEdgePoint, count), count};
  return found->points;
}

void gst_canny_edge_meta_attach(GstBuffer *buffer, GstCannyEdgePoints found)
{
  g_autoptr(GBytes) bytes = g_bytes_new_take(found.points, found.count * sizeof *found.points);
  GstMeta *earlier = gst_buffer_get_meta(buffer, meta_info->api);
  if (earlier)
    gst_buffer_remove_meta(buffer, earlier);

  GstCustomMeta *meta = (GstCustomMeta *)gst_buffer_add_meta(buffer, meta_info, NULL);
  gst_structure_set(gst_custom_meta_get_structure(meta), "points", G_TYPE_BYTES, bytes, NULL);
}
