#include "affine.h"

#include <math.h>

GstEkAffine gst_ek_affine_between(EkRect from, EkRect to)
{
  const double across = (double)to.width / from.width, down = (double)to.height / from.height;

  return (GstEkAffine){across, 0, to.x - across * from.x, 0, down, to.y - down * from.y};
}

GstEkAffine gst_ek_affine_rotation(EkRect about, double angle)
{
  const double x = about.x + about.width / 2.0, y = about.y + about.height / 2.0;
  const double c = cos(angle), s = sin(angle);

  return (GstEkAffine){c, -s, x - c * x + s * y, s, c, y - s * x - c * y};
}

/* A rotation and its inverse leave a little. */
bool gst_ek_affine_keeps_axes(GstEkAffine map)
{
  const double along = fabs(map.xx) + fabs(map.yy), across = fabs(map.xy) + fabs(map.yx);

  return GST_EK_MIN(along, across) <= 1e-12 * GST_EK_MAX(along, across);
}

void gst_ek_affine_point(GstEkAffine map, double *x, double *y)
{
  const double old_x = *x, old_y = *y;

  *x = map.xx * old_x + map.xy * old_y + map.x0;
  *y = map.yx * old_x + map.yy * old_y + map.y0;
}

GstEkAffine gst_ek_affine_compose(GstEkAffine first, GstEkAffine then)
{
  GstEkAffine both = {
      then.xx * first.xx + then.xy * first.yx, then.xx * first.xy + then.xy * first.yy, first.x0,
      then.yx * first.xx + then.yy * first.yx, then.yx * first.xy + then.yy * first.yy, first.y0};

  gst_ek_affine_point(then, &both.x0, &both.y0);
  return both;
}

GstEkAffine gst_ek_affine_invert(GstEkAffine map)
{
  const double area = map.xx * map.yy - map.xy * map.yx;

  return gst_ek_affine_compose(
      (GstEkAffine){1, 0, -map.x0, 0, 1, -map.y0},
      (GstEkAffine){map.yy / area, -map.xy / area, 0, -map.yx / area, map.xx / area, 0});
}

/* A half may come out a little short. No other ratio of two sizes comes as close to one as this. */
#define ROUNDING_ERROR 1e-8

int gst_ek_round_position(double position)
{
  return (int)fmin(fmax(floor(position + 0.5 + ROUNDING_ERROR), -GST_EK_HUGE_SIDE),
                   GST_EK_HUGE_SIDE);
}

EkRect gst_ek_affine_rect(GstEkAffine map, EkRect rect)
{
  const double width = GST_EK_MAX(rect.width, 0), height = GST_EK_MAX(rect.height, 0);
  double x = rect.x + width / 2, y = rect.y + height / 2;
  const double across = (fabs(map.xx) * width + fabs(map.xy) * height) / 2;
  const double down = (fabs(map.yx) * width + fabs(map.yy) * height) / 2;

  gst_ek_affine_point(map, &x, &y);

  const int left = gst_ek_round_position(x - across), top = gst_ek_round_position(y - down);
  return (EkRect){left, top, gst_ek_round_position(x + across) - left,
                  gst_ek_round_position(y + down) - top};
}

static bool clip_span(int *start, int *size, int bound_start, int bound_size)
{
  const int64_t bound_end = (int64_t)bound_start + bound_size;
  const int first = GST_EK_MAX(*start, bound_start);
  const int64_t kept = GST_EK_MIN((int64_t)*start + *size, bound_end) - first;
  const bool inside = *size > 0 ? kept > 0 : kept == 0;

  *start = inside ? first : (int)GST_EK_MAX(GST_EK_MIN(first, bound_end - 1), bound_start);
  *size = inside ? (int)kept : 0;
  return inside;
}

bool gst_ek_clip_rect(EkRect *rect, EkRect bounds)
{
  const bool across = clip_span(&rect->x, &rect->width, bounds.x, bounds.width);
  const bool down = clip_span(&rect->y, &rect->height, bounds.y, bounds.height);

  if (!across || !down)
    rect->width = rect->height = 0;
  return across && down;
}

/* How the stored picture's axes run in the upright one. */
static const struct {
  bool are_swapped, x_is_reversed, y_is_reversed;
} axes[] = {
    [EK_ORIENTATION_UPRIGHT] = {false, false, false},
    [EK_ORIENTATION_ROTATE_90] = {true, false, true},
    [EK_ORIENTATION_ROTATE_180] = {false, true, true},
    [EK_ORIENTATION_ROTATE_270] = {true, true, false},
    [EK_ORIENTATION_MIRROR] = {false, true, false},
    [EK_ORIENTATION_FLIP] = {false, false, true},
    [EK_ORIENTATION_TRANSPOSE] = {true, false, false},
    [EK_ORIENTATION_TRANSVERSE] = {true, true, true},
};

bool gst_ek_swaps_sides(EkOrientation orientation)
{
  return axes[orientation].are_swapped;
}

EkOrientation gst_ek_affine_orientation(GstEkAffine map)
{
  const bool are_swapped = fabs(map.xy) > fabs(map.xx);
  unsigned found = 0;

  while (axes[found].are_swapped != are_swapped ||
         axes[found].x_is_reversed != ((are_swapped ? map.xy : map.xx) < 0) ||
         axes[found].y_is_reversed != ((are_swapped ? map.yx : map.yy) < 0))
    found++;
  return (EkOrientation)found;
}

EkSize gst_ek_turned_size(EkSize size, EkOrientation orientation)
{
  return gst_ek_swaps_sides(orientation) ? (EkSize){size.height, size.width} : size;
}

GstEkAffine gst_ek_affine_unturn(EkRect stored, EkOrientation orientation)
{
  const int across = axes[orientation].x_is_reversed ? -1 : 1;
  const int down = axes[orientation].y_is_reversed ? -1 : 1;
  const int x = stored.x + (across < 0 ? stored.width : 0);
  const int y = stored.y + (down < 0 ? stored.height : 0);

  return gst_ek_swaps_sides(orientation) ? (GstEkAffine){0, across, x, down, 0, y}
                                         : (GstEkAffine){across, 0, x, 0, down, y};
}

EkSize gst_ek_mapping_source_size(const GstEkMapping *mapping)
{
  return gst_ek_turned_size((EkSize){mapping->from.width, mapping->from.height},
                            mapping->orientation);
}

bool gst_ek_mapping_scales(const GstEkMapping *mapping)
{
  return !gst_ek_size_equal(gst_ek_mapping_source_size(mapping),
                            (EkSize){mapping->picture.width, mapping->picture.height});
}

GstEkAffine gst_ek_mapping_to_source(const GstEkMapping *mapping)
{
  const EkSize size = gst_ek_mapping_source_size(mapping);
  const GstEkAffine straight = gst_ek_affine_compose(
      gst_ek_affine_between(mapping->picture, (EkRect){0, 0, size.width, size.height}),
      gst_ek_affine_unturn(mapping->from, mapping->orientation));

  if (mapping->angle == 0)
    return straight;
  return gst_ek_affine_compose(straight, gst_ek_affine_rotation(mapping->from, mapping->angle));
}
