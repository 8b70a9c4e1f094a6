/* The detector on the CPU. Each band makes one pass over its rows, a few rows deep, that leaves two
 * bits per pixel; it traces those; and once the bands are joined, the bits become the output.
 * Points take a second pass, since the first cannot know which candidates will be edges. */
#include <string.h>

#include "input.h"
#include "output.h"
#include "survey.h"

/* A pixel costs about as much as copying this many bytes. */
enum {
  WORK_PER_PIXEL = 8
};

typedef struct {
  EkContext *context;
  const EkCannyJob *job;
  EkImage src; /* the region */
  EkRange range;
  EkGradientRows rows;
  EkThresholds thresholds;
  int step; /* rows of gradients that are found at once */
  bool traced;
  EkBitPlanes bits;
  EkOutput output;
  EkBands bands;
  uint64_t energies[EK_MAX_THREADS]; /* by band */
  EkEdgePoint *points;
} Detector;

typedef struct {
  EkInput input;
  EkTracer tracer;
  EkGradientSetup setup;
  EkGradients row, below[2], other_channel;
  uint8_t *above, *no_magnitude;
  uint16_t *levels;
  EkOutputRoom room;
  uint8_t *pairs[3];
  int32_t *point_work;
} Band;

static void carve_gradients(EkGradients *row, EkCarver *carver, int phases, int width)
{
  row->magnitude = ek_carve_rows(carver, phases, width);
  row->parts = ek_carve_rows(carver, 4, width);
  row->busy = ek_carve(carver, (width / 16 + 1) * sizeof *row->busy);
}

