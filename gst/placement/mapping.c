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

static int offset_by(int start, int offset)
{
  return (int)MAX((gint64)start - offset, G_MININT);
}

EkRect gst_ek_move_rect(const GstEkMove *move, EkRect rect)
{
  rect.x = offset_by(rect.x, move->from.x);
  rect.y = offset_by(rect.y, move->from.y);
  return gst_ek_map_rect(&move->mapping, rect);
}

static gboolean cut_span(int *start, int *size, int bound_start, int bound_size)
{
  const int first = MAX(*start, bound_start), bound_end = bound_start + bound_size;
  const int kept = MIN(*start + *size, bound_end) - first;
  const gboolean inside = *size > 0 ? kept > 0 : kept == 0;

  *start = inside ? first : MIN(first, bound_end - 1);
  *size = kept;
  return inside;
}

gboolean gst_ek_cut_rect(EkRect *rect, EkRect bounds)
{
  const gboolean across = cut_span(&rect->x, &rect->width, bounds.x, bounds.width);
  const gboolean down = cut_span(&rect->y, &rect->height, bounds.y, bounds.height);

  if (!across || !down)
    rect->width = rect->height = 0;
  return across && down;
}

GstVideoMetaTransformMatrix gst_ek_move_matrix(const GstEkMove *move)
{
  const GstEkSize from = move->mapping.source;
  const EkRect to = move->mapping.picture;

  return (GstVideoMetaTransformMatrix){
      .in_info = move->in_info,
      .in_rectangle = {move->from.x, move->from.y, from.width, from.height},
      .out_info = move->out_info,
      .out_rectangle = {to.x, to.y, to.width, to.height},
      .matrix = {{(float)to.width / (float)from.width, 0, 0},
                 {0, (float)to.height / (float)from.height, 0},
                 {0, 0, 1}},
  };
}
