#include "canny/paint.h"
#include "canny/precise_rows.h"
#include "check.h"

static EkInputRows input;
static EkGradientRows gradients;
static EkBitRows bits;
static EkPointRows points;
static EkPreciseRows precise;

/* A line whose middle is only in `inner`, if the kernels read it there. */
static EkLine new_line(int width, bool reads_inner)
{
  const int end = EK_LINE_END_BLOCKS * block_size;
  const uint8_t *source = exact(width);
  uint8_t *ends = memcpy(padded(1, width), source, width);

  if (!reads_inner || width < 2 * end)
    return (EkLine){ends, ends};
  memset(ends + end, 0, width - 2 * end);
  return (EkLine){ends, source};
}

static void blur(int width)
{
  const int size = each("size", 3, 7, 2);
  const uint8_t *sums[EK_MAX_WINDOW];
  uint8_t *blurred = padded(1, width);

  for (int i = 0; i < size; i++) {
    const EkLine line = new_line(width, SETTING(input.reads_inner));
    uint8_t *row = padded(2, width);
    CALL(input.blur_across, row, line, size, width);
    sums[i] = row;
  }
  CALL(input.blur_down, blurred, sums, size, width);
  EXPECT(blurred, width);
}

ROW_TEST(ek_input_rows, input, blur)

/* Rows of bits, as trace.h lays them out ======================================================= */

static int count_words(int width)
{
  return (int)ek_round_up(width, 8 * block_size) / 64;
}

static uint64_t *no_bits(int width)
{
  return (uint64_t *)zeros((1 + count_words(width) + 2) * sizeof(uint64_t)) + 1;
}

/* About `percent` of the pixels, and only those of `among` if it is given. */
static uint64_t *some_bits(int width, int percent, const uint64_t *among)
{
  uint64_t *row = no_bits(width);
  for (int x = 0; x < width; x++)
    row[x / 64] |= (uint64_t)(random_in(0, 99) < percent) << x % 64;
  for (int i = 0; among && i < count_words(width); i++)
    row[i] &= among[i];
  return row;
}

#define EXPECT_BITS(row, width) expect(#row, (row)-1, (1 + count_words(width) + 2) * sizeof *(row))

/* Gradients ==================================================================================== */

/* The setup, and `extra` lines more than a window takes. */
static EkGradientSetup new_setup(int width, EkLine *lines, int extra)
{
  const int aperture = each("aperture", 3, 7, 2), most = aperture == 3 ? 800 : 8000;
  const bool l2 = both("l2");
  const int low = random_in(0, most) >> random_in(0, 8), high = random_in(low, most);

  for (int i = 0; i < aperture + extra; i++)
    lines[i] = new_line(width, gradients.gradient != ek_gradient_rows(EK_ISA_SCALAR).gradient);
  return (EkGradientSetup){.width = width,
                           .aperture = aperture,
                           .l2 = l2,
                           .thresholds = ek_square_thresholds((EkThresholds){low, high}, l2),
                           .work = padded(6, width),
                           .upcoming = {lines[0].inner, 0, 1}};
}

static EkGradients new_gradients(const EkGradientSetup *setup)
{
  EkGradients row = {.magnitude = padded_zeros(setup->l2 ? 4 : 2, setup->width)};
  row.parts = padded_zeros(4, setup->width);
  row.busy = exact((setup->width / 16 + 1) * sizeof *row.busy);
  return row;
}

/* The layout is private, so a row is compared by all that other kernels make of it. */
static void expect_gradients(const EkGradients *above, const EkGradients *row,
                             const EkGradients *below, const EkGradientSetup *setup)
{
  const int width = setup->width;
  uint16_t *levels = padded(1, width * sizeof *levels);
  uint64_t *candidates = no_bits(width), *edges = no_bits(width), energy = 0;

  CALL(gradients.magnitudes, levels, row, setup);
  EXPECT(levels, width * sizeof *levels);
  CALL(gradients.directions, levels, row, setup);
  EXPECT(levels, width * sizeof *levels);
  CALL_FOR(energy, gradients.energy, row, setup);
  EXPECT(&energy, sizeof energy);
  CALL(gradients.suppress, candidates, edges, above->magnitude, row, below->magnitude, setup);
  EXPECT_BITS(candidates, width);
  EXPECT_BITS(edges, width);
}

