/* The arithmetic of placing a picture, as pure functions. Sizes that go in are at most
 * GST_EK_HUGE_SIDE, and so are those that come out, so a few of them can be added in an int. */
#pragma once

#include "edgekit.h"
#include "placement.h"

/* Stands for any size that is far past the limit. */
#define GST_EK_HUGE_SIDE EK_MAX_REACH

typedef struct {
  int width, height;
} GstEkSize;

static inline gboolean gst_ek_size_equal(GstEkSize a, GstEkSize b)
{
  return a.width == b.width && a.height == b.height;
}

/* The smallest step by which a picture can move and keep its chroma and its fields in place. */
GstEkSize gst_ek_grid(const GstVideoInfo *info);

/* On each axis, the one size that `caps` allow, or 0. */
GstEkSize gst_ek_fixed_size(const GstCaps *caps);

/* The pixel aspect ratio `par`, unless no part of downstream takes it. */
GstEkRatio gst_ek_choose_par(const GstCaps *downstream, GstEkRatio par);
void gst_ek_keep_only_par(GstCaps *caps, GstEkRatio par);

int gst_ek_round_up(int size, int multiple);
int gst_ek_common_multiple(int a, int b);

/* The size at which the picture of `info` is shown in `room`, where 0 is no bound, with pixels of
 * the aspect ratio `par`. It is the picture's own, the room's, or on the grid and at least a cell.
 */
GstEkSize gst_ek_scaled_size(const GstEkPlacement *placement, const GstVideoInfo *info,
                             GstEkSize room, GstEkRatio par);

/* The smallest size that holds `size` and has the display aspect ratio `aspect`; one axis grows. */
GstEkSize gst_ek_grow_to_aspect(GstEkSize size, GstEkRatio aspect, GstEkRatio par);

/* Where the alignment puts a picture of `size` in `space`, on the grid. The corner is negative for
 * a picture that is cropped. */
EkRect gst_ek_align(const GstEkPlacement *placement, GstEkSize size, GstEkSize space,
                    GstEkSize grid);
