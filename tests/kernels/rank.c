/* ek_rank_filter() against the reference. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "harness.h"
#include "rank/method.h"
#include "rank_networks.h"

typedef struct {
  EkPattern pattern;
  int radius;
  double percentile;
} Window;

static EkRankParams params_for(Window window)
{
  EkRankParams params = EK_RANK_PARAMS_INIT;
  params.pattern = window.pattern;
  params.radius = window.radius;
  params.percentile = window.percentile;
  params.border_mode = (EkBorderMode)random_in(0, EK_BORDER_REFLECT101);
  params.border_color = random_color();
  return params;
}

/* Some methods take other turns where values lie close together, or at the ends of their range. */
typedef enum {
  CONTENT_NOISE,
  CONTENT_SLOPE,
  CONTENT_EXTREMES,
  CONTENT_HIGH_BITS,
  N_CONTENTS,
} Content;

static void paint(const EkImage *image, Content content)
{
  const uint32_t most = image->format.type == EK_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
  const uint32_t start = random_bits(), spread = 1U << random_in(0, 6);
  for (int c = 0; content != CONTENT_NOISE && c < image->format.n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++) {
        const uint32_t bits = random_bits();
        const uint32_t value = content == CONTENT_SLOPE      ? start + x + 3 * y + bits % spread
                               : content == CONTENT_EXTREMES ? bits % 4 - 2
                                                             : bits << 6;
        ref_set(image, c, x, y, value & most);
      }
}

/* From a few to nearly all, alone and in patches. */
static void punch_holes(const EkImage *image, int invalid)
{
  const int share = random_in(0, 100), side = random_in(0, 1) ? 1 : random_in(2, 30);
  const uint32_t salt = random_bits();
  for (int c = 0; invalid >= 0 && c < image->format.n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++) {
        const uint32_t patch = (x / side * 7919 + y / side * 104729 + c + salt) * 2654435761U;
        if ((int)((patch ^ patch >> 13) * 2654435761U >> 16) % 100 < share)
          ref_set(image, c, x, y, (uint64_t)invalid << image->format.shift);
      }
}

/* Mostly at the ends of the range, as depth cameras have it. */
static int random_invalid(const EkFormat *format)
{
  const int most = (1 << ref_depth(format)) - 1;
  return random_in(0, 2) ? most * random_in(0, 1) : random_in(0, most);
}

static void add_extras(EkRankParams *params, const EkFormat *format)
{
  params->morphology = random_in(0, 1) ? EK_MORPHOLOGY_NONE : (EkMorphology)random_in(1, 5);
  params->threshold = random_in(0, 2) ? 0 : random_bits() >> random_in(14, 31);
  params->invalid_value = random_in(0, 1) ? -1 : random_invalid(format);
  params->black = random_in(0, 2) ? 0 : random_bits() >> random_in(14, 31);
  params->neutral = random_in(0, 3) ? 0 : random_in(1, 15);
}

static void compare(const Path *path, const EkFormat *format, int width, int height,
                    const EkRankParams *params)
{
  const Content content = (Content)random_in(0, N_CONTENTS - 1);
  describe("%dx%d, type %d, %d components of which %#x, content %d; pattern %d, radius %d, "
           "mask %dx%d, percentile %g, border %d, morphology %d, threshold %u, invalid %d",
           width, height, format->type, format->n_components, params->components, content,
           params->pattern, params->radius, params->mask_width, params->mask_height,
           params->percentile, params->border_mode, params->morphology, params->threshold,
           params->invalid_value);

  Picture *src = picture_new(format, width, height), *actual = picture_new(format, width, height);
  Picture *expected = picture_clone(actual);
  paint(picture_host(src), content);
  punch_holes(picture_host(src), params->invalid_value);
  ref_rank_filter(picture_host(expected), picture_host(src), params);
  CHECK_OK(path, ek_rank_filter(path->context, picture_send(path, actual), picture_send(path, src),
                                params));
  picture_expect(path, actual, expected);
  pictures_free();
}

