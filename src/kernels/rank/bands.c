/* The CPU driver: cuts an image into views, bands and strips, and hands each to one method. */
#include <string.h>

#include "method.h"

enum {
  COPY_BYTES_PER_CYCLE = 10,
  KEEP_PERIOD = 48, /* whole units of any size, and whole vectors */
};

typedef struct {
  const EkRankFilter *filter;
  const EkRankRows *kernels;
  const EkRankMethod *method;
  EkRankOffer offer;
  EkRankView views[4];
  int n_views, n_bands;
  uint8_t *scratch;
  size_t band_scratch_size;
} Job;

static void choose_method(Job *job)
{
  static const EkRankMethod *const methods[] = {&ek_rank_sliding,   &ek_rank_bisect,
                                                &ek_rank_columns,   &ek_rank_extreme,
                                                &ek_rank_separable, &ek_rank_network};
  const int sample_size = ek_sample_size(job->filter->src->format.type);

  for (int i = 0; i < EK_COUNT(methods); i++) {
    const EkRankOffer offer = methods[i]->offer(&job->filter->window, job->kernels, sample_size);
    if (i == 0 || (offer.cost > 0 && offer.cost < job->offer.cost)) {
      job->method = methods[i];
      job->offer = offer;
    }
  }
}

/* Adds the samples `first`, `first + spacing` and so on of a plane's units, if any is filtered. */
static void add_view(Job *job, int plane, int first, int spacing)
{
  const EkImage *src = job->filter->src;
  const EkRankParams *params = job->filter->params;
  const EkPlaneLayout layout = ek_plane_layout(&src->format, plane);
  const EkComponent *component = &src->format.components[layout.component[first]];
  const int sample_size = ek_sample_size(src->format.type);
  EkRankView view = {
      .dst = job->filter->dst->planes[plane],
      .src = src->planes[plane],
      .width = ek_shift_up(src->width, component->shift_x),
      .height = ek_plane_rows(src, plane),
      .sample_size = sample_size,
      .pixel_size = component->step / spacing * sample_size,
      .swapped = src->format.type == EK_SAMPLE_U16_SWAPPED,
      .woven = spacing == 2,
      .first_byte = first,
      .border_mode = params->border_mode,
  };

  uint8_t unit[EK_MAX_PIXEL_SIZE];
  bool filtered = false;
  ek_color_unit(unit, &src->format, plane, &params->border_color);
  for (int i = 0; i < view.pixel_size; i++) {
    view.border_pixel[i] = unit[ek_view_stored_at(&view, i)];
    filtered |= params->components >> layout.component[first + i / sample_size * spacing] & 1;
  }
  if (filtered)
    job->views[job->n_views++] = view;
}

static int strip_count(const Job *job, const EkRankView *view)
{
  return ek_div_up(view->width * view->pixel_size, job->offer.strip_size);
}

/* The first strip is the widest. Widths are whole vectors where the view allows it. */
static EkStrip first_strip(const Job *job, const EkRankView *view)
{
  const int share = ek_div_up(view->width, strip_count(job, view));
  return (EkStrip){.view = view,
                   .window = &job->filter->window,
                   .kernels = job->kernels,
                   .rows_under_way = job->offer.rows,
                   .width = ek_min(view->width, (int)ek_round_up(share, EK_MAX_VECTOR_SIZE))};
}

static void filter_view(const Job *job, const EkRankView *view, int band)
{
  uint8_t *scratch = job->scratch + band * job->band_scratch_size;
  EkStrip strip = first_strip(job, view);
  strip.top = ek_band_start(band, job->n_bands, view->height);
  strip.bottom = ek_band_start(band + 1, job->n_bands, view->height);

  for (; strip.x < view->width && strip.top < strip.bottom; strip.x += strip.width) {
    strip.width = ek_min(strip.width, view->width - strip.x);
    ek_strip_open(&strip, scratch);
    job->method->filter(&strip, scratch + ek_strip_scratch_size(&strip));
  }
}

static void blend(uint8_t *restrict dst, const uint8_t *src, const uint8_t *keep, size_t size)
{
  for (size_t i = 0; i < size; i++)
    dst[i] ^= (dst[i] ^ src[i]) & keep[i];
}

/* Channels are filtered side by side, so those that were not asked for are put back afterwards. */
static void finish_plane(const Job *job, int plane, int band)
{
  const EkImage *dst = job->filter->dst, *src = job->filter->src;
  const EkPlaneLayout layout = ek_plane_layout(&src->format, plane);
  const size_t size = ek_plane_row_size(src, plane);
  const int rows = ek_plane_rows(src, plane), sample_size = ek_sample_size(src->format.type);

  uint8_t keep[KEEP_PERIOD];
  int kept = 0;
  for (int i = 0; i < KEEP_PERIOD; i++) {
    const int component = layout.component[i / sample_size % layout.channels];
    keep[i] = job->filter->params->components >> component & 1 ? 0 : UINT8_MAX;
    kept += keep[i] != 0;
  }

  const int bottom = ek_band_start(band + 1, job->n_bands, rows);
  for (int y = ek_band_start(band, job->n_bands, rows); y < bottom; y++) {
    uint8_t *to = ek_row(&dst->planes[plane], y);
    const uint8_t *from = ek_row(&src->planes[plane], y);
    if (kept == KEEP_PERIOD) {
      memcpy(to, from, size);
    } else if (kept) {
      size_t i = 0;
      for (; i + KEEP_PERIOD <= size; i += KEEP_PERIOD)
        blend(to + i, from + i, keep, KEEP_PERIOD);
      blend(to + i, from + i, keep, size - i);
    }
    if (layout.packed_422)
      ek_fill_spare_luma(to, src->width, src->format.components[0].offset);
  }
}

static void filter_band(void *data, int band)
{
  const Job *job = data;
  for (int i = 0; i < job->n_views; i++)
    filter_view(job, &job->views[i], band);
  for (int plane = 0; plane < ek_plane_count(&job->filter->src->format); plane++)
    finish_plane(job, plane, band);
}

EkStatus ek_rank_filter_cpu(EkContext *context, const EkRankFilter *filter)
{
  const EkFormat *format = &filter->src->format;
  Job job = {.filter = filter,
             .kernels = format->type == EK_SAMPLE_U8 ? EK_ROWS(ek_rank_rows8, context->isa)
                                                     : EK_ROWS(ek_rank_rows16, context->isa)};
  choose_method(&job);

  for (int plane = 0; plane < ek_plane_count(format); plane++) {
    const int spacing = ek_plane_layout(format, plane).packed_422 ? 2 : 1;
    for (int first = 0; first < spacing; first++)
      add_view(&job, plane, first, spacing);
  }

  double cycles = 0;
  for (const EkRankView *view = job.views; view < job.views + job.n_views; view++) {
    const EkStrip strip = first_strip(&job, view);
    const size_t size = ek_strip_scratch_size(&strip) + job.method->scratch_size(&strip);
    if (size > job.band_scratch_size)
      job.band_scratch_size = ek_round_up(size, EK_ALIGN);
    cycles +=
        (double)job.offer.cost * view->width * view->height * view->pixel_size / view->sample_size;
  }

  const double work = cycles * COPY_BYTES_PER_CYCLE;
  job.n_bands =
      ek_band_count(context, filter->src->height, work < UINT32_MAX ? (size_t)work : UINT32_MAX);
  job.scratch = ek_scratch(context, EK_SCRATCH_BANDS, job.n_bands * job.band_scratch_size);
  if (!job.scratch)
    return EK_ERROR_MEMORY;
  ek_run_bands(context, job.n_bands, filter_band, &job);
  return EK_OK;
}
