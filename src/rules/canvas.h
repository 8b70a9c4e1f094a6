/* The size of the canvas around a single picture, and the picture's place on it. */
#pragma once

#include "sizes.h"

typedef struct {
  int left, top, right, bottom;
} GstEkBorders;

static inline EkSize gst_ek_borders_size(GstEkBorders borders)
{
  return (EkSize){borders.left + borders.right, borders.top + borders.bottom};
}

typedef struct {
  /* The caller fills in these. */
  EkPlaceParams params;
  EkSize source; /* upright */
  EkSize bound;  /* `width` and `height`; 0 is none */
  int multiple;
  GstEkBorders borders;
  EkRatio aspect; /* 0/1 is off */
  bool trim;
  bool is_redrawn; /* the picture is turned or has a backdrop, so it cannot be merely copied */

  /* gst_ek_draft_size() finds these. The caller may then grow the canvas. */
  EkSize picture, canvas;
  EkSize given; /* the canvas by borders and `multiple` alone; more than that is our choice */
} GstEkDraft;

/* Fails if the picture does not fit. */
bool gst_ek_draft_size(GstEkDraft *draft, GstEkReason *reason);

/* Whether `width` and `height` allow a canvas of that size. */
bool gst_ek_draft_allows(const GstEkDraft *draft, EkSize canvas);

/* Returns where the picture lies. `window` is what a picture that is cropped may fill, and is
 * otherwise empty. */
EkRect gst_ek_draft_place(const GstEkDraft *draft, EkRect *window);