static void compare_packed(const Path *path, int channels, EkSampleType type, int width, int height,
                           Window window)
{
  const EkFormat format = packed_format(channels, type);
  const EkRankParams params = params_for(window);
  compare(path, &format, width, height, &params);
}

static EkSampleType random_type(void)
{
  return random_in(0, 1) ? EK_SAMPLE_U8
                         : (EkSampleType)random_in(EK_SAMPLE_U16, EK_SAMPLE_U16_SWAPPED);
}

static double random_percentile(void)
{
  static const double common[] = {0, 50, 100};
  return random_in(0, 1) ? common[random_in(0, 2)] : random_in(0, 1000) / 10.0;
}

#define NETWORK_WINDOW(name, pattern, radius, percentile, ...) {pattern, radius, percentile},

/* Every network, then separable extremes, tables of extremes, bisection and column histograms. */
static const Window small_windows[] = {
    EK_SMALL_NETWORKS(NETWORK_WINDOW) EK_LARGE_NETWORKS(NETWORK_WINDOW){EK_PATTERN_BOX, 0, 50},
    {EK_PATTERN_BOX, 3, 0},
    {EK_PATTERN_DISK, 4, 100},
    {EK_PATTERN_DISK, 5, 0},
    {EK_PATTERN_CROSS, 3, 100},
    {EK_PATTERN_CROSS, 6, 0},
    {EK_PATTERN_BOX, 1, 30},
    {EK_PATTERN_DISK, 3, 50},
    {EK_PATTERN_BOX, 6, 40},
};

static void every_width(const Path *path)
{
  for (int i = 0; i < EK_COUNT(small_windows); i++)
    for (int size = 1; size <= 2; size++) {
      const EkSampleType type = size == 1 ? EK_SAMPLE_U8 : EK_SAMPLE_U16;
      const int stride = by_effort(path, 23, path->context->n_threads > 1 ? 7 : 1, 1);
      const int height = small_windows[i].radius < 2 ? 5 : 1;
      /* Kernels other than the networks take four vectors at a time. */
      const int most_bytes = i >= EK_COUNT(steps) && small_windows[i].radius < 5 ? 165 : 70;
      for (int width = random_in(1, stride); width * size <= most_bytes; width += stride)
        compare_packed(path, 1, type, width, random_in(1, height), small_windows[i]);
    }
}

/* Only a large window that is no box is sure to get the sliding histogram. */
static void every_width_of_large_disks(const Path *path)
{
  for (int width = 1; width <= 40; width += by_effort(path, 13, 3, 1))
    compare_packed(path, 1, random_type(), width, 1,
                   (Window){EK_PATTERN_DISK, random_in(24, 31), random_in(1, 99)});
}

static void every_format(const Path *path)
{
  for (int f = 0; f < n_video_formats; f++)
    for (int round = by_effort(path, 2, 12, 60); round > 0; round--) {
      EkRankParams params = params_for(small_windows[random_in(0, EK_COUNT(small_windows) - 1)]);
      params.components = random_in(0, 1) ? 15 : random_in(0, 15);
      if (round % 2)
        add_extras(&params, &video_formats[f].format);
      compare(path, &video_formats[f].format, random_in(1, 70), random_in(1, 9), &params);
    }
}

static void every_radius(const Path *path)
{
  for (int radius = EK_MAX_MASK_SIDE / 2; radius >= 0; radius -= by_effort(path, 9, 1, 1))
    for (EkPattern pattern = EK_PATTERN_BOX; pattern <= EK_PATTERN_DISK; pattern++) {
      /* The reference sorts every window, so large ones get few pixels. */
      const int pixels = by_effort(path, 5000, 5000, 200000) / (radius * radius + 20);
      const double percentiles[] = {100 * random_in(0, 1), random_percentile(), 50};
      for (int i = 0; i < EK_COUNT(percentiles); i++) {
        const int width = random_in(1, ek_min(pixels, 80));
        compare_packed(path, random_in(0, 2) ? 1 : random_in(2, 4), random_type(), width,
                       ek_clamp(pixels / width, 1, 40), (Window){pattern, radius, percentiles[i]});
      }
    }
}

