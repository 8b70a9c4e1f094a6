/* The detector on the CPU. Each band makes one pass over its rows, a few rows deep, that leaves two
 * bits per pixel; it traces those; and once the bands are joined, the bits become the output. */
#include <string.h>

#include "input.h"
#include "output.h"

/* A pixel costs about as much as copying this many bytes. */
enum {
  WORK_PER_PIXEL = 8
};

typedef struct {
  EkContext *context;
  const EkCannyJob *job;
  EkGradientRows rows;
  EkThresholds thresholds;
  bool traced;
  EkBitPlanes bits;
  EkOutput output;
  EkBands bands;
} Detector;

typedef struct {
  EkInput input;
  EkTracer tracer;
  EkGradientSetup setup;
  EkGradients row, below, other_channel;
  uint8_t *above, *no_magnitude;
  uint16_t *levels;
} Band;

static void carve_gradients(EkGradients *row, EkCarver *carver, int phases, int width)
{
  row->magnitude = ek_carve_rows(carver, phases, width);
  row->run = ek_carve_rows(carver, 2, width);
  row->rise = ek_carve_rows(carver, 2, width);
  row->busy = ek_carve(carver, (width / 16 + 1) * sizeof *row->busy);
}

static void band_init(Band *band, EkCarver *carver, const Detector *detector, int index)
{
  const EkCannyParams *params = detector->job->params;
  const EkFormat *format = &detector->job->src->format;
  const int width = detector->job->src->width, phases = params->norm == EK_NORM_L2 ? 4 : 2;

  *band = (Band){0};
  band->setup = (EkGradientSetup){
      .width = width,
      .aperture = params->aperture,
      .l2 = params->norm == EK_NORM_L2,
      .thresholds = detector->thresholds,
      .work = ek_carve_rows(carver, 4, width),
      .pixel_size = format->components[0].step * ek_sample_size(format->type),
  };
  ek_input_init(&band->input, carver, detector->job, detector->context->isa);
  carve_gradients(&band->row, carver, phases, width);
  carve_gradients(&band->below, carver, phases, width);
  if (params->color)
    carve_gradients(&band->other_channel, carver, phases, width);
  band->above = ek_carve_rows(carver, phases, width);
  band->no_magnitude = ek_carve_rows(carver, phases, width);
  band->levels = ek_carve_rows(carver, 2, width);

  /* The rows' margins must be zero. What follows need not be. */
  if (!ek_is_measuring(carver))
    memset(carver->block, 0, carver->used);
  ek_tracer_init(&band->tracer, carver, &detector->bits, index, detector->bands.count);
}

static void band_open(Band *band, const Detector *detector, int index)
{
  EkCarver carver = ek_band_carver(&detector->bands, index);
  band_init(band, &carver, detector, index);
}

static void find_gradients(const Detector *detector, Band *band, EkGradients *to, int y)
{
  ek_input_move(&band->input, y);
  band->setup.upcoming = ek_input_upcoming(&band->input);
  detector->rows.gradient(to, band->input.window[0], &band->setup);
  for (int c = 1; c < band->input.n_channels; c++) {
    detector->rows.gradient(&band->other_channel, band->input.window[c], &band->setup);
    detector->rows.keep_stronger(to, &band->other_channel, &band->setup);
  }
}

/* The bin that holds sample number `rank`. */
static int bin_of_rank(const uint32_t *histogram, uint32_t rank)
{
  int bin = 0;
  for (uint32_t seen = histogram[0]; seen <= rank; seen += histogram[bin])
    bin++;
  return bin;
}

static EkThresholds choose_thresholds(const Detector *detector)
{
  const int width = detector->job->src->width, height = detector->job->src->height;
  const int rows = ek_min(height, EK_SAMPLED_ROWS), aperture = detector->job->params->aperture;
  uint32_t histogram[EK_MAGNITUDE_BINS] = {0};
  Band band;

  band_open(&band, detector, 0);
  band.setup.l2 = false;
  for (int i = 0; i < rows; i++) {
    find_gradients(detector, &band, &band.row, ek_sampled_row(i, height));
    detector->rows.magnitudes(band.levels, &band.row, &band.setup);
    for (int x = 0; x < width; x++)
      histogram[ek_magnitude_bin(band.levels[x], aperture)]++;
  }
  return ek_choose_thresholds(bin_of_rank(histogram, rows * width / 2),
                              bin_of_rank(histogram, rows * width * 9 / 10), aperture,
                              detector->job->params->norm == EK_NORM_L2);
}

