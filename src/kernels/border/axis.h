/* Where a source lies along one axis of a plane. C and CUDA sources share it. */
#pragma once

#include "../common.h"

typedef struct EkAxis {
  int offset; /* within twice EK_MAX_SIDE of 0, so that no sum overflows */
  int length; /* 0 for an empty slot */
} EkAxis;

/* After how many samples one side of the border repeats. */
EK_SHARED int ek_border_period(int n, EkBorderMode mode)
{
  if (mode == EK_BORDER_CONSTANT || mode == EK_BORDER_REPLICATE || n == 1)
    return 1;
  return mode == EK_BORDER_WRAP ? n : mode == EK_BORDER_REFLECT ? 2 * n : 2 * n - 2;
}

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
