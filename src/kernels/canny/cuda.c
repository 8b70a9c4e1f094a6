/* Canny on CUDA. Three launches do the usual job: one finds candidates and traces them within
 * tiles, one joins the tiles, and one paints. A source that is not an aligned plane of bytes, a
 * blur and automatic thresholds each add theirs in front. Their number never depends on the
 * picture. */
#include "cuda/device.h"
#include "cuda_args.h"
#include "paint.h"

enum {
  BLOCK_ROWS = CANNY_THREADS / 32
};

static void *scratch(EkContext *context, size_t size)
{
  return (void *)ek_cuda_scratch(context, size); /* NOLINT(performance-no-int-to-ptr) */
}

/* A thread for each of `columns` by `rows` places. */
static EkLaunch over_grid(const char *kernel, int columns, int rows, int layers)
{
  return (EkLaunch){
      kernel, {ek_div_up(columns, 32), ek_div_up(rows, BLOCK_ROWS), layers}, {32, BLOCK_ROWS}};
}

static EkLaunch over_tiles(const char *kernel, int width, int height)
{
  return (EkLaunch){
      kernel, {ek_div_up(width, TILE_WIDTH), ek_div_up(height, TILE_HEIGHT)}, {CANNY_THREADS}};
}

static CannyPlanes planes_new(EkContext *context, int count, int width, int height)
{
  const size_t pitch = ek_round_up(width, 128);
  CannyPlanes planes = {.count = count, .width = width, .height = height};
  for (int c = 0; c < count; c++)
    planes.planes[c] = (EkPlane){scratch(context, pitch * height), (ptrdiff_t)pitch};
  return planes;
}

static CannyPlanes read_planes(EkContext *context, const EkImage *src, bool color)
{
  const EkFormat *format = &src->format;
  CannyReadArgs args = {
      .count = format->rgb ? 3 : 1,
      .excess_bits = ek_format_excess_bits(format),
      .type = format->type,
  };
  for (int c = 0; c < args.count; c++) {
    const EkComponent *component = &format->components[c];
    const EkPlane *plane = &src->planes[component->plane];
    args.from[c] =
        (EkPlane){ek_row(plane, 0) + (ptrdiff_t)component->offset * ek_sample_size(format->type),
                  plane->stride};
    args.steps[c] = component->step;
  }
  if (args.count == 1 && args.type == EK_SAMPLE_U8 && args.steps[0] == 1 &&
      ((uintptr_t)args.from[0].data | (uintptr_t)args.from[0].stride) % 4 == 0)
    return (CannyPlanes){{args.from[0]}, 1, src->width, src->height};

  args.to = planes_new(context, color ? 3 : 1, src->width, src->height);
  ek_cuda_launch(context, over_grid("ek_canny_read", ek_div_up(src->width, 4), src->height, 1),
                 &args);
  return args.to;
}

static CannyPlanes blur_planes(EkContext *context, CannyPlanes from, int size)
{
  static const char *const kernels[] = {"ek_canny_blur_3", "ek_canny_blur_5", "ek_canny_blur_7"};
  const CannyBlurArgs args = {planes_new(context, from.count, from.width, from.height), from};
  ek_cuda_launch(context,
                 over_grid(kernels[size / 2 - 1], ek_div_up(from.width, 4),
                           ek_div_up(from.height, BLUR_ROWS), from.count),
                 &args);
  return args.to;
}

static void choose_thresholds(EkContext *context, const CannyDetectArgs *args)
{
  const EkLaunch sample = {
      "ek_canny_sample",
      {ek_div_up(args->from.width, CANNY_THREADS), ek_min(args->from.height, EK_SAMPLED_ROWS)},
      {CANNY_THREADS}};
  ek_cuda_launch(context, sample, args);
  ek_cuda_launch(context, (EkLaunch){"ek_canny_choose", {1}, {EK_MAGNITUDE_BINS}}, args);
}

static CannyCells cells_new(EkContext *context, int width, int height)
{
  const int pitch = ek_div_up(width, TILE_WIDTH) * TILE_COLUMNS;
  const size_t count = (size_t)pitch * ek_div_up(height, TILE_HEIGHT) * TILE_ROWS;
  return (CannyCells){scratch(context, count), scratch(context, (1 + count) * sizeof(uint32_t)),
                      pitch};
}