static void finish_row(const Detector *detector, const Band *band, int y)
{
  const EkGradients *row = &band->row;
  const EkCannyOutput output = detector->job->params->output;
  const EkBitPlanes *bits = &detector->bits;

  if (detector->traced || output == EK_CANNY_CANDIDATES) {
    ek_bit_planes_clear_row(bits, y);
    detector->rows.suppress(ek_candidate_row(bits, y), ek_edge_row(bits, y), band->above, row,
                            band->below.magnitude, &band->setup);
  }
  if (output == EK_CANNY_CANDIDATES) {
    ek_output_candidates(&detector->output, bits, y);
  } else if (ek_output_is_levels(output)) {
    (output == EK_CANNY_MAGNITUDE ? detector->rows.magnitudes
                                  : detector->rows.directions)(band->levels, row, &band->setup);
    ek_output_levels(&detector->output, band->levels, y);
  }
  if (detector->traced)
    ek_tracer_add_row(&band->tracer, y);
}

/* Magnitudes live for three rows, but directions only for two, which spares the cache. */
static void move_down(Band *band)
{
  EkGradients spare = band->row;
  spare.magnitude = band->above;
  band->above = band->row.magnitude;
  band->row = band->below;
  band->below = spare;
}

static void detect_band(void *data, int index)
{
  const Detector *detector = data;
  Band band;

  /* A band starts with zero magnitudes, which is what lies above the image. */
  band_open(&band, detector, index);
  for (int y = ek_max(band.tracer.top - 2, -1); y < band.tracer.bottom; y++) {
    if (y + 1 < detector->bits.height)
      find_gradients(detector, &band, &band.below, y + 1);
    else
      band.below.magnitude = band.no_magnitude;
    if (y >= band.tracer.top)
      finish_row(detector, &band, y);
    move_down(&band);
  }
  if (detector->traced)
    ek_tracer_finish(&band.tracer);
}

static void paint_band(void *data, int index)
{
  const Detector *detector = data;
  ek_output_paint(&detector->output, &detector->bits, index, detector->bands.count);
}

EkStatus ek_canny_cpu(EkContext *context, const EkCannyJob *job)
{
  EkCannyResult *result = job->result;
  const int width = job->src->width, height = job->src->height;
  const bool painted = !ek_output_is_levels(job->params->output);
  Detector detector = {
      .context = context,
      .job = job,
      .rows = ek_gradient_rows(context->isa),
      .thresholds = job->thresholds,
      .traced = painted || job->count_edges,
      .bands = ek_bands_for(context, height, (double)width * height * WORK_PER_PIXEL),
  };
  EK_TRY(ek_bit_planes_init(&detector.bits, context, width, height));

  Band band;
  EkCarver measure = {0};
  band_init(&band, &measure, &detector, 0);
  EK_TRY(ek_bands_reserve(context, &detector.bands, measure));
  ek_output_init(&detector.output, job, context->isa);

  if (job->params->automatic) {
    result->chosen = choose_thresholds(&detector);
    detector.thresholds = ek_square_thresholds(result->chosen, job->params->norm == EK_NORM_L2);
  }
  ek_bands_run(context, &detector.bands, detect_band, &detector);
  if (detector.traced) {
    EkCarver carver = ek_band_carver(&detector.bands, 0);
    ek_tracer_init(&band.tracer, &carver, &detector.bits, 0, detector.bands.count);
    ek_tracer_join_bands(&band.tracer, detector.bands.count);
  }
  if (painted)
    ek_bands_run(context, &detector.bands, paint_band, &detector);
  if (job->count_edges)
    result->edge_pixels = (uint32_t)ek_bit_planes_count_edges(&detector.bits);
  return EK_OK;
}
