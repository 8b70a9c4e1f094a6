/* The CPU driver: cuts an image into views, bands and strips, and hands each to one method. */
#include <string.h>

#include "core/bands.h"
#include "method.h"

enum {
  COPY_BYTES_PER_CYCLE = 10,
  KEEP_PERIOD = 48, /* whole units of any size, and whole vectors */
};

typedef struct {
  const EkRankJob *filter;
  EkRankRows kernels;
  const EkRankMethod *method;
  EkRankOffer offer;
  EkRankView views[4];
  int n_views;
  EkBands bands;
} Job;

const EkRankMethod *const ek_rank_methods[] = {&ek_rank_sliding,
                                               &ek_rank_bisect,
                                               &ek_rank_columns,
                                               &ek_rank_extreme,
                                               &ek_rank_separable,
                                               &ek_rank_network,
                                               NULL};

static void choose_method(Job *job)
{
  const EkRankMethod *forced = job->filter->method;
  const int sample_size = ek_sample_size(job->filter->src->format.type);

  for (const EkRankMethod *const *method = ek_rank_methods; *method; method++) {
    const EkRankOffer offer = (*method)->offer(&job->filter->window, &job->kernels, sample_size);
    if (offer.cost > 0 &&
        (forced ? *method == forced : !job->method || offer.cost < job->offer.cost)) {
      job->method = *method;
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
                   .kernels = &job->kernels,
                   .rows_under_way = job->offer.rows,
                   .width = ek_min(view->width, (int)ek_round_up(share, EK_MAX_VECTOR_SIZE))};
}

/* Returns the carver, which then tells how much memory the strip takes. */
static EkCarver filter_strip(const Job *job, EkStrip *strip, EkCarver carver)
{
  ek_strip_open(strip, &carver);
  job->method->filter(strip, &carver);
  return carver;
}

static void filter_view(const Job *job, const EkRankView *view, int band)
{
  EkStrip strip = first_strip(job, view);
  strip.top = ek_band_start(band, job->bands.count, view->height);
  strip.bottom = ek_band_start(band + 1, job->bands.count, view->height);

  for (; strip.x < view->width && strip.top < strip.bottom; strip.x += strip.width) {
    strip.width = ek_min(strip.width, view->width - strip.x);
    filter_strip(job, &strip, ek_band_carver(&job->bands, band));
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

  const int bottom = ek_band_start(band + 1, job->bands.count, rows);
  for (int y = ek_band_start(band, job->bands.count, rows); y < bottom; y++) {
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

EkStatus ek_rank_filter_cpu(EkContext *context, const EkRankJob *filter)
{
  const EkFormat *format = &filter->src->format;
  Job job = {.filter = filter,
             .kernels = format->type == EK_SAMPLE_U8 ? ek_rank_rows8(context->isa)
                                                     : ek_rank_rows16(context->isa)};
  choose_method(&job);
  EK_REQUIRE(context, job.method, "the method that was asked for does not suit the window");

  for (int plane = 0; plane < ek_plane_count(format); plane++) {
    const int spacing = ek_plane_layout(format, plane).packed_422 ? 2 : 1;
    for (int first = 0; first < spacing; first++)
      add_view(&job, plane, first, spacing);
  }

  double cycles = 0;
  EkCarver largest = {0};
  for (const EkRankView *view = job.views; view < job.views + job.n_views; view++) {
    EkStrip strip = first_strip(&job, view);
    const EkCarver measured = filter_strip(&job, &strip, (EkCarver){0});
    largest = measured.used > largest.used ? measured : largest;
    cycles +=
        (double)job.offer.cost * view->width * view->height * view->pixel_size / view->sample_size;
  }

  job.bands = ek_bands_for(context, filter->src->height, cycles * COPY_BYTES_PER_CYCLE);
  EK_TRY(ek_bands_reserve(context, &job.bands, largest));
  ek_bands_run(context, &job.bands, filter_band, &job);
  return EK_OK;
}