/* Overlapping rectangles and lone cells: runs of all lengths, some alike from row to row. */
static int random_mask(uint8_t *mask, int width, int height)
{
  memset(mask, 0, (size_t)width * height);
  for (int left = random_in(0, 6); left > 0; left--) {
    const int x = random_in(0, width - 1), length = random_in(1, width - x);
    const int top = random_in(0, height - 1), bottom = random_in(top, height - 1);
    const int value = random_in(0, 3) ? random_in(1, 255) : 0;
    for (int y = top; y <= bottom; y++)
      memset(mask + y * width + x, value, length);
  }
  for (int left = 1 << random_in(0, 11) >> random_in(0, 8); left >= 0; left--)
    mask[random_in(0, width * height - 1)] = 1;

  int cells = 0;
  for (int i = 0; i < width * height; i++)
    cells += mask[i] != 0;
  return cells;
}

static void free_masks(const Path *path)
{
  uint8_t mask[EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE];
  for (int round = by_effort(path, 25, 120, 3000); round > 0; round--) {
    const int largest = round % 3 ? 6 : EK_MAX_MASK_SIDE / 2;
    EkRankParams params = params_for((Window){.percentile = random_percentile()});
    params.mask = mask;
    params.mask_width = 2 * random_in(0, largest) + 1;
    params.mask_height = 2 * random_in(0, largest) + 1;

    const int pixels = 20000 / (random_mask(mask, params.mask_width, params.mask_height) + 20);
    const int width = random_in(1, ek_min(pixels, 150));
    const EkFormat format = packed_format(random_in(1, 4), random_type());
    if (round % 2)
      add_extras(&params, &format);
    compare(path, &format, width, ek_clamp(pixels / width, 1, 70), &params);
  }
}

/* Boxes that are not square come only as masks. */
static void oblong_boxes(const Path *path)
{
  static const int sides[][2] = {{63, 1}, {1, 63}, {63, 3}, {3, 63}, {33, 5}, {9, 21}};
  uint8_t mask[EK_MAX_MASK_SIDE * 3];
  memset(mask, 1, sizeof mask);
  for (int i = 0; i < EK_COUNT(sides); i++)
    for (int percentile = 0; percentile <= 50; percentile += 50) {
      EkRankParams params = params_for((Window){.percentile = percentile});
      params.mask = mask;
      params.mask_width = sides[i][0];
      params.mask_height = sides[i][1];
      compare(path, video_format("GRAY8"), sides[i][0] + 9, sides[i][1] + 3, &params);
    }
}

/* These cross several strips on the CPU, and several tiles on CUDA. */
static void wide_and_tall(const Path *path)
{
  static const char *const formats[] = {"GRAY8", "RGB", "GRAY16_BE", "YUY2"};
  const int stride = by_effort(path, 4, 1, 1);
  for (int i = random_in(0, stride - 1); i < EK_COUNT(small_windows); i += stride) {
    const EkFormat *format = video_format(formats[random_in(0, EK_COUNT(formats) - 1)]);
    const EkRankParams params = params_for(small_windows[i]);
    const int width =
        ((params.radius < 3 ? 24000 : 8200) + random_in(0, 99)) / format->components[0].step;
    compare(path, format, width, params.radius < 2 ? 2 : 1, &params);
    compare(path, format, random_in(1, 8), random_in(130, 170), &params);
  }
}

/* Rows of a few hundred bytes are read in place, in three spans. Extremes have code of their own
 * for many pairs of pixel size and width. */
static void extremes_of_long_rows(const Path *path)
{
  for (int radius = 1; radius <= by_effort(path, 8, 8, 16); radius += by_effort(path, 3, 1, 1))
    for (int i = 0; i < 16; i += by_effort(path, 5, 1, 1)) {
      const int channels = 1 + i % 4, size = 1 + i / 4 % 2, rows = radius < 3 ? random_in(4, 7) : 1;
      compare_packed(
          path, channels, size == 1 ? EK_SAMPLE_U8 : EK_SAMPLE_U16,
          random_in(380 + 2 * radius * channels * size, 620) / (channels * size), rows,
          (Window){i / 8 ? EK_PATTERN_CROSS : EK_PATTERN_BOX, radius, 100 * random_in(0, 1)});
    }
}