static void band_init(Band *band, EkCarver *carver, const Detector *detector, int index)
{
  const EkCannyParams *params = detector->job->params;
  const int width = detector->src.width, phases = params->norm == EK_NORM_L2 ? 4 : 2;

  *band = (Band){0};
  band->setup = (EkGradientSetup){
      .width = width,
      .aperture = params->aperture,
      .l2 = params->norm == EK_NORM_L2,
      .thresholds = detector->thresholds,
      .work = ek_carve_rows(carver, 6, width),
  };
  ek_input_init(&band->input, carver, &detector->src, params, detector->range,
                detector->context->isa);
  carve_gradients(&band->row, carver, phases, width);
  for (int i = 0; i < detector->step; i++)
    carve_gradients(&band->below[i], carver, phases, width);
  if (params->color)
    carve_gradients(&band->other_channel, carver, phases, width);
  band->above = ek_carve_rows(carver, phases, width);
  band->no_magnitude = ek_carve_rows(carver, phases, width);
  band->levels = ek_carve_rows(carver, 2, width);
  band->room = ek_output_carve(&detector->output, carver);
  for (int i = 0; params->reserve_points && i < 3; i++)
    band->pairs[i] = ek_carve_rows(carver, 4, width);
  if (params->reserve_points)
    band->point_work = ek_carve_rows(carver, 16, width);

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

static void move_to(Band *band, int y)
{
  ek_input_move(&band->input, y);
  band->setup.upcoming = ek_input_upcoming(&band->input);
}

static void find_gradients(const Detector *detector, Band *band, EkGradients *to, int y)
{
  move_to(band, y);
  detector->rows.gradient(to, ek_input_lines(&band->input, 0, 1), &band->setup);
  for (int c = 1; c < band->input.n_channels; c++) {
    detector->rows.gradient(&band->other_channel, ek_input_lines(&band->input, c, 1), &band->setup);
    detector->rows.keep_stronger(to, &band->other_channel, &band->setup);
  }
}

static int activity_of(const uint16_t *magnitudes)
{
  int sum = 0, zeros = 0;
  for (int i = 0; i < EK_PIECE; i++) {
    sum += magnitudes[i];
    zeros += !magnitudes[i];
  }
  return ek_activity(sum, zeros);
}

static EkStatus choose_thresholds(Detector *detector)
{
  const EkCannyJob *job = detector->job;
  const int width = detector->src.width, height = detector->src.height;
  const int aperture = job->params->aperture;
  const bool l2 = job->params->norm == EK_NORM_L2;
  EkPieces pieces = ek_threshold_pieces(width, height);
  uint32_t histogram[EK_BINS] = {0}, below;
  Band band;

  EK_TRY(ek_pieces_reserve(detector->context, &pieces));
  band_open(&band, detector, 0);
  band.setup.l2 = false;
  for (int row = 0; row < pieces.rows; row++) {
    find_gradients(detector, &band, &band.row, ek_sampled_row(row, height));
    detector->rows.magnitudes(band.levels, &band.row, &band.setup);
    for (int x = 0; x < width; x++)
      histogram[ek_magnitude_bin(band.levels[x], aperture)]++;
    for (int i = 0; i < pieces.across; i++)
      pieces.activities[row * pieces.across + i] =
          activity_of(band.levels + (ptrdiff_t)i * EK_PIECE);
  }
  ek_choose_thresholds(job->result, &job->adaptation,
                       ek_bin_of_rank(histogram, pieces.rows * width / 2, &below),
                       ek_bin_of_rank(histogram, pieces.rows * width * 9 / 10, &below),
                       ek_pieces_noise(&pieces), aperture, l2);
  detector->thresholds = ek_square_thresholds(job->result->chosen, l2);
  return EK_OK;
}

static void finish_row(const Detector *detector, const Band *band, int y)
{
  const EkGradients *row = &band->row;
  const EkCannyOutput output = detector->job->params->output;
  const EkBitPlanes *bits = &detector->bits;

  if (detector->traced || output == EK_CANNY_CANDIDATES) {
    ek_bit_planes_clear_row(bits, y);
    detector->rows.suppress(ek_candidate_row(bits, y), ek_edge_row(bits, y), band->above, row,
                            band->below[0].magnitude, &band->setup);
  }
  if (output == EK_CANNY_CANDIDATES) {
    ek_output_candidates(&detector->output, &band->room, bits, y);
  } else if (ek_output_is_levels(output)) {
    (output == EK_CANNY_MAGNITUDE ? detector->rows.magnitudes
                                  : detector->rows.directions)(band->levels, row, &band->setup);
    ek_output_levels(&detector->output, &band->room, band->levels, y);
  }
  if (detector->traced)
    ek_tracer_add_row(&band->tracer, y);
}

/* Magnitudes live for three rows, but directions only for two, which spares the cache. */
static void move_down(Band *band, int step)
{
  EkGradients spare = band->row;
  spare.magnitude = band->above;
  band->above = band->row.magnitude;
  band->row = band->below[0];
  band->below[0] = band->below[1];
  band->below[step - 1] = spare;
}

/* Fills `below` from row y on, and returns the first row that is still to be found. */
static int find_below(const Detector *detector, Band *band, int y)
{
  if (y == detector->bits.height) {
    band->below[0].magnitude = band->no_magnitude;
  } else if (detector->step == 1 || y + 1 == detector->bits.height) {
    find_gradients(detector, band, band->below, y);
  } else {
    ek_input_move(&band->input, y);
    move_to(band, y + 1);
    detector->rows.two_gradients(band->below, ek_input_lines(&band->input, 0, 2), &band->setup);
    return y + 2;
  }
  return y + 1;
}

static void detect_band(void *data, int index)
{
  Detector *detector = data;
  uint64_t energy = 0;
  Band band;

  /* A band starts with zero magnitudes, which is what lies above the image. */
  band_open(&band, detector, index);
  for (int y = ek_max(band.tracer.top - 2, -1), next = y + 1; y < band.tracer.bottom; y++) {
    if (next == y + 1)
      next = find_below(detector, &band, next);
    if (y >= band.tracer.top)
      finish_row(detector, &band, y);
    if (y >= band.tracer.top && detector->job->params->sharpness)
      energy += detector->rows.energy(&band.row, &band.setup);
    move_down(&band, detector->step);
  }
  if (detector->traced)
    ek_tracer_finish(&band.tracer);
  detector->energies[index] = energy;
}

static void find_pairs(const Detector *detector, Band *band, int y)
{
  uint8_t *to = band->pairs[(y + 1) % 3];

  if (y < 0 || y >= detector->src.height) {
    memset(to, 0, 4 * ek_padded_pitch(detector->src.width) - EK_ROW_MARGIN);
    return;
  }
  move_to(band, y);
  for (int c = 0; c < band->input.n_channels; c++)
    detector->rows.pairs(to, ek_input_lines(&band->input, c, 1), c > 0, &band->setup);
}

static void locate_band(void *data, int index)
{
  const Detector *detector = data;
  const EkCannyJob *job = detector->job;
  const EkPointRows kernels = ek_point_rows(detector->context->isa);
  Band band;

  band_open(&band, detector, index);
  EkEdgePoint *to = detector->points + ek_count_edges(&detector->bits, 0, band.tracer.top);
  for (int y = band.tracer.top, next_pairs = -1; y < band.tracer.bottom; y++) {
    if (!ek_count_edges(&detector->bits, y, y + 1))
      continue;
    for (next_pairs = ek_max(next_pairs, y - 1); next_pairs <= y + 1; next_pairs++)
      find_pairs(detector, &band, next_pairs);

    const EkPointRow row = {
        .edges = ek_edge_row(&detector->bits, y),
        .above = band.pairs[y % 3],
        .here = band.pairs[(y + 1) % 3],
        .below = band.pairs[(y + 2) % 3],
        .width = detector->src.width,
        .left = job->left + job->region.x,
        .y = job->top + job->region.y + y,
        .l2 = band.setup.l2,
        .work = band.point_work,
    };
    to += kernels.locate(to, &row);
  }
}

/* The bands' memory serves again, now that they have finished. */
static EkOutputRoom open_room(const Detector *detector, int index)
{
  EkCarver carver = ek_band_carver(&detector->bands, index);
  const EkOutputRoom room = ek_output_carve(&detector->output, &carver);
  memset(carver.block, 0, carver.used);
  return room;
}

static void paint_band(void *data, int index)
{
  const Detector *detector = data;
  const EkOutputRoom room = open_room(detector, index);
  ek_output_paint(&detector->output, &room, &detector->bits, index, detector->bands.count);
}

static EkStatus detect(Detector *detector)
{
  const EkCannyJob *job = detector->job;
  const EkBands *bands = &detector->bands;

  if (job->params->automatic)
    EK_TRY(choose_thresholds(detector));
  ek_bands_run(detector->context, bands, detect_band, detector);
  for (int band = 0; band < bands->count; band++)
    job->result->energy += detector->energies[band];

  if (detector->traced) {
    EkCarver carver = ek_band_carver(bands, 0);
    EkTracer tracer;
    ek_tracer_init(&tracer, &carver, &detector->bits, 0, bands->count);
    ek_tracer_join_bands(&tracer, bands->count);
  }
  if (job->count_edges)
    job->result->edge_pixels = (uint32_t)ek_count_edges(&detector->bits, 0, detector->src.height);
  if (job->params->reserve_points)
    EK_TRY(ek_reserve_points(detector->context, job->params, job->result->edge_pixels,
                             &detector->points));
  if (detector->points)
    ek_bands_run(detector->context, bands, locate_band, detector);
  return EK_OK;
}

/* With a blur or L2, one more row of 1080p overflows the first cache, which costs more than it
 * saves. */
static bool gains_from_two_rows(const EkCannyParams *params)
{
  return params->aperture == 3 && params->norm == EK_NORM_L1 && !params->blur && !params->color;
}

EkStatus ek_canny_cpu(EkContext *context, const EkCannyJob *job)
{
  const int width = job->region.width, height = job->region.height;
  const bool painted = !ek_output_is_levels(job->params->output);
  Detector detector = {
      .context = context,
      .job = job,
      .src = ek_region_view(job->src, job->region),
      .range = job->params->range,
      .rows = ek_gradient_rows(context->isa),
      .thresholds = job->thresholds,
      .traced = painted || job->count_edges,
      .bands = ek_bands_for(context, ek_max(height, 1), (double)width * height * WORK_PER_PIXEL),
  };
  detector.step = detector.rows.two_gradients && gains_from_two_rows(job->params) ? 2 : 1;
  if (job->params->automatic_range && width) {
    EK_TRY(
        ek_canny_survey_cpu(context, &(EkSurveyJob){&detector.src, job->adaptation, job->result}));
    detector.range = job->result->range;
  }
  EK_TRY(ek_bit_planes_init(&detector.bits, context, width, height));
  ek_output_init(&detector.output, job, context->isa);

  Band band;
  EkCarver measure = {0};
  band_init(&band, &measure, &detector, 0);
  EK_TRY(ek_bands_reserve(context, &detector.bands, measure));

  if (width)
    EK_TRY(detect(&detector));
  if (painted) {
    ek_bands_run(context, &detector.bands, paint_band, &detector);
  } else {
    const EkOutputRoom room = open_room(&detector, 0);
    ek_output_blank_rows(&detector.output, &room);
  }
  return EK_OK;
}
