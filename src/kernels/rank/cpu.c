/* The CPU driver: cuts an image into views, bands and strips, and hands each to one method.
 * Two steps take turns over a few rows at a time, with a ring between them. */
#include <string.h>

#include "core/bands.h"
#include "method.h"

enum {
  COPY_BYTES_PER_CYCLE = 10,
  LEAST_RING_DEPTH = 64,
  KEEP_PERIOD = 48, /* whole units of any size, and whole vectors */
};

typedef struct {
  EkWindow window;
  EkHoles holes;
  const EkRankMethod *method;
  EkRankOffer offer;
} Step;

typedef struct {
  const EkRankJob *filter;
  EkRankRows kernels;
  int block_size;
  EkRankSteps plan;
  Step steps[2];
  const uint16_t *ranks;
  EkRankView views[4];
  int n_views;
  EkBands bands;
} Job;

const EkRankMethod *const ek_rank_methods[] = {
    &ek_rank_sliding, &ek_rank_bisect,    &ek_rank_columns, &ek_rank_ordinal,
    &ek_rank_extreme, &ek_rank_separable, &ek_rank_network, NULL};

/* Invalid samples never win a minimum, so there they need no counting. */
static Step plan_step(const Job *job, int index)
{
  const double percentile = job->plan.percentiles[index];
  const EkRankMethod *forced = job->filter->method;
  const int sample_size = ek_sample_size(job->filter->src->format.type);
  const bool holes = job->plan.invalid >= 0, upside_down = holes && percentile == 100;
  const double asked = upside_down ? 0 : percentile;
  Step step = {
      ek_window_for(ek_rank_step_window(job->filter, &job->plan, index), asked, holes && asked > 0),
      .holes = {job->plan.invalid, upside_down}};

  for (const EkRankMethod *const *method = ek_rank_methods; *method; method++) {
    const EkRankOffer offer = (*method)->offer(&step.window, &job->kernels, sample_size);
    if (offer.cost > 0 &&
        (forced ? *method == forced : !step.method || offer.cost < step.offer.cost)) {
      step.method = *method;
      step.offer = offer;
    }
  }
  return step;
}

static EkStatus list_ranks(Job *job, EkContext *context)
{
  const int cells = job->filter->window.cells;
  uint16_t *ranks = ek_scratch(context, EK_SCRATCH_FRAME, cells + 1, sizeof *ranks);

  for (int valid = 0; ranks && valid <= cells; valid++)
    ranks[valid] = (uint16_t)ek_rank_of(valid, job->plan.percentiles[0]);
  job->ranks = ranks;
  return ranks ? EK_OK : EK_ERROR_MEMORY;
}

/* Adds the samples `first`, `first + spacing` and so on of a plane's units, if any is filtered. */
static void add_view(Job *job, int plane, int first, int spacing)
{
  const EkImage *src = job->filter->src;
  const EkRankParams *params = job->filter->params;
  const EkPlaneLayout layout = ek_plane_layout(&src->format, plane);
  const EkComponent *component = &src->format.components[layout.component[first]];
  const int sample_size = ek_sample_size(src->format.type);
  const EkStore stored = {src->planes[plane], -1, src->format.type == EK_SAMPLE_U16_SWAPPED,
                          spacing == 2, first};
  EkRankView view = {
      .dst = stored,
      .src = stored,
      .width = ek_shift_up(src->width, component->shift_x),
      .height = ek_plane_rows(src, plane),
      .sample_size = sample_size,
      .pixel_size = component->step / spacing * sample_size,
      .border_mode = params->border_mode,
      .holes = job->steps[job->plan.count - 1].holes,
      .difference = job->plan.difference,
      .other = stored,
      .levels = job->plan.levels,
      .threshold = job->plan.threshold,
      .original = stored,
  };
  view.dst.plane = job->filter->dst->planes[plane];

  uint8_t unit[EK_MAX_PIXEL_SIZE];
  bool filtered = false;
  ek_color_unit(unit, &src->format, plane, &params->border_color);
  for (int i = 0; i < view.pixel_size; i++) {
    view.border_pixel[i] = unit[ek_stored_at(&stored, i)];
    filtered |= params->components >> layout.component[first + i / sample_size * spacing] & 1;
  }
  if (filtered)
    job->views[job->n_views++] = view;
}

