/* The row kernel of rank/bisect.c. */
#pragma once

#include "../rank/rows.h"
#include "rank_lanes.h"

enum {
  SAMPLE_MAX = (1 << RANK_BITS) - 1,
  SIGN = 1 << (RANK_BITS - 1), /* flipping it makes signed comparisons serve */
  MAX_COUNT = SAMPLE_MAX / UNROLL * UNROLL,
};

/* Minus the number of cells below `guess`. There are at most MAX_COUNT, a multiple of UNROLL. */
EK_INLINE Lanes count_down(const Lanes *cell, const Lanes *end, Lanes guess)
{
  Lanes counts[UNROLL];
  for (int i = 0; i < UNROLL; i++)
    counts[i] = lanes_greater(guess, cell[i]);
  for (cell += UNROLL; cell < end; cell += UNROLL)
    for (int i = 0; i < UNROLL; i++)
      counts[i] += lanes_greater(guess, cell[i]);
  return (counts[0] + counts[1]) + (counts[2] + counts[3]);
}

/* All ones where more than `rank` cells are below `guess`. The rank may not fit a lane, so it is
 * counted down as two digits. */
EK_INLINE Lanes too_high(const Lanes *cells, int n_cells, Lanes guess, int rank)
{
  Lanes low = lanes_splat(rank ^ SIGN), high = lanes_splat(rank >> RANK_BITS);
  for (int first = 0; first < n_cells; first += MAX_COUNT) {
    const Lanes before = low;
    low += count_down(cells + first, cells + ek_min(first + MAX_COUNT, n_cells),
                      guess ^ lanes_splat(SIGN));
    high += lanes_greater(low, before);
  }
  return lanes_greater(lanes_splat(0), high);
}

static void bisect(uint8_t *dst, const uint8_t *const *taps, int n_taps, int rank, size_t size,
                   void *work)
{
  const int n_cells = (int)ek_round_up(n_taps, UNROLL);
  Lanes *cells = work;
  for (int i = n_taps; i < n_cells; i++)
    cells[i] = lanes_splat(SAMPLE_MAX ^ SIGN); /* below no guess */

  for (size_t next = 0; next < size; next += sizeof(Lanes)) {
    const size_t x = within(next, size);
    Lanes least = lanes_splat(SAMPLE_MAX), most = lanes_splat(0), used = lanes_splat(0);
    for (int i = 0; i < n_taps; i++) {
      const Lanes cell = lanes_load(taps[i] + x);
      cells[i] = cell ^ lanes_splat(SIGN);
      least = lanes_min(least, cell);
      most = lanes_max(most, cell);
      used |= cell;
    }

    /* Bits above every lane's range need no pass, nor do the empty low bits of P010. */
    const unsigned range = lanes_any_bits(most - least);
    const unsigned bits = RANK_BITS == 8 ? 1 : lanes_any_bits(used) | SIGN;
    Lanes result = least;
    for (unsigned bit = 1U << (31 - __builtin_clz(range | 1)); bit >= (bits & -bits); bit /= 2) {
      const Lanes guess = lanes_min(result, lanes_splat(SAMPLE_MAX - bit)) + lanes_splat(bit);
      const Lanes accepted = guess & ~too_high(cells, n_cells, guess, rank);
      result = lanes_max(result, accepted);
    }
    lanes_store(dst + x, result);
  }
}
