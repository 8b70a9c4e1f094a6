#include "rows.h"

#include "arithmetic.h"

static void blend_across(int16_t *out, const uint8_t *pairs, const uint8_t *high,
                         const uint8_t *low, int count)
{
  for (int i = 0; i < 2 * count; i += 2)
    out[i / 2] = (int16_t)ek_blend_across(pairs[i], pairs[i + 1], high[i] * 16 + low[i],
                                          high[i + 1] * 16 + low[i + 1]);
}

static void blend_down(uint8_t *out, const int16_t *a, const int16_t *b, int a_weight, int b_weight,
                       int count)
{
  for (int x = 0; x < count; x++)
    out[x] = (uint8_t)ek_blend_down(a[x], b[x], a_weight, b_weight);
}

static void average(uint8_t *out, const uint8_t *a, const uint8_t *b, int count)
{
  for (int i = 0; i < 2 * count; i += 2)
    out[i / 2] = (uint8_t)((a[i] + a[i + 1] + b[i] + b[i + 1] + 2) >> 2);
}

enum {
  STRIP_ROWS = EK_MIN_BLOCK_SIZE
};

typedef struct {
  uint8_t rows[STRIP_ROWS];
} Column;

static void to_rows(uint8_t *const *rows, int start, const void *from, int count)
{
  const Column *columns = from;
  for (int y = 0; y < STRIP_ROWS; y++)
    for (int x = 0; x < count; x++)
      rows[y][start + x] = columns[x].rows[y];
}

static void filter_across(void *to, int out_step, const void *from, int in_step, int origin,
                          const EkTaps *taps, int first, int count, EkAhead ahead)
{
  const Column *in = from;
  Column *out = to;

  for (int i = first; i < first + count; i++, out += out_step) {
    const EkTapSpan span = taps->spans[i];
    int32_t sums[STRIP_ROWS] = {0};

    for (int tap = 0; tap < span.count; tap++) {
      const int32_t weight = ek_tap_weight(ek_tap_pairs(taps, i), tap);
      for (int y = 0; y < STRIP_ROWS; y++)
        sums[y] += weight * in[(span.first + tap - origin) * in_step].rows[y];
    }
    for (int y = 0; y < STRIP_ROWS; y++)
      out->rows[y] = (uint8_t)ek_round_to_byte(sums[y], EK_FILTER_BITS);
  }
}

static void filter_down(uint8_t *out, const uint8_t *const *rows, const EkTapPair *pairs,
                        int n_pairs, int count)
{
  for (int x = 0; x < count; x++) {
    int32_t sum = 0;
    for (int tap = 0; tap < 2 * n_pairs; tap++)
      sum += ek_tap_weight(pairs, tap) * rows[tap][x];
    out[x] = (uint8_t)ek_round_to_byte(sum, EK_FILTER_BITS);
  }
}

static void warp(uint8_t *out, EkPlane source, int step, EkPosition first, EkPosition across,
                 int count, ptrdiff_t ahead)
{
  for (int x = 0; x < count; x++) {
    const EkPosition at = ek_advance(first, across, x);
    const uint8_t *upper = (const uint8_t *)source.data +
                           (at.y >> EK_POSITION_BITS) * source.stride +
                           (at.x >> EK_POSITION_BITS) * step;
    const uint8_t *lower = upper + source.stride;

    for (int i = 0; i < 4; i++)
      *out++ = (uint8_t)ek_bilinear(
          (const int[]){upper[i], upper[i + step], lower[i], lower[i + step]}, at);
  }
}

void ek_scale_rows_scalar(EkScaleRows *rows)
{
  *rows = (EkScaleRows){.blend_across = blend_across,
                        .blend_down = blend_down,
                        .average = average,
                        .strip_rows = STRIP_ROWS,
                        .to_rows = to_rows,
                        .filter_across = filter_across,
                        .filter_down = filter_down,
                        .warp = warp,
                        .add_deep = ek_add_deep};
}
