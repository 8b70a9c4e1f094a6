/* The affine map from a result to its source. Every meta, rectangle and pointer event goes through
 * it. Coordinates are continuous: a pixel's corners are whole numbers. */
#pragma once

#include "sizes.h"

/* x' = xx * x + xy * y + x0
 * y' = yx * x + yy * y + y0 */
typedef struct {
  double xx, xy, x0, yx, yy, y0;
} GstEkAffine;

/* Takes the rectangle `from`, which is not empty, onto `to`. */
GstEkAffine gst_ek_affine_between(EkRect from, EkRect to);

#define GST_EK_IDENTITY ((GstEkAffine){1, 0, 0, 0, 1, 0})

/* Clockwise about the rectangle's centre, in radians. */
GstEkAffine gst_ek_affine_rotation(EkRect about, double angle);

/* Whether upright rectangles stay upright. */
bool gst_ek_affine_keeps_axes(GstEkAffine map);

/* For such a map, the orientation whose undoing it includes. */
EkOrientation gst_ek_affine_orientation(GstEkAffine map);

GstEkAffine gst_ek_affine_compose(GstEkAffine first, GstEkAffine then);
GstEkAffine gst_ek_affine_invert(GstEkAffine map);
void gst_ek_affine_point(GstEkAffine map, double *x, double *y);

/* The bounds of where it goes. Edges are rounded to nearest, so rectangles that touch go on
 * touching. */
EkRect gst_ek_affine_rect(GstEkAffine map, EkRect rect);

/* The nearest whole coordinate, within GST_EK_HUGE_SIDE. Halves go up. */
int gst_ek_round_position(double position);

/* false if the rectangle lies outside; it is then empty, and at the nearest place inside. A point
 * on the edge is inside. */
bool gst_ek_clip_rect(EkRect *rect, EkRect bounds);

bool gst_ek_swaps_sides(EkOrientation orientation);
EkSize gst_ek_turned_size(EkSize size, EkOrientation orientation);

/* Takes a point of an upright picture to the rectangle `stored`, in which it has that orientation.
 */
GstEkAffine gst_ek_affine_unturn(EkRect stored, EkOrientation orientation);

/* Where a picture lies in a result. */
typedef struct {
  EkRect from; /* the picture, in its frame as that is stored */
  EkOrientation orientation;
  EkRect picture; /* all of it, upright; it is scaled if the sizes differ */
  double angle;   /* as in EkPicture */
} GstEkMapping;

/* The picture's size when it is upright, and not yet scaled. */
EkSize gst_ek_mapping_source_size(const GstEkMapping *mapping);

bool gst_ek_mapping_scales(const GstEkMapping *mapping);
GstEkAffine gst_ek_mapping_to_source(const GstEkMapping *mapping);
