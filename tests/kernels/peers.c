/* The reference against OpenCV's and Pillow's own results. fixtures/regenerate.py has the same
 * settings. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/common.h"
#include "harness.h"

static const EkColor border_color = {{200, 100, 50}};

static const EkImage *new_image(int channels, EkSampleType type, int width, int height)
{
  const EkFormat format = packed_format(channels, type);
  return picture_host(picture_new(&format, width, height));
}

static const EkImage *new_like(const EkImage *model)
{
  return picture_host(picture_new(&model->format, model->width, model->height));
}

/* Reads a binary PGM or PPM, and names the case after it. */
__attribute__((format(printf, 1, 2))) static const EkImage *load(const char *format, ...)
{
  char stem[48], name[64];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(stem, sizeof stem, format, arguments);
  va_end(arguments);
  snprintf(name, sizeof name, "%s.pnm", stem);
  describe("%s", name);

  size_t size;
  const uint8_t *file = fixture_load(name, &size);
  char *header;
  const int channels = strtol((const char *)file + 1, &header, 10) == 6 ? 3 : 1;
  const int width = (int)strtol(header, &header, 10), height = (int)strtol(header, &header, 10);
  const int bytes = strtol(header, &header, 10) > 255 ? 2 : 1;
  const uint8_t *sample = (const uint8_t *)header + 1;
  CHECK(file + size - sample == (ptrdiff_t)width * height * channels * bytes);

  const EkImage *image =
      new_image(channels, bytes == 2 ? EK_SAMPLE_U16 : EK_SAMPLE_U8, width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < channels; c++, sample += bytes)
        ref_set(image, c, x, y, bytes == 2 ? sample[0] << 8 | sample[1] : sample[0]);
  return image;
}

static void expect_same(const EkImage *actual, const EkImage *expected)
{
  CHECK(actual->width == expected->width && actual->height == expected->height);
  for (int c = 0; c < expected->format.n_components; c++)
    for (int y = 0; y < expected->height; y++)
      for (int x = 0; x < expected->width; x++)
        if (ref_get(actual, c, x, y) != ref_get(expected, c, x, y))
          fail("component %d at (%d, %d) is %d, but the peer has %d", c, x, y,
               (int)ref_get(actual, c, x, y), (int)ref_get(expected, c, x, y));
  pictures_free();
}

static void check_gradients(int aperture, int blur, EkBorderMode mode)
{
  const EkImage *source = load("source");
  const int width = source->width, height = source->height;
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.aperture = aperture;
  params.blur = blur;
  params.border_mode = mode;
  params.border_value = (uint8_t)border_color.u[0];

  const EkImage *gx = new_image(1, EK_SAMPLE_S16, width, height), *gy = new_like(gx);
  ref_canny_gradients(gx, gy, source, &params);
  const EkImage *both = new_image(1, EK_SAMPLE_U16, width, 2 * height);
  for (int y = 0; y < 2 * height; y++)
    for (int x = 0; x < width; x++)
      ref_set(both, 0, x, y, ref_get(y < height ? gx : gy, 0, x, y % height) ^ 0x8000);
  expect_same(both, load("sobel%d-blur%d-border%d", aperture, blur, mode));
}

/* One level of difference in the grey or blurred image would show in its gradients. */
static void test_grey_blur_and_sobel(const Path *path)
{
  for (int side = 3; side <= 7; side += 2) {
    check_gradients(side, 0, EK_BORDER_REPLICATE);
    check_gradients(3, side, EK_BORDER_REPLICATE);
  }
  for (EkBorderMode mode = EK_BORDER_CONSTANT; mode <= EK_BORDER_REFLECT101; mode++)
    check_gradients(5, 0, mode);
}

static void check_canny(int aperture, EkNorm norm, int blur, bool color)
{
  static const double thresholds[][2] = {
      [3] = {50.5, 150}, [5] = {2400, 800.5}, [7] = {9000.5, 30000}};
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.low = thresholds[aperture][0];
  params.high = thresholds[aperture][1];
  params.aperture = aperture;
  params.norm = norm;
  params.blur = blur;
  params.color = color;

  const EkImage *source = load("source");
  const EkImage *expected =
      load("canny%d-l%d-blur%d-%s", aperture, norm + 1, blur, color ? "color" : "grey");
  const EkImage *edges = new_like(expected);
  ref_canny(edges, source, &params);
  expect_same(edges, expected);
}

/* The share of the edge pixels in `edges` that have one of `other` within a pixel. */
static double share_near(const EkImage *edges, const EkImage *other)
{
  int count = 0, n_near = 0;

  for (int y = 0; y < edges->height; y++)
    for (int x = 0; x < edges->width; x++) {
      const bool is_edge = ref_get(edges, 0, x, y);
      bool near = false;

      for (int j = ek_max(y - 1, 0); j < ek_min(y + 2, edges->height); j++)
        for (int i = ek_max(x - 1, 0); i < ek_min(x + 2, edges->width); i++)
          near |= ref_get(other, 0, i, j) != 0;
      count += is_edge;
      n_near += is_edge && near;
    }
  CHECK(count > 200);
  return (double)n_near / count;
}

