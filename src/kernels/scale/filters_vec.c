/* Pillow's filters, and the turning of strips. */
#include "arithmetic.h"
#include "pixels/squares_vec.h"
#include "rows.h"

/* Strips ======================================================================================= */

enum {
  STRIP_ROWS = VEC_BLOCK_SIZE
};

typedef struct {
  uint8_t rows[STRIP_ROWS];
} Column;

/* A part to each 16th row. */
EK_INLINE void store_rows(uint8_t *const *rows, ptrdiff_t x, vu8 v)
{
  uint8_t *parts[VEC_PARTS];
  UNROLLED
  for (int i = 0; i < VEC_PARTS; i++)
    parts[i] = rows[i * EK_SQUARE_SIDE] + x;
  vec_store_parts(parts, v);
}

static void to_rows(uint8_t *const *rows, int start, const void *from, int count)
{
  const Column *columns = from;

  for (int y = 0; y < STRIP_ROWS; y += VEC_SIZE)
    for (ptrdiff_t x = 0; x < count; x += EK_SQUARE_SIDE) {
      vu8 square[EK_SQUARE_SIDE];
      UNROLLED
      for (int i = 0; i < EK_SQUARE_SIDE; i++)
        square[i] = vec_load(columns[x + i].rows + y);
      turn_squares(square);
      UNROLLED
      for (int i = 0; i < EK_SQUARE_SIDE; i++)
        store_rows(rows + y + i, start + x, square[i]);
    }
}

/* Filters ====================================================================================== */

/* The products with the two parts of the weights, for each quarter of a vector of bytes. */
typedef struct {
  vs32 high[4], low[4];
} Sums;

EK_INLINE vs16 splat_pair(const int16_t pair[2])
{
  int32_t both;
  memcpy(&both, pair, sizeof both);
  return (vs16)((vs32){0} + both);
}

EK_INLINE void add_products(Sums *sums, const uint8_t *first, const uint8_t *second,
                            const EkTapPair *pair)
{
  const vu8 a = vec_load(first), b = vec_load(second);
  const vu8 halves[2] = {vec_zip_low_u8(a, b), vec_zip_high_u8(a, b)};
  const vs16 high = splat_pair(pair->high), low = splat_pair(pair->low);

  UNROLLED
  for (int i = 0; i < 4; i++) {
    const vu8 words =
        i % 2 ? vec_zip_high_u8(halves[i / 2], (vu8){0}) : vec_zip_low_u8(halves[i / 2], (vu8){0});
    sums->high[i] = vec_add_pairs(sums->high[i], (vs16)words, high);
    sums->low[i] = vec_add_pairs(sums->low[i], (vs16)words, low);
  }
}

/* Low parts are not negative, and at most 32768 * 255 * 255 together, which is below 2^31. */
EK_INLINE vu8 round_to_bytes(const Sums *sums)
{
  vs16 halves[2];
  UNROLLED
  for (int i = 0; i < 2; i++) {
    const int shift = EK_FILTER_BITS - 1 - 8; /* it leaves one bit to round by */
    const vs32 first = (sums->high[2 * i] + (sums->low[2 * i] >> 8)) >> shift;
    const vs32 second = (sums->high[2 * i + 1] + (sums->low[2 * i + 1] >> 8)) >> shift;
    halves[i] = (vec_clip_s16(first, second) + 1) >> 1;
  }
  return vec_clip_u8(halves[0], halves[1]);
}

static void filter_across(void *to, int out_step, const void *from, int in_step, int origin,
                          const EkTaps *given, int first, int count, EkAhead ahead)
{
  const EkTaps taps = *given;
  const Column *in = from;
  Column *out = to;

  for (int i = first; i < first + count; i++, out += out_step) {
    for (int line = 0; line < ahead.lines; line++, ahead.address += EK_ALIGN)
      ek_prefetch(ahead.address);
    for (int y = 0; y < STRIP_ROWS; y += VEC_SIZE) {
      const Column *column = in + (taps.spans[i].first - origin) * in_step;
      const EkTapPair *pair = ek_tap_pairs(&taps, i),
                      *end = pair + ((taps.spans[i].count + 1) >> 1);
      Sums sums = {0};

      add_products(&sums, column->rows + y, column[in_step].rows + y, pair);
      while (++pair < end) {
        column += 2 * in_step;
        add_products(&sums, column->rows + y, column[in_step].rows + y, pair);
      }
      vec_store(out->rows + y, round_to_bytes(&sums));
    }
  }
}

static void filter_down(uint8_t *out, const uint8_t *const *rows, const EkTapPair *pairs,
                        int n_pairs, int count)
{
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    Sums sums = {0};

    add_products(&sums, rows[0] + x, rows[1] + x, pairs);
    for (ptrdiff_t i = 1; i < n_pairs; i++)
      add_products(&sums, rows[2 * i] + x, rows[2 * i + 1] + x, pairs + i);
    vec_store(out + x, round_to_bytes(&sums));
  }
}

