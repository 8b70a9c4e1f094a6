/* The row kernels of rank/extreme.c and rank/separable.c. */
#pragma once

#include "lanes_vec.h"
#include "rows.h"

EK_INLINE Lanes extreme(Lanes a, Lanes b, bool maximum)
{
  return maximum ? lanes_max(a, b) : lanes_min(a, b);
}

EK_INLINE void taps_at(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t x, int count,
                       bool maximum)
{
  Lanes best[UNROLL];
  for (int i = 0; i < count; i++)
    best[i] = lanes_load(taps[0] + x + i * sizeof(Lanes));
  for (int tap = 1; tap < n_taps; tap++)
    for (int i = 0; i < count; i++)
      best[i] = extreme(best[i], lanes_load(taps[tap] + x + i * sizeof(Lanes)), maximum);
  for (int i = 0; i < count; i++)
    lanes_store(dst + x + i * sizeof(Lanes), best[i]);
}

EK_INLINE void of_taps(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size,
                       bool maximum)
{
  size_t x = 0;
  for (; x + UNROLL * sizeof(Lanes) <= size; x += UNROLL * sizeof(Lanes))
    taps_at(dst, taps, n_taps, x, UNROLL, maximum);
  for (; x < size; x += sizeof(Lanes))
    taps_at(dst, taps, n_taps, within(x, size), 1, maximum);
}

EK_INLINE Lanes extreme_of_pair(const uint8_t *const *rows, ptrdiff_t x, bool maximum)
{
  return extreme(lanes_load(rows[0] + x), lanes_load(rows[1] + x), maximum);
}

/* The four stacks share all but three rows at each end:
 *
 *   row       e0 e1 e2 (shared) e3 e4 e5
 *   result 0  x  upper  shared
 *   result 1     upper  shared  x
 *   result 2        x   shared  lower
 *   result 3            shared  lower x    */
EK_INLINE void stacks_at(Lanes *results, const uint8_t *const *rows, const uint8_t *const *ends,
                         int height, ptrdiff_t x, bool maximum)
{
  Lanes upper = extreme_of_pair(ends + 1, x, maximum);
  Lanes lower = extreme_of_pair(ends + 3, x, maximum);
  if (height > 3) {
    Lanes shared = lanes_load(rows[height - 1] + x);
    for (int row = 3; row < height - 1; row += 2)
      shared = extreme(shared, extreme_of_pair(rows + row, x, maximum), maximum);
    upper = extreme(upper, shared, maximum);
    lower = extreme(lower, shared, maximum);
  }
  results[0] = extreme(upper, lanes_load(ends[0] + x), maximum);
  results[1] = extreme(upper, lanes_load(ends[3] + x), maximum);
  results[2] = extreme(lower, lanes_load(ends[2] + x), maximum);
  results[3] = extreme(lower, lanes_load(ends[5] + x), maximum);
}

EK_INLINE void arms_at(Lanes *results, const EkStacks *job, ptrdiff_t x, bool maximum)
{
  const uint8_t *const *middle = job->rows + job->height / 2;
  for (int i = 0; i < EK_STACKS; i++)
    results[i] = lanes_load(middle[i] + x);
  for (int arm = 1; arm < job->n_arms; arm++)
    for (int i = 0; i < EK_STACKS; i++)
      results[i] = extreme(results[i], lanes_load(middle[i] + x + job->arms[arm]), maximum);
}

#ifdef VEC_SIZE

enum {
  AHEAD = (EK_SPREAD_REACH + VEC_SIZE - 1) / VEC_SIZE, /* vectors that a spread reaches into */
};

/* Three vectors that start 16 bytes apart. */
typedef struct {
  Lanes a, b, c;
} Staggered;

/* A lane that has the extreme of `covered` pixels from its own on takes in the lane that many
 * pixels further, and so has twice as many. For a width of 7:
 *
 *   covered 1  x
 *   covered 2  x x
 *   covered 4  x x x x
 *   width 7    x x x x
 *                    x x x x    the last shift overlaps
 *
 * Where a third term reaches the width within 16 bytes, that saves a step for the other vectors.
 * As a loop, this would compile many times as slowly, and spill. */