/* The networks' spans, with several blocks of rows. */
static void networks_on_long_rows(const Path *path)
{
  for (int i = 0; i < EK_COUNT(steps); i += by_effort(path, 4, 1, 1))
    compare_packed(path, 1, EK_SAMPLE_U16, random_in(190, 230),
                   by_effort(path, 9, small_windows[i].radius < 4 ? 130 : 9, 270),
                   small_windows[i]);
}

static void extras_at_every_width(const Path *path)
{
  for (int width = 1; width <= 140; width += by_effort(path, 7, 1, 1)) {
    const EkFormat format = packed_format(width % 5 ? 1 : 3, random_type());
    EkRankParams params =
        params_for((Window){(EkPattern)random_in(0, 2), random_in(0, 2), random_percentile()});
    for (int i = 0; i < 3; i++) {
      add_extras(&params, &format);
      compare(path, &format, width, random_in(1, 6), &params);
    }
  }
}

static void networks_with_holes(const Path *path)
{
  static const Window windows[] = {EK_HOLED_NETWORKS(NETWORK_WINDOW)};
  for (int i = 0; i < EK_COUNT(windows); i++)
    for (int round = by_effort(path, 3, 8, 100); round > 0; round--) {
      const EkFormat format = packed_format(1, random_type());
      EkRankParams params = params_for(windows[i]);
      params.invalid_value = random_invalid(&format);
      compare(path, &format, random_in(1, round % 4 ? 70 : 10), random_in(1, round % 4 ? 12 : 90),
              &params);
    }
}

/* CUDA has a kernel of its own for 3x3 windows on rows of whole words. */
static void small_windows_on_whole_words(const Path *path)
{
  static const double percentiles[] = {50, 50, 0, 100};
  pictures_keep_rows_aligned = true;
  for (int f = 0; f < n_video_formats; f++)
    for (int round = by_effort(path, 3, 6, 60); round > 0; round--) {
      EkRankParams params =
          params_for((Window){(EkPattern)random_in(0, 1), 1, percentiles[random_in(0, 3)]});
      params.components = random_in(0, 1) ? 15 : random_in(0, 15);
      const bool is_wide = random_in(0, 3) == 0;
      compare(path, &video_formats[f].format, 8 * (is_wide ? 4 * random_in(4, 9) : random_in(1, 4)),
              random_in(1, is_wide ? 6 : 40), &params);
    }
  pictures_keep_rows_aligned = false;
}

static void extremes_with_holes(const Path *path)
{
  for (int round = by_effort(path, 8, 24, 200); round > 0; round--) {
    const EkFormat format = packed_format(random_in(1, 2), random_type());
    EkRankParams params =
        params_for((Window){(EkPattern)random_in(0, 2), random_in(0, 5), 100 * (round % 2)});
    params.invalid_value = random_invalid(&format);
    compare(path, &format, random_in(1, 70), random_in(1, 18), &params);
  }
}

/* Several turns of the ring between two steps, and rows that are read from it in place. */
static void morphology_over_many_rows(const Path *path)
{
  for (int round = 0; round < by_effort(path, 5, 50, 400); round++) {
    const EkFormat *format = video_format(round % 4 ? "GRAY8" : round % 8 ? "YUY2" : "GRAY16_BE");
    const int radius = round % 3 ? random_in(1, 3) : random_in(4, EK_MAX_MASK_SIDE / 2);
    EkRankParams params = params_for(
        (Window){radius > 3 ? EK_PATTERN_CROSS : (EkPattern)random_in(0, 2), radius, 50});

    add_extras(&params, format);
    params.morphology = (EkMorphology)(1 + round / 5 % 5);
    params.border_mode = (EkBorderMode)(round % 5);
    if (radius == 1 && round % 2)
      compare(path, format, random_in(400, 440), random_in(62, 70), &params);
    else
      compare(path, format, random_in(1, 5), random_in(60, radius > 8 ? 520 : 200), &params);
  }
}