static void gradient(int width)
{
  EkLine lines[EK_MAX_WINDOW + 2];
  const EkGradientSetup setup = new_setup(width, lines, 2);
  EkGradients rows[3];

  for (int i = 0; i < 3; i++)
    rows[i] = new_gradients(&setup);
  const bool pairs_rows = gradients.two_gradients && setup.aperture == 3 && !setup.l2;
  for (int i = 0; i < (pairs_rows ? 1 : 3); i++)
    CALL(gradients.gradient, &rows[i], lines + i, &setup);
  if (pairs_rows)
    CALL(gradients.two_gradients, rows + 1, lines + 1, &setup);
  for (int i = 0; i < 3; i++)
    expect_gradients(&rows[(i + 2) % 3], &rows[i], &rows[(i + 1) % 3], &setup);

  CALL(gradients.keep_stronger, &rows[1], &rows[0], &setup);
  expect_gradients(&rows[2], &rows[1], &rows[2], &setup);
}

static void pairs(int width)
{
  EkLine lines[EK_MAX_WINDOW + 1];
  const EkGradientSetup setup = new_setup(width, lines, 1);
  uint8_t *row = padded_zeros(4, width);

  for (int merge = 0; merge < 2; merge++) {
    CALL(gradients.pairs, row, lines + merge, merge, &setup);
    EXPECT(row, 3 * ek_padded_pitch(width) + ek_round_up(width, EK_ROW_MARGIN));
  }
}

ROW_TEST(ek_gradient_rows, gradients, gradient, pairs)

/* Bits ========================================================================================= */

static void pack(int width)
{
  static const uint8_t levels[] = {0, EK_MAYBE, EK_EDGE, 1};
  uint64_t *candidates = no_bits(width), *edges = no_bits(width);
  uint8_t *map = exact(width);

  for (int x = 0; x < width; x++)
    map[x] = levels[map[x] % 4];
  CALL(bits.pack, candidates, edges, map, width);
  EXPECT_BITS(candidates, width);
  EXPECT_BITS(edges, width);
}

/* A sweep may stop anywhere within a run of candidates. So it must have taken those that touch the
 * neighbour, and give the same runs once plain C has finished them. */
static void sweep(int width)
{
  const int words = count_words(width);
  const uint64_t *candidates = some_bits(width, random_in(30, 95), NULL);
  const uint64_t *neighbour = some_bits(width, 5, NULL), *none = no_bits(width);
  uint64_t *edges = some_bits(width, 5, candidates), *touching = no_bits(width);

  CALL(bits.sweep, edges, candidates, neighbour, words);
  for (int i = 0; i < words; i++)
    touching[i] = edges[i] & (neighbour[i] | neighbour[i] << 1 | neighbour[i] >> 1 |
                              neighbour[i - 1] >> 63 | neighbour[i + 1] << 63);
  EXPECT_BITS(touching, width);
  ek_bit_rows(EK_ISA_SCALAR).sweep(edges, candidates, none, words);
  EXPECT_BITS(edges, width);
}

/* Three times as wide, so that the longest rows pass 64 words. */
static void find_seeds(int third)
{
  const int width = 3 * third, words = count_words(width);
  const uint64_t *candidates = some_bits(width, 20, NULL), *edges[3];
  uint64_t *seeds = exact(words * sizeof *seeds);
  uint16_t *list = exact(words * sizeof *list);
  int count = 0;

  for (int i = 0; i < 3; i++)
    edges[i] = some_bits(width, 1, NULL);
  CALL_FOR(count, bits.find_seeds, seeds, list, candidates, edges, words);
  EXPECT(list, count * sizeof *list);
  EXPECT(seeds, words * sizeof *seeds);
}

static void count_and_thicken(int width)
{
  const int words = ek_div_up(width, 64), radius = random_in(0, 7);
  const uint64_t *row = some_bits(width, 5, NULL);
  uint64_t *thick = exact(words * sizeof *thick), count = 0;

  CALL_FOR(count, bits.count, row, words);
  EXPECT(&count, sizeof count);
  CALL(bits.thicken, thick, row, radius, words);
  EXPECT(thick, words * sizeof *thick);
}

