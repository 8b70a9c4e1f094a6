#include "geometry.h"

#include <math.h>

GstEkSize gst_ek_grid(const GstVideoInfo *info)
{
  const GstVideoInterlaceMode mode = GST_VIDEO_INFO_INTERLACE_MODE(info);
  const gboolean has_fields =
      mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED || mode == GST_VIDEO_INTERLACE_MODE_MIXED;

  return (GstEkSize){1 << GST_VIDEO_FORMAT_INFO_W_SUB(info->finfo, 1),
                     (has_fields ? 2 : 1) << GST_VIDEO_FORMAT_INFO_H_SUB(info->finfo, 1)};
}

static int fixed_side(const GstCaps *caps, const char *field)
{
  int only = 0;

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    int side;

    if (!gst_structure_get_int(gst_caps_get_structure(caps, i), field, &side) ||
        (only && side != only))
      return 0;
    only = side;
  }
  return MIN(only, GST_EK_HUGE_SIDE);
}

GstEkSize gst_ek_fixed_size(const GstCaps *caps)
{
  return (GstEkSize){fixed_side(caps, "width"), fixed_side(caps, "height")};
}

int gst_ek_round_up(int size, int multiple)
{
  return (size + multiple - 1) / multiple * multiple;
}

int gst_ek_common_multiple(int a, int b)
{
  return a / gst_util_greatest_common_divisor(a, b) * b;
}

static int saturate(double side)
{
  return (int)MIN(side, GST_EK_HUGE_SIDE);
}

/* The nearest multiple of `cell` that is within `bound`, but at least one. */
static int snap(double side, int cell, int bound)
{
  int cells = saturate(side / cell + 0.5);

  cells = MIN(cells, (bound ? bound : GST_EK_HUGE_SIDE) / cell);
  return MAX(cells, 1) * cell;
}

static int tighter(int bound, int other)
{
  return bound ? MIN(bound, other) : other;
}

GstEkSize gst_ek_scale_to_fit(GstEkScale scale, const GstVideoInfo *info, GstEkSize room,
                              GstEkRatio par)
{
  const GstEkSize source = {GST_VIDEO_INFO_WIDTH(info), GST_VIDEO_INFO_HEIGHT(info)};

  if (scale == GST_EK_SCALE_NONE)
    return source;
  if (scale == GST_EK_SCALE_DOWN)
    room = (GstEkSize){tighter(room.width, source.width), tighter(room.height, source.height)};

  /* The shape in output pixels. Every division comes last, so that halves are exact. */
  const double across = (double)source.width * GST_VIDEO_INFO_PAR_N(info) * par.d;
  const double down = (double)source.height * GST_VIDEO_INFO_PAR_D(info) * par.n;
  double height = room.height ? room.height : source.height;
  double width = height * across / down;

  if (room.width && (!room.height || width > room.width)) {
    width = room.width;
    height = width * down / across;
  }
  if (saturate(width + 0.5) == source.width && saturate(height + 0.5) == source.height)
    return source;

  const GstEkSize grid = gst_ek_grid(info);
  return (GstEkSize){snap(width, grid.width, room.width), snap(height, grid.height, room.height)};
}

GstEkSize gst_ek_grow_to_aspect(GstEkSize size, GstEkRatio aspect, GstEkRatio par)
{
  const double across = (double)aspect.n * par.d;
  const double down = (double)aspect.d * par.n;

  if (size.width * down < size.height * across)
    size.width = saturate(ceil(size.height * across / down));
  else
    size.height = saturate(ceil(size.width * down / across));
  return size;
}

int gst_ek_align(int space, double align, int cell)
{
  return (int)floor(space * align / cell) * cell;
}