#define DOUBLE_UP(covered, pixel_size, width)                                                      \
  if ((covered) < (width) && !finished) {                                                          \
    enum {                                                                                         \
      LEFT = (covered) < (width) ? ((width) - (covered)) * (pixel_size) : 0,                       \
      SHIFT = LEFT < (covered) * (pixel_size) ? LEFT : (covered) * (pixel_size),                   \
      FINISHES = LEFT <= 2 * SHIFT && LEFT < 16,                                                   \
    };                                                                                             \
    const Lanes third = lanes_shift(parts.a, parts.b, LEFT % 16);                                  \
    parts.a = extreme(parts.a, lanes_shift(parts.a, parts.b, SHIFT), maximum);                     \
    parts.a = FINISHES && LEFT > SHIFT ? extreme(parts.a, third, maximum) : parts.a;               \
    parts.b =                                                                                      \
        extreme(parts.b, lanes_shift(parts.b, LEFT > 16 ? parts.c : parts.b, SHIFT), maximum);     \
    parts.c = extreme(parts.c, lanes_shift(parts.c, parts.c, SHIFT), maximum);                     \
    finished = FINISHES;                                                                           \
  }

#define SPREAD_CASE(pixel_size, width)                                                             \
  case EK_SPREAD_##pixel_size##_##width:                                                           \
    for (int i = 0; (pixel_size) % sizeof(Sample) == 0 && i < EK_STACKS; i++) {                    \
      Staggered parts = staggered[i];                                                              \
      bool finished = false;                                                                       \
      DOUBLE_UP(1, pixel_size, width)                                                              \
      DOUBLE_UP(2, pixel_size, width)                                                              \
      DOUBLE_UP(4, pixel_size, width)                                                              \
      DOUBLE_UP(8, pixel_size, width)                                                              \
      results[i] = parts.a;                                                                        \
    }                                                                                              \
    break;

/* Shifts need constants, so each spread is a case. */
EK_INLINE void spread(Lanes *results, Lanes stacks[][1 + AHEAD], EkSpread which, bool maximum)
{
  Staggered staggered[EK_STACKS];
  for (int i = 0; i < EK_STACKS; i++)
    staggered[i] =
        (Staggered){stacks[i][0], lanes_staggered(stacks[i], 1), lanes_staggered(stacks[i], 2)};
  switch (which) {
    EK_SPREADS(SPREAD_CASE)
  default:
    break;
  }
}

/* Stacks that reach `shift` bytes past an end of the rows are those at that end, moved. What comes
 * in never wins. For a minimum and a shift of -2:
 *
 *   stack     a   b   c   d ...
 *   result  255 255   a   b ...   */
EK_INLINE void slide_out(Lanes *stacks, ptrdiff_t shift, bool maximum)
{
  const vu8 places = vec_lane_numbers() + (uint8_t)ek_clamp((int)shift, -VEC_SIZE, VEC_SIZE);
  const vu8 inside = (vu8)((places & (uint8_t)-VEC_SIZE) == 0);

  for (int i = 0; i < EK_STACKS; i++) {
    const vu8 moved = vec_permute((vu8)stacks[i], places);
    stacks[i] = (Lanes)(maximum ? moved & inside : moved | ~inside);
  }
}

#else

enum {
  AHEAD = 0, /* a single lane has no spreads */
};
#define spread(results, stacks, which, maximum) ((void)0)
#define slide_out(stacks, shift, maximum) ((void)0)

#endif

/* The constants of one copy of the loop. */
typedef struct {
  int height;
  EkSpread spread;
  bool tiny; /* the loop is so short that the sign is worth a copy too */
  bool cross, maximum;
} Variant;

/* For each result, the stacked vector at its place and the AHEAD vectors after it. */
typedef Lanes Recent[EK_STACKS][1 + AHEAD];

EK_INLINE void load_stacks(Recent recent, const EkStacks *job, const uint8_t *const *ends,
                           Variant variant, ptrdiff_t at, bool inside)
{
  const ptrdiff_t last = job->row_size - (ptrdiff_t)sizeof(Lanes);
  const ptrdiff_t from = inside || (size_t)at <= (size_t)last ? at : at < 0 ? 0 : last;
  Lanes newest[EK_STACKS];

  if (variant.cross)
    arms_at(newest, job, at, variant.maximum);
  else
    stacks_at(newest, job->rows, ends, variant.height, from, variant.maximum);
  if (!variant.cross && from != at)
    slide_out(newest, at - from, variant.maximum);
  for (int i = 0; i < EK_STACKS; i++)
    for (int n = 0; n <= AHEAD; n++)
      recent[i][n] = n < AHEAD ? recent[i][n + 1] : newest[i];
}

