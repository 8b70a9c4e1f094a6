#include "placement/mapping.h"

#include <math.h>

gboolean edgekit_mapping_scales(const EdgekitMapping *mapping)
{
  return mapping->source.width != mapping->picture.width ||
         mapping->source.height != mapping->picture.height;
}

/* Metas may hold any numbers; the bound keeps the difference of two edges in an int. */
static gint map_edge(gdouble edge, gint from_size, gint to_start, gint to_size)
{
  const gdouble mapped = to_start + floor(edge * to_size / from_size + 0.5);

  return (gint)CLAMP(mapped, -EDGEKIT_HUGE_SIDE, EDGEKIT_HUGE_SIDE);
}

EkRect edgekit_map_rect(const EdgekitMapping *mapping, EkRect rect)
{
  const EdgekitSize from = mapping->source;
  const EkRect to = mapping->picture;
  const gint left = map_edge(rect.x, from.width, to.x, to.width);
  const gint top = map_edge(rect.y, from.height, to.y, to.height);
  const gint right = map_edge((gdouble)rect.x + rect.width, from.width, to.x, to.width);
  const gint bottom = map_edge((gdouble)rect.y + rect.height, from.height, to.y, to.height);

  return (EkRect){left, top, right - left, bottom - top};
}

void edgekit_unmap_point(const EdgekitMapping *mapping, gdouble *x, gdouble *y)
{
  *x = (*x - mapping->picture.x) * mapping->source.width / mapping->picture.width;
  *y = (*y - mapping->picture.y) * mapping->source.height / mapping->picture.height;
}
