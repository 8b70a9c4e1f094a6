/* The rank filter's row kernels, for lanes of RANK_BITS on any instruction set or on none. */
#pragma once

#include "../rank/rows.h"
#include "rank_lanes.h"

/* The place of the vector that starts at x, if it may not pass the end of the row. */
EK_INLINE size_t within(size_t x, size_t size)
{
  return x + sizeof(Lanes) <= size ? x : size - sizeof(Lanes);
}

/* Sorting networks ============================================================================= */

typedef struct {
  EkNetworkRows rows;
  size_t x, kept_at;
} Step;

#define STEP_FUNCTION EK_INLINE
#define step_input(step, age, column)                                                              \
  lanes_load((step)->rows.inputs[age] + (step)->x + (column) * (step)->rows.pixel_size)
#define step_output(step, row, value) lanes_store((step)->rows.outputs[row] + (step)->x, value)
#define step_recall(step, age, slot) ((Lanes *)((step)->rows.kept[age] + (step)->kept_at))[slot]
#define step_keep(step, slot, value) (step_recall(step, 0, slot) = (value))
#include "rank_network_steps.h"

#define NETWORK_KERNEL(name, pattern, radius, percentile, rows_out, rows_in, slots, memory, ...)   \
  static void name(const EkNetworkRows *rows, size_t size)                                         \
  {                                                                                                \
    _Static_assert((rows_out) <= EK_MAX_STEP_ROWS && (rows_in) <= EK_MAX_STEP_INPUTS &&            \
                       (memory) <= EK_MAX_STEP_MEMORY,                                             \
                   "EkNetworkRows is too small");                                                  \
    Step step = {.rows = *rows};                                                                   \
    for (size_t x = 0; x < size; x += sizeof(Lanes)) {                                             \
      step.x = within(x, size);                                                                    \
      step.kept_at = x * (slots);                                                                  \
      step_##name(&step);                                                                          \
    }                                                                                              \
  }
EK_NETWORKS(NETWORK_KERNEL)

/* Minimum and maximum ========================================================================== */

enum {
  UNROLL = 4
};

EK_INLINE void extreme_of_vectors(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t x,
                                  int count, bool maximum)
{
  Lanes best[UNROLL];
  for (int i = 0; i < count; i++)
    best[i] = lanes_load(taps[0] + x + i * sizeof(Lanes));
  for (int tap = 1; tap < n_taps; tap++)
    for (int i = 0; i < count; i++) {
      const Lanes next = lanes_load(taps[tap] + x + i * sizeof(Lanes));
      best[i] = maximum ? lanes_max(best[i], next) : lanes_min(best[i], next);
    }
  for (int i = 0; i < count; i++)
    lanes_store(dst + x + i * sizeof(Lanes), best[i]);
}

EK_INLINE void extreme(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size,
                       bool maximum)
{
  size_t x = 0;
  for (; x + UNROLL * sizeof(Lanes) <= size; x += UNROLL * sizeof(Lanes))
    extreme_of_vectors(dst, taps, n_taps, x, UNROLL, maximum);
  for (; x < size; x += sizeof(Lanes))
    extreme_of_vectors(dst, taps, n_taps, within(x, size), 1, maximum);
}

static void minimum(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size)
{
  extreme(dst, taps, n_taps, size, false);
}

static void maximum(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size)
{
  extreme(dst, taps, n_taps, size, true);
}

/* Bisection ==================================================================================== */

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

/* The table ==================================================================================== */

#define NETWORK_ENTRY(name, ...) name,
#define RANK_KERNELS                                                                               \
  .lanes = sizeof(Lanes) / sizeof(Sample), .networks = {EK_NETWORKS(NETWORK_ENTRY)},               \
  .min = minimum, .max = maximum, .bisect = bisect
