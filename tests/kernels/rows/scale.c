#include "check.h"
#include "pixels/rows.h"
#include "scale/arithmetic.h"
#include "scale/rows.h"

enum {
  BLEND_ONE = 2048, /* the sum of two weights of OpenCV's filter */
  MAX_TAPS = 12,
};

static EkScaleRows rows;

static void blend(int width)
{
  uint8_t *high = padded(1, 2 * width), *low = padded(1, 2 * width), *blended = padded(1, width);
  const uint8_t *pairs[2];
  int16_t *sums[2];

  for (int i = 0, weight = 0; i < 2 * width; i++) {
    weight = i % 2 ? BLEND_ONE - weight : random_in(0, 7) ? random_in(0, BLEND_ONE) : 0;
    high[i] = (uint8_t)ek_min(weight / 16, 127);
    low[i] = (uint8_t)(weight - 16 * high[i]);
  }
  for (int i = 0; i < 2; i++) {
    pairs[i] = padded(1, 2 * width);
    sums[i] = padded(1, width * sizeof **sums);
    CALL(rows.blend_across, sums[i], pairs[i], high, low, width);
    EXPECT(sums[i], width * sizeof **sums);
  }

  const int weight = random_in(0, BLEND_ONE);
  CALL(rows.blend_down, blended, sums[0], sums[1], weight, BLEND_ONE - weight, width);
  EXPECT(blended, width);
  CALL(rows.average, blended, pairs[0], pairs[1], width);
  EXPECT(blended, width);
}

/* Some are negative, and their sum may pass 1, so that results saturate at both ends. */
static void set_weights(EkTapPair *pairs, int count)
{
  const int most = (3 << EK_FILTER_BITS) / 2 / count;
  for (int tap = 0; tap < count; tap++) {
    const int weight = random_in(-most / 2, most);
    pairs[tap / 2].high[tap % 2] = (int16_t)(weight >> 8);
    pairs[tap / 2].low[tap % 2] = (int16_t)(weight & 255);
  }
}

static void filter_down(int width)
{
  const int n_taps = each("taps", 2, MAX_TAPS, 10);
  EkTapPair *pairs = exact(n_taps / 2 * sizeof *pairs);
  const uint8_t *lines[MAX_TAPS];
  uint8_t *filtered = padded(1, width);

  set_weights(pairs, n_taps);
  for (int i = 0; i < n_taps; i++)
    lines[i] = padded(1, width);
  CALL(rows.filter_down, filtered, lines, pairs, n_taps / 2, width);
  EXPECT(filtered, width);
}

/* A strip's size is the table's own, so the rows go in as many strips as it takes. */
static void filter_across(int width)
{
  const int most_taps = each("taps", 2, MAX_TAPS, 10), count = ek_div_up(width, 2), start = 3;
  const int strip_rows = SETTING(rows.strip_rows);
  EkTaps taps = {.spans = exact(count * sizeof *taps.spans), .stride = most_taps};
  const uint8_t *source[EK_MAX_STRIP_ROWS];
  uint8_t *filtered[EK_MAX_STRIP_ROWS] = {0};

  taps.weights = zeros((size_t)count * most_taps / 2 * sizeof(EkTapPair));
  for (int i = 0; i < count; i++) {
    taps.spans[i] = (EkTapSpan){2 * i, ek_min(most_taps - random_in(0, 1), width - 2 * i)};
    set_weights((EkTapPair *)ek_tap_pairs(&taps, i), taps.spans[i].count);
  }
  for (int y = 0; y < block_size; y++) {
    source[y] = exact(start + width);
    filtered[y] = padded(1, start + count);
  }

  uint8_t *columns = exact((size_t)(width + 1) * strip_rows);
  uint8_t *results = exact(ek_round_up(count, EK_SQUARE_SIDE) * strip_rows);
  for (int y = 0; y < block_size; y += strip_rows) {
    ek_bytes_to_columns(columns, strip_rows, source + y, strip_rows, start, width, 0);
    CALL(rows.filter_across, results, 1, columns, 1, 0, &taps, 0, count, (EkAhead){0});
    CALL(rows.to_rows, filtered + y, start, results, count);
  }
  for (int y = 0; y < block_size; y++)
    EXPECT(filtered[y], start + count);
}

