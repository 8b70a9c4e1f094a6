/* Where a slot's source lies in one plane. C and CUDA sources share it. */
#pragma once

#include "core/common.h"

typedef struct EkExtent {
  int start, end;
} EkExtent;

typedef struct EkAxis {
  int offset; /* within twice EK_MAX_SIDE of 0, so that no sum overflows */
  int length; /* 0 for an empty slot */
} EkAxis;

typedef struct EkBorderSource {
  EkPlane plane;
  EkAxis x, y;       /* in the plane's units and rows */
  EkExtent straight; /* the bytes of an output row that are a plain copy of the picture's */

  /* Packed 4:2:2 places its luma on its own, pixel by pixel. */
  EkAxis luma_x;
  int luma_start; /* bytes from the start of a source row to its first pixel */
} EkBorderSource;

/* The axis of samples that are subsampled by `shift`. A far offset becomes a near one that gives
 * the same result. */
EK_SHARED EkAxis ek_axis(int32_t offset, int length, int shift, EkBorderMode mode)
{
  EkAxis axis = {offset >> shift, ek_shift_up(length, shift)};
  const int near = ek_clamp(axis.offset, -EK_MAX_SIDE, EK_MAX_SIDE);
  if (near != axis.offset) {
    const int period = ek_border_period(axis.length, mode);
    axis.offset = period > 1 ? axis.offset % period : near;
  }
  return axis;
}

/* Which source sample position i shows, or -1 for the constant. */
EK_SHARED int ek_axis_index(EkAxis axis, int i, EkBorderMode mode)
{
  return axis.length ? ek_border_index(i - axis.offset, axis.length, mode) : -1;
}

/* Which of `width` positions the picture covers. */
EK_SHARED EkExtent ek_axis_visible(EkAxis axis, int width)
{
  const EkExtent range = {ek_clamp(axis.offset, 0, width),
                          ek_clamp(axis.offset + axis.length, 0, width)};
  return range;
}
