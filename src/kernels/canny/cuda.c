/* Canny on CUDA. Three launches do the usual job: one finds candidates and traces them within
 * tiles, one joins the tiles, and one paints. A source that is not an aligned plane of bytes, a
 * blur and automatic values each add theirs in front. A region, wide edges and points take the
 * edges through a plane of bits. The number of launches never depends on the picture. */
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

static CannyState *state_new(EkContext *context)
{
  const uintptr_t state = ek_cuda_scratch(context, sizeof(CannyState));
  ek_cuda_clear(context, state, sizeof(CannyState));
  return (CannyState *)state; /* NOLINT(performance-no-int-to-ptr) */
}

static EkPieces with_arrays(EkContext *context, EkPieces pieces)
{
  const size_t size = ek_max(pieces.across, 1) * sizeof(int32_t) * pieces.rows;
  int32_t **const arrays[] = {&pieces.activities, &pieces.noises, &pieces.lows, &pieces.highs};
  for (int i = 0; i < EK_COUNT(arrays); i++)
    *arrays[i] = scratch(context, size);
  return pieces;
}

static void choose_range(EkContext *context, const EkImage *src, EkAdaptation how,
                         CannyState *state)
{
  const CannySurveyArgs args = {
      .source = ek_canny_source(src, false),
      .pieces = with_arrays(context, ek_range_pieces(src)),
      .adaptation = how,
      .most = ek_format_most(&src->format),
      .state = state,
  };
  ek_cuda_launch(
      context, over_grid("ek_canny_survey_pieces", args.pieces.across, args.pieces.rows, 1), &args);
  ek_cuda_launch(context, (EkLaunch){"ek_canny_choose_range", {1}, {EK_BINS}}, &args);
}