/* Plain C has no such kernel, so the taps are summed here. */
static void filter_quads(int width)
{
  const int most_taps = each("taps", 2, MAX_TAPS, 5), n_windows = each("windows", 1, 4, 1);
  const int channels = 1 + width % 2, count = ek_div_up(width, channels);
  const int ratio = 4 * n_windows - 1,
            pixels = ratio * count + MAX_TAPS + n_windows * EK_QUAD_WINDOW;
  const EkLineLayout layout = {
      .step = channels, .size = pixels * channels, .offsets = {channels - 1, 0}};
  EkTaps taps = {.spans = exact(count * sizeof *taps.spans), .stride = MAX_TAPS};
  const uint8_t *source[EK_QUAD_ROWS];
  uint8_t *filtered[EK_QUAD_ROWS];
  EkCarver carver = {0};

  if (!ek_scale_rows(tested_isa).filter_quads)
    return;
  /* The last result reads the end of the row. */
  taps.weights = zeros((size_t)count * MAX_TAPS / 2 * sizeof(EkTapPair));
  for (int i = 0; i < count; i++) {
    taps.spans[i] =
        (EkTapSpan){pixels - most_taps - ratio * (count - 1 - i), most_taps - random_in(0, 1)};
    set_weights((EkTapPair *)ek_tap_pairs(&taps, i), taps.spans[i].count);
  }
  for (int y = 0; y < EK_QUAD_ROWS; y++) {
    source[y] = exact(layout.size);
    filtered[y] = padded(1, count * channels);
  }
  ek_carve_quads(&carver, &taps, count, channels, &layout);
  carver = (EkCarver){exact(carver.used), 0};
  const EkQuads quads = ek_carve_quads(&carver, &taps, count, channels, &layout);
  CHECK(quads.n_windows > 0);

  if (rows.filter_quads)
    CALL(rows.filter_quads, filtered, source, 0, &quads);
  for (int y = 0; y < EK_QUAD_ROWS; y++) {
    for (int x = 0; !rows.filter_quads && x < count * channels; x++) {
      const EkTapSpan span = taps.spans[x / channels];
      int32_t sum = 0;
      for (int tap = 0; tap < span.count; tap++)
        sum += ek_tap_weight(ek_tap_pairs(&taps, x / channels), tap) *
               source[y][(span.first + tap) * channels + layout.offsets[x % channels]];
      filtered[y][x] = (uint8_t)ek_round_to_byte(sum, EK_FILTER_BITS);
    }
    EXPECT(filtered[y], count * channels);
  }
}

static void warp(int width)
{
  const int step = each("step", 1, 4, 1), side = 40, row_size = (side - 1) * step + EK_WARP_READ;
  const int sign = random_in(0, 1) ? 1 : -1;
  uint8_t *source = exact((size_t)(side + 1) * row_size), *pixels = padded(1, 4 * (size_t)width);
  const EkPlane plane = {source + (sign < 0 ? side * row_size : 0), (ptrdiff_t)sign * row_size};
  int64_t ends[4];

  for (int i = 0; i < 4; i++) {
    ends[i] = (int64_t)random_in(0, side - 1) << EK_POSITION_BITS;
    ends[i] += random_bits();
  }
  CALL(rows.warp, pixels, plane, step, (EkPosition){ends[0], ends[1]},
       (EkPosition){(ends[2] - ends[0]) / width, (ends[3] - ends[1]) / width}, width, 0);
  EXPECT(pixels, 4 * (size_t)width);
}

static void add_deep(int width)
{
  const int low_byte = random_in(0, 1), shift = random_in(0, 6);
  const double weight = random_in(-999, 999) / 777.0;
  const uint8_t *samples = exact(width * sizeof(uint16_t));
  double *sums = exact(width * sizeof *sums);

  for (int x = 0; x < width; x++)
    sums[x] = x / 3.0;
  CALL(rows.add_deep, sums, samples, weight, low_byte, shift, width);
  EXPECT(sums, width * sizeof *sums);
}

ROW_TEST(ek_scale_rows, rows, blend, filter_down, filter_across, filter_quads, warp, add_deep)
