#include "mapping.h"

#include <math.h>

gboolean gst_ek_mapping_scales(const GstEkMapping *mapping)
{
  return mapping->source.width != mapping->picture.width ||
         mapping->source.height != mapping->picture.height;
}

/* Metas may hold any numbers; the bound keeps the difference of two edges in an int. */
static int map_edge(double edge, int from_size, int to_start, int to_size)
{
  const double mapped = to_start + floor(edge * to_size / from_size + 0.5);

  return (int)CLAMP(mapped, -GST_EK_HUGE_SIDE, GST_EK_HUGE_SIDE);
}

EkRect gst_ek_map_rect(const GstEkMapping *mapping, EkRect rect)
{
  const GstEkSize from = mapping->source;
  const EkRect to = mapping->picture;
  const int left = map_edge(rect.x, from.width, to.x, to.width);
  const int top = map_edge(rect.y, from.height, to.y, to.height);
  const int right = map_edge((double)rect.x + rect.width, from.width, to.x, to.width);
  const int bottom = map_edge((double)rect.y + rect.height, from.height, to.y, to.height);

  return (EkRect){left, top, right - left, bottom - top};
}

void gst_ek_unmap_point(const GstEkMapping *mapping, double *x, double *y)
{
  *x = (*x - mapping->picture.x) * mapping->source.width / mapping->picture.width;
  *y = (*y - mapping->picture.y) * mapping->source.height / mapping->picture.height;
}
