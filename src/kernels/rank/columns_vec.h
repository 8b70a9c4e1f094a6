/* The row kernels of rank/columns.c. All histograms are cumulative, so one comparison finds the bin
 * that holds a rank. */
#pragma once

#include <string.h>

#include "rows.h"
#include "simd/vec.h"

/* Each histogram is EK_BINS bytes, so a sample's high four bits are a byte offset as they are. */
EK_INLINE EkColumnBins *bins_at(EkColumnBins *bins, size_t offset)
{
  return (EkColumnBins *)((uint8_t *)bins + offset);
}

EK_INLINE void update(EkColumnHistograms columns, const uint8_t *entering, const uint8_t *leaving)
{
  /* What one sample adds to a column: 1 in its own bin and in all above. */
  const EkColumnBins bins = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  EkColumnBins ones[EK_BINS];
  for (int bin = 0; bin < EK_BINS; bin++)
    ones[bin] = (EkColumnBins)(bins >= (uint8_t)bin) & 1;

  const size_t count = columns.count;
  for (size_t x = 0; x < count; x++) {
    const size_t in = entering[x * columns.step];
    EkColumnBins coarse = columns.coarse[x] + *bins_at(ones, in & 0xf0);
    if (leaving) {
      const size_t out = leaving[x * columns.step];
      coarse -= *bins_at(ones, out & 0xf0);
      *bins_at(columns.fine + x, (out & 0xf0) * count) -= ones[out & 0x0f];
    }
    *bins_at(columns.fine + x, (in & 0xf0) * count) += ones[in & 0x0f];
    columns.coarse[x] = coarse;
  }
}

static void update_columns(const EkColumnHistograms *columns, const uint8_t *entering,
                           const uint8_t *leaving)
{
  if (leaving)
    update(*columns, entering, leaving);
  else
    update(*columns, entering, NULL);
}

/* Four columns of at most 63 add up within a byte. */
EK_INLINE VecBins sum_of_columns(const EkColumnBins *column, int count)
{
  VecBins sum = {0};
  for (; count >= 4; count -= 4, column += 4)
    sum = vec_bins_add(sum, column[0] + column[1] + column[2] + column[3]);
  for (; count > 0; count--, column++)
    sum = vec_bins_add(sum, column[0]);
  return sum;
}

/* From the window at `column - 1` to the one at `column`. */
EK_INLINE VecBins slide(VecBins sum, const EkColumnBins *column, int side)
{
  return vec_bins_add_signed(sum, column[side - 1] - column[-1]);
}

/* Writes 16 * (the rank within the coarse bin) + that bin. Ranks are below 63 * 63 < 4096. */
static void find_coarse_bins(uint16_t *found, const EkColumnBins *coarse, int width, int side,
                             int rank)
{
  _Alignas(32) uint16_t totals[2 * EK_BINS] = {0};
  VecBins sum = sum_of_columns(coarse, side);
  for (int x = 0;;) {
    const size_t bin = vec_bins_at_most(sum, rank);
    memcpy(totals + EK_BINS, &sum, sizeof sum);
    found[x] = (uint16_t)((rank - totals[EK_BINS - 1 + bin]) * EK_BINS + bin);
    if (++x == width)
      break;
    sum = slide(sum, coarse + x, side);
  }
}

/* A fine sum is brought up to date only when the result enters its coarse bin. */
static void select_from_columns(uint8_t *dst, const EkColumnHistograms *columns, int width,
                                int side, int rank, uint16_t *found)
{
  const size_t step = columns->step;
  VecBins sums[EK_BINS];
  int sum_x[EK_BINS];
  for (int bin = 0; bin < EK_BINS; bin++)
    sum_x[bin] = -side;

  find_coarse_bins(found, columns->coarse, width, side, rank);
  for (int x = 0; x < width;) {
    const unsigned bin = found[x] % EK_BINS;
    const EkColumnBins *fine = columns->fine + bin * columns->count;
    VecBins sum;
    if (x - sum_x[bin] > side / 3) {
      sum = sum_of_columns(fine + x, side);
    } else {
      sum = sums[bin];
      for (int at = sum_x[bin] + 1; at <= x; at++)
        sum = slide(sum, fine + at, side);
    }

    for (;; sum = slide(sum, fine + x, side)) {
      dst[x * step] = (uint8_t)(bin * EK_BINS + vec_bins_at_most(sum, found[x] / EK_BINS));
      if (++x == width || found[x] % EK_BINS != bin)
        break;
    }
    sums[bin] = sum;
    sum_x[bin] = x - 1;
  }
}