/* Cuts the start of the CPU's pattern into words. */
static CannyPaintPlane paint_plane(const EkImage *dst, const EkImage *src, int index,
                                   const EkCannyParams *params)
{
  const EkPlaneLayout layout = ek_plane_layout(&dst->format, index);
  const int period = layout.unit_size % 3 == 0 ? 3 : ek_div_up(layout.unit_size, 4);
  CannyPaintPlane plane = {
      .to = dst->planes[index],
      .source = src ? src->planes[index] : (EkPlane){0},
      .row_size = (int)ek_plane_row_size(dst, index),
      .span_size = (PAINT_WIDTH >> layout.shift_x) * layout.unit_size,
      .rows = ek_plane_rows(dst, index),
      .shift_y = layout.shift_y,
      .period = period,
      .pixels = 4 * period / layout.unit_size << layout.shift_x,
      .spare_luma = layout.packed_422 && dst->width % 2 ? dst->format.components[0].offset + 2 : 0,
  };

  EkPaint paint;
  ek_paint_init(&paint, &dst->format, index, ek_edge_brush(params));
  for (int i = 0; i < 4 * period; i++) {
    CannyStroke *stroke = &plane.strokes[i / 4];
    stroke->covered[i % 4] = (uint16_t)(paint.bits[i] << 8 * paint.index[i]);
    stroke->on |= (uint32_t)paint.on[i] << i % 4 * 8;
    stroke->off |= (uint32_t)paint.off[i] << i % 4 * 8;
    stroke->keep_on |= (uint32_t)paint.keep_on[i] << i % 4 * 8;
    stroke->keep_off |= (uint32_t)paint.keep_off[i] << i % 4 * 8;
  }
  return plane;
}

/* Joins the tiles, and paints the edges unless the output is levels. */
static void finish_tracing(EkContext *context, CannyPaintArgs *args, const EkImage *dst,
                           const EkImage *src, const EkCannyParams *params)
{
  args->n_planes = ek_output_is_levels(params->output) ? 0 : ek_plane_count(&dst->format);
  for (int p = 0; p < args->n_planes; p++)
    args->planes[p] =
        paint_plane(dst, ek_output_shows_source(params->output) ? src : NULL, p, params);

  ek_cuda_launch(context, over_tiles("ek_canny_join_tiles", dst->width, dst->height), &args->cells);
  ek_cuda_launch(
      context, over_grid("ek_canny_paint", ek_div_up(dst->width, 8), ek_div_up(dst->height, 2), 1),
      args);
}

static void shade(EkContext *context, const EkImage *dst, const uint16_t *levels,
                  const EkCannyParams *params)
{
  const EkColor black = ek_level_color(&dst->format, params, 0);
  const EkColor white = ek_level_color(&dst->format, params, UINT16_MAX);
  const bool spare_luma = ek_plane_layout(&dst->format, 0).packed_422 && dst->width % 2;
  const CannyShadeArgs args = {*dst, levels, black, white, dst->width + spare_luma};
  ek_cuda_launch(context, over_grid("ek_canny_shade", args.width, dst->height, 1), &args);
}

static CannyDetectArgs prepare(EkContext *context, const EkCannyJob *job, const EkImage *src)
{
  const EkCannyParams *params = job->params;
  CannyDetectArgs args = {
      .from = read_planes(context, src, params->color),
      .border_mode = params->border_mode,
      .border_value = params->border_value,
      .aperture = params->aperture,
      .l2 = params->norm == EK_NORM_L2,
      .automatic = params->automatic,
      .thresholds = job->thresholds,
      .output = params->output,
  };
  if (params->blur)
    args.from = blur_planes(context, args.from, params->blur);
  if (params->automatic || job->count_edges) {
    args.state = scratch(context, sizeof *args.state);
    ek_cuda_clear(context, (uintptr_t)args.state, sizeof *args.state);
  }
  if (params->automatic)
    choose_thresholds(context, &args);
  return args;
}

