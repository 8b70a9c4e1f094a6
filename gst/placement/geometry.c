#include "placement/geometry.h"

#include <math.h>

EdgekitSize edgekit_grid(const GstVideoInfo *info)
{
  const GstVideoInterlaceMode mode = GST_VIDEO_INFO_INTERLACE_MODE(info);
  const gboolean has_fields =
      mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED || mode == GST_VIDEO_INTERLACE_MODE_MIXED;

  return (EdgekitSize){1 << GST_VIDEO_FORMAT_INFO_W_SUB(info->finfo, 1),
                       (has_fields ? 2 : 1) << GST_VIDEO_FORMAT_INFO_H_SUB(info->finfo, 1)};
}

gint edgekit_round_up(gint size, gint multiple)
{
  return (size + multiple - 1) / multiple * multiple;
}

static gint saturate(gdouble side)
{
  return (gint)MIN(side, EDGEKIT_HUGE_SIDE);
}

/* The nearest multiple of `cell` that is within `bound`, but at least one. */
static gint snap(gdouble side, gint cell, gint bound)
{
  gint cells = saturate(side / cell + 0.5);

  cells = MIN(cells, (bound ? bound : EDGEKIT_HUGE_SIDE) / cell);
  return MAX(cells, 1) * cell;
}

static gint tighter(gint bound, gint other)
{
  return bound ? MIN(bound, other) : other;
}

EdgekitSize edgekit_scale_to_fit(EdgekitScale scale, const GstVideoInfo *info, EdgekitSize room,
                                 EdgekitRatio par)
{
  const EdgekitSize source = {GST_VIDEO_INFO_WIDTH(info), GST_VIDEO_INFO_HEIGHT(info)};

  if (scale == EDGEKIT_SCALE_NONE)
    return source;
  if (scale == EDGEKIT_SCALE_DOWN)
    room = (EdgekitSize){tighter(room.width, source.width), tighter(room.height, source.height)};

  /* The shape in output pixels. Every division comes last, so that halves are exact. */
  const gdouble across = (gdouble)source.width * GST_VIDEO_INFO_PAR_N(info) * par.d;
  const gdouble down = (gdouble)source.height * GST_VIDEO_INFO_PAR_D(info) * par.n;
  gdouble height = room.height ? room.height : source.height;
  gdouble width = height * across / down;

  if (room.width && (!room.height || width > room.width)) {
    width = room.width;
    height = width * down / across;
  }
  if (saturate(width + 0.5) == source.width && saturate(height + 0.5) == source.height)
    return source;

  const EdgekitSize grid = edgekit_grid(info);
  return (EdgekitSize){snap(width, grid.width, room.width), snap(height, grid.height, room.height)};
}

EdgekitSize edgekit_grow_to_aspect(EdgekitSize size, EdgekitRatio aspect, EdgekitRatio par)
{
  const gdouble across = (gdouble)aspect.n * par.d;
  const gdouble down = (gdouble)aspect.d * par.n;

  if (size.width * down < size.height * across)
    size.width = saturate(ceil(size.height * across / down));
  else
    size.height = saturate(ceil(size.width * down / across));
  return size;
}

gint edgekit_align(gint space, gdouble align, gint cell)
{
  return (gint)floor(space * align / cell) * cell;
}
