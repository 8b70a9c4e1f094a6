/* From caps and properties to the library's geometry. Sizes that go in are at most
 * GST_EK_HUGE_SIDE, and so are those that come out, so a few of them can be added in an int. */
#pragma once

#include "edgekit.h"
#include "placement.h"

/* Stands for any size that is far past the limit. */
#define GST_EK_HUGE_SIDE EK_MAX_REACH

typedef EkSize GstEkSize;

static inline gboolean gst_ek_size_equal(GstEkSize a, GstEkSize b)
{
  return a.width == b.width && a.height == b.height;
}

static inline gboolean gst_ek_rect_equal(EkRect a, EkRect b)
{
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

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

int gst_ek_round_up(int size, int multiple);
int gst_ek_common_multiple(int a, int b);

/* ek_scaled_size() of the stream's picture, with result pixels of the aspect ratio `par`. */
GstEkSize gst_ek_scaled_size(const GstEkPlacement *placement, const GstVideoInfo *info,
                             GstEkSize room, GstEkRatio par);

/* The smallest size that holds `size` and has the display aspect ratio `aspect`; one axis grows. */
GstEkSize gst_ek_grow_to_aspect(GstEkSize size, GstEkRatio aspect, GstEkRatio par);

/* ek_align() by the properties. */
EkRect gst_ek_align(const GstEkPlacement *placement, GstEkSize size, GstEkSize space,
                    GstEkSize grid);
