/* From padborder's properties and the sizes that downstream takes to the place of the picture. */
#pragma once

#include "placement/mapping.h"
#include "properties.h"

typedef struct {
  GstEkSize canvas;
  GstEkMapping mapping;
  EkRect window; /* what a picture that is cropped may fill; otherwise empty */
  gboolean converts;
} PadBorderLayout;

/* `input` is in the output's format, and `par` is the output's pixel aspect ratio. Every structure
 * of `downstream` has a width and a height, and nothing else in it counts. */
gboolean pad_border_layout_solve(PadBorderLayout *layout, const PadBorderSettings *settings,
                                 const GstVideoInfo *input, GstEkRatio par,
                                 const GstCaps *downstream, GError **error);

/* Whether every position stays as it is; and whether the format does too. */
gboolean pad_border_layout_moves_nothing(const PadBorderLayout *layout);
gboolean pad_border_layout_adds_nothing(const PadBorderLayout *layout);
