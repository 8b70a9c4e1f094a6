#include "points.h"

#include <math.h>

#include "common/log.h"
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

/* Into the frame's row order. A field's rows lie two apart, so offsets between them double. */
static void weave(EkEdgePoint *to, const GstCannyEdgePoints fields[2])
{
  gsize next[2] = {0, 0};

  for (int y = 0; next[0] < fields[0].count || next[1] < fields[1].count; y++)
    for (gsize *i = &next[y % 2];
         *i < fields[y % 2].count && (int)fields[y % 2].points[*i].y == y / 2; ++*i) {
      *to = fields[y % 2].points[*i];
      to->y = (float)y + 0.5F + 2 * (to->y - floorf(to->y) - 0.5F);
      to++;
    }
}

gboolean gst_canny_edge_meta_attach(GstElement *element, GstBuffer *buffer,
                                    GstCannyEdgePoints fields[2], int n_fields)
{
  const gsize size = (fields[0].count + fields[1].count) * sizeof(EkEdgePoint);
  EkEdgePoint *points = n_fields == 1 ? g_steal_pointer(&fields[0].points) : g_try_malloc(size);

  if (size && !points) {
    GST_EK_OUT_OF_MEMORY(element, "edge points", size);
    return FALSE;
  }
  if (size && n_fields == 2)
    weave(points, fields);

  g_autoptr(GBytes) bytes = g_bytes_new_take(points, size);
  GstMeta *earlier = gst_buffer_get_meta(buffer, meta_info->api);
  if (earlier)
    gst_buffer_remove_meta(buffer, earlier);

  GstCustomMeta *meta = (GstCustomMeta *)gst_buffer_add_meta(buffer, meta_info, NULL);
  gst_structure_set(gst_custom_meta_get_structure(meta), "points", G_TYPE_BYTES, bytes, NULL);
  return TRUE;
}
