/* The detector's passes in OpenCV's arithmetic. */
#include <string.h>

#include "input.h"
#include "passes.h"

typedef struct {
  EkInput input;
  EkGradientRows rows;
  int step; /* rows of gradients that are found at once */
  EkTracer tracer;
  EkGradientSetup setup;
  EkGradients row, below[2], other_channel;
  uint8_t *above, *no_magnitude;
  uint16_t *levels;
  EkOutputRoom room;
  uint8_t *pairs[3];
  uint16_t *columns;
} Band;

static void carve_gradients(EkGradients *row, EkCarver *carver, int phases, int width)
{
  row->magnitude = ek_carve_rows(carver, phases, width);
  row->parts = ek_carve_rows(carver, 4, width);
  row->busy = ek_carve(carver, (width / 16 + 1) * sizeof *row->busy);
}

/* With a blur or L2, one more row of 1080p overflows the first cache, which costs more than it
 * saves. */
static bool gains_from_two_rows(const EkCannyParams *params)
{
  return params->aperture == 3 && params->norm == EK_NORM_L1 && !params->blur && !params->color;
}

static EkThresholds thresholds_of(const EkCannyJob *job)
{
  return job->params->automatic
             ? ek_square_thresholds(job->result->chosen, job->params->norm == EK_NORM_L2)
             : job->thresholds;
}

static void band_init(Band *band, EkCarver *carver, const EkDetector *detector, int index)
{
  const EkCannyParams *params = detector->job->params;
  const int width = detector->src.width, phases = params->norm == EK_NORM_L2 ? 4 : 2;

  *band = (Band){.rows = ek_gradient_rows(detector->context->isa)};
  band->step = band->rows.two_gradients && gains_from_two_rows(params) ? 2 : 1;
  band->setup = (EkGradientSetup){
      .width = width,
      .aperture = params->aperture,
      .l2 = params->norm == EK_NORM_L2,
      .thresholds = thresholds_of(detector->job),
      .work = ek_carve_rows(carver, 6, width),
  };
  ek_input_init(&band->input, carver, &detector->src, params, detector->range,
                detector->context->isa);
  carve_gradients(&band->row, carver, phases, width);
  for (int i = 0; i < band->step; i++)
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
    band->columns = ek_carve_rows(carver, 2, width);

  /* The rows' margins must be zero. What follows need not be. */
  if (!ek_is_measuring(carver))
    memset(carver->block, 0, carver->used);
  ek_tracer_init(&band->tracer, carver, &detector->bits, index, detector->bands.count);
}

static void measure(const EkDetector *detector, EkCarver *carver)
{
  Band band;
  band_init(&band, carver, detector, 0);
}

static void band_open(Band *band, const EkDetector *detector, int index)
{
  EkCarver carver = ek_band_carver(&detector->bands, index);
  band_init(band, &carver, detector, index);
}

static void move_to(Band *band, int y)
{
  ek_input_move(&band->input, y);
  band->setup.upcoming = ek_input_upcoming(&band->input);
}

static void find_gradients(Band *band, EkGradients *to, int y)
{
  move_to(band, y);
  band->rows.gradient(to, ek_input_lines(&band->input, 0, 1), &band->setup);
  for (int c = 1; c < band->input.n_channels; c++) {
    band->rows.gradient(&band->other_channel, ek_input_lines(&band->input, c, 1), &band->setup);
    band->rows.keep_stronger(to, &band->other_channel, &band->setup);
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

static void choose_thresholds(const EkDetector *detector, const EkPieces *pieces)
{
  const EkCannyJob *job = detector->job;
  const int width = detector->src.width, height = detector->src.height;
  const int aperture = job->params->aperture;
  const bool l2 = job->params->norm == EK_NORM_L2;
  uint32_t histogram[EK_BINS] = {0};
  Band band;

  band_open(&band, detector, 0);
  band.setup.l2 = false;
  for (int row = 0; row < pieces->rows; row++) {
    find_gradients(&band, &band.row, ek_sampled_row(row, height));
    band.rows.magnitudes(band.levels, &band.row, &band.setup);
    for (int x = 0; x < width; x++)
      histogram[ek_magnitude_bin(band.levels[x], aperture)]++;
    for (int i = 0; i < pieces->across; i++)
      pieces->activities[row * pieces->across + i] =
          activity_of(band.levels + (ptrdiff_t)i * EK_PIECE);
  }
  ek_choose_thresholds(job->result, &job->adaptation, ek_rank_gradients(pieces, histogram, width),
                       &job->blur, aperture, l2);
}

static void finish_row(const EkDetector *detector, const Band *band, int y)
{
  const EkGradients *row = &band->row;
  const EkCannyOutput output = detector->job->params->output;
  const EkBitPlanes *bits = &detector->bits;

  if (ek_needs_candidates(detector)) {
    ek_bit_planes_clear_row(bits, y);
    band->rows.suppress(ek_candidate_row(bits, y), ek_edge_row(bits, y), band->above, row,
                        band->below[0].magnitude, &band->setup);
  }
  if (output == EK_CANNY_CANDIDATES) {
    ek_output_candidates(&detector->output, &band->room, bits, y);
  } else if (ek_output_is_levels(output)) {
    (output == EK_CANNY_MAGNITUDE ? band->rows.magnitudes
                                  : band->rows.directions)(band->levels, row, &band->setup);
    ek_output_levels(&detector->output, &band->room, band->levels, y);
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
  band->row = band->below[0];
  band->below[0] = band->below[1];
  band->below[band->step - 1] = spare;
}

/* Fills `below` from row y on, and returns the first row that is still to be found. */
static int find_below(const EkDetector *detector, Band *band, int y)
{
  if (y == detector->bits.height) {
    band->below[0].magnitude = band->no_magnitude;
  } else if (band->step == 1 || y + 1 == detector->bits.height) {
    find_gradients(band, band->below, y);
  } else {
    ek_input_move(&band->input, y);
    move_to(band, y + 1);
    band->rows.two_gradients(band->below, ek_input_lines(&band->input, 0, 2), &band->setup);
    return y + 2;
  }
  return y + 1;
}

static void detect_band(void *data, int index)
{
  EkDetector *detector = data;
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
      energy += band.rows.energy(&band.row, &band.setup);
    move_down(&band);
  }
  if (detector->traced)
    ek_tracer_finish(&band.tracer);
  detector->energies[index] = energy;
}

static void find_pairs(const EkDetector *detector, Band *band, int y)
{
  uint8_t *to = band->pairs[(y + 1) % 3];

  if (y < 0 || y >= detector->src.height) {
    memset(to, 0, 4 * ek_padded_pitch(detector->src.width) - EK_ROW_MARGIN);
    return;
  }
  move_to(band, y);
  for (int c = 0; c < band->input.n_channels; c++)
    band->rows.pairs(to, ek_input_lines(&band->input, c, 1), c > 0, &band->setup);
}

static void locate_band(void *data, int index)
{
  const EkDetector *detector = data;
  const EkCannyJob *job = detector->job;
  const EkPointRows kernels = ek_point_rows(detector->context->isa);
  Band band;

  band_open(&band, detector, index);
  EkEdgePoint *to = detector->points + detector->edges_above[index];
  const EkEdgePoint *end = detector->points + detector->edges_above[index + 1];
  for (int y = band.tracer.top, next_pairs = -1; y < band.tracer.bottom; y++) {
    if (!ek_row_has_edges(&detector->bits, y))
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
        .room = end - to,
        .columns = band.columns,
    };
    to += kernels.locate(to, &row);
  }
}

const EkPasses ek_opencv_passes = {measure, choose_thresholds, detect_band, locate_band};
