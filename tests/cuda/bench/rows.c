/* What is measured. */
#include "bench.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum {
  GRAY8,
  GRAY16,
  RGB,
  RGBA,
  NV12,
  I420,
  YUY2,
  RGB_F32,
} FormatIndex;

/* clang-format off */
static const struct {
  const char *name;
  EkFormat format;
} formats[] = {
  {"GRAY8",   {EK_SAMPLE_U8,  0, 0, false, 1, {{0, 0, 1, 0, 0}}}},
  {"GRAY16",  {EK_SAMPLE_U16, 0, 0, false, 1, {{0, 0, 1, 0, 0}}}},
  {"RGB",     {EK_SAMPLE_U8,  0, 0, true,  3, {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}}},
  {"RGBA",    {EK_SAMPLE_U8,  0, 0, true,  4, {{0, 0, 4, 0, 0}, {0, 1, 4, 0, 0}, {0, 2, 4, 0, 0},
                                               {0, 3, 4, 0, 0}}}},
  {"NV12",    {EK_SAMPLE_U8,  0, 0, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}}},
  {"I420",    {EK_SAMPLE_U8,  0, 0, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}}},
  {"YUY2",    {EK_SAMPLE_U8,  0, 0, false, 3, {{0, 0, 2, 0, 0}, {0, 1, 4, 1, 0}, {0, 3, 4, 1, 0}}}},
  {"RGB-F32", {EK_SAMPLE_F32, 0, 0, true,  3, {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}}},
};
/* clang-format on */

static const Size full_hd = {1920, 1080}, ultra_hd = {3840, 2160};
static const char *const modes[] = {"constant", "replicate", "reflect", "wrap", "reflect101"};

/* Canny ======================================================================================== */

static EkStatus call_canny(const Row *row, EkContext *context, const EkImage *dst,
                           const EkImage *sources)
{
  return ek_canny(context, dst, sources, row->params, NULL);
}

static void measure_canny_variant(FormatIndex format, EkCannyParams params, const char *variant)
{
  measure((Row){call_canny, &params, &formats[format].format, .size = full_hd},
          "canny %s 1080p photos %s", formats[format].name, variant);
}

/* The defaults, but for the given assignments to `p`. */
#define CANNY_VARIANT(format, name, ...)                                                           \
  do {                                                                                             \
    EkCannyParams p = EK_CANNY_PARAMS_INIT;                                                        \
    __VA_ARGS__;                                                                                   \
    measure_canny_variant(format, p, name);                                                        \
  } while (0)

static void measure_canny(void)
{
  static const char *const contents[] = {"photos", "noise", "spiral"};
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;
  for (Content content = 0; content <= CONTENT_SPIRAL; content++) {
    Row row = {call_canny, &defaults, &formats[GRAY8].format, content, .size = full_hd};
    measure(row, "canny GRAY8 1080p %s default", contents[content]);
    row.size = ultra_hd;
    measure(row, "canny GRAY8 4K %s default", contents[content]);
  }

  /* The larger apertures' thresholds grow with their gain, so that about as many edges are left. */
  CANNY_VARIANT(GRAY8, "aperture 5", p.aperture = 5, p.low *= 12, p.high *= 12);
  CANNY_VARIANT(GRAY8, "aperture 7", p.aperture = 7, p.low *= 160, p.high *= 160);
  CANNY_VARIANT(GRAY8, "l2", p.norm = EK_NORM_L2);
  CANNY_VARIANT(GRAY8, "blur 5", p.blur = 5);
  CANNY_VARIANT(GRAY8, "automatic", p.automatic = true);
  CANNY_VARIANT(GRAY8, "candidates", p.output = EK_CANNY_CANDIDATES);
  CANNY_VARIANT(GRAY8, "magnitude", p.output = EK_CANNY_MAGNITUDE);
  CANNY_VARIANT(NV12, "edges", p.output = EK_CANNY_EDGES);
  CANNY_VARIANT(NV12, "overlay", p.output = EK_CANNY_OVERLAY);
  CANNY_VARIANT(RGBA, "edges", p.output = EK_CANNY_EDGES);
  CANNY_VARIANT(RGBA, "mask", p.output = EK_CANNY_MASK);
  CANNY_VARIANT(RGB, "color", p.color = true);
}