static void test_precise_canny(const Path *path)
{
  static const int sigmas[] = {0, 1, 3, 9};

  for (int i = 0; i < EK_COUNT(sigmas); i++) {
    const EkImage *source = load("source-precise");
    const EkImage *expected = load("precise%d-l%d", sigmas[i], 1 + i % 2),
                  *edges = new_like(expected);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.precision = EK_PRECISION_FULL;
    params.sigma = sigmas[i];
    params.norm = (EkNorm)(i % 2);
    params.low = 40.5 / (1 + sigmas[i]);
    params.high = 120.0 / (1 + sigmas[i]);
    ref_canny(edges, source, &params);
    CHECK(share_near(edges, expected) >= 0.99 && share_near(expected, edges) >= 0.99);
    pictures_free();
  }
}

static void test_canny(const Path *path)
{
  for (int color = 0; color <= 1; color++)
    for (int side = 3; side <= 7; side += 2) {
      check_canny(side, EK_NORM_L1, 0, color);
      check_canny(side, EK_NORM_L2, 0, color);
      check_canny(3, EK_NORM_L1, side, color);
    }
}

static void test_copy_make_border(const Path *path)
{
  for (EkBorderMode mode = EK_BORDER_CONSTANT; mode <= EK_BORDER_REFLECT101; mode++) {
    EkImage corner = *load("source");
    corner.width = 5;
    corner.height = 4;
    const EkBorderParams params = {mode, border_color};
    const EkImage *expected = load("border%d", mode), *padded = new_like(expected);
    ref_copy_with_border(padded, &corner, 13, 9, &params);
    expect_same(padded, expected);
  }
}

static void check_rank(const EkImage *source, const EkImage *expected, const EkRankParams *params)
{
  const EkImage *filtered = new_like(source);
  ref_rank_filter(filtered, source, params);
  expect_same(filtered, expected);
}

static void test_median_blur(const Path *path)
{
  static const int sides[] = {3, 5, 7, 9, 15};
  for (int i = 0; i < EK_COUNT(sides); i++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;
    params.radius = sides[i] / 2;
    check_rank(load("source"), load("median%d", sides[i]), &params);
    if (sides[i] <= 5) /* OpenCV's limit for 16 bits */
      check_rank(load("source-deep"), load("median%d-deep", sides[i]), &params);
  }
}

static void test_erode_and_dilate(const Path *path)
{
  static const uint8_t lopsided[] = {1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1};
  static const struct {
    const char *name;
    EkBorderMode mode;
    EkPattern pattern;
    const uint8_t *mask;
  } windows[] = {
      {"box", EK_BORDER_CONSTANT, EK_PATTERN_BOX, NULL},
      {"cross", EK_BORDER_REPLICATE, EK_PATTERN_CROSS, NULL},
      {"disk", EK_BORDER_REFLECT, EK_PATTERN_DISK, NULL},
      {"free", EK_BORDER_REFLECT101, EK_PATTERN_BOX, lopsided},
  };
  for (int i = 0; i < EK_COUNT(windows); i++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;
    params.radius = 2;
    params.pattern = windows[i].pattern;
    params.mask = windows[i].mask;
    params.mask_width = 5;
    params.mask_height = 3;
    params.border_mode = windows[i].mode;
    params.border_color = border_color;
    params.percentile = 0;
    check_rank(load("source"), load("erode-%s", windows[i].name), &params);
    params.percentile = 100;
    check_rank(load("source"), load("dilate-%s", windows[i].name), &params);

    for (int step = 0; step < 5; step++) {
      const EkImage *source = load("source"), *five = load("morphology-%s", windows[i].name);
      const EkImage expected =
          ref_crop(five, (EkRect){0, step * source->height, source->width, source->height});
      params.morphology = (EkMorphology)(EK_MORPHOLOGY_OPEN + step);
      check_rank(source, &expected, &params);
    }
  }
}

static void scale_into(const EkImage *actual, const EkImage *source, EkFilter filter)
{
  const EkPicture picture = ek_picture(source, (EkRect){0, 0, actual->width, actual->height});
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  params.filter = filter;
  ref_scale(actual, &picture, &params);
}

