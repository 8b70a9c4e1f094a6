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
  RGBP,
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
  {"RGBP",    {EK_SAMPLE_U8,  0, 0, true,  3, {{0, 0, 1, 0, 0}, {1, 0, 1, 0, 0}, {2, 0, 1, 0, 0}}}},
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
  CANNY_VARIANT(GRAY8, "width 5", p.edge_width = 5);
  CANNY_VARIANT(GRAY8, "automatic range", p.automatic_range = true);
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
  measure((Row){call_border, &params, &formats[format].format, CONTENT_NOISE, size, padded, count,
                NULL},
          "%s %s %dp to %dx%d %s", count == 1 ? "border" : "stack32", formats[format].name,
          size.height, padded.width, padded.height, modes[mode]);
}

static void measure_borders(void)
{
  /* A border of 32 keeps rows aligned to 16 bytes; one of 7 does not. */
  const Size aligned = {1984, 1144}, shifted = {1934, 1094};
  for (int format = 0; format <= RGB_F32; format++) {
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

/* Letterboxes and tensors ====================================================================== */

static EkStatus call_letterbox(const Row *row, EkContext *context, const EkImage *dst,
                               const EkImage *sources)
{
  const int height = dst->width * sources->height / sources->width;
  const EkRect to = {0, (dst->height - height) / 4 * 2, dst->width, height / 2 * 2};
  const EkPicture picture = ek_picture(sources, to);
  return ek_scale(context, dst, &picture, 1, row->params);
}

static EkStatus call_tensor(const Row *row, EkContext *context, const EkImage *dst,
                            const EkImage *sources)
{
  const EkPlane *room = dst->planes;
  const EkTensor tensor = {room->data, (size_t)room->stride * dst->height, EK_MEMORY_CUDA};
  return ek_to_tensor(context, &tensor, sources, 1, &(EkTensorParams)EK_TENSOR_PARAMS_INIT);
}

/* The destination has rows to spare after the tensor, in which the letterbox lies. */
static EkStatus call_letterbox_and_tensor(const Row *row, EkContext *context, const EkImage *dst,
                                          const EkImage *sources)
{
  const int side = dst->width;
  EkImage boxed = {formats[RGBP].format, side, side, .memory = EK_MEMORY_CUDA};

  for (int p = 0; p < 3; p++)
    boxed.planes[p] = (EkPlane){
        (void *)((uintptr_t)dst->planes[0].data + side * (dst->planes[0].stride + p * side)), side};
  const EkStatus status = call_letterbox(row, context, &boxed, sources);
  return status == EK_OK ? call_tensor(row, context, dst, &boxed) : status;
}

static void measure_letterboxes(void)
{
  static const FormatIndex pairs[][2] = {{RGB, RGB}, {NV12, RGBP}, {NV12, NV12}};
  const Size square = {640, 640};
  const EkFormat *floats = &formats[RGB_F32].format;
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  for (int i = 0; i < 2 * COUNT(pairs); i++) {
    const FormatIndex from = pairs[i / 2][0], to = pairs[i / 2][1];
    params.filter = i % 2 ? EK_FILTER_OPENCV_LINEAR : EK_FILTER_LINEAR;
    measure((Row){call_letterbox, &params, &formats[from].format, CONTENT_PHOTOS, full_hd, square,
                  1, &formats[to].format},
            "letterbox %s 1080p to %s 640 %s", formats[from].name, formats[to].name,
            i % 2 ? "opencv" : "pillow");
  }
  measure((Row){call_tensor, NULL, &formats[RGBP].format, .size = square, .dst_format = floats},
          "tensor RGBP 640");
  measure((Row){call_letterbox_and_tensor, &params, &formats[NV12].format, CONTENT_PHOTOS, full_hd,
                (Size){640, 864}, 1, floats},
          "tensor NV12 1080p to 640 opencv");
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
  EkRankParams tophat = EK_RANK_PARAMS_INIT, holes = EK_RANK_PARAMS_INIT;
  tophat.morphology = EK_MORPHOLOGY_TOPHAT;
  tophat.radius = 7;
  holes.invalid_value = 0;
  measure((Row){call_rank, &tophat, &formats[GRAY8].format, .size = full_hd},
          "rank tophat GRAY8 1080p box 15x15");
  measure((Row){call_rank, &holes, &formats[GRAY16].format, .size = full_hd},
          "rank median GRAY16 1080p holes 3x3");
  for (FormatIndex format = GRAY16; format <= NV12; format++) {
    measure_rank(format, 50, EK_PATTERN_BOX, 3);
    measure_rank(format, 50, EK_PATTERN_BOX, 5);
  }
}

void measure_all_rows(void)
{
  measure_canny();
  measure_borders();
  measure_letterboxes();
  measure_ranks();
}