static void paint(int width)
{
  /* The last plane of these has each size of unit, and each number of pixels in one. */
  static const char *const names[] = {"GRAY8", "I420", "Y41B", "NV12",
                                      "YUY2",  "RGB",  "RGBA", "RGBA64_LE"};
  const EkFormat *format = video_format(names[each("format", 0, EK_COUNT(names) - 1, 1)]);
  const bool sourced = both("sourced");
  const int plane = ek_plane_count(format) - 1;
  const int size = (int)ek_plane_row_size(&(EkImage){.format = *format, .width = width}, plane);
  const EkColor on = random_color(), off = random_color();
  const uint64_t *edges = some_bits(width, 30, NULL);
  uint8_t *row = exact(size);
  const uint8_t *source = !sourced ? NULL : random_in(0, 1) ? exact(size) : row;
  EkPaint how;

  ek_paint_init(&how, format, plane,
                sourced && random_in(0, 1) ? (EkBrush){NULL, &off, true}
                                           : (EkBrush){&on, sourced ? NULL : &off, false},
                tested_isa);
  CALL(bits.paint, row, source, edges, &how, size);
  EXPECT(row, size);
}

static void blend(int width)
{
  const EkFormat format = packed_format(1, each("type", EK_SAMPLE_U8, EK_SAMPLE_U16_SWAPPED, 1));
  const int size = width * ek_sample_size(format.type), opacity = random_in(0, EK_FULL_OPACITY - 1);
  uint8_t *ink = exact(size);
  const uint8_t *source = exact(size);

  CALL(bits.blend, ink, source, &format, opacity, size);
  EXPECT(ink, size);
}

static EkRange random_range(int most)
{
  const int low = random_in(0, most - 1);
  return (EkRange){low, random_in(low + 1, most)};
}

static void show(int width)
{
  const EkFormat format = packed_format(1, each("type", EK_SAMPLE_U8, EK_SAMPLE_U16_SWAPPED, 1));
  const int size = width * ek_sample_size(format.type), most = ek_format_most(&format);
  const EkShowing showing = ek_showing(random_range(most), (EkRange){0, most});
  uint8_t *shown = exact(size);
  const uint8_t *source = exact(size);

  CALL(bits.show, shown, source, &format, &showing, size);
  EXPECT(shown, size);
}

ROW_TEST(ek_bit_rows, bits, pack, sweep, find_seeds, count_and_thicken, paint, blend, show)

/* Points ======================================================================================= */

static void locate(int width)
{
  const int pitch = (int)ek_padded_pitch(width), most = 12240 >> random_in(0, 12);
  uint8_t *above = padded_zeros(3 * 4, width);
  EkPointRow row = {.above = above,
                    .here = above + 4 * pitch,
                    .below = above + 8 * pitch,
                    .width = width,
                    .left = 7,
                    .y = 11,
                    .l2 = both("l2")};
  int count = 0, n_edges = 0;

  row.edges = some_bits(width, random_in(0, 100), NULL);
  row.columns = padded(2, width);
  for (int x = 0; x < width; x++) {
    n_edges += (int)(row.edges[x / 64] >> x % 64 & 1);
    for (int i = 0; i < 3 * 2; i++)
      ((int16_t *)(above + i / 2 * 4 * pitch + ek_pair_place(x, pitch)))[i % 2] =
          (int16_t)random_in(-most, most);
  }

  row.room = n_edges + (random_in(0, 1) ? random_in(1, 20) : 0);
  EkEdgePoint *found = exact(row.room * sizeof *found);
  CALL_FOR(count, points.locate, found, &row);
  EXPECT(found, count * sizeof *found);
}

ROW_TEST(ek_point_rows, points, locate)

/* Full precision =============================================================================== */

static float *no_floats(int width)
{
  return padded_zeros(sizeof(float), width);
}

/* With rims of `radius`. Few values give ties, and fractions show the order of a sum. */
static float *some_floats(int width, int radius, bool few)
{
  float *row = no_floats(width + 2 * EK_MAX_BLUR_RADIUS) + EK_MAX_BLUR_RADIUS;
  for (int x = -radius; x < width + radius; x++)
    row[x] = few ? (float)random_in(0, 2) * 100 : (float)random_in(0, 65535) / 257;
  return row;
}

