/* From padborder's properties and the sizes that downstream takes to the place of the picture. */
#pragma once

#include "placement/mapping.h"
#include "request.h"

typedef struct {
  GstEkSize canvas;
  GstEkMapping mapping;
} PadBorderLayout;

/* `par` is the output's pixel aspect ratio. Every structure of `downstream` has a width and a
 * height, and nothing else in it counts. */
gboolean pad_border_layout_solve(PadBorderLayout *layout, const PadBorderRequest *request,
                                 const GstVideoInfo *input, GstEkRatio par,
                                 const GstCaps *downstream, GError **error);

gboolean pad_border_layout_adds_nothing(const PadBorderLayout *layout);
