/* The row kernel of bisect.c. A lane's result starts at its window's least sample, and takes each
 * step, from the largest down, that leaves at most `rank` samples below it. For the median of
 * 3 9 12 14 20, whose rank is 2:
 *
 *   step    16   8   4   2   1
 *   guess   19  11  15  13  12
 *   below    4   2   4   3   2
 *   result   3  11  11  11  12   */
#pragma once

#include <string.h>

#include "lanes_vec.h"
#include "rows.h"

enum {
  SIGN = 1 << (RANK_BITS - 1), /* flipping it makes signed comparisons serve */
};

/* The windows of `count` vectors, cell by cell, with flipped signs. `count` is 1 or UNROLL, and
 * there is a multiple of UNROLL vectors in all. */
typedef struct {
  Lanes *cells;
  int count, total;
} Group;

/* Sets all ones where more than `rank` cells are below the guess. The rank may not fit a lane, so
 * it is counted down as two digits, a stretch of cells at a time. */
EK_INLINE void find_too_high(Lanes *too_high, Group group, const Lanes *guesses,
                             const Lanes *low_ranks, int high_rank)
{
  const int stretch = group.count == 1 ? SAMPLE_MAX / UNROLL * UNROLL : group.total;
  Lanes low[UNROLL], high[UNROLL];
  for (int v = 0; v < group.count; v++) {
    low[v] = low_ranks[v] ^ lanes_splat(SIGN);
    high[v] = lanes_splat(high_rank);
  }

  for (int first = 0; first < group.total; first += stretch) {
    const Lanes *end = group.cells + ek_min(first + stretch, group.total);
    Lanes down[UNROLL] = {0};
    for (const Lanes *cell = group.cells + first; cell < end; cell += UNROLL)
      for (int i = 0; i < UNROLL; i++)
        down[i] = lanes_count_down(down[i], guesses[i % group.count] ^ lanes_splat(SIGN), cell[i]);

    for (int i = group.count; i < UNROLL; i++)
      down[0] += down[i];
    for (int v = 0; v < group.count; v++) {
      high[v] += lanes_greater(low[v] + down[v], low[v]);
      low[v] += down[v];
    }
  }
  for (int v = 0; v < group.count; v++)
    too_high[v] = lanes_greater(lanes_splat(0), high[v]);
}

/* Fills the group and finds each window's least sample. Returns the bits that need a pass: not
 * those above every lane's range, nor empty low ones, as in P010. */
EK_INLINE unsigned gather(Group group, Lanes *least, const uint8_t *const *taps, int n_taps,
                          const size_t *places)
{
  Lanes ranges = lanes_splat(0), used = lanes_splat(RANK_BITS == 8 ? 1 : SIGN);
  for (int v = 0; v < group.count; v++) {
    Lanes most = lanes_splat(0);
    least[v] = lanes_splat(SAMPLE_MAX);
    for (int i = 0; i < n_taps; i++) {
      const Lanes cell = lanes_hold(lanes_load(taps[i] + places[v]));
      group.cells[i * group.count + v] = cell ^ lanes_splat(SIGN);
      least[v] = lanes_min(least[v], cell);
      most = lanes_max(most, cell);
      used |= RANK_BITS == 8 ? used : cell;
    }
    ranges |= most - least[v];
  }
  return UINT32_MAX >> __builtin_clz(lanes_any_bits(ranges) | 1) &
         UINT32_MAX << __builtin_ctz(lanes_any_bits(used));
}

/* Each lane's rank among its valid cells, for one of a group's vectors. */
EK_INLINE Lanes ranks_among_valid(Group group, int v, int n_taps, const uint16_t *ranks)
{
  Lanes valid = lanes_splat(n_taps);
  for (int i = 0; i < n_taps; i++)
    valid += lanes_equal(group.cells[i * group.count + v], lanes_splat(SAMPLE_MAX ^ SIGN));

  Sample each[sizeof valid / sizeof(Sample)];
  memcpy(each, &valid, sizeof valid);
  for (int lane = 0; lane < EK_COUNT(each); lane++)
    each[lane] = (Sample)ranks[each[lane]];
  return lanes_load(each);
}

EK_INLINE void bisect_groups(uint8_t *dst, const uint8_t *const *taps, int n_taps, int rank,
                             const uint16_t *ranks, size_t size, Lanes *work, int count)
{
  const Group group = {work, count, (int)ek_round_up(n_taps * count, UNROLL)};
  for (int i = n_taps * count; i < group.total; i++)
    work[i] = lanes_splat(SAMPLE_MAX ^ SIGN); /* below no guess */

  for (size_t x = 0; x < size; x += count * sizeof(Lanes)) {
    size_t places[UNROLL];
    Lanes results[UNROLL], guesses[UNROLL], too_high[UNROLL], low_ranks[UNROLL];
    for (int v = 0; v < count; v++)
      places[v] = within(x + v * sizeof(Lanes), size);

    const unsigned bits = gather(group, results, taps, n_taps, places);
    for (int v = 0; v < count; v++)
      low_ranks[v] = ranks ? ranks_among_valid(group, v, n_taps, ranks) : lanes_splat(rank);
    for (unsigned bit = bits & ~(bits / 2); bit & bits; bit /= 2) {
      for (int v = 0; v < count; v++)
        guesses[v] = lanes_min(results[v], lanes_splat(SAMPLE_MAX - bit)) + lanes_splat(bit);
      find_too_high(too_high, group, guesses, low_ranks, rank >> RANK_BITS);
      for (int v = 0; v < count; v++)
        results[v] = lanes_max(results[v], (Lanes)(guesses[v] & ~too_high[v]));
    }
    for (int v = 0; v < count; v++)
      lanes_store(dst + places[v], results[v]);
  }
}

/* Each pass waits for the one before, so small windows take several vectors side by side. */
static void bisect(uint8_t *dst, const uint8_t *const *taps, int n_taps, int rank,
                   const uint16_t *ranks, size_t size, void *work)
{
  if (n_taps <= EK_MAX_GROUP_CELLS)
    bisect_groups(dst, taps, n_taps, rank, ranks, size, work, UNROLL);
  else
    bisect_groups(dst, taps, n_taps, rank, NULL, size, work, 1);
}
