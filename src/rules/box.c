#include "box.h"

#include <math.h>
#include <string.h>

/* What is left of an angle that was stored as a float and then taken off. */
#define NO_ANGLE 1e-6

enum {
  N_CORNERS = 4,
  /* A cut adds one corner. Rounding may add more, but at most doubles them. */
  MAX_CORNERS = N_CORNERS << 4,
};

typedef struct {
  double at[MAX_CORNERS][2];
  int count;
} Polygon;

static GstEkBox about_centre(double x, double y, double width, double height, double angle)
{
  const int across = gst_ek_round_position(width), down = gst_ek_round_position(height);

  return (GstEkBox){{gst_ek_round_position(x - across / 2.0), gst_ek_round_position(y - down / 2.0),
                     across, down},
                    fabs(angle) < NO_ANGLE ? 0 : angle};
}

GstEkBox gst_ek_affine_box(GstEkAffine map, GstEkBox box)
{
  if (box.angle == 0 && gst_ek_affine_keeps_axes(map))
    return (GstEkBox){gst_ek_affine_rect(map, box.rect), 0};

  const EkRect rect = box.rect;
  const double run = map.xx * cos(box.angle) + map.xy * sin(box.angle);
  const double rise = map.yx * cos(box.angle) + map.yy * sin(box.angle);
  const double area = fabs(map.xx * map.yy - map.xy * map.yx), length = hypot(run, rise);
  const bool keeps_angles = map.xx == map.yy && map.xx > 0 && map.xy == 0;
  double x = rect.x + rect.width / 2.0, y = rect.y + rect.height / 2.0;

  gst_ek_affine_point(map, &x, &y);
  return about_centre(x, y, rect.width * length, rect.height * area / length,
                      keeps_angles ? box.angle : atan2(rise, run));
}

EkRect gst_ek_box_bounds(GstEkBox box)
{
  return box.angle == 0 ? box.rect
                        : gst_ek_affine_rect(gst_ek_affine_rotation(box.rect, box.angle), box.rect);
}

bool gst_ek_leave_out(GstEkBox *box, EkRect bounds)
{
  *box = (GstEkBox){{box->rect.x, box->rect.y, 0, 0}, 0};
  gst_ek_clip_rect(&box->rect, bounds);
  return false;
}

bool gst_ek_clip_box(GstEkBox *box, EkRect bounds)
{
  if (box->angle == 0)
    return gst_ek_clip_rect(&box->rect, bounds);
  return gst_ek_box_overlap((GstEkBox){bounds, 0}, *box) > 0 || gst_ek_leave_out(box, bounds);
}

/* The corners of `box`, in coordinates in which `frame` is upright. */
static void find_corners(Polygon *corners, GstEkBox box, GstEkBox frame)
{
  const GstEkAffine map = gst_ek_affine_compose(gst_ek_affine_rotation(box.rect, box.angle),
                                                gst_ek_affine_rotation(frame.rect, -frame.angle));

  corners->count = N_CORNERS;
  for (int i = 0; i < N_CORNERS; i++) {
    corners->at[i][0] = box.rect.x + (i == 1 || i == 2 ? (double)box.rect.width : 0);
    corners->at[i][1] = box.rect.y + (i >= 2 ? (double)box.rect.height : 0);
    gst_ek_affine_point(map, &corners->at[i][0], &corners->at[i][1]);
  }
}

/* Keeps the side of `edge` on that axis that `sign` points to. */
static void cut(Polygon *kept, const Polygon *whole, int axis, double edge, int sign)
{
  kept->count = 0;
  for (int i = 0; i < whole->count; i++) {
    const double *from = whole->at[i], *to = whole->at[(i + 1) % whole->count];
    const double from_depth = sign * (from[axis] - edge), to_depth = sign * (to[axis] - edge);

    if (from_depth >= 0)
      memcpy(kept->at[kept->count++], from, sizeof kept->at[0]);
    if (from_depth * to_depth >= 0)
      continue;
    double *crossing = kept->at[kept->count++];
    for (int k = 0; k < 2; k++)
      crossing[k] = from[k] + (to[k] - from[k]) * from_depth / (from_depth - to_depth);
  }
}

double gst_ek_box_overlap(GstEkBox a, GstEkBox b)
{
  if (a.angle == 0 && b.angle == 0)
    return gst_ek_clip_rect(&b.rect, a.rect) ? gst_ek_box_area(b) : 0;

  Polygon shared, half_cut;
  double twice_area = 0;

  find_corners(&shared, b, a);
  cut(&half_cut, &shared, 0, a.rect.x, 1);
  cut(&shared, &half_cut, 0, (double)a.rect.x + a.rect.width, -1);
  cut(&half_cut, &shared, 1, a.rect.y, 1);
  cut(&shared, &half_cut, 1, (double)a.rect.y + a.rect.height, -1);
  for (int i = 0; i < shared.count; i++) {
    const double *from = shared.at[i], *to = shared.at[(i + 1) % shared.count];

    twice_area += from[0] * to[1] - to[0] * from[1];
  }
  return fabs(twice_area) / 2;
}

GstEkBox gst_ek_box_union(GstEkBox a, GstEkBox b)
{
  double least[] = {a.rect.x, a.rect.y};
  double most[] = {least[0] + a.rect.width, least[1] + a.rect.height};
  Polygon corners;

  find_corners(&corners, b, a);
  for (int i = 0; i < N_CORNERS; i++) {
    for (int k = 0; k < 2; k++) {
      least[k] = GST_EK_MIN(least[k], corners.at[i][k]);
      most[k] = GST_EK_MAX(most[k], corners.at[i][k]);
    }
  }

  double x = (least[0] + most[0]) / 2, y = (least[1] + most[1]) / 2;
  gst_ek_affine_point(gst_ek_affine_rotation(a.rect, a.angle), &x, &y);
  return about_centre(x, y, most[0] - least[0], most[1] - least[1], a.angle);
}
