/* The detector's three stages as calls of their own, on the CPU. */
#include "output.h"

/* A pixel of any stage costs about as much as copying this many bytes. */
enum {
  WORK_PER_PIXEL = 16
};

typedef struct {
  const void *job;
  int height;
  EkBands bands;
  void (*do_row)(const void *job, int y);
} Rows;

static void do_band(void *data, int band)
{
  const Rows *rows = data;
  const int bottom = ek_band_start(band + 1, rows->bands.count, rows->height);
  for (int y = ek_band_start(band, rows->bands.count, rows->height); y < bottom; y++)
    rows->do_row(rows->job, y);
}

static EkBands choose_bands(const EkContext *context, const EkImage *image)
{
  return ek_bands_for(context, image->height,
                      (double)image->width * image->height * WORK_PER_PIXEL);
}

static EkStatus for_each_row(const EkContext *context, const EkImage *image,
                             void (*do_row)(const void *job, int y), const void *job)
{
  Rows rows = {job, image->height, choose_bands(context, image), do_row};
  ek_bands_run(context, &rows.bands, do_band, &rows);
  return EK_OK;
}

/* Rows may lie at any address. */
typedef int16_t LooseS16 __attribute__((aligned(1), may_alias));
typedef int32_t LooseS32 __attribute__((aligned(1), may_alias));
typedef uint32_t LooseU32 __attribute__((aligned(1), may_alias));
typedef uint64_t LooseU64 __attribute__((aligned(1), may_alias));

static void polar_row(const void *data, int y)
{
  const EkPolarJob *job = data;
  const bool wide = job->gx->format.type == EK_SAMPLE_S32, l2 = job->norm == EK_NORM_L2;
  const uint8_t *xs = ek_row(job->gx->planes, y), *ys = ek_row(job->gy->planes, y);
  uint8_t *magnitudes = ek_row(job->magnitude->planes, y);
  uint8_t *directions = ek_row(job->direction->planes, y);

  for (int x = 0, width = job->gx->width; x < width; x++) {
    const int64_t gx = wide ? ((const LooseS32 *)xs)[x] : ((const LooseS16 *)xs)[x];
    const int64_t gy = wide ? ((const LooseS32 *)ys)[x] : ((const LooseS16 *)ys)[x];
    if (wide)
      ((LooseU64 *)magnitudes)[x] = ek_magnitude(gx, gy, l2);
    else
      ((LooseU32 *)magnitudes)[x] = (uint32_t)ek_magnitude(gx, gy, l2);
    directions[x] = (uint8_t)ek_direction(gx, gy);
  }
}

EkStatus ek_canny_polar_cpu(EkContext *context, const EkPolarJob *job)
{
  return for_each_row(context, job->gx, polar_row, job);
}

EK_INLINE uint64_t magnitude_at(const EkImage *image, int x, int y)
{
  if (x < 0 || y < 0 || x >= image->width || y >= image->height)
    return 0;
  const uint8_t *row = ek_row(image->planes, y);
  return image->format.type == EK_SAMPLE_U64 ? ((const LooseU64 *)row)[x]
                                             : ((const LooseU32 *)row)[x];
}

static void suppress_row(const void *data, int y)
{
  const EkSuppressJob *job = data;
  const EkImage image = *job->magnitude;
  const uint8_t *directions = ek_row(job->direction->planes, y);
  uint8_t *candidates = ek_row(job->candidates->planes, y);

  for (int x = 0; x < image.width; x++) {
    const uint64_t magnitude = magnitude_at(&image, x, y);
    const EkStep step = ek_direction_step(directions[x]);
    const bool kept = magnitude > job->low &&
                      ek_is_peak(magnitude, magnitude_at(&image, x - step.dx, y - step.dy),
                                 magnitude_at(&image, x + step.dx, y + step.dy), step);
    candidates[x] = !kept ? 0 : magnitude > job->high ? EK_EDGE : EK_MAYBE;
  }
}

EkStatus ek_canny_suppress_cpu(EkContext *context, const EkSuppressJob *job)
{
  return for_each_row(context, job->candidates, suppress_row, job);
}

typedef struct {
  const EkImage *map;
  EkBitPlanes bits;
  EkOutput output;
  EkBands bands;
} MapTracer;

static EkTracer band_tracer(const MapTracer *job, int band)
{
  EkTracer tracer;
  EkCarver carver = ek_band_carver(&job->bands, band);
  ek_tracer_init(&tracer, &carver, &job->bits, band, job->bands.count);
  return tracer;
}

static void trace_band(void *data, int band)
{
  const MapTracer *job = data;
  const EkBitPlanes *bits = &job->bits;
  const EkTracer tracer = band_tracer(job, band);

  for (int y = tracer.top; y < tracer.bottom; y++) {
    ek_bit_planes_clear_row(bits, y);
    bits->rows.pack(ek_candidate_row(bits, y), ek_edge_row(bits, y), ek_row(job->map->planes, y),
                    job->map->width);
    ek_tracer_add_row(&tracer, y);
  }
  ek_tracer_finish(&tracer);
}

static void paint_band(void *data, int band)
{
  const MapTracer *job = data;
  ek_output_paint(&job->output, &(EkOutputRoom){0}, &job->bits, band, job->bands.count);
}

EkStatus ek_canny_trace_cpu(EkContext *context, const EkTraceJob *job)
{
  const EkImage *edges = job->edges;
  EkCannyParams params;
  const EkCannyJob plain = ek_plain_job(edges, &params);
  MapTracer map = {.map = job->candidates, .bands = choose_bands(context, edges)};
  EK_TRY(ek_bit_planes_init(&map.bits, context, edges->width, edges->height));

  EkTracer tracer;
  EkCarver measure = {0};
  ek_tracer_init(&tracer, &measure, &map.bits, 0, map.bands.count);
  EK_TRY(ek_bands_reserve(context, &map.bands, measure));
  ek_output_init(&map.output, &plain, params.range, context->isa);

  ek_bands_run(context, &map.bands, trace_band, &map);
  tracer = band_tracer(&map, 0);
  ek_tracer_join_bands(&tracer, map.bands.count);
  ek_bands_run(context, &map.bands, paint_band, &map);
  return EK_OK;
}