/* Each strip has the carver's memory. With one that measures, it returns what the widest takes.
 * Widths are whole blocks where the view allows it. */
static size_t filter_rows(const Job *job, const Step *step, const EkRankView *view, int top,
                          int bottom, EkCarver carver)
{
  const int share =
      ek_div_up(view->width, ek_div_up(view->width * view->pixel_size, step->offer.strip_size));
  EkStrip strip; /* which is too large to clear each time */

  strip.view = view;
  strip.window = &step->window;
  strip.kernels = &job->kernels;
  strip.block_size = job->block_size;
  strip.ranks = job->ranks;
  strip.rows_under_way = step->offer.rows;
  strip.top = top;
  strip.bottom = bottom;
  for (strip.x = 0; strip.x < view->width && top < bottom; strip.x += strip.width) {
    EkCarver own = carver;
    strip.width = ek_min((int)ek_round_up(share, job->block_size), view->width - strip.x);
    ek_strip_open(&strip, &own);
    step->method->filter(&strip, &own);
    if (ek_is_measuring(&carver))
      return own.used;
  }
  return 0;
}

/* Each turn starts a method afresh, which costs it the window's height in rows. */
static int ring_depth(const EkWindow *window)
{
  int depth = LEAST_RING_DEPTH;
  while (depth < 8 * window->radius_y)
    depth *= 2;
  return depth;
}

/* The ring holds all that the second step's rows need: a border shows rows within a window's reach,
 * unless it wraps, and then the first step can make its rows like any others. */
static size_t filter_twice(const Job *job, const EkRankView *view, int top, int bottom,
                           EkCarver carver)
{
  const EkWindow *window = &job->steps[0].window;
  const bool chained = view->difference != EK_DIFFERENCE_LESS_FIRST;
  const int reach = chained ? window->radius_y : 0, depth = ring_depth(window);
  const int turn = (depth - 2 * reach) / EK_STACKS * EK_STACKS;
  const EkRing ring = ek_carve_ring(&carver, depth, (size_t)view->width * view->pixel_size);
  EkRankView first = *view, second = *view;

  first.dst = (EkStore){{ring.rows, ring.pitch}, .row_mask = depth - 1};
  first.holes = job->steps[0].holes;
  first.difference = EK_DIFFERENCE_NONE;
  first.threshold = 0;
  *(chained ? &second.src : &second.other) = first.dst;
  second.has_outer_rows = chained && view->border_mode == EK_BORDER_WRAP;

  size_t most = 0;
  int made = second.has_outer_rows ? top - reach : ek_max(top - reach, 0);
  for (int y = top; y < bottom; y += turn) {
    const int end = ek_min(y + turn, bottom);
    const int needed = second.has_outer_rows ? end + reach : ek_min(end + reach, view->height);
    const size_t first_size = filter_rows(job, &job->steps[0], &first, made, needed, carver);
    const size_t second_size = filter_rows(job, &job->steps[1], &second, y, end, carver);
    most = first_size > second_size ? first_size : second_size;
    made = needed;
  }
  return most;
}

static size_t filter_view(const Job *job, const EkRankView *view, int top, int bottom,
                          EkCarver carver)
{
  return job->plan.count == 2 ? filter_twice(job, view, top, bottom, carver)
                              : filter_rows(job, &job->steps[0], view, top, bottom, carver);
}

/* What becomes of each byte of a row; it repeats. */
typedef struct {
  uint8_t filtered[KEEP_PERIOD], copied[KEEP_PERIOD]; /* masks */
  uint8_t constant[KEEP_PERIOD];                      /* 0 under those */
  int n_filtered, n_copied;
} Pattern;

static Pattern pattern_of(const Job *job, int plane)
{
  const EkFormat *format = &job->filter->src->format;
  const EkRankParams *params = job->filter->params;
  const EkPlaneLayout layout = ek_plane_layout(format, plane);
  const int sample_size = ek_sample_size(format->type);
  const EkColor neutral = ek_rank_neutral(format);
  uint8_t unit[EK_MAX_PIXEL_SIZE];
  Pattern pattern = {0};

  ek_color_unit(unit, format, plane, &neutral);
  for (int i = 0; i < KEEP_PERIOD; i++) {
    const int component = layout.component[i / sample_size % layout.channels];

    if (params->components >> component & 1)
      pattern.filtered[i] = UINT8_MAX;
    else if (params->neutral >> component & 1)
      pattern.constant[i] = unit[i % (layout.channels * sample_size)];
    else
      pattern.copied[i] = UINT8_MAX;
    pattern.n_filtered += pattern.filtered[i] != 0;
    pattern.n_copied += pattern.copied[i] != 0;
  }
  return pattern;
}