#define EXPECT_FLOATS(row, width) EXPECT(row, (width) * sizeof(float))

static void counts(int width)
{
  const int size = each("size", 1, 2, 1), shift = size == 1 ? 0 : random_in(0, 6);
  const EkDepth depth = {size, 8 * size - shift, shift, size == 2 && random_in(0, 1)};
  const EkCountScale scale = ek_count_scale(random_range((1 << (8 * size - shift)) - 1), 0, 3);
  float *rgb[3], *grey = no_floats(width);

  for (int c = 0; c < 3; c++) {
    const uint8_t *samples = exact((size_t)size * width);
    rgb[c] = no_floats(width);
    CALL(precise.count, rgb[c], samples, depth, &scale, width);
    EXPECT_FLOATS(rgb[c], width);
  }
  CALL(precise.grey, grey, (const float *const *)rgb, width);
  EXPECT_FLOATS(grey, width);
}

static void precise_blur(int width)
{
  const EkBlur bell = ek_precise_blur(&(EkCannyParams){.sigma = each("sigma", 1, 3, 2)});
  const float *rows[] = {some_floats(width, bell.radius, false), some_floats(width, 0, false),
                         some_floats(width, 0, false)};
  const float *window[EK_MAX_BLUR_WINDOW];
  float *blurred[EK_BLURRED_AT_ONCE];

  for (int i = 0; i < EK_BLURRED_AT_ONCE; i++)
    blurred[i] = no_floats(width);
  for (int i = 0; i < 2 * bell.radius + EK_BLURRED_AT_ONCE; i++)
    window[i] = rows[random_in(0, 2)];
  CALL(precise.blur_down, blurred, window, &bell, width);
  for (int i = 0; i < EK_BLURRED_AT_ONCE; i++)
    EXPECT_FLOATS(blurred[i], width);
  CALL(precise.blur_across, blurred[0], rows[0], &bell, width);
  EXPECT_FLOATS(blurred[0], width);
}

static void precise_gradient(int width)
{
  EkPreciseSetup setup = {.width = width, .aperture = each("aperture", 3, 7, 2)};
  const bool few = random_in(0, 1);
  const float low = (float)random_in(0, setup.aperture == 3 ? 400 : 4000);
  const float *lines[EK_MAX_WINDOW + 2];
  EkPreciseGradients rows[3];

  setup.l2 = both("l2");
  setup.scale = ek_count_scale((EkRange){0, 0}, 255, setup.aperture);
  setup.low = ek_precise_threshold(low, &setup.scale, setup.l2);
  setup.high = ek_precise_threshold(2 * low, &setup.scale, setup.l2);
  for (int i = 0; i < 2; i++)
    setup.work[i] = no_floats(width);
  for (int i = 0; i < setup.aperture + 2; i++)
    lines[i] = some_floats(width, setup.aperture / 2, few);
  for (int i = 0; i < 3; i++) {
    rows[i] = (EkPreciseGradients){no_floats(width), no_floats(width), no_floats(width)};
    CALL(precise.gradient, &rows[i], lines + i, false, &setup);
  }
  precise.gradient(&rows[1], lines, true, &setup);
  EXPECT_FLOATS(rows[1].gx, width);
  EXPECT_FLOATS(rows[1].gy, width);
  EXPECT_FLOATS(rows[1].magnitude, width + EK_MAX_VECTOR_SIZE);

  uint16_t *levels = exact(width * sizeof *levels);
  uint64_t *candidates = no_bits(width), *edges = no_bits(width), energy = 0;

  CALL(precise.magnitudes, levels, &rows[1], &setup);
  EXPECT(levels, width * sizeof *levels);
  CALL(precise.directions, levels, &rows[1], &setup);
  EXPECT(levels, width * sizeof *levels);
  CALL_FOR(energy, precise.energy, &rows[1], &setup);
  EXPECT(&energy, sizeof energy);
  CALL(precise.suppress, candidates, edges, rows[0].magnitude, &rows[1], rows[2].magnitude, &setup);
  EXPECT_BITS(candidates, width);
  EXPECT_BITS(edges, width);
}

ROW_TEST(ek_precise_rows, precise, counts, precise_blur, precise_gradient)
