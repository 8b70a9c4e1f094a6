#include "edges.h"

static GBytes *bytes_of(const GstStructure *fields, const char *name)
{
  GBytes *bytes = NULL;

  gst_structure_get(fields, name, G_TYPE_BYTES, &bytes, NULL);
  return bytes;
}

/* An application may have written the meta, or another process. */
static gboolean has_points_of_all_contours(const GstEkEdges *edges)
{
  if (!edges->contours || !edges->contour_points)
    return FALSE;

  gsize size;
  const EkContour *contours = g_bytes_get_data(edges->contours, &size);
  const gsize n_points = g_bytes_get_size(edges->contour_points) / (2 * sizeof(float));

  for (gsize i = 0; i < size / sizeof *contours; i++)
    if (contours[i].first < 0 || contours[i].count < 1 ||
        (gsize)contours[i].first + (gsize)contours[i].count > n_points)
      return FALSE;
  return TRUE;
}

GstEkEdges gst_ek_edges_of(GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_EK_EDGE_META);
  if (!meta)
    return (GstEkEdges){0};

  const GstStructure *fields = gst_custom_meta_get_structure(meta);
  GstEkEdges edges = {bytes_of(fields, "points"), bytes_of(fields, "contour-points"),
                      bytes_of(fields, "contours"), 0};

  gst_structure_get_uint(fields, "seqnum", &edges.seqnum);
  if (!has_points_of_all_contours(&edges)) {
    g_clear_pointer(&edges.contour_points, g_bytes_unref);
    g_clear_pointer(&edges.contours, g_bytes_unref);
  }
  return edges;
}

void gst_ek_edges_clear(GstEkEdges *edges)
{
  g_clear_pointer(&edges->points, g_bytes_unref);
  g_clear_pointer(&edges->contour_points, g_bytes_unref);
  g_clear_pointer(&edges->contours, g_bytes_unref);
}

void gst_ek_edges_attach(const GstEkEdges *edges, GstBuffer *buffer)
{
  if (!gst_ek_edges_exist(edges))
    return;

  GstCustomMeta *earlier = gst_buffer_get_custom_meta(buffer, GST_EK_EDGE_META);
  if (earlier)
    gst_buffer_remove_meta(buffer, &earlier->meta);

  GstStructure *fields =
      gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, GST_EK_EDGE_META));
  if (edges->points)
    gst_structure_set(fields, "points", G_TYPE_BYTES, edges->points, NULL);
  if (edges->contours)
    gst_structure_set(fields, "contour-points", G_TYPE_BYTES, edges->contour_points, "contours",
                      G_TYPE_BYTES, edges->contours, NULL);
  gst_structure_set(fields, "seqnum", G_TYPE_UINT, edges->seqnum, NULL);
}

gboolean gst_ek_is_edge_meta(const GstMeta *meta)
{
  return gst_meta_info_is_custom(meta->info) &&
         gst_custom_meta_has_name((GstCustomMeta *)meta, GST_EK_EDGE_META);
}