/* With these borders a box reads its rows as they lie, and subtracts in the same pass. */
static void boxes_without_rims(const Path *path)
{
  static const EkBorderMode modes[] = {EK_BORDER_REPLICATE, EK_BORDER_REFLECT,
                                       EK_BORDER_REFLECT101};

  for (int size = 28; size <= 170; size += by_effort(path, 5, 1, 1))
    for (int round = 0; round < by_effort(path, 1, 4, 24); round++) {
      const int channels = random_in(0, 1) ? 1 : random_in(1, 4), depth = random_in(0, 3) ? 1 : 2;
      const EkFormat format = packed_format(channels, depth == 1 ? EK_SAMPLE_U8 : EK_SAMPLE_U16);
      const int radius = random_in(0, 9) ? random_in(1, 7) : random_in(8, 20);
      EkRankParams params = params_for((Window){EK_PATTERN_BOX, radius, 100 * random_in(0, 1)});

      params.morphology = (EkMorphology)random_in(0, 5);
      params.border_mode = modes[random_in(0, 2)];
      compare(path, &format, size / (channels * depth), random_in(1, radius < 3 ? 9 : 2), &params);
    }
  for (int i = 0; i < by_effort(path, 2, 6, 24); i++) { /* several strips, or several turns */
    EkRankParams params = params_for((Window){EK_PATTERN_BOX, random_in(1, 2), 0});
    params.morphology = (EkMorphology)(5 - i % 6);
    params.border_mode = modes[i % 3];
    compare(path, video_format("GRAY8"), i % 2 ? random_in(24000, 24099) : random_in(32, 70),
            i % 2 ? 1 : random_in(130, 140), &params);
  }
}

/* These span several of the tiles that are sorted. */
static void large_deep_boxes(const Path *path)
{
  for (int round = 0; round < by_effort(path, 2, 8, 60); round++) {
    const EkFormat format =
        packed_format(1 + (round % 4 == 3), round % 4 == 1 ? EK_SAMPLE_U8 : EK_SAMPLE_U16);
    const int along = random_in(100, 140), radius = round < 2 ? 8 : random_in(8, 18);
    EkRankParams params = params_for((Window){EK_PATTERN_BOX, radius, random_in(1, 99)});

    params.invalid_value = round % 2 ? random_invalid(&format) : -1;
    compare(path, &format, round % 3 ? along : 3, round % 3 ? 3 : along, &params);
  }
}

/* The reference sorts each window, so large ones get a band of the frame. */
static void whole_frames(const Path *path)
{
  if (path->effort == EFFORT_QUICK)
    skip("too slow at this effort");
  for (int i = 0; i < EK_COUNT(small_windows); i++) {
    const bool quick_to_sort = small_windows[i].radius < 2;
    const int height =
        quick_to_sort ? by_effort(path, 0, i ? 135 : 1080, 1080) : by_effort(path, 0, 5, 135);
    compare_packed(path, quick_to_sort ? 1 + i % 4 : 1, random_type(), 1920, height,
                   small_windows[i]);
  }
}

/* False if the method does not take the window. */
static bool compare_forced(const Path *path, const EkRankMethod *method, const EkFormat *format,
                           int width, Window window)
{
  EkRankParams params = params_for(window);
  const int height = random_in(1, window.radius < 3 ? 6 : 2);
  Picture *src = picture_new(format, width, height), *actual = picture_new(format, width, height);
  Picture *expected = picture_clone(actual);
  const EkRankJob job = {picture_host(actual), picture_host(src), &params,
                         ek_window_of_pattern(window.pattern, window.radius, window.percentile),
                         method};

  describe("%s on %dx%d, type %d, %d components; pattern %d, radius %d, percentile %g",
           method->name, width, height, format->type, format->n_components, window.pattern,
           window.radius, window.percentile);
  params.invalid_value = random_in(0, 2) ? -1 : random_invalid(format);
  paint(picture_host(src), (Content)random_in(0, N_CONTENTS - 1));
  punch_holes(picture_host(src), params.invalid_value);
  const bool suits = ek_rank_filter_cpu(path->context, &job) == EK_OK;
  if (suits) {
    ref_rank_filter(picture_host(expected), picture_host(src), &params);
    picture_expect(path, actual, expected);
  }
  pictures_free();
  return suits;
}

