/* From padborder's properties and the sizes that downstream takes to the place of the picture. */
#pragma once

#include "placement/input.h"
#include "properties.h"

typedef struct {
  GstEkSize canvas;
  GstEkMapping mapping;
  EkRect window;     /* what a picture that is cropped may fill; otherwise empty */
  gboolean reframes; /* the picture is turned, or is a part of its frame */
  gboolean converts; /* its samples change, or what the caps say of them */
} PadBorderLayout;

/* It leaves the two flags to the caller. `par` is the output's pixel aspect ratio. Every structure
 * of `downstream` has a width and a height, and nothing else in it counts. */
gboolean pad_border_layout_solve(PadBorderLayout *layout, const PadBorderSettings *settings,
                                 const GstEkView *view, GstEkRatio par, const GstCaps *downstream,
                                 GError **error);

/* Whether every position stays as it is; and whether the format does too. */
gboolean pad_border_layout_moves_nothing(const PadBorderLayout *layout);
gboolean pad_border_layout_adds_nothing(const PadBorderLayout *layout);
