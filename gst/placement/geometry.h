/* The arithmetic of placing a picture, as pure functions. Sizes that go in are at most
 * EDGEKIT_HUGE_SIDE, and so are those that come out, so a few of them can be added in an int. */
#pragma once

#include "placement/placement.h"

/* Stands for any size that is far past the limit. */
#define EDGEKIT_HUGE_SIDE (1 << 28)

typedef struct {
  gint width, height;
} EdgekitSize;

typedef struct {
  gint n, d;
} EdgekitRatio;

static inline gboolean edgekit_size_equal(EdgekitSize a, EdgekitSize b)
{
  return a.width == b.width && a.height == b.height;
}

/* The smallest step by which a picture can move and keep its chroma and its fields in place. */
EdgekitSize edgekit_grid(const GstVideoInfo *info);

gint edgekit_round_up(gint size, gint multiple);

/* The size at which the picture of `info` is shown in `room`, where 0 is no bound, with pixels of
 * the aspect ratio `par`. It is either the picture's own, or on the grid and at least one cell. */
EdgekitSize edgekit_scale_to_fit(EdgekitScale scale, const GstVideoInfo *info, EdgekitSize room,
                                 EdgekitRatio par);

/* The smallest size that holds `size` and has the display aspect ratio `aspect`; one axis grows. */
EdgekitSize edgekit_grow_to_aspect(EdgekitSize size, EdgekitRatio aspect, EdgekitRatio par);

/* The share of `space` that goes before the picture, rounded down to a multiple of `cell`. `space`
 * is negative for a picture that is cropped. */
gint edgekit_align(gint space, gdouble align, gint cell);