/* Whatever it costs, so that a new cost cannot take a method out of the tests. */
static void every_method_by_force(const Path *path)
{
  if (path->context->cuda)
    skip("the methods are the CPU's");
  for (const EkRankMethod *const *method = ek_rank_methods; *method; method++)
    for (EkSampleType type = EK_SAMPLE_U8; type <= EK_SAMPLE_U16; type++) {
      int n_compared = 0;
      for (int i = 0; i < EK_COUNT(small_windows); i++)
        for (int width = random_in(1, 9); width < 80; width += by_effort(path, 47, 17, 1)) {
          const EkFormat format = packed_format(random_in(0, 2) ? 1 : random_in(2, 4), type);
          n_compared += compare_forced(path, *method, &format, width, small_windows[i]);
        }
      const bool needs_vectors = *method == &ek_rank_columns || *method == &ek_rank_ordinal;
      const bool exists = (!needs_vectors || path->context->isa != EK_ISA_SCALAR) &&
                          (*method != &ek_rank_columns || type == EK_SAMPLE_U8);
      describe("%s, type %d", (*method)->name, type);
      CHECK((n_compared > 0) == exists);
    }
}

/* Cases with a known result ==================================================================== */

static Picture *flat_picture(const EkFormat *format, int width, int height, uint64_t value)
{
  Picture *picture = picture_new(format, width, height);
  for (int c = 0; c < format->n_components; c++)
    for (int y = 0; y < ref_height(picture_host(picture), c); y++)
      for (int x = 0; x < ref_width(picture_host(picture), c); x++)
        ref_set(picture_host(picture), c, x, y, value);
  return picture;
}

static const EkImage *filtered(const Path *path, Picture *src, const EkRankParams *params)
{
  const EkImage *image = picture_host(src);
  Picture *dst = picture_new(&image->format, image->width, image->height);
  CHECK_OK(path,
           ek_rank_filter(path->context, picture_send(path, dst), picture_send(path, src), params));
  picture_fetch(path, dst);
  return picture_host(dst);
}

static void expect_flat(const EkImage *image, uint64_t value)
{
  for (int c = 0; c < image->format.n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++)
        CHECK(ref_get(image, c, x, y) == value);
}

static void high_byte_counts_most(const Path *path)
{
  for (EkSampleType type = EK_SAMPLE_U16; type <= EK_SAMPLE_U16_SWAPPED; type++) {
    const EkFormat format = packed_format(1, type);
    EkRankParams params = EK_RANK_PARAMS_INIT;
    params.percentile = 100;
    Picture *src = flat_picture(&format, 40, 7, 0x00ff);
    ref_set(picture_host(src), 0, 20, 3, 0x0100);

    const EkImage *dst = filtered(path, src, &params);
    for (int y = 0; y < 7; y++)
      for (int x = 0; x < 40; x++)
        CHECK(ref_get(dst, 0, x, y) == (abs(x - 20) <= 1 && abs(y - 3) <= 1 ? 0x0100 : 0x00ff));
    pictures_free();
  }
}