static CannyPlanes read_planes(EkContext *context, const EkImage *src, const EkCannyParams *params,
                               const CannyState *state)
{
  CannyReadArgs args = {
      .source = ek_canny_source(src, params->color),
      .range = params->range,
      .state = params->automatic_range ? state : NULL,
  };
  const EkReading *reading = &args.source.reading;
  const EkPlane luma = args.source.planes[0];

  if (reading->n_inputs == 1 && reading->inputs[0].step == 1 && !params->range.high &&
      !params->automatic_range && ((uintptr_t)luma.data | (uintptr_t)luma.stride) % 4 == 0)
    return (CannyPlanes){{luma}, 1, src->width, src->height};

  args.to = planes_new(context, params->color ? 3 : 1, src->width, src->height);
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

static void choose_thresholds(EkContext *context, const CannyDetectArgs *detect, EkAdaptation how)
{
  const int width = detect->from.width;
  const CannyChooseArgs args = {
      *detect, with_arrays(context, ek_threshold_pieces(width, detect->from.height)), how};
  const EkLaunch sample = {
      "ek_canny_sample", {ek_div_up(width, CANNY_THREADS), args.pieces.rows}, {CANNY_THREADS}};
  ek_cuda_launch(context, sample, &args);
  ek_cuda_launch(context, (EkLaunch){"ek_canny_choose", {1}, {EK_BINS}}, &args);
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

  plane.is_plain = layout.unit_size == 1 && !layout.shift_x && !layout.shift_y && !src &&
                   ((uintptr_t)plane.to.data | plane.to.stride | plane.row_size) % 8 == 0;

  EkPaint paint;
  ek_paint_init(&paint, &dst->format, index, ek_edge_brush(params), EK_ISA_SCALAR);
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

static EkLaunch over_cells(const char *kernel, int width, int height)
{
  return over_grid(kernel, ek_div_up(width, 8), ek_div_up(height, 2), 1);
}

static void join_tiles(EkContext *context, const CannyCells *cells, int width, int height)
{
  ek_cuda_launch(context, over_tiles("ek_canny_join_tiles", width, height), cells);
}

/* `args` says where the edges come from. The job's images are on the device. */
static void paint(EkContext *context, CannyPaintArgs args, const EkCannyJob *job)
{
  const EkImage *dst = job->dst;

  args.n_planes = ek_plane_count(&dst->format);
  args.opacity = job->opacity;
  args.shift = dst->format.shift;
  args.type = dst->format.type;
  for (int p = 0; p < args.n_planes; p++)
    args.planes[p] = paint_plane(dst, ek_output_shows_source(job->params->output) ? job->src : NULL,
                                 p, job->params);
  ek_cuda_launch(context, over_cells("ek_canny_paint", dst->width, dst->height), &args);
}

static void shade(EkContext *context, const uint16_t *levels, const EkCannyJob *job)
{
  const EkImage *dst = job->dst;
  const EkColor black = ek_level_color(&dst->format, job->params, 0);
  const EkColor white = ek_level_color(&dst->format, job->params, UINT16_MAX);
  const bool spare_luma = ek_plane_layout(&dst->format, 0).packed_422 && dst->width % 2;
  const CannyShadeArgs args = {*dst, levels, job->region, black, white, dst->width + spare_luma};
  ek_cuda_launch(context, over_grid("ek_canny_shade", args.width, dst->height, 1), &args);
}

static bool is_awaited(const EkCannyJob *job)
{
  const EkCannyParams *params = job->params;
  return job->count_edges || params->history || params->range_used || params->sharpness;
}

static CannyDetectArgs prepare(EkContext *context, const EkCannyJob *job)
{
  const EkCannyParams *params = job->params;
  const EkImage src = ek_region_view(job->src, job->region);
  CannyDetectArgs args = {
      .border_mode = params->border_mode,
      .border_value = params->border_value,
      .aperture = params->aperture,
      .l2 = params->norm == EK_NORM_L2,
      .automatic = params->automatic,
      .thresholds = job->thresholds,
      .output = params->output,
  };
  if (params->automatic || params->automatic_range || is_awaited(job))
    args.state = state_new(context);
  if (params->automatic_range)
    choose_range(context, &src, job->adaptation, args.state);
  args.from = read_planes(context, &src, params, args.state);
  if (params->blur)
    args.from = blur_planes(context, args.from, params->blur);
  if (params->automatic)
    choose_thresholds(context, &args, job->adaptation);
  return args;
}

static CannyDetectArgs detect(EkContext *context, const EkCannyJob *job)
{
  static const char *const kernels[][2] = {{"ek_canny_detect_3_l1", "ek_canny_detect_3_l2"},
                                           {"ek_canny_detect_5_l1", "ek_canny_detect_5_l2"},
                                           {"ek_canny_detect_7_l1", "ek_canny_detect_7_l2"}};
  const int width = job->region.width, height = job->region.height;
  const bool levels = ek_output_is_levels(job->params->output),
             traced = !levels || job->count_edges;
  CannyDetectArgs args = prepare(context, job);

  if (traced)
    args.cells = cells_new(context, width, height);
  if (levels)
    args.levels = scratch(context, (size_t)width * height * sizeof *args.levels);
  ek_cuda_launch(context, over_tiles(kernels[args.aperture / 2 - 1][args.l2], width, height),
                 &args);
  if (traced)
    join_tiles(context, &args.cells, width, height);
  if (job->params->sharpness)
    ek_cuda_launch(context, over_grid("ek_canny_energy", width, ek_div_up(height, ENERGY_ROWS), 1),
                   &args);
  return args;
}

static CannyResolveArgs resolve(EkContext *context, const CannyDetectArgs *found,
                                const EkCannyJob *job)
{
  const size_t rows = ek_round_up(job->region.height, TILE_HEIGHT);
  const int pitch = found->cells.pitch / 16;
  CannyResolveArgs args = {
      .cells = found->cells,
      .bits = {scratch(context, rows * pitch * sizeof(uint32_t)), pitch, job->region,
               job->params->edge_width / 2},
      .state = job->count_edges ? found->state : NULL,
  };
  if (job->params->reserve_points) {
    args.row_counts = scratch(context, rows * sizeof *args.row_counts);
    ek_cuda_clear(context, (uintptr_t)args.row_counts, rows * sizeof *args.row_counts);
  }
  ek_cuda_launch(context, over_cells("ek_canny_resolve", job->region.width, job->region.height),
                 &args);
  return args;
}

static void download_result(EkContext *context, EkCannyResult *result, const CannyState *state)
{
  ek_cuda_download(context, result, (uintptr_t)state, sizeof *result);
}

static EkStatus fetch_points(EkContext *context, const CannyDetectArgs *found,
                             const CannyResolveArgs *edges, const EkCannyJob *job)
{
  EkEdgePoint *points;
  download_result(context, job->result, found->state);
  EK_TRY(ek_reserve_points(context, job->params, job->result->edge_pixels, &points));
  if (!points)
    return EK_OK;

  /* Room for a power of two, since scratch memory that grows costs a wait. */
  const size_t size = job->result->edge_pixels * sizeof *points;
  const CannyPointsArgs args = {*found,
                                edges->bits,
                                edges->row_counts,
                                scratch(context, (size_t)2 << (63 - __builtin_clzll(size))),
                                job->left + job->region.x,
                                job->top + job->region.y};
  ek_cuda_launch(context, (EkLaunch){"ek_canny_points", {job->region.height}, {CANNY_THREADS}},
                 &args);
  ek_cuda_download(context, points, (uintptr_t)args.points, size);
  return EK_OK;
}

typedef struct {
  const EkCannyJob *job;
  EkStatus *points_status;
} Call;

static void queue_detector(EkContext *context, const void *data)
{
  const Call *call = data;
  const EkImage src = ek_cuda_image(context, call->job->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, call->job->dst, EK_ACCESS_WRITE);
  EkCannyJob job = *call->job;
  job.src = &src;
  job.dst = &dst;

  const bool levels = ek_output_is_levels(job.params->output);
  const CannyDetectArgs found = job.region.width ? detect(context, &job) : (CannyDetectArgs){0};
  CannyPaintArgs edges = {0};

  if (!levels && ek_is_drawn_as_found(&job) && !job.params->reserve_points) {
    edges = (CannyPaintArgs){.cells = found.cells, .state = job.count_edges ? found.state : NULL};
  } else if (job.region.width && (!levels || job.count_edges)) {
    const CannyResolveArgs resolved = resolve(context, &found, &job);
    edges.bits = resolved.bits;
    if (job.params->reserve_points) /* before an overlay changes the source */
      *call->points_status = fetch_points(context, &found, &resolved, &job);
  }
  if (levels)
    shade(context, found.levels, &job);
  else
    paint(context, edges, &job);
  if (job.region.width && is_awaited(&job))
    download_result(context, job.result, found.state);
}

EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job)
{
  EkStatus points_status = EK_OK;
  EK_TRY(ek_cuda_run(context, queue_detector, &(Call){job, &points_status}));
  return points_status;
}

static void queue_survey(EkContext *context, const void *data)
{
  const EkSurveyJob *job = data;
  const EkImage src = ek_cuda_image(context, job->src, EK_ACCESS_READ);
  CannyState *state = state_new(context);

  choose_range(context, &src, job->adaptation, state);
  download_result(context, job->result, state);
}

EkStatus ek_canny_survey_cuda(EkContext *context, const EkSurveyJob *job)
{
  return ek_cuda_run(context, queue_survey, job);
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
  const EkImage dst = ek_cuda_image(context, job->edges, EK_ACCESS_WRITE);
  EkCannyParams params;
  const EkCannyJob plain = ek_plain_job(&dst, &params);
  const CannyMapArgs args = {device_plane(context, job->candidates, EK_ACCESS_READ), dst.width,
                             dst.height, cells_new(context, dst.width, dst.height)};
  ek_cuda_launch(context, over_tiles("ek_canny_stage_trace", dst.width, dst.height), &args);
  join_tiles(context, &args.cells, dst.width, dst.height);
  paint(context, (CannyPaintArgs){.cells = args.cells}, &plain);
}

EkStatus ek_canny_trace_cuda(EkContext *context, const EkTraceJob *job)
{
  return ek_cuda_run(context, queue_trace, job);
}
