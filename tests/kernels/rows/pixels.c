#include "check.h"
#include "core/image.h"
#include "pixels/rows.h"
#include "pixels/tone.h"
#include "pixels/weights.h"

static EkPixelRows rows;

static void pick(int width)
{
  const int spacing = each("spacing", 0, 6, 1), row_size = (width - 1) * spacing + 3;
  const uint8_t *row = exact(row_size);
  uint8_t *picked = padded(1, width);
  EkCarver carver = {0};

  ek_carve_picks(&carver, width, row_size, EK_WIDE_WINDOW);
  const size_t wide = carver.used;
  carver.used = 0;
  ek_carve_picks(&carver, width, row_size, EK_NARROW_WINDOW);
  carver =
      (EkCarver){exact(wide > carver.used ? wide : carver.used), 0}; /* the same for any table */
  EkPicks picks = ek_carve_picks(&carver, width, row_size, SETTING(rows.widest_window));
  picks.count = width;
  for (int i = 0; i < width; i++)
    picks.offsets[i] = i * spacing + random_in(0, 2);
  ek_picks_finish(&picks, row_size);
  CALL(rows.pick, picked, row, 0, &picks);
  EXPECT(picked, width);
}

static void split_and_merge(int width)
{
  const int n = each("channels", 2, 4, 1), dropped = random_in(0, 2 * n);
  uint8_t *pixels = exact((size_t)n * width), *wanted[4] = {0};
  const uint8_t *channels[4] = {0};

  for (int c = 0; c < n; c++) {
    channels[c] = wanted[c] = exact(width);
    if (c == dropped)
      wanted[c] = NULL;
  }
  CALL(rows.split, wanted, pixels, n, width);
  for (int c = 0; c < n; c++)
    EXPECT(channels[c], width);

  uint8_t *merged = exact((size_t)n * width);
  CALL(rows.merge, merged, channels, n, width);
  EXPECT(merged, (size_t)n * width);
}

static void narrow_and_stretch(int width)
{
  const EkSampleType type = each("type", EK_SAMPLE_U8, EK_SAMPLE_U16_SWAPPED, 1);
  const int size = ek_sample_size(type), shift = size == 1 ? 0 : random_in(0, 8);
  const int most = (size == 1 ? UINT8_MAX : UINT16_MAX) >> shift, low = random_in(0, most - 1);
  const EkRange range = {low, random_in(low + 1, most)};
  const uint8_t *samples = exact((size_t)width * size);
  uint8_t *levels = exact(width);

  CALL(rows.stretch, levels, samples, type, shift, range, width);
  EXPECT(levels, width);
  if (size == 2) {
    CALL(rows.narrow, levels, samples, shift, type == EK_SAMPLE_U16_SWAPPED, width);
    EXPECT(levels, width);
  }
}

static EkDepth random_depth(int size)
{
  const int bits = random_in(9, 16);
  return size == 1 ? (EkDepth){.size = 1, .bits = 8}
                   : (EkDepth){2, bits, random_in(0, 3) ? 16 - bits : 0, random_in(0, 1)};
}

static void convert_deep(int width)
{
  const EkMatrix name = random_in(EK_MATRIX_BT601, EK_MATRIX_FCC);
  const EkDepth depth = random_depth(2);
  const EkYuvWeights matrix =
      ek_yuv_weights(&(EkMeaning){name, .range = random_in(0, 1)}, depth.bits);
  const size_t size = ek_round_up(width, block_size);
  const uint8_t *inputs[3];
  uint8_t *rgb[3];

  for (int c = 0; c < 3; c++) {
    inputs[c] = exact(2 * size);
    rgb[c] = exact(size);
  }
  CALL(rows.deep_yuv_to_rgb, rgb, inputs, depth, &matrix, width, &(EkFetches){0});
  for (int c = 0; c < 3; c++)
    EXPECT(rgb[c], width);
}

static void convert(int width)
{
  const EkMatrix name = random_in(EK_MATRIX_BT601, EK_MATRIX_FCC);
  const EkYuvWeights matrix = ek_yuv_weights(&(EkMeaning){name, .range = random_in(0, 1)}, 8);
  const size_t size = ek_round_up(width, block_size);
  uint8_t *y = exact(size), *u = exact(size), *v = exact(size), *rgb[3];
  uint8_t *terms = exact(EK_TERMS_SIZE * size);
  const uint8_t *const inputs[3] = {y, u, v};

  for (int c = 0; c < 3; c++)
    rgb[c] = exact(size);
  CALL(rows.rgb_to_grey, rgb[0], inputs, width);
  EXPECT(rgb[0], width);
  CALL(rows.luma_to_grey, rgb[0], y, &matrix, width);
  EXPECT(rgb[0], width);
  CALL(rows.yuv_to_rgb, rgb, inputs, &matrix, width, &(EkFetches){0});
  for (int c = 0; c < 3; c++)
    EXPECT(rgb[c], width);

  for (size_t x = 0; x < size; x += 2)
    u[x + 1] = u[x], v[x + 1] = v[x];
  if (rows.chroma_terms) {
    CALL(rows.chroma_terms, terms, u, v, &matrix, width);
    CALL(rows.add_luma, rgb, y, terms, &matrix, width, &(EkFetches){0});
  } else {
    rows.yuv_to_rgb(rgb, inputs, &matrix, width, &(EkFetches){0});
  }
  for (int c = 0; c < 3; c++)
    EXPECT(rgb[c], width);
}

