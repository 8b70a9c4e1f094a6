#pragma once

#include "placement/geometry.h"

typedef struct {
  int left, top, right, bottom;
} GstEkBorders;

typedef struct {
  GstEkSettings shared;
  GstEkPlacement placement;
  union {
    GstEkBorders borders;
    GstEkInts border_list; /* the same four, as the property `borders` */
  };
  GstEkRatio aspect; /* 0/1 is off */
  gboolean trim, backdrop, no_copy;
  /* No properties; they are set in the copy that answers a caps query. */
  gboolean may_convert, swaps_sides;
} PadBorderSettings;

extern const GstEkSchema pad_border_schema;

static inline GstEkSize gst_ek_borders_size(GstEkBorders borders)
{
  return (GstEkSize){borders.left + borders.right, borders.top + borders.bottom};
}

/* The property that a Bayer mosaic would have to be demosaiced for, or NULL. */
const char *pad_border_why_demosaic(const PadBorderSettings *settings);

/* Whether they can be used on this kind of input. */
gboolean pad_border_settings_suit(const PadBorderSettings *settings, const GstStructure *input,
                                  GError **error);
