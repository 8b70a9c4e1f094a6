/* Sizes that go in are at most GST_EK_HUGE_SIDE, and so are those that come out, so a few of them
 * can be added in an int. */
#pragma once

#include "common.h"

/* Stands for any size that is far past the limit. */
#define GST_EK_HUGE_SIDE EK_MAX_REACH

static inline bool gst_ek_size_equal(EkSize a, EkSize b)
{
  return a.width == b.width && a.height == b.height;
}

static inline bool gst_ek_rect_equal(EkRect a, EkRect b)
{
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

int gst_ek_round_up(int size, int multiple);
int gst_ek_common_multiple(int a, int b);

/* For a `cell` that is a power of two. */
static inline int gst_ek_round_down(int offset, int cell)
{
  return offset & -cell;
}

/* The smallest size that holds `size` and has the display aspect ratio `aspect`; one axis grows. */
EkSize gst_ek_grow_to_aspect(EkSize size, EkRatio aspect, EkRatio par);

/* ek_scaled_size() and ek_align(). A size that is past their limits stays as it is, and gets its
 * error from whoever checks the whole layout. */
EkSize gst_ek_scaled_size(const EkPlaceParams *params, EkSize source, EkSize room);
EkRect gst_ek_align(const EkPlaceParams *params, EkSize size, EkSize space);
