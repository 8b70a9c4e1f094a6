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

EK_INLINE Sums products(const uint8_t *first, const uint8_t *second, const EkTapPair *pair)
{
  const vu8 a = vec_load(first), b = vec_load(second);
  const vu8 halves[2] = {vec_zip_low_u8(a, b), vec_zip_high_u8(a, b)};
  const vs16 high = splat_pair(pair->high), low = splat_pair(pair->low);
  Sums sums;

  UNROLLED
  for (int i = 0; i < 4; i++) {
    const vu8 words =
        i % 2 ? vec_zip_high_u8(halves[i / 2], (vu8){0}) : vec_zip_low_u8(halves[i / 2], (vu8){0});
    sums.high[i] = vec_madd((vs16)words, high);
    sums.low[i] = vec_madd((vs16)words, low);
  }
  return sums;
}

EK_INLINE void add(Sums *sums, Sums more)
{
  UNROLLED
  for (int i = 0; i < 4; i++) {
    sums->high[i] += more.high[i];
    sums->low[i] += more.low[i];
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
      Sums sums = products(column->rows + y, column[in_step].rows + y, pair);

      while (++pair < end) {
        column += 2 * in_step;
        add(&sums, products(column->rows + y, column[in_step].rows + y, pair));
      }
      vec_store(out->rows + y, round_to_bytes(&sums));
    }
  }
}

static void filter_down(uint8_t *out, const uint8_t *const *rows, const EkTapPair *pairs,
                        int n_pairs, int count)
{
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    Sums sums = products(rows[0] + x, rows[1] + x, pairs);
    for (ptrdiff_t i = 1; i < n_pairs; i++)
      add(&sums, products(rows[2 * i] + x, rows[2 * i + 1] + x, pairs + i));
    vec_store(out + x, round_to_bytes(&sums));
  }
}

void VEC_SYMBOL(ek_scale_filters)(EkScaleRows *rows)
{
  rows->strip_rows = STRIP_ROWS;
  rows->to_rows = to_rows;
  rows->filter_across = filter_across;
  rows->filter_down = filter_down;
  rows->add_deep = ek_add_deep;
}