static void blend(uint8_t *restrict dst, const uint8_t *src, const Pattern *pattern, size_t size)
{
  for (size_t i = 0; i < size; i++)
    dst[i] = (dst[i] & pattern->filtered[i]) | (src[i] & pattern->copied[i]) | pattern->constant[i];
}

/* Channels are filtered side by side, so those that were not asked for are put right afterwards. */
static void finish_plane(const Job *job, int plane, int band)
{
  const EkImage *dst = job->filter->dst, *src = job->filter->src;
  const EkPlaneLayout layout = ek_plane_layout(&src->format, plane);
  const size_t size = ek_plane_row_size(src, plane);
  const int rows = ek_plane_rows(src, plane);
  const Pattern pattern = pattern_of(job, plane);

  const int bottom = ek_band_start(band + 1, job->bands.count, rows);
  for (int y = ek_band_start(band, job->bands.count, rows); y < bottom; y++) {
    uint8_t *to = ek_row(&dst->planes[plane], y);
    const uint8_t *from = ek_row(&src->planes[plane], y);
    if (pattern.n_copied == KEEP_PERIOD) {
      memcpy(to, from, size);
    } else if (pattern.n_filtered < KEEP_PERIOD) {
      size_t i = 0;
      for (; i + KEEP_PERIOD <= size; i += KEEP_PERIOD)
        blend(to + i, from + i, &pattern, KEEP_PERIOD);
      blend(to + i, from + i, &pattern, size - i);
    }
    if (layout.packed_422)
      ek_fill_spare_luma(to, src->width, src->format.components[0].offset);
  }
}

static void filter_band(void *data, int band)
{
  const Job *job = data;
  for (const EkRankView *view = job->views; view < job->views + job->n_views; view++)
    filter_view(job, view, ek_band_start(band, job->bands.count, view->height),
                ek_band_start(band + 1, job->bands.count, view->height),
                ek_band_carver(&job->bands, band));
  for (int plane = 0; plane < ek_plane_count(&job->filter->src->format); plane++)
    finish_plane(job, plane, band);
}

EkStatus ek_rank_filter_cpu(EkContext *context, const EkRankJob *filter)
{
  const EkFormat *format = &filter->src->format;
  Job job = {.filter = filter,
             .kernels = format->type == EK_SAMPLE_U8 ? ek_rank_rows8(context->isa)
                                                     : ek_rank_rows16(context->isa),
             .block_size = ek_isa_block_size(context->isa),
             .plan = ek_rank_steps(filter)};
  double cost = 0;

  for (int i = 0; i < job.plan.count; i++) {
    job.steps[i] = plan_step(&job, i);
    EK_REQUIRE(context, job.steps[i].method,
               "the method that was asked for does not suit the window");
    cost += job.steps[i].offer.cost;
  }
  if (job.steps[0].window.holes)
    EK_TRY(list_ranks(&job, context));

  for (int plane = 0; plane < ek_plane_count(format); plane++) {
    const int spacing = ek_plane_layout(format, plane).packed_422 ? 2 : 1;
    for (int first = 0; first < spacing; first++)
      add_view(&job, plane, first, spacing);
  }

  double cycles = 0;
  EkCarver largest = {0};
  for (const EkRankView *view = job.views; view < job.views + job.n_views; view++) {
    const size_t size = filter_view(&job, view, 0, 1, (EkCarver){0});
    largest.used = size > largest.used ? size : largest.used;
    cycles += cost * view->width * view->height * view->pixel_size / view->sample_size;
  }

  job.bands = ek_bands_for(context, filter->src->height, cycles * COPY_BYTES_PER_CYCLE);
  EK_TRY(ek_bands_reserve(context, &job.bands, largest));
  ek_bands_run(context, &job.bands, filter_band, &job);
  return EK_OK;
}
