/* Row kernels that compilers turn into good vector code unaided. Every table has its own copy,
 * compiled for its instruction set. */
#pragma once

#include <string.h>

#include "rows.h"

static uint64_t count_bits(const uint64_t *bits, size_t words)
{
  uint64_t count = 0;
  for (size_t i = 0; i < words; i++)
    count += __builtin_popcountll(bits[i]);
  return count;
}

static void thicken(uint64_t *restrict to, const uint64_t *restrict from, int radius, int words)
{
  memcpy(to, from, words * sizeof *to);
  for (int by = 1; by <= radius; by++)
    for (int i = 0; i < words; i++)
      to[i] |= from[i] << by | from[i - 1] >> (64 - by) | from[i] >> by | from[i + 1] << (64 - by);
}

EK_INLINE void blend_wide(uint8_t *restrict ink, const uint8_t *restrict source, bool swapped,
                          int shift, int opacity, int size)
{
  for (int i = 0; i < size; i += 2) {
    uint16_t under, over;
    memcpy(&under, source + i, 2);
    memcpy(&over, ink + i, 2);
    over = swapped ? __builtin_bswap16((uint16_t)ek_blend(__builtin_bswap16(under),
                                                          __builtin_bswap16(over), opacity, shift))
                   : (uint16_t)ek_blend(under, over, opacity, shift);
    memcpy(ink + i, &over, 2);
  }
}

static void blend(uint8_t *restrict ink, const uint8_t *restrict source, const EkFormat *format,
                  int opacity, int size)
{
  if (format->type == EK_SAMPLE_U8)
    for (int i = 0; i < size; i++)
      ink[i] = (uint8_t)ek_blend(source[i], ink[i], (int16_t)opacity, 0);
  else if (format->type == EK_SAMPLE_U16)
    blend_wide(ink, source, false, format->shift, opacity, size);
  else
    blend_wide(ink, source, true, format->shift, opacity, size);
}

/* Points ======================================================================================= */

/* Eight at a time whether or not a word has so many, since a branch for each would be guessed
 * wrong. `xs` has room for the surplus. */
EK_INLINE int list_bits(int32_t *restrict xs, const uint64_t *bits, int width)
{
  int count = 0;
  for (int first = 0; first < width; first += 64) {
    uint64_t word = bits[first / 64];
    int32_t *to = xs + count;
    count += __builtin_popcountll(word);
    for (; word; to += 8)
      for (int i = 0; i < 8; i++, word &= word - 1)
        to[i] = first + __builtin_ctzll(word | 1ULL << 63);
  }
  return count;
}

/* A pair as one number. */
EK_INLINE int32_t pair_at(const uint8_t *row, int place)
{
  int16_t pair[2];
  memcpy(pair, row + place, sizeof pair);
  return (int32_t)((uint16_t)pair[0] | (uint32_t)(uint16_t)pair[1] << 16);
}

EK_INLINE float pair_strength(int32_t pair, bool l2)
{
  return ek_strength((int16_t)pair, pair >> 16, l2);
}

EK_INLINE void refine(EkEdgePoint *restrict to, const int32_t *xs, const int32_t *before,
                      const int32_t *peaks, const int32_t *after, int count, int left, int y,
                      bool l2)
{
  for (int i = 0; i < count; i++)
    to[i] = ek_edge_point(left + xs[i], y, (int16_t)peaks[i], peaks[i] >> 16,
                          ek_peak_offset(pair_strength(before[i], l2), pair_strength(peaks[i], l2),
                                         pair_strength(after[i], l2)));
}

/* Loops that look pairs up take turns with loops of arithmetic, so that the latter are vectors. */
static int points(EkEdgePoint *to, const EkPointRow *row)
{
  const ptrdiff_t size = ek_point_work_size(row->width);
  int32_t *restrict xs = row->work, *restrict peaks = xs + size;
  int32_t *restrict before = peaks + size, *restrict after = before + size;
  const uint8_t *here = row->here;
  const int up = (int)(row->above - here), down = (int)(row->below - here);
  const int pitch = (int)ek_padded_pitch(row->width);
  const int count = list_bits(xs, row->edges, row->width);

  for (int i = 0; i < count; i++)
    peaks[i] = pair_at(here, ek_pair_place(xs[i], pitch));
  for (int i = 0; i < count; i++) {
    const EkStep step = ek_gradient_step((int16_t)peaks[i], peaks[i] >> 16);
    before[i] = ek_pair_place(xs[i] - step.dx, pitch) + (up & -step.dy);
    after[i] = ek_pair_place(xs[i] + step.dx, pitch) + (down & -step.dy);
  }
  for (int i = 0; i < count; i++) {
    before[i] = pair_at(here, before[i]);
    after[i] = pair_at(here, after[i]);
  }
  if (row->l2)
    refine(to, xs, before, peaks, after, count, row->left, row->y, true);
  else
    refine(to, xs, before, peaks, after, count, row->left, row->y, false);
  return count;
}

static void use_loops(EkBitRows *rows)
{
  rows->count = count_bits;
  rows->blend = blend;
  rows->thicken = thicken;
  rows->points = points;
}
