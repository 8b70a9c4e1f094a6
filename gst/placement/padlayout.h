/* From the properties and the sizes that downstream takes to the place of a single picture. */
#pragma once

#include "input.h"
#include "padding.h"

typedef struct {
  GstEkSize canvas;
  GstEkMapping mapping;
  EkRect window;     /* what a picture that is cropped may fill; otherwise empty */
  gboolean reframes; /* the picture is turned, or is a part of its frame */
  gboolean converts; /* its samples change, or what the caps say of them */
} GstEkPadLayout;

/* It leaves the two flags to the next function. `par` is the output's pixel aspect ratio. Every
 * structure of `downstream` has a width and a height, and nothing else in it counts. */
gboolean gst_ek_pad_layout_solve(GstEkPadLayout *layout, const GstEkPlacement *placement,
                                 const GstEkPadding *padding, const GstEkView *view, GstEkRatio par,
                                 const GstCaps *downstream, GError **error);

void gst_ek_pad_layout_note_changes(GstEkPadLayout *layout, const GstEkInput *input,
                                    const GstEkView *view, gboolean applies_range);

/* Whether every position stays as it is; and whether the format does too. */
gboolean gst_ek_pad_layout_moves_nothing(const GstEkPadLayout *layout);
gboolean gst_ek_pad_layout_adds_nothing(const GstEkPadLayout *layout);
