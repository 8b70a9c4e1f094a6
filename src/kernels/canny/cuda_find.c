/* Launches the kernels that go from Canny's source to its traced cells. */
#include "cuda_steps.h"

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

_Static_assert(sizeof(EkCannyMemory) <= EK_KEPT_SIZE, "the device can keep it");

/* A history whose values are on the device holds their ticket. It lies in the first of each pair,
 * so that whoever cannot follow it finds both unknown. */
static CannyAdaptation recall(const EkContext *context, EkAdaptation how)
{
  const EkCannyMemory *memory = &how.memory;
  const uintptr_t before = memory->strong || memory->high
                               ? 0
                               : ek_cuda_kept(context, (EkTicket){memory->noise, memory->low});
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return (CannyAdaptation){.how = how, .before = (const EkCannyMemory *)before};
}

static EkCannyMemory *keep_on_device(EkContext *context, EkCannyMemory *memory)
{
  EkTicket ticket;
  const uintptr_t after = ek_cuda_keep(context, &ticket);
  *memory = (EkCannyMemory){.noise = ticket.issuer, .low = ticket.serial};
  return (EkCannyMemory *)after; /* NOLINT(performance-no-int-to-ptr) */
}

static void choose_range(EkContext *context, const EkImage *src, CannyAdaptation how,
                         CannyState *state, EkRange *kept_range)
{
  const CannySurveyArgs args = {
      .source = ek_canny_source(src, false),
      .pieces = with_arrays(context, ek_range_pieces(src)),
      .adaptation = how,
      .most = ek_format_most(&src->format),
      .state = state,
      .kept_range = kept_range,
  };
  ek_cuda_launch(
      context, over_grid("ek_canny_survey_pieces", args.pieces.across, args.pieces.rows, 1), &args);
  ek_cuda_launch_early(context, (EkLaunch){"ek_canny_choose_range", {1}, {EK_BINS}}, &args);
}

static CannyPlanes read_planes(EkContext *context, const EkImage *src, bool color, CannyRange range)
{
  CannyReadArgs args = {.source = ek_canny_source(src, color), .range = range};
  const EkReading *reading = &args.source.reading;
  const EkPlane luma = args.source.planes[0];

  if (reading->n_inputs == 1 && reading->inputs[0].step == 1 && !range.given.high && !range.state &&
      ((uintptr_t)luma.data | (uintptr_t)luma.stride) % 4 == 0)
    return (CannyPlanes){{luma}, 1, src->width, src->height};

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

static CannyPlanes counts_new(EkContext *context, int count, int width, int height)
{
  const size_t pitch = (ek_round_up(width, TILE_WIDTH) + 2 * (size_t)COUNT_MARGIN) * sizeof(float);
  const size_t rows = ek_round_up(height, BLUR_TILE_HEIGHT) + 2 * (size_t)COUNT_MARGIN;
  CannyPlanes planes = {.count = count, .width = width, .height = height};

  for (int c = 0; c < count; c++) {
    const uintptr_t first =
        ek_cuda_scratch(context, pitch * rows) + COUNT_MARGIN * (pitch + sizeof(float));
    planes.planes[c] =
        (EkPlane){(void *)first, (ptrdiff_t)pitch}; /* NOLINT(performance-no-int-to-ptr) */
  }
  return planes;
}

static void blur_counts(EkContext *context, CannyPlanes to, CannyPlanes from, const EkBlur *blur)
{
  const EkLaunch launch =
      over_grid("ek_canny_blur_counts", from.width, ek_div_up(from.height, BLUR_ROWS), from.count);
  ek_cuda_launch_early(context, launch, &(CannyBlurCountsArgs){to, from, *blur});
}

/* Blurred, but with no border yet. */
static CannyPlanes read_counts(EkContext *context, const EkImage *src, const EkCannyJob *job,
                               CannyRange range)
{
  const bool color = job->params->color;
  const CannyPlanes counts = counts_new(context, color ? 3 : 1, src->width, src->height);

  ek_cuda_launch(context,
                 over_grid("ek_canny_read_counts", ek_div_up(src->width, 4), src->height, 1),
                 &(CannyReadArgs){counts, ek_canny_source(src, color), range});
  if (job->blur.radius) {
    const CannyPlanes columns = counts_new(context, counts.count, src->height, src->width);
    blur_counts(context, columns, counts, &job->blur);
    blur_counts(context, counts, columns, &job->blur);
  }
  return counts;
}

static void border_counts(EkContext *context, const CannyDetectArgs *args)
{
  const int longest = ek_max(args->from.width, args->from.height) + 2 * COUNT_BORDER;
  const EkLaunch launch = {"ek_canny_border_counts",
                           {ek_div_up(longest, CANNY_THREADS), 4 * COUNT_BORDER, args->from.count},
                           {CANNY_THREADS}};
  ek_cuda_launch_early(context, launch, args);
}

static void choose_thresholds(EkContext *context, const CannyDetectArgs *detect,
                              CannyAdaptation how, const EkBlur *blur)
{
  const int width = detect->from.width;
  const CannyChooseArgs args = {
      *detect, with_arrays(context, ek_threshold_pieces(width, detect->from.height)), how, *blur};
  const EkLaunch sample = {
      "ek_canny_sample", {ek_div_up(width, CANNY_THREADS), args.pieces.rows}, {CANNY_THREADS}};
  ek_cuda_launch(context, sample, &args);
  ek_cuda_launch_early(context, (EkLaunch){"ek_canny_choose", {1}, {EK_BINS}}, &args);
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
      .precise = ek_is_precise(params),
      .sums_energy = params->sharpness,
      .thresholds = job->thresholds,
      .precise_thresholds = job->precise_thresholds,
      .range = {.given = params->range, .most = ek_format_most(&src.format)},
      .output = params->output,
  };
  const bool adapts = params->automatic || params->automatic_range;
  CannyAdaptation adaptation = recall(context, job->adaptation);

  if (adapts && params->history && !is_awaited(job))
    adaptation.after = keep_on_device(context, &job->result->memory);
  if (adapts || is_awaited(job))
    args.state = state_new(context);
  if (params->automatic_range) {
    choose_range(context, &src, adaptation, args.state, NULL);
    args.range.state = args.state;
  }
  if (args.precise) {
    args.from = read_counts(context, &src, job, args.range);
    border_counts(context, &args);
  } else {
    args.from = read_planes(context, &src, params->color, args.range);
    if (params->blur)
      args.from = blur_planes(context, args.from, params->blur);
  }
  if (params->automatic)
    choose_thresholds(context, &args, adaptation, &job->blur);
  return args;
}