static void queue_detector(EkContext *context, const void *data)
{
  const EkCannyJob *job = data;
  static const char *const kernels[][2] = {{"ek_canny_detect_3_l1", "ek_canny_detect_3_l2"},
                                           {"ek_canny_detect_5_l1", "ek_canny_detect_5_l2"},
                                           {"ek_canny_detect_7_l1", "ek_canny_detect_7_l2"}};
  const EkCannyParams *params = job->params;
  const bool levels = ek_output_is_levels(params->output), traced = !levels || job->count_edges;

  const EkImage src = ek_cuda_image(context, job->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, job->dst, EK_ACCESS_WRITE);
  CannyDetectArgs args = prepare(context, job, &src);
  if (traced)
    args.cells = cells_new(context, src.width, src.height);
  if (levels)
    args.levels = scratch(context, (size_t)src.width * src.height * sizeof *args.levels);

  ek_cuda_launch(context,
                 over_tiles(kernels[args.aperture / 2 - 1][args.l2], src.width, src.height), &args);
  if (traced)
    finish_tracing(
        context,
        &(CannyPaintArgs){.cells = args.cells, .state = job->count_edges ? args.state : NULL}, &dst,
        &src, params);
  if (levels)
    shade(context, &dst, args.levels, params);
  if (job->count_edges)
    ek_cuda_download(context, job->result, (uintptr_t)args.state, sizeof *job->result);
}

EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job)
{
  return ek_cuda_run(context, queue_detector, job);
}

static EkPlane device_plane(EkContext *context, const EkImage *image, EkAccess access)
{
  return ek_cuda_image(context, image, access).planes[0];
}

static void queue_polar(EkContext *context, const void *data)
{
  const EkPolarJob *job = data;
  const CannyPolarArgs args = {
      .magnitude = device_plane(context, job->magnitude, EK_ACCESS_WRITE),
      .direction = device_plane(context, job->direction, EK_ACCESS_WRITE),
      .gx = device_plane(context, job->gx, EK_ACCESS_READ),
      .gy = device_plane(context, job->gy, EK_ACCESS_READ),
      .width = job->gx->width,
      .height = job->gx->height,
      .wide = job->gx->format.type == EK_SAMPLE_S32,
      .l2 = job->norm == EK_NORM_L2,
  };
  ek_cuda_launch(context, over_grid("ek_canny_stage_polar", args.width, args.height, 1), &args);
}

EkStatus ek_canny_polar_cuda(EkContext *context, const EkPolarJob *job)
{
  return ek_cuda_run(context, queue_polar, job);
}

static void queue_suppress(EkContext *context, const void *data)
{
  const EkSuppressJob *job = data;
  const CannySuppressArgs args = {
      .candidates = device_plane(context, job->candidates, EK_ACCESS_WRITE),
      .magnitude = device_plane(context, job->magnitude, EK_ACCESS_READ),
      .direction = device_plane(context, job->direction, EK_ACCESS_READ),
      .width = job->magnitude->width,
      .height = job->magnitude->height,
      .wide = job->magnitude->format.type == EK_SAMPLE_U64,
      .low = job->low,
      .high = job->high,
  };
  ek_cuda_launch(context, over_grid("ek_canny_stage_suppress", args.width, args.height, 1), &args);
}

EkStatus ek_canny_suppress_cuda(EkContext *context, const EkSuppressJob *job)
{
  return ek_cuda_run(context, queue_suppress, job);
}

static void queue_trace(EkContext *context, const void *data)
{
  const EkTraceJob *job = data;
  const EkCannyParams white_on_black = EK_CANNY_PARAMS_INIT;

  const EkImage dst = ek_cuda_image(context, job->edges, EK_ACCESS_WRITE);
  const CannyMapArgs args = {device_plane(context, job->candidates, EK_ACCESS_READ), dst.width,
                             dst.height, cells_new(context, dst.width, dst.height)};
  ek_cuda_launch(context, over_tiles("ek_canny_stage_trace", dst.width, dst.height), &args);
  finish_tracing(context, &(CannyPaintArgs){.cells = args.cells}, &dst, NULL, &white_on_black);
}

EkStatus ek_canny_trace_cuda(EkContext *context, const EkTraceJob *job)
{
  return ek_cuda_run(context, queue_trace, job);
}