/* Borders ====================================================================================== */

static EkStatus call_border(const Row *row, EkContext *context, const EkImage *dst,
                            const EkImage *sources)
{
  const int left = (row->padded_size.width - row->size.width) / 2;
  const int top = (row->padded_size.height - row->size.height) / 2;
  if (row->count == 1)
    return ek_copy_with_border(context, dst, sources, left, top, row->params);

  EkSlot slots[MAX_BATCH];
  for (int i = 0; i < row->count; i++)
    slots[i] = (EkSlot){&sources[i], left, top};
  return ek_pad_and_stack(context, dst, slots, row->count, row->params);
}

static void measure_border(FormatIndex format, EkBorderMode mode, Size size, Size padded, int count)
{
  EkBorderParams params = EK_BORDER_PARAMS_INIT;
  params.mode = mode;
  measure((Row){call_border, &params, &formats[format].format, CONTENT_NOISE, size, padded, count},
          "%s %s %dp to %dx%d %s", count == 1 ? "border" : "stack32", formats[format].name,
          size.height, padded.width, padded.height, modes[mode]);
}

static void measure_borders(void)
{
  /* A border of 32 keeps rows aligned to 16 bytes; one of 7 does not. */
  const Size aligned = {1984, 1144}, shifted = {1934, 1094};
  for (int format = 0; format < COUNT(formats); format++) {
    for (EkBorderMode mode = 0; mode <= EK_BORDER_REFLECT101; mode++)
      if (format == RGB || mode == EK_BORDER_CONSTANT || mode == EK_BORDER_REFLECT)
        measure_border(format, mode, full_hd, aligned, 1);
    measure_border(format, EK_BORDER_REFLECT101, full_hd, shifted, 1);
  }
  measure_border(RGB, EK_BORDER_CONSTANT, full_hd, (Size){1920, 1920}, 1);
  measure_border(RGB, EK_BORDER_REFLECT101, ultra_hd, (Size){3904, 2224}, 1);

  static const FormatIndex stacked[] = {RGB, RGBA, NV12};
  for (int i = 0; i < COUNT(stacked); i++) {
    measure_border(stacked[i], EK_BORDER_CONSTANT, full_hd, aligned, MAX_BATCH);
    measure_border(stacked[i], EK_BORDER_REFLECT101, full_hd, shifted, MAX_BATCH);
    measure_border(stacked[i], EK_BORDER_CONSTANT, (Size){640, 360}, (Size){640, 640}, MAX_BATCH);
  }
}

/* Rank filters ================================================================================= */

static EkStatus call_rank(const Row *row, EkContext *context, const EkImage *dst,
                          const EkImage *sources)
{
  return ek_rank_filter(context, dst, sources, row->params);
}

static void measure_rank(FormatIndex format, int percentile, EkPattern pattern, int side)
{
  static const char *const functions[] = {"min", "median", "max"};
  static const char *const patterns[] = {"box", "cross", "disk"};
  EkRankParams params = EK_RANK_PARAMS_INIT;
  params.percentile = percentile;
  params.pattern = pattern;
  params.radius = side / 2;
  measure((Row){call_rank, &params, &formats[format].format, .size = full_hd},
          "rank %s %s 1080p %s %dx%d", functions[percentile / 50], formats[format].name,
          patterns[pattern], side, side);
}

static void measure_ranks(void)
{
  static const int sides[] = {3, 5, 7, 9, 15, 31, 63};
  for (int percentile = 0; percentile <= 100; percentile += 50) {
    for (int i = 0; i < COUNT(sides); i++)
      measure_rank(GRAY8, percentile, EK_PATTERN_BOX, sides[i]);
    measure_rank(GRAY8, percentile, EK_PATTERN_CROSS, 3);
    measure_rank(GRAY8, percentile, EK_PATTERN_DISK, 5);
    measure_rank(GRAY8, percentile, EK_PATTERN_DISK, 15);
  }
  for (FormatIndex format = GRAY16; format <= NV12; format++) {
    measure_rank(format, 50, EK_PATTERN_BOX, 3);
    measure_rank(format, 50, EK_PATTERN_BOX, 5);
  }
}

void measure_all_rows(void)
{
  measure_canny();
  measure_borders();
  measure_ranks();
}