static void a_dot_grows_into_the_disk(const Path *path)
{
  for (int radius = 1; radius <= EK_MAX_MASK_SIDE / 2; radius += by_effort(path, 10, 1, 1)) {
    const int side = 2 * radius + 1, middle = radius + 1;
    EkRankParams params = params_for((Window){EK_PATTERN_DISK, radius, 100});
    params.border_mode = EK_BORDER_REPLICATE;
    Picture *src = flat_picture(video_format("GRAY8"), side + 2, side + 2, 0);
    ref_set(picture_host(src), 0, middle, middle, 1);

    describe("radius %d", radius);
    const EkImage *dst = filtered(path, src, &params);
    for (int y = 0; y < dst->height; y++)
      for (int x = 0; x < dst->width; x++)
        CHECK(ref_get(dst, 0, x, y) == (hypot(x - middle, y - middle) <= side / 2.0));
    pictures_free();
  }
}

static void masks_are_not_mirrored(const Path *path)
{
  EkRankParams params = EK_RANK_PARAMS_INIT;
  params.mask = (const uint8_t[]){0, 0, 1, 0, 0, 0, 0, 0, 0};
  params.mask_width = params.mask_height = 3;
  Picture *src = picture_new(video_format("GRAY8"), 9, 9);

  const EkImage *dst = filtered(path, src, &params);
  for (int y = 1; y < 9; y++)
    for (int x = 0; x < 8; x++)
      CHECK(ref_get(dst, 0, x, y) == ref_get(picture_host(src), 0, x + 1, y - 1));
  pictures_free();
}

static void speckle_leaves_the_outermost_rows(const Path *path)
{
  for (EkBorderMode mode = EK_BORDER_CONSTANT; mode <= EK_BORDER_REFLECT101; mode++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;
    params.border_mode = mode;
    params.border_color.u[0] = 100;
    Picture *src = flat_picture(video_format("GRAY8"), 65, 9, 100);
    for (int x = 0; x < 65; x += 4) {
      ref_set(picture_host(src), 0, x, 0, 255);
      ref_set(picture_host(src), 0, x, 8, 0);
    }
    describe("border %d", mode);
    expect_flat(filtered(path, src, &params), 100);
    pictures_free();
  }
}

/* All 3969 cells fall into one bin, which overflows a count that is too narrow. */
static void flat_stays_flat(const Path *path)
{
  for (EkSampleType type = EK_SAMPLE_U8; type <= EK_SAMPLE_U16; type++)
    for (EkPattern pattern = EK_PATTERN_BOX; pattern <= EK_PATTERN_DISK; pattern++) {
      const EkFormat format = packed_format(1, type);
      const uint64_t most = type == EK_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
      const uint64_t values[] = {0, most / 2, most};
      EkRankParams params = params_for((Window){pattern, EK_MAX_MASK_SIDE / 2, 50});
      params.border_mode = EK_BORDER_REFLECT;
      for (int i = 0; i < EK_COUNT(values); i++) {
        describe("type %d, pattern %d, value %d", type, pattern, (int)values[i]);
        expect_flat(filtered(path, flat_picture(&format, 34, 3, values[i]), &params), values[i]);
        pictures_free();
      }
    }
}

static size_t scratch_for(const EkRankParams *params, int height)
{
  const EkImage *dst = picture_host(picture_new(video_format("RGB"), 200, height));
  const EkImage *src = picture_host(picture_new(video_format("RGB"), 200, height));
  EkContext *context = ek_context_new();
  const EkStatus status = ek_rank_filter(context, dst, src, params);
  const size_t size =
      context->scratch[EK_SCRATCH_FRAME].size + context->scratch[EK_SCRATCH_BANDS].size;
  ek_context_free(context);
  pictures_free();
  CHECK(status == EK_OK);
  return size;
}

static void scratch_ignores_the_height(const Path *path)
{
  for (int i = 0; i < EK_COUNT(small_windows); i++) {
    EkRankParams params = params_for(small_windows[i]);
    params.morphology = (EkMorphology)(i % 6);
    CHECK(scratch_for(&params, 150) == scratch_for(&params, 2));
  }
}

/* Bad arguments ================================================================================ */

static void expect_refusal(const Path *path, const EkImage *dst, const EkImage *src,
                           const EkRankParams *params, const char *words)
{
  describe("expecting \"%s\"", words);
  CHECK(ek_rank_filter(path->context, dst, src, params) == EK_ERROR_ARGUMENT);
  CHECK(strstr(ek_context_error(path->context), words));
}