static CannyCells keep_long_groups(EkContext *context, CannyCells traced, const EkCannyJob *job)
{
  const int width = job->region.width, height = job->region.height;
  const int rows = ek_div_up(height, TILE_HEIGHT) * TILE_ROWS;
  CannyGroupArgs args = {traced, cells_new(context, width, height),
                         .min_length = job->params->min_length};

  args.sizes = scratch(context, (1 + (size_t)traced.pitch * rows) * sizeof *args.sizes);
  ek_cuda_launch_early(context, over_tiles("ek_canny_group", width, height), &args);
  join_tiles(context, &args.groups, width, height);
  ek_cuda_launch_early(context, over_grid("ek_canny_keep_long_groups", traced.pitch, rows, 1),
                       &args);
  return args.groups;
}

CannyDetectArgs ek_canny_cuda_find(EkContext *context, const EkCannyJob *job)
{
  static const char *const kernels[][3] = {
      {"ek_canny_detect_3_l1", "ek_canny_detect_3_l2", "ek_canny_detect_3_precise"},
      {"ek_canny_detect_5_l1", "ek_canny_detect_5_l2", "ek_canny_detect_5_precise"},
      {"ek_canny_detect_7_l1", "ek_canny_detect_7_l2", "ek_canny_detect_7_precise"}};
  const int width = job->region.width, height = job->region.height;
  const bool levels = ek_output_is_levels(job->params->output),
             traced = !levels || job->count_edges;
  CannyDetectArgs args = prepare(context, job);
  const char *kernel = kernels[args.aperture / 2 - 1][args.precise ? 2 : args.l2];

  if (traced)
    args.cells = cells_new(context, width, height);
  if (levels)
    args.levels = scratch(context, (size_t)width * height * sizeof *args.levels);
  ek_cuda_launch_early(context, over_tiles(kernel, width, height), &args);
  if (traced)
    join_tiles(context, &args.cells, width, height);
  if (traced && job->params->min_length > 1)
    args.cells = keep_long_groups(context, args.cells, job);
  return args;
}

static void queue_survey(EkContext *context, const void *data)
{
  const EkSurveyJob *job = data;
  const EkImage src = ek_cuda_image(context, job->src, EK_ACCESS_READ);
  CannyState *state = state_new(context);
  CannyAdaptation adaptation = recall(context, job->adaptation);
  uintptr_t kept_range = 0;

  if (job->kept_range) {
    adaptation.after = keep_on_device(context, &job->result->memory);
    kept_range = ek_cuda_keep(context, job->kept_range);
  }
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  choose_range(context, &src, adaptation, state, (EkRange *)kept_range);
  if (!job->kept_range)
    download_result(context, job->result, state);
}

EkStatus ek_canny_survey_cuda(EkContext *context, const EkSurveyJob *job)
{
  return ek_cuda_run(context, queue_survey, job);
}
