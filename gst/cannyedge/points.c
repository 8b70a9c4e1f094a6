#include "points.h"

#include "common/meta.h"
#include "placement/edges.h"

void gst_canny_edge_meta_register(void)
{
  gst_ek_custom_meta_register(GST_EK_EDGE_META, gst_ek_custom_meta_keep_if_unmoved);
}

EkEdgePoint *gst_canny_edge_points_reserve(void *user, size_t count)
{
  GstCannyEdgePoints *found = user;

  *found = (GstCannyEdgePoints){g_try_new(EkEdgePoint, count), count};
  return found->points;
}

void gst_canny_edge_meta_attach(GstBuffer *buffer, const GstCannyEdgePoints *points,
                                const EkContours *contours)
{
  g_auto(GstEkEdges) edges = {.seqnum = gst_util_seqnum_next()};

  if (points)
    edges.points = g_bytes_new_take(points->points, points->count * sizeof *points->points);
  if (contours) {
    edges.contour_points = g_bytes_new(contours->points, contours->n_points * 2 * sizeof(float));
    edges.contours = g_bytes_new(contours->chains, contours->n_chains * sizeof *contours->chains);
  }
  gst_ek_edges_attach(&edges, buffer);
}
