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

static GstEkRatio nearest_par(const GstStructure *offer, GstEkRatio par)
{
  g_autoptr(GstStructure) fixed = gst_structure_copy(offer);

  if (gst_structure_has_field(fixed, "pixel-aspect-ratio")) {
    gst_structure_fixate_field_nearest_fraction(fixed, "pixel-aspect-ratio", par.n, par.d);
    gst_structure_get_fraction(fixed, "pixel-aspect-ratio", &par.n, &par.d);
  }
  return par;
}

static gboolean takes_par(GstCapsFeatures *features, GstStructure *offer, gpointer data)
{
  const GstEkRatio *par = data;
  const GstEkRatio nearest = nearest_par(offer, *par);

  return (gint64)nearest.n * par->d == (gint64)par->n * nearest.d;
}

GstEkRatio gst_ek_choose_par(const GstCaps *downstream, GstEkRatio par)
{
  for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
    if (takes_par(NULL, gst_caps_get_structure(downstream, i), &par))
      return par;
  }
  return gst_caps_get_size(downstream) ? nearest_par(gst_caps_get_structure(downstream, 0), par)
                                       : par;
}

void gst_ek_keep_only_par(GstCaps *caps, GstEkRatio par)
{
  gst_caps_filter_and_map_in_place(caps, takes_par, &par);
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

/* A picture's shape in output pixels. Every division by these comes last, so halves are exact. */
typedef struct {
  double across, down;
} Shape;

static GstEkSize fit(GstEkSize source, Shape shape, GstEkSize room, GstEkSize grid)
{
  double height = room.height ? room.height : source.height;
  double width = height * shape.across / shape.down;

  if (room.width && (!room.height || width > room.width)) {
    width = room.width;
    height = width * shape.down / shape.across;
  }
  if (saturate(width + 0.5) == source.width && saturate(height + 0.5) == source.height)
    return source;
  return (GstEkSize){snap(width, grid.width, room.width), snap(height, grid.height, room.height)};
}

/* As torchvision's Resize: the side that binds is a whole number, and the other is rounded down. */
static GstEkSize cover(GstEkSize source, Shape shape, GstEkSize room, GstEkSize grid, double zoom)
{
  GstEkSize size;

  if (room.width * shape.down > room.height * shape.across) {
    size.width = MAX(saturate(room.width * zoom + 0.5), 1);
    size.height = MAX(saturate(size.width * shape.down / shape.across), 1);
  } else {
    size.height = MAX(saturate((room.height ? room.height : source.height) * zoom + 0.5), 1);
    size.width = MAX(saturate(size.height * shape.across / shape.down), 1);
  }
  if (gst_ek_size_equal(size, source))
    return source;
  return (GstEkSize){gst_ek_round_up(size.width, grid.width),
                     gst_ek_round_up(size.height, grid.height)};
}

GstEkSize gst_ek_scaled_size(const GstEkPlacement *placement, const GstVideoInfo *info,
                             GstEkSize room, GstEkRatio par)
{
  const GstEkSize source = {info->width, info->height}, grid = gst_ek_grid(info);
  const Shape shape = {(double)source.width * info->par_n * par.d,
                       (double)source.height * info->par_d * par.n};

  switch (placement->scale) {
  case GST_EK_SCALE_DOWN:
    room = (GstEkSize){tighter(room.width, source.width), tighter(room.height, source.height)};
    return fit(source, shape, room, grid);
  case GST_EK_SCALE_FIT:
    return fit(source, shape, room, grid);
  case GST_EK_SCALE_STRETCH:
    return (GstEkSize){room.width ? room.width : source.width,
                       room.height ? room.height : source.height};
  case GST_EK_SCALE_COVER:
    return cover(source, shape, room, grid, placement->zoom);
  default:
    return source;
  }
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

/* What `cover` crops is shared as torchvision's CenterCrop does it, with halves going to even. */
static int align_axis(int spare, double align, int cell, gboolean covers)
{
  if (covers && spare < 0)
    return MAX((int)rint(spare * align / cell), spare / cell) * cell;
  return (int)floor(spare * align / cell) * cell;
}

EkRect gst_ek_align(const GstEkPlacement *placement, GstEkSize size, GstEkSize space,
                    GstEkSize grid)
{
  const gboolean covers = placement->scale == GST_EK_SCALE_COVER;

  return (EkRect){align_axis(space.width - size.width, placement->halign, grid.width, covers),
                  align_axis(space.height - size.height, placement->valign, grid.height, covers),
                  size.width, size.height};
}
