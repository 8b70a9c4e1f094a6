#pragma once

#include "placement/padding.h"

typedef struct {
  GstEkSettings shared;
  GstEkPlacement placement;
  GstEkPadding padding;
  gboolean no_copy;
  /* No properties; they are set in the copy that answers a caps query. */
  gboolean may_convert, swaps_sides;
} PadBorderSettings;

extern const GstEkSchema pad_border_schema;

/* The property that a Bayer mosaic would have to be demosaiced for, or NULL. */
const char *pad_border_why_demosaic(const PadBorderSettings *settings);

/* Whether they can be used on this kind of input. */
gboolean pad_border_settings_suit(const PadBorderSettings *settings, const GstStructure *input,
                                  GError **error);