static void to_columns(int width)
{
  const int n_rows = each("blocks", 1, 2, 1) * block_size, start = random_in(0, 3);
  const uint8_t *source[2 * EK_MAX_VECTOR_SIZE];
  uint8_t *columns = exact((size_t)width * n_rows);
  const uint8_t *bytes = exact((size_t)n_rows * (start + width));

  for (ptrdiff_t y = 0; y < n_rows; y++)
    source[y] = bytes + y * (start + width);
  CALL(rows.to_columns, columns, n_rows, source, n_rows, start, width, 0);
  EXPECT(columns, (size_t)width * n_rows);
}

static void mix(int width)
{
  const EkDepth from = random_depth(each("size", 1, 2, 1)), to = random_depth(random_in(1, 2));
  const size_t size = ek_round_up(width, block_size);
  const int n_out = random_in(1, 3);
  const uint8_t *inputs[3];
  uint8_t *results[3];
  EkMix how;

  for (int c = 0; c < 3; c++) {
    inputs[c] = exact(from.size * size);
    results[c] = exact(to.size * size);
    for (int i = 0; i < 4; i++)
      how.weights[c][i] = (float)random_in(-500, 999) / 777 * (float)(1 << to.bits) /
                          (float)(i < 3 ? 1 << from.bits : 4);
  }
  CALL(rows.mix, results, n_out, to, inputs, from, &how, width);
  for (int c = 0; c < 3; c++)
    EXPECT(results[c], (size_t)to.size * width);
}

static void tone_map(int width)
{
  const bool hlg = both("hlg");
  const size_t size = ek_round_up(width, block_size);
  const uint8_t *signal[3];
  uint8_t *rgb[3];

  for (int c = 0; c < 3; c++) {
    uint16_t *codes = exact(size * sizeof *codes);
    for (size_t x = 0; x < size; x++)
      codes[x] =
          x % 7 ? codes[x] % (EK_SIGNAL_WHITE + 1) >> x % 3 * 2 : codes[x] % 2 * EK_SIGNAL_WHITE;
    signal[c] = (const uint8_t *)codes;
    rgb[c] = exact(size);
  }
  CALL(rows.tone_map, rgb, signal, hlg, width);
  for (int c = 0; c < 3; c++)
    EXPECT(rgb[c], width);
}

static void lay_over(int width)
{
  const bool premultiplied = both("premultiplied");
  const size_t size = ek_round_up(width, block_size);
  const uint8_t *alpha = exact(size);
  const int ground = random_in(0, 255);
  uint8_t *color = exact(size);

  CALL(rows.lay_over, color, alpha, ground, premultiplied, width);
  EXPECT(color, width);
}

static void demosaic(int width)
{
  const EkDepth depth = random_depth(each("size", 1, 2, 1));
  const size_t size = (size_t)depth.size * width;
  const uint8_t *samples[3];
  uint8_t *rgb[3];

  for (int c = 0; c < 3; c++) {
    samples[c] = padded(1, size);
    rgb[c] = padded(1, size);
  }
  CALL(rows.demosaic, rgb, samples, depth, width);
  for (int c = 0; c < 3; c++)
    EXPECT(rgb[c], size);
}

static void normalise(int width)
{
  EkNormaliser how = {.samples = each("type", EK_SAMPLE_U8, EK_SAMPLE_U16_SWAPPED, 1),
                      .inverse = {3 / 1024.0F, 1 / 1024.0F}};
  const int value_size = 1 << each("log2 of a value's size", 0, 2, 1);
  how.values = value_size == 4   ? EK_SAMPLE_F32
               : value_size == 2 ? EK_SAMPLE_F16
               : random_in(0, 1) ? EK_SAMPLE_S8
                                 : EK_SAMPLE_U8;
  how.quant_scale = random_in(0, 7) ? (float)random_in(1, 99) / 1024 : 1e-12F;
  how.zero_point = random_in(0, 255) - (how.values == EK_SAMPLE_S8 ? 128 : 0);
  how.only_divides = both("only_divides");
  how.multiplies = how.samples == EK_SAMPLE_U8 && both("multiplies");
  how.divisor = how.multiplies ? 256 : (float)random_in(1, 1000);
  for (int i = 0; i < EK_TENSOR_BLOCK; i++) {
    how.mean[i] = i >= 3 ? how.mean[i - 3] : how.only_divides ? 0 : (float)random_in(-99, 99) / 99;
    how.std[i] = i >= 3 ? how.std[i - 3] : how.only_divides ? 1 : (float)random_in(1, 99) / 33;
  }

  const int count = 3 * ek_div_up(width, 3), size = count * value_size;
  const uint8_t *samples = exact((size_t)count * ek_sample_size(how.samples));
  uint8_t *values = exact(size);
  CALL(rows.normalise, values, samples, &how, count);
  EXPECT(values, size);
}

ROW_TEST(ek_pixel_rows, rows, pick, split_and_merge, narrow_and_stretch, convert_deep, convert,
         to_columns, mix, tone_map, lay_over, demosaic, normalise)