static void test_resize(const Path *path)
{
  static const int sizes[][2] = {{17, 14}, {15, 37}, {61, 50}, {2, 41}};

  for (int i = 0; i < EK_COUNT(sizes); i++)
    for (EkFilter filter = EK_FILTER_NEAREST; filter <= EK_FILTER_OPENCV_LINEAR; filter++) {
      const int width = sizes[i][0], height = sizes[i][1];
      const EkImage *rgb = load("source"),
                    *rgba = new_image(4, EK_SAMPLE_U8, rgb->width, rgb->height);
      const EkImage *scaled = new_image(4, EK_SAMPLE_U8, width, height);
      const EkImage *channels = new_image(1, EK_SAMPLE_U8, width, 4 * height);

      for (int y = 0; y < rgb->height; y++)
        for (int x = 0; x < 4 * rgb->width; x++)
          ref_set(rgba, x % 4, x / 4, y,
                  x % 4 < 3 ? ref_get(rgb, x % 4, x / 4, y)
                            : ref_get(rgb, 0, x / 4, rgb->height - 1 - y) / 64 * 85);
      scale_into(scaled, rgba, filter);
      for (int y = 0; y < 4 * height; y++)
        for (int x = 0; x < width; x++)
          ref_set(channels, 0, x, y, ref_get(scaled, y / height, x, y % height));
      expect_same(channels, load("scale%d-%dx%d", filter, width, height));
    }
}

static void test_cvt_color(const Path *path)
{
  const EkImage *source = load("source"), *expected = load("nv12-to-rgb");
  uint8_t bytes[54][44];
  const EkImage nv12 = {*video_format("NV12"), 44, 36, .planes = {{bytes, 44}, {bytes[36], 44}}};

  for (int i = 0; i < (int)sizeof bytes; i++)
    bytes[i / 44][i % 44] =
        (uint8_t)ref_get(source, i % 3, i / 3 % source->width, i / 3 / source->width);
  const EkImage *converted = new_like(expected);
  scale_into(converted, &nv12, EK_FILTER_LINEAR);
  expect_same(converted, expected);

  expected = load("rgb-to-grey");
  converted = new_like(expected);
  scale_into(converted, load("source"), EK_FILTER_LINEAR);
  expect_same(converted, expected);
}

static void test_demosaicing(const Path *path)
{
  for (EkBayer bayer = EK_BAYER_BGGR; bayer <= EK_BAYER_GBRG; bayer++) {
    const EkImage *deep = load("source-deep"), *expected = load("demosaic%d", bayer);
    const EkImage *actual = new_like(expected);
    EkImage mosaic = *new_image(1, bayer > EK_BAYER_RGGB ? EK_SAMPLE_U16 : EK_SAMPLE_U8,
                                expected->width, expected->height);

    mosaic.meaning.bayer = bayer;
    for (int y = 0; y < mosaic.height; y++)
      for (int x = 0; x < mosaic.width; x++)
        ref_set(&mosaic, 0, x, y, ref_get(deep, 0, x, y));
    scale_into(actual, &mosaic, EK_FILTER_LINEAR);
    expect_same(actual, expected);
  }
}

/* For sample number i of RGB. `real` has levels times 256. */
static double error_at(const EkImage *actual, const EkImage *real, int i)
{
  const int c = i % 3, x = i / 3 % real->width, y = i / 3 / real->width;
  return fabs((double)ref_get(actual, c, x, y) - (double)ref_get(real, c, x, y) / 256);
}

/* Rounding alone errs by 0.25 on average. */
static void test_tone_mapping(const Path *path)
{
  for (EkTransfer transfer = EK_TRANSFER_PQ; transfer <= EK_TRANSFER_HLG; transfer++) {
    EkImage source = *load("source");
    const EkImage *actual = new_like(&source), *real = load("tones%d", transfer);
    const int count = 3 * source.width * source.height;
    double total = 0;

    source.meaning.transfer = transfer;
    scale_into(actual, &source, EK_FILTER_LINEAR);
    for (int i = 0; i < count; i++)
      total += error_at(actual, real, i);
    CHECK(total / count < 0.3);
  }
}

static void test_warp_affine(const Path *path)
{
  const EkImage *source = load("source"), *real = load("oriented");
  const EkImage *actual = new_image(3, EK_SAMPLE_U8, real->width, real->height);
  const EkPicture picture = {
      source, {3, 8, 40, 18}, {0, 0, real->width, real->height}, .angle = 0.6};

  ref_scale(actual, &picture, &(EkScaleParams){.border_color = border_color});
  for (int i = 0; i < 3 * real->width * real->height; i++)
    CHECK(error_at(actual, real, i) < 0.6);
}

const Test peer_tests[] = {
    {"warpAffine", test_warp_affine, true},
    {"demosaicing", test_demosaicing, true},
    {"tone mapping", test_tone_mapping, true},
    {"resize", test_resize, true},
    {"cvtColor", test_cvt_color, true},
    {"grey, blur and Sobel", test_grey_blur_and_sobel, true},
    {"Canny", test_canny, true},
    {"Canny at full precision", test_precise_canny, true},
    {"copyMakeBorder", test_copy_make_border, true},
    {"medianBlur", test_median_blur, true},
    {"erode, dilate and morphologyEx", test_erode_and_dilate, true},
    {0},
};
