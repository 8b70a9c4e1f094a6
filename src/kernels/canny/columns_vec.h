/* Separable filters in 16-bit lanes. Even and odd columns are kept in arrays of their own, so that
 * widening and narrowing need no shuffle and a neighbour is just another load. Such a "phase" takes
 * one byte per pixel of the row, so it is a padded row, and x is also an offset into it. */
#pragma once

#include "rows.h"
#include "simd/vec.h"

/* Sums down the columns start this far to the left: even, and at least the largest radius. */
enum {
  COLUMN_LEAD = 4
};

/* A line is read in three parts: its inner blocks, which see no border, and then those on either
 * side, whose copies have been stored by then. A block reads at most COLUMN_LEAD beyond itself. */
typedef struct {
  ptrdiff_t start, end;
  bool inner;
} Part;

EK_INLINE Part line_part(int index, ptrdiff_t width, ptrdiff_t end)
{
  const ptrdiff_t last = (width - COLUMN_LEAD) & -VEC_SIZE,
                  split = last > VEC_SIZE ? last : VEC_SIZE;
  return index == 0   ? (Part){VEC_SIZE, split, true}
         : index == 1 ? (Part){0, VEC_SIZE, false}
                      : (Part){split, end, false};
}

EK_INLINE const uint8_t *line_row(EkLine line, Part part)
{
  return part.inner ? line.inner : line.ends;
}

/* For the block of pixels at x, the values of pixels x + at, x + at + phases and so on. */
EK_INLINE vu8 load_phase(const uint8_t *rows, ptrdiff_t pitch, int phases, ptrdiff_t x, int at)
{
  const int phase = at & (phases - 1);
  return vec_load(rows + phase * pitch + x + (at - phase));
}

/* A window folded about its middle: sum[k] and difference[k] are of the values k after and before
 * it, and sum[0] is the middle itself. Symmetric filters need nothing else.
 * The lanes are unsigned so that they wrap: past a row's end they hold anything. */
typedef struct {
  vu16 sum[4], difference[4];
} Folded;

EK_INLINE Folded fold(const vu16 values[EK_MAX_WINDOW], int radius)
{
  Folded folded = {.sum = {values[radius]}};
  UNROLLED
  for (int k = 1; k <= radius; k++) {
    folded.sum[k] = values[radius + k] + values[radius - k];
    folded.difference[k] = values[radius + k] - values[radius - k];
  }
  return folded;
}

/* The even or the odd columns of a window of byte rows. */
EK_INLINE Folded fold_down(const uint8_t *const *window, int radius, ptrdiff_t x, int odd)
{
  vu16 values[EK_MAX_WINDOW];
  UNROLLED
  for (int k = 0; k <= 2 * radius; k++) {
    const vu16 bytes = (vu16)vec_load(window[k] + x - COLUMN_LEAD);
    values[k] = odd ? bytes >> 8 : bytes & 255;
  }
  return fold(values, radius);
}

/* The same across two phases of column sums, which are below 2^14. */
EK_INLINE Folded fold_across(const uint8_t *sums, ptrdiff_t pitch, int radius, ptrdiff_t x, int odd)
{
  vu16 values[EK_MAX_WINDOW];
  UNROLLED
  for (int k = 0; k <= 2 * radius; k++)
    values[k] = (vu16)load_phase(sums, pitch, 2, x, COLUMN_LEAD + odd + k - radius);
  return fold(values, radius);
}

/* 1 2 1, 1 4 6 4 1 or 1 6 15 20 15 6 1, modulo 2^16. */
EK_INLINE vu16 binomial(const Folded *folded, int radius)
{
  const vu16 *s = folded->sum;
  return radius == 1   ? s[0] + s[0] + s[1]
         : radius == 2 ? s[0] + s[0] + 4 * (s[0] + s[1]) + s[2]
                       : 20 * s[0] + 15 * s[1] + 6 * s[2] + s[3];
}

/* a and b count as signed. */
EK_INLINE VecWide weigh(vu16 a, int ka, vu16 b, int kb)
{
  return vec_dot((vs16)a, vec_splat_s16(ka), (vs16)b, vec_splat_s16(kb));
}
