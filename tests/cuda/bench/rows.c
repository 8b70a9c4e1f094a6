/* What is measured. Settings are the elements' defaults, but for what a row's name says. */
#include "bench.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct {
  const char *name;
  EkFormat format;
} Format;

/* GStreamer's CUDA memory cannot hold grey, so those rows are for users of the library. */
/* clang-format off */
#define ALONE(plane) {plane, 0, 1, 0, 0}
#define THREE 3, {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}
#define FOUR 4, {{0, 0, 4, 0, 0}, {0, 1, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 3, 4, 0, 0}}
#define SEMI_PLANAR 3, {ALONE(0), {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}
static const Format
  nv12   = {"NV12",   {EK_SAMPLE_U8,   0, 0, false, SEMI_PLANAR}},
  p010   = {"P010",   {EK_SAMPLE_U16, 10, 6, false, SEMI_PLANAR}},
  i420   = {"I420",   {EK_SAMPLE_U8,   0, 0, false, 3, {ALONE(0), {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}}},
  rgb    = {"RGB",    {EK_SAMPLE_U8,   0, 0, true,  THREE}},
  rgba   = {"RGBA",   {EK_SAMPLE_U8,   0, 0, true,  FOUR}},
  rgbp   = {"RGBP",   {EK_SAMPLE_U8,   0, 0, true,  3, {ALONE(0), ALONE(1), ALONE(2)}}},
  gray8  = {"GRAY8",  {EK_SAMPLE_U8,   0, 0, false, 1, {ALONE(0)}}},
  gray16 = {"GRAY16", {EK_SAMPLE_U16,  0, 0, false, 1, {ALONE(0)}}},
  f32    = {"float",  {EK_SAMPLE_F32,  0, 0, true,  THREE}},
  f16    = {"half",   {EK_SAMPLE_F16,  0, 0, true,  THREE}},
  s8     = {"int8",   {EK_SAMPLE_S8,   0, 0, true,  THREE}};
/* clang-format on */

static const EkSize full_hd = {1920, 1080}, ultra_hd = {3840, 2160};

static Row row_from(const Format *format, EkSize size)
{
  Row row = {.format = &format->format, .size = size};
  if (format->format.n_components > 1 && !format->format.rgb)
    row.meaning = (EkMeaning){.matrix = EK_MATRIX_BT709, .chroma_site = EK_CHROMA_LEFT};
  return row;
}

/* Canny ======================================================================================== */

static EkCannyHistory history;
static double sharpness;

static EkStatus run_canny(EkContext *context, const Call *call)
{
  if (call->number == 0)
    history = (EkCannyHistory){0};
  return ek_canny(context, &call->dst, call->sources, call->row->params, NULL);
}

static void measure_canny(const Format *format, EkSize size, Content content, EkCannyParams params,
                          const char *peer, const char *variant)
{
  Row row = row_from(format, size);
  row.run = run_canny;
  row.params = &params;
  row.content = content;
  row.peer = peer;
  if (format == &nv12) {
    params.foreground = (EkColor){{235, 128, 128}};
    params.background = (EkColor){{16, 128, 128}};
  }
  measure(row, "canny %s %dp%s", format->name, size.height, variant);
}

static void measure_plain_canny(const Format *format, EkSize size)
{
  measure_canny(format, size, CONTENT_PHOTOS, (EkCannyParams)EK_CANNY_PARAMS_INIT, "npp_canny", "");
}

/* The defaults, but for the given assignments to `p`. */
#define CANNY(format, name, ...)                                                                   \
  do {                                                                                             \
    EkCannyParams p = EK_CANNY_PARAMS_INIT;                                                        \
    __VA_ARGS__;                                                                                   \
    measure_canny(&(format), full_hd, CONTENT_PHOTOS, p, NULL, name);                              \
  } while (0)

static void measure_canny_settings(void)
{
  CANNY(nv12, " sharpness", p.sharpness = &sharpness);
  CANNY(nv12, " automatic", p.automatic = true);
  CANNY(nv12, " smoothing", p.automatic = true, p.smoothing = 0.9, p.history = &history);
  CANNY(nv12, " precision full", p.precision = EK_PRECISION_FULL);
  CANNY(nv12, " sigma 2", p.sigma = 2, p.low = 15, p.high = 45);
}

static void measure_more_canny(void)
{
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;
  measure_plain_canny(&nv12, ultra_hd);
  measure_plain_canny(&gray8, full_hd);
  measure_canny(&nv12, full_hd, CONTENT_NOISE, defaults, NULL, " noise");
  measure_canny(&nv12, full_hd, CONTENT_SPIRAL, defaults, NULL, " spiral");

  /* The larger apertures' thresholds grow with their gain, so that about as many edges are left. */
  CANNY(nv12, " aperture 5", p.aperture = 5, p.low *= 12, p.high *= 12);
  CANNY(nv12, " aperture 7", p.aperture = 7, p.low *= 160, p.high *= 160);
  CANNY(nv12, " l2", p.norm = EK_NORM_L2);
  CANNY(nv12, " blur 5", p.blur = 5);
  CANNY(nv12, " sigma 3", p.sigma = 3, p.low = 15, p.high = 40);
  CANNY(nv12, " width 5", p.edge_width = 5);
  CANNY(nv12, " min-length 20", p.min_length = 20);
  CANNY(nv12, " automatic range", p.automatic_range = true);
  CANNY(nv12, " magnitude", p.output = EK_CANNY_MAGNITUDE);
  CANNY(nv12, " overlay", p.output = EK_CANNY_OVERLAY);
  CANNY(p010, " precision full", p.precision = EK_PRECISION_FULL);
  CANNY(rgba, "", p.output = EK_CANNY_EDGES);
  CANNY(rgba, " mask", p.output = EK_CANNY_MASK);
  CANNY(rgb, " color", p.color = true);
}

/* Letterboxes, crops and tensors =============================================================== */

static EkPicture place_letterbox(const Call *call, int slot)
{
  const EkImage *source = &call->sources[slot];
  const bool is_turned = source->meaning.orientation == EK_ORIENTATION_ROTATE_90;
  const EkSize shown = {is_turned ? source->height : source->width,
                        is_turned ? source->width : source->height};
  EkPlaceParams params = EK_PLACE_PARAMS_INIT;
  params.grid = ek_image_grid(&call->dst);

  EkSize size = {0};
  EkRect to = {0};
  (void)ek_scaled_size(NULL, &size, shown, call->row->dst_size, &params);
  (void)ek_align(NULL, &to, size, call->row->dst_size, &params);
  return ek_picture(source, to);
}

/* Each call has new boxes, whose sides are 10% to 40% of the frame's height. */
static EkPicture place_crop(const Call *call, int slot)
{
  const EkSize frame = call->row->size, room = call->row->dst_size;
  uint64_t state = (uint64_t)call->number * MAX_BATCH + slot;
  (void)next_random(&state);

  EkPicture picture = ek_picture(call->sources, (EkRect){0, 0, room.width, room.height});
  EkRect *from = &picture.from;
  from->width = frame.height / 10 + (int)(next_random(&state) % (frame.height * 3 / 10));
  from->height = frame.height / 10 + (int)(next_random(&state) % (frame.height * 3 / 10));
  from->x = (int)(next_random(&state) % (frame.width - from->width)) / 2 * 2;
  from->y = (int)(next_random(&state) % (frame.height - from->height)) / 2 * 2;
  return picture;
}

static EkPicture place_oriented_crop(const Call *call, int slot)
{
  EkPicture picture = place_crop(call, slot);
  picture.angle = 0.05 + (call->number + slot * 7) % 60 / 20.0;
  return picture;
}

static EkTensor tensor_of(const Call *call)
{
  const EkPlane *values = call->dst.planes;
  return (EkTensor){values->data, (size_t)values->stride * call->dst.height, call->dst.memory};
}

static EkStatus run_tensor(EkContext *context, const Call *call)
{
  const EkTensor tensor = tensor_of(call);
  return ek_to_tensor(context, &tensor, call->sources, 1, &(EkTensorParams)EK_TENSOR_PARAMS_INIT);
}

static EkStatus run_scale(EkContext *context, const Call *call)
{
  const Row *row = call->row;
  EkPicture pictures[MAX_BATCH];
  for (int i = 0; i < row->count; i++)
    pictures[i] = row->place(call, i);
  if (!row->is_tensor)
    return ek_scale(context, &call->dst, pictures, row->count, row->params);

  const EkTensor tensor = tensor_of(call);
  const EkImage slot = {rgb.format, row->dst_size.width, row->dst_size.height,
                        .memory = EK_MEMORY_HOST};
  EkTensorParams params = EK_TENSOR_PARAMS_INIT;
  params.type = call->dst.format.type;
  if (params.type == EK_SAMPLE_S8) {
    params.quant_scale = 1.0F / 255;
    params.zero_point = -128;
  }
  return ek_scale_to_tensor(context, &tensor, &slot, pictures, row->count, row->params, &params);
}

static const char *const filters[] = {
    [EK_FILTER_LINEAR] = "",
    [EK_FILTER_CUBIC] = " cubic",
    [EK_FILTER_LANCZOS] = " lanczos",
    [EK_FILTER_OPENCV_LINEAR] = " opencv",
};

/* NPP is given what npp_scale() takes. */
static Row scaled(Row row, const Format *to, int side, const EkScaleParams *params)
{
  const bool is_plain =
      row.meaning.orientation == EK_ORIENTATION_UPRIGHT &&
      (row.format == &nv12.format || row.format == &rgb.format) &&
      (to == &rgb || (to == &f32 && row.count <= 1)) && row.place != place_oriented_crop &&
      (params->filter == EK_FILTER_LINEAR || params->filter == EK_FILTER_OPENCV_LINEAR);
  row.run = run_scale;
  row.params = params;
  row.peer = is_plain ? "npp_scale" : NULL;
  row.dst_format = &to->format;
  row.dst_size = (EkSize){side, side};
  row.is_tensor = to == &f32 || to == &f16 || to == &s8;
  return row;
}

static void measure_letterbox_of(Row row, const char *source, const Format *to, EkFilter filter)
{
  const EkScaleParams params = {.filter = filter};
  row.place = place_letterbox;
  row = scaled(row, to, 640, &params);
  measure(row, "%s %s %dp to 640 %s%s", row.is_tensor ? "tensor" : "letterbox", source,
          row.size.height, to->name, filters[filter]);
}

static void measure_letterbox(const Format *from, EkSize size, const Format *to, EkFilter filter)
{
  measure_letterbox_of(row_from(from, size), from->name, to, filter);
}

static void measure_crops(int count, bool is_oriented, const Format *to, EkFilter filter)
{
  const EkScaleParams params = {.filter = filter};
  Row row = row_from(&nv12, full_hd);
  row.count = count;
  row.place = is_oriented ? place_oriented_crop : place_crop;
  measure(scaled(row, to, 224, &params), "crops %d%s NV12 1080p to 224 %s%s", count,
          is_oriented ? " oriented" : "", to->name, filters[filter]);
}

static void measure_scaling(void)
{
  /* At a ratio of 3, OpenCV's filter only picks pixels, so it is timed at other ratios too. */
  measure_letterbox(&nv12, ultra_hd, &f32, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &f32, EK_FILTER_OPENCV_LINEAR);
  measure_letterbox(&nv12, (EkSize){2688, 1520}, &f32, EK_FILTER_OPENCV_LINEAR);
  measure_letterbox(&nv12, full_hd, &rgb, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &nv12, EK_FILTER_LINEAR);
  measure_letterbox(&rgb, full_hd, &rgb, EK_FILTER_LINEAR);
  measure_crops(32, false, &rgb, EK_FILTER_LINEAR);
  measure_crops(128, false, &rgb, EK_FILTER_LINEAR);
  measure_crops(32, true, &rgb, EK_FILTER_LINEAR);

  Row turned = row_from(&nv12, full_hd), hdr = row_from(&p010, full_hd);
  turned.meaning.orientation = EK_ORIENTATION_ROTATE_90;
  hdr.meaning.matrix = EK_MATRIX_BT2020;
  hdr.meaning.transfer = EK_TRANSFER_PQ;
  measure_letterbox_of(turned, "turned NV12", &f32, EK_FILTER_LINEAR);
  measure_letterbox(&p010, full_hd, &f32, EK_FILTER_LINEAR);
  measure_letterbox_of(hdr, "HDR P010", &f32, EK_FILTER_LINEAR);
}

static void measure_more_scaling(void)
{
  measure_letterbox(&nv12, (EkSize){1280, 720}, &f32, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &f16, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &s8, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &f32, EK_FILTER_CUBIC);
  measure_letterbox(&nv12, full_hd, &f32, EK_FILTER_LANCZOS);
  measure_letterbox(&i420, full_hd, &f32, EK_FILTER_LINEAR);
  measure_letterbox(&rgba, full_hd, &f32, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &rgbp, EK_FILTER_LINEAR);
  measure_letterbox(&i420, full_hd, &i420, EK_FILTER_LINEAR);
  measure_letterbox(&p010, full_hd, &p010, EK_FILTER_LINEAR);
  measure_letterbox(&nv12, full_hd, &rgb, EK_FILTER_OPENCV_LINEAR);
  measure_letterbox(&rgb, full_hd, &rgb, EK_FILTER_OPENCV_LINEAR);
  measure_letterbox(&rgb, (EkSize){2688, 1520}, &rgb, EK_FILTER_OPENCV_LINEAR);
  measure_crops(32, false, &f32, EK_FILTER_LINEAR);
  measure_crops(32, false, &rgb, EK_FILTER_OPENCV_LINEAR);
  measure_crops(32, false, &rgb, EK_FILTER_CUBIC);
  measure_crops(32, false, &nv12, EK_FILTER_LINEAR);

  Row batch = row_from(&nv12, full_hd), unscaled = row_from(&rgb, (EkSize){640, 640});
  batch.n_sources = batch.count = 8;
  measure_letterbox_of(batch, "8 NV12", &f32, EK_FILTER_LINEAR);
  unscaled.run = run_tensor;
  unscaled.dst_format = &f32.format;
  unscaled.is_tensor = true;
  measure(unscaled, "tensor RGB 640 unscaled float");
}

/* Rank filters ================================================================================= */

static EkStatus run_rank(EkContext *context, const Call *call)
{
  return ek_rank_filter(context, &call->dst, call->sources, call->row->params);
}

static void measure_rank(const Format *format, EkRankParams params, const char *function,
                         const char *variant)
{
  static const char *const patterns[] = {"", " cross", " disk"};
  const bool has_holes = params.invalid_value >= 0;
  const int side = 2 * params.radius + 1;
  Row row = row_from(format, full_hd);
  row.run = run_rank;
  row.params = &params;
  row.content = has_holes ? CONTENT_HOLES : CONTENT_PHOTOS;
  if (params.percentile == 50 && params.pattern == EK_PATTERN_BOX && side <= 9 && !has_holes &&
      params.morphology == EK_MORPHOLOGY_NONE && params.threshold == 0 &&
      (format == &gray8 || format == &rgb || (format == &nv12 && params.components == 1)))
    row.peer = format == &gray8 ? "npp_median_inside" : "npp_median";
  measure(row, "%s %dx%d%s %s 1080p%s%s", function, side, side, patterns[params.pattern],
          format->name, params.components == 1 ? " luma" : "", variant);
}

/* The defaults, but for the radius and the given assignments to `p`. */
#define RANK(function, side, format, name, ...)                                                    \
  do {                                                                                             \
    EkRankParams p = EK_RANK_PARAMS_INIT;                                                          \
    p.radius = (side) / 2;                                                                         \
    __VA_ARGS__;                                                                                   \
    measure_rank(&(format), p, function, name);                                                    \
  } while (0)

static void measure_medians(void)
{
  RANK("median", 3, nv12, "", p.components = 7);
  RANK("median", 3, nv12, " invalid-value", p.components = 1, p.invalid_value = 0);
  RANK("median", 3, p010, " invalid-value", p.components = 1, p.invalid_value = 0);
  RANK("median", 3, rgb, "", p.components = 7);
  RANK("median", 5, nv12, "", p.components = 1);
}

static void measure_more_ranks(void)
{
  RANK("median", 3, gray8, "", p.components = 15);
  RANK("median", 5, gray8, "", p.components = 15);
  RANK("median", 3, gray16, " invalid-value", p.invalid_value = 0);
  RANK("median", 3, p010, "", p.components = 1);
  RANK("median", 3, rgba, "", p.components = 7);
  RANK("median", 3, nv12, " threshold", p.components = 1, p.threshold = 20);
  RANK("median", 5, nv12, " invalid-value", p.components = 1, p.invalid_value = 0);
  RANK("min", 5, nv12, " invalid-value", p.components = 1, p.percentile = 0, p.invalid_value = 0);
  RANK("median", 5, rgb, "", p.components = 7);
  RANK("median", 5, nv12, "", p.components = 1, p.pattern = EK_PATTERN_DISK);

  static const int median_sides[] = {7, 9, 15, 63}, extreme_sides[] = {3, 15, 63};
  for (int i = 0; i < COUNT(median_sides); i++)
    RANK("median", median_sides[i], nv12, "", p.components = 1);
  for (int i = 0; i < COUNT(extreme_sides); i++)
    RANK("min", extreme_sides[i], nv12, "", p.components = 1, p.percentile = 0);
  RANK("max", 15, nv12, "", p.components = 1, p.percentile = 100, p.pattern = EK_PATTERN_DISK);
  RANK("tophat", 15, nv12, "", p.components = 1, p.morphology = EK_MORPHOLOGY_TOPHAT);
}

/* Borders ====================================================================================== */

static EkStatus run_border(EkContext *context, const Call *call)
{
  const Row *row = call->row;
  const int left = (row->dst_size.width - row->size.width) / 2;
  const int top = (row->dst_size.height - row->size.height) / 2;
  if (row->count == 1)
    return ek_copy_with_border(context, &call->dst, call->sources, left, top, row->params);

  EkSlot slots[MAX_BATCH];
  for (int i = 0; i < row->count; i++)
    slots[i] = (EkSlot){&call->sources[i], left, top};
  return ek_pad_and_stack(context, &call->dst, slots, row->count, row->params);
}

static void measure_border(const Format *format, EkSize size, int border, EkBorderMode mode,
                           int count)
{
  static const char *const modes[] = {"", " replicate", " reflect", " wrap", " reflect101"};
  const EkBorderParams params = {.mode = mode};
  Row row = row_from(format, size);
  row.run = run_border;
  row.params = &params;
  row.content = CONTENT_NOISE;
  row.dst_size = (EkSize){size.width + 2 * border, size.height + 2 * border};
  row.n_sources = row.count = count;
  if (mode <= EK_BORDER_REPLICATE && count == 1 && format->format.type == EK_SAMPLE_U8)
    row.peer = "npp_border";
  measure(row, "border %d %s %dp%s%s", border, format->name, size.height, modes[mode],
          count > 1 ? " stack of 32" : "");
}

/* A border of 32 keeps rows aligned to 16 bytes, and one of 6 does not. */
static void measure_more_borders(void)
{
  static const Format *const formats[] = {&nv12, &rgb, &rgba, &gray8};
  for (int i = 0; i < COUNT(formats); i++) {
    measure_border(formats[i], full_hd, 6, EK_BORDER_REPLICATE, 1);
    measure_border(formats[i], full_hd, 32, EK_BORDER_REFLECT101, 1);
  }
  measure_border(&gray8, full_hd, 32, EK_BORDER_CONSTANT, 1);
  measure_border(&rgba, full_hd, 32, EK_BORDER_CONSTANT, 1);
  measure_border(&i420, full_hd, 32, EK_BORDER_CONSTANT, 1);
  measure_border(&rgb, ultra_hd, 32, EK_BORDER_CONSTANT, 1);
  measure_border(&rgb, full_hd, 32, EK_BORDER_CONSTANT, 32);
  measure_border(&nv12, full_hd, 6, EK_BORDER_REFLECT101, 32);
  measure_border(&rgb, (EkSize){640, 360}, 32, EK_BORDER_CONSTANT, 32);
}

/* The rows that matter most come first, in case a run is cut short. */
void measure_all_rows(void)
{
  measure_plain_canny(&nv12, full_hd);
  measure_letterbox(&nv12, full_hd, &f32, EK_FILTER_LINEAR);
  RANK("median", 3, nv12, "", p.components = 1);
  measure_border(&nv12, full_hd, 32, EK_BORDER_CONSTANT, 1);
  measure_border(&rgb, full_hd, 32, EK_BORDER_CONSTANT, 1);

  measure_scaling();
  measure_canny_settings();
  measure_medians();

  measure_more_scaling();
  measure_more_canny();
  measure_more_borders();
  measure_more_ranks();
}
