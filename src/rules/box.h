/* The boxes of regions and detections, which may be oriented. */
#pragma once

#include "affine.h"

typedef struct {
  EkRect rect;  /* before the rotation */
  double angle; /* in radians, clockwise about the centre */
} GstEkBox;

/* An upright box stays upright through quarter turns. Any other keeps its area and the direction of
 * its width, since a stretch would shear it. */
GstEkBox gst_ek_affine_box(GstEkAffine map, GstEkBox box);

/* The upright rectangle around it. */
EkRect gst_ek_box_bounds(GstEkBox box);

/* As gst_ek_clip_rect(). No rectangle is left of a cut through an oriented box, so that stays whole
 * if any of it is inside. */
bool gst_ek_clip_box(GstEkBox *box, EkRect bounds);

/* Makes it empty, at the nearest place inside `bounds`, and returns false. */
bool gst_ek_leave_out(GstEkBox *box, EkRect bounds);

static inline double gst_ek_box_area(GstEkBox box)
{
  return (double)box.rect.width * box.rect.height;
}

/* The area that both cover. */
double gst_ek_box_overlap(GstEkBox a, GstEkBox b);

/* The smallest box at the angle of `a` that holds both. */
GstEkBox gst_ek_box_union(GstEkBox a, GstEkBox b);