/* Quads ======================================================================================== */

#if VEC_HAS_QUADS
_Static_assert(VEC_SIZE == EK_QUAD_WINDOW, "a window is a vector");

/* The bytes at those places of a few windows that follow each other. */
EK_INLINE vu8 pick_samples(const uint8_t *windows, int n_windows, vu8 places)
{
  vu8 samples = {0};

  UNROLLED
  for (ptrdiff_t i = 0; i < n_windows; i++) {
    const vu8 picked = vec_permute(vec_load(windows + i * VEC_SIZE), places);
    const VecMask reached = vec_at_least_u8(places, (vu8){0} + (uint8_t)(i * VEC_SIZE));
    samples = i ? vec_select_u8(reached, picked, samples) : picked;
  }
  return samples;
}

/* Each shift drops only bits that no later sum can carry from. */
EK_INLINE vs32 join_digits(const vs32 sums[EK_QUAD_DIGITS])
{
  return sums[2] + ((sums[1] + (sums[0] >> 8)) >> 8);
}

/* Clipping leaves four results of each row in each part, and the permutation gives a row a part. */
EK_INLINE void store_four_rows(uint8_t *const *out, ptrdiff_t x, vs32 sums[4][EK_QUAD_DIGITS])
{
  const vu8 i = vec_lane_numbers();
  uint8_t *const parts[VEC_PARTS] = {out[0] + x, out[1] + x, out[2] + x, out[3] + x};
  vs16 halves[2];

  UNROLLED
  for (int k = 0; k < 2; k++)
    halves[k] = vec_clip_s16(join_digits(sums[2 * k]), join_digits(sums[2 * k + 1])) >>
                (EK_FILTER_BITS - 16);
  vec_store_parts(
      parts, vec_permute(vec_clip_u8(halves[0], halves[1]), i % 16 / 4 * 16 + i / 16 * 4 + i % 4));
}

EK_INLINE void add_quad(vs32 sums[EK_QUAD_ROWS][EK_QUAD_DIGITS], const uint8_t *const *rows,
                        ptrdiff_t start, const EkQuad *quad, int n_windows)
{
  const vu8 places = vec_hold(vec_load(quad->places));
  vu8 digits[EK_QUAD_DIGITS];

  UNROLLED
  for (int d = 0; d < EK_QUAD_DIGITS; d++)
    digits[d] = vec_hold(vec_load(quad->digits[d]));
  UNROLLED
  for (int y = 0; y < EK_QUAD_ROWS; y++) {
    const vu8 samples = pick_samples(rows[y] + start, n_windows, places);
    UNROLLED
    for (int d = 0; d < EK_QUAD_DIGITS; d++)
      sums[y][d] = vec_add_quads(sums[y][d], samples, digits[d]);
  }
}

EK_INLINE void filter_groups(uint8_t *const *out, const uint8_t *const *rows, ptrdiff_t ahead,
                             EkQuads table, int n_windows)
{
  const EkQuad *quad = table.quads;
  const int32_t *start = table.starts;

  for (ptrdiff_t group = 0; group < table.n_groups; group++) {
    vs32 sums[EK_QUAD_ROWS][EK_QUAD_DIGITS];

    UNROLLED
    for (int y = 0; y < EK_QUAD_ROWS; y++) {
      sums[y][0] = sums[y][1] = (vs32){0};
      sums[y][2] = (vs32){0} + (1 << (EK_FILTER_BITS - 16 - 1)); /* to round */
      if (ahead)
        for (ptrdiff_t i = 0; i < n_windows; i++)
          ek_prefetch((uintptr_t)rows[y] + *start + i * VEC_SIZE + ahead);
    }
    const EkQuad *end = quad + table.per_group;
    do
      add_quad(sums, rows, *start++, quad, n_windows);
    while (++quad < end);
    UNROLLED
    for (int y = 0; y < EK_QUAD_ROWS; y += 4)
      store_four_rows(out + y, group * EK_QUAD_RESULTS, sums + y);
  }
}

static void filter_quads(uint8_t *const *out, const uint8_t *const *rows, ptrdiff_t ahead,
                         const EkQuads *quads)
{
  switch (quads->n_windows) {
  case 1:
    filter_groups(out, rows, ahead, *quads, 1);
    break;
  case 2:
    filter_groups(out, rows, ahead, *quads, 2);
    break;
  case 3:
    filter_groups(out, rows, ahead, *quads, 3);
    break;
  default:
    filter_groups(out, rows, ahead, *quads, EK_QUAD_MOST_WINDOWS);
  }
}
#endif

void VEC_SYMBOL(ek_scale_filters)(EkScaleRows *rows)
{
  rows->strip_rows = STRIP_ROWS;
  rows->to_rows = to_rows;
  rows->filter_across = filter_across;
#if VEC_HAS_QUADS
  rows->filter_quads = filter_quads;
#endif
  rows->filter_down = filter_down;
  rows->add_deep = ek_add_deep;
}
