/* From caps and properties to the geometry of the rules. */
#pragma once

#include <rules/sizes.h>

#include "placement.h"

typedef EkSize GstEkSize;

static inline EkRect gst_ek_whole_frame(const GstVideoInfo *info)
{
  return (EkRect){0, 0, info->width, info->height};
}

/* ek_image_grid() of the stream. */
GstEkSize gst_ek_grid(const GstVideoInfo *info);

/* On each axis, the one size that `caps` allow, or 0. */
GstEkSize gst_ek_fixed_size(const GstCaps *caps);

/* The pixel aspect ratio `par`, unless no part of downstream takes it. */
GstEkRatio gst_ek_choose_par(const GstCaps *downstream, GstEkRatio par);
void gst_ek_keep_only_par(GstCaps *caps, GstEkRatio par);

/* How the properties place the stream's picture, with result pixels of the aspect ratio `par`. */
EkPlaceParams gst_ek_place_params(const GstEkPlacement *placement, const GstVideoInfo *info,
                                  GstEkRatio par);