static void bad_arguments(const Path *path)
{
  static const uint8_t zeros[9] = {0};
  const struct {
    EkRankParams params;
    const char *words;
  } cases[] = {
      {{.percentile = -1}, "percentile is -1"},
      {{.percentile = 100.5}, "percentile is 100.5"},
      {{.percentile = NAN}, "percentile"},
      {{.pattern = 3}, "pattern is 3"},
      {{.radius = -1}, "radius is -1"},
      {{.radius = 32}, "radius is 32"},
      {{.border_mode = 5}, "border mode is 5"},
      {{.morphology = 6}, "morphology is 6"},
      {{.invalid_value = -2}, "invalid value is -2"},
      {{.mask = zeros, .mask_width = 3, .mask_height = 3}, "all zeros"},
      {{.mask = zeros, .mask_width = 2, .mask_height = 3}, "2x3"},
      {{.mask = zeros, .mask_width = 1, .mask_height = 65}, "1x65"},
      {{.mask = zeros, .mask_width = -1, .mask_height = -1}, "-1x-1"},
      {{.mask = zeros}, "0x0"},
  };
  const EkRankParams good = EK_RANK_PARAMS_INIT;
  const EkFormat *grey = video_format("GRAY8"), floats = packed_format(1, EK_SAMPLE_F32);
  Picture *actual = picture_new(grey, 8, 8), *untouched = picture_clone(actual);
  const EkImage *dst = picture_send(path, actual),
                *src = picture_send(path, picture_new(grey, 8, 8));

  for (int i = 0; i < EK_COUNT(cases); i++)
    expect_refusal(path, dst, src, &cases[i].params, cases[i].words);
  expect_refusal(path, dst, src, NULL, "NULL");
  expect_refusal(path, NULL, src, &good, "dst is NULL");
  expect_refusal(path, dst, NULL, &good, "src is NULL");
  expect_refusal(path, dst, dst, &good, "overlaps");
  expect_refusal(path, dst, picture_send(path, picture_new(grey, 8, 9)), &good, "8x9");
  expect_refusal(path, dst, picture_send(path, picture_new(video_format("RGB"), 8, 8)), &good,
                 "format");
  expect_refusal(path, dst, picture_send(path, picture_new(&floats, 8, 8)), &good, "sample type");
  CHECK(ek_rank_filter(NULL, dst, src, &good) == EK_ERROR_ARGUMENT);
  picture_expect(path, actual, untouched);
  pictures_free();
}

const Test rank_tests[] = {
    {"networks on zeros and ones", prove_networks, true},
    {"every width", every_width, false},
    {"every width of large disks", every_width_of_large_disks, false},
    {"every format", every_format, false},
    {"every radius", every_radius, false},
    {"free masks", free_masks, false},
    {"oblong boxes", oblong_boxes, false},
    {"wide and tall", wide_and_tall, false},
    {"extremes of long rows", extremes_of_long_rows, false},
    {"networks on long rows", networks_on_long_rows, false},
    {"extras at every width", extras_at_every_width, false},
    {"networks with holes", networks_with_holes, false},
    {"extremes with holes", extremes_with_holes, false},
    {"small windows on whole words", small_windows_on_whole_words, false},
    {"morphology over many rows", morphology_over_many_rows, false},
    {"boxes without rims", boxes_without_rims, false},
    {"large deep boxes", large_deep_boxes, false},
    {"every method by force", every_method_by_force, false},
    {"whole frames", whole_frames, false},
    {"the high byte counts most", high_byte_counts_most, false},
    {"a dot grows into the disk", a_dot_grows_into_the_disk, false},
    {"masks are not mirrored", masks_are_not_mirrored, false},
    {"speckle leaves the outermost rows", speckle_leaves_the_outermost_rows, false},
    {"flat stays flat", flat_stays_flat, false},
    {"scratch ignores the height", scratch_ignores_the_height, true},
    {"bad arguments", bad_arguments, false},
    {0},
};