EK_INLINE void store_extremes(Recent recent, const EkStacks *job, const uint8_t *const *ends,
                              Variant variant, ptrdiff_t x, int sign)
{
  Lanes results[EK_STACKS], stem[EK_STACKS];

  for (int i = 0; i < EK_STACKS; i++)
    results[i] = recent[i][0];
  spread(results, recent, variant.spread, variant.maximum);
  if (variant.cross)
    stacks_at(stem, job->rows, ends, variant.height, x + job->stem, variant.maximum);
  for (int i = 0; i < EK_STACKS; i++) {
    if (variant.cross)
      results[i] = extreme(results[i], stem[i], variant.maximum);
    else if (sign > 0)
      results[i] -= lanes_load(job->others[i] + x);
    else if (sign < 0 && variant.maximum)
      results[i] = lanes_load(job->others[i] + x) - results[i];
    lanes_store(job->results[i] + x, results[i]);
  }
}

/* Filters a box from x on, with no tests, for as long as all loads lie inside the rows. Returns
 * where it stopped. */
EK_INLINE ptrdiff_t run_interior(Recent recent, const EkStacks *given, Variant variant, ptrdiff_t x,
                                 ptrdiff_t size, int sign)
{
  const ptrdiff_t vector = sizeof(Lanes), lead = given->origin + AHEAD * vector;
  const ptrdiff_t end = given->row_size ? ek_min(size, given->row_size - lead) : size;
  const uint8_t *rows[EK_MAX_MASK_SIDE + 3], *ends[6];
  EkStacks job = *given;

  for (int i = 0; i < variant.height + 3; i++)
    rows[i] = given->rows[i] + lead;
  for (int i = 0; i < 6; i++)
    ends[i] = rows[i < 3 ? i : variant.height + i - 3];
  job.rows = rows;
  for (; x + vector <= end; x += vector) {
    load_stacks(recent, &job, ends, variant, x, true);
    store_extremes(recent, &job, ends, variant, x, sign);
  }
  return x;
}

/* Loads run AHEAD vectors before stores. The outer loop runs a second time for a row's last vector,
 * if that overlaps the one before. */
EK_INLINE void stack_and_spread(const EkStacks *given, ptrdiff_t size, Variant variant)
{
  const EkStacks job = *given;
  const ptrdiff_t vector = sizeof(Lanes), lead = (variant.cross ? 0 : job.origin) + AHEAD * vector;
  const uint8_t *ends[6]; /* the first and last three rows, where registers can hold them */
  Recent recent = {0};

  for (int i = 0; i < 6; i++)
    ends[i] = job.rows[i < 3 ? i : variant.height + i - 3];
  for (ptrdiff_t x = 0; x < size;) {
    const ptrdiff_t start = within(x, size);
    for (x = start - AHEAD * vector; x + vector <= size;) {
      load_stacks(recent, &job, ends, variant, x + lead, !VEC_SPECIALISES);
      if (x >= start)
        store_extremes(recent, &job, ends, variant, x, VEC_SPECIALISES ? job.sign : 0);
      x += vector;
      if (x != start || x + lead < 0 || variant.cross || !VEC_SPECIALISES)
        continue;
      if (!variant.tiny)
        x = run_interior(recent, given, variant, x, size, job.sign);
      else if (job.sign == 0)
        x = run_interior(recent, given, variant, x, size, 0);
      else if (job.sign < 0 && variant.maximum)
        x = run_interior(recent, given, variant, x, size, -1);
      else
        x = run_interior(recent, given, variant, x, size, 1);
    }
  }
}

#define SQUARE_CASE(pixel_size, side)                                                              \
  if (VEC_SPECIALISES && sizeof(Sample) == 1 && (pixel_size) == 1 && job->height == (side) &&      \
      job->spread == EK_SPREAD_##pixel_size##_##side) {                                            \
    stack_and_spread(                                                                              \
        job, size, (Variant){side, EK_SPREAD_##pixel_size##_##side, (side) <= 5, false, maximum}); \
    return;                                                                                        \
  }

/* Squares of bytes are the most common, and so quick that branches would cost as much as the work.
 * Each gets a copy of the loop. */
EK_INLINE void of_stacks(const EkStacks *job, ptrdiff_t size, bool maximum)
{
  if (job->n_arms) {
    stack_and_spread(job, size, (Variant){job->height, job->spread, false, true, maximum});
    return;
  }
  EK_SPREADS(SQUARE_CASE)
  stack_and_spread(job, size, (Variant){job->height, job->spread, false, false, maximum});
}

#define EXTREME_KERNELS(name, maximum)                                                             \
  static void name##_of_taps(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size)    \
  {                                                                                                \
    of_taps(dst, taps, n_taps, size, maximum);                                                     \
  }                                                                                                \
  static void name##_of_stacks(const EkStacks *stacks, size_t size)                                \
  {                                                                                                \
    of_stacks(stacks, size, maximum);                                                              \
  }
EXTREME_KERNELS(min, false)
EXTREME_KERNELS(max, true)
