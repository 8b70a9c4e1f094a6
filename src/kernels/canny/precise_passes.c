/* The detector's passes at full precision. */
#include "passes.h"
#include "precise_input.h"

typedef struct {
  EkPreciseInput input;
  EkPreciseSetup setup;
  EkPreciseGradients gradients[3]; /* of row y in place (y + 1) % 3 */
  int next_y;                      /* the first row whose gradients have not been found */
  uint16_t *levels;
  EkOutputRoom room;
  EkTracer tracer;
} Band;

static void band_init(Band *band, EkCarver *carver, const EkDetector *detector, int index)
{
  const EkCannyJob *job = detector->job;
  const EkCannyParams *params = job->params;
  const int width = detector->src.width;
  const bool l2 = params->norm == EK_NORM_L2;
  const EkPreciseThresholds thresholds =
      params->automatic ? job->result->precise : job->precise_thresholds;
  const EkCountScale scale =
      ek_count_scale(detector->range, ek_format_most(&detector->src.format), params->aperture);

  band->setup = (EkPreciseSetup){
      .width = width,
      .aperture = params->aperture,
      .l2 = l2,
      .low = ek_precise_threshold(thresholds.low, &scale, l2),
      .high = ek_precise_threshold(thresholds.high, &scale, l2),
      .scale = scale,
  };
  for (int i = 0; i < 2; i++)
    band->setup.work[i] = ek_carve_floats(carver, width);
  ek_precise_input_init(&band->input, carver, &detector->src, job, scale, detector->context->isa);
  for (int i = 0; i < 3; i++) {
    band->gradients[i].gx = ek_carve_floats(carver, width);
    band->gradients[i].gy = ek_carve_floats(carver, width);
    band->gradients[i].magnitude = ek_carve_floats(carver, width);
  }
  band->next_y = -1;
  band->levels = ek_carve_rows(carver, 2, width);
  band->room = ek_output_carve(&detector->output, carver);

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

static const EkPreciseGradients *gradients_of(const Band *band, int y)
{
  return &band->gradients[(y + 1) % 3];
}

static void find_gradients(Band *band, int y)
{
  EkPreciseInput *input = &band->input;
  const EkPreciseGradients *to = gradients_of(band, y);

  if (y < 0 || y >= input->height) {
    memset(to->magnitude, 0, input->width * sizeof *to->magnitude);
    return;
  }
  ek_precise_input_move(input, y);
  for (int c = 0; c < input->n_channels; c++)
    input->rows.gradient(to, input->channels[c].window, c > 0, &band->setup);
}

/* Rows y - 1 to y + 1, which lie below those of the last call. */
static void find_gradients_around(Band *band, int y)
{
  for (band->next_y = ek_max(band->next_y, y - 1); band->next_y <= y + 1; band->next_y++)
    find_gradients(band, band->next_y);
}

static int activity_of(const float *magnitudes, float to_levels)
{
  float sums[EK_PIECE];
  int zeros = 0;

  for (ptrdiff_t i = 0; i < EK_PIECE; i++) {
    sums[i] = magnitudes[i] * to_levels;
    zeros += sums[i] == 0;
  }
  for (int count = EK_PIECE / 2; count > 0; count /= 2)
    for (ptrdiff_t i = 0; i < count; i++)
      sums[i] = sums[2 * i] + sums[2 * i + 1];
  return ek_precise_activity(sums[0], zeros);
}

static void choose_thresholds(const EkDetector *detector, const EkPieces *pieces)
{
  const EkCannyJob *job = detector->job;
  const int width = detector->src.width;
  uint32_t histogram[EK_BINS] = {0};
  Band band;

  band_open(&band, detector, 0);
  band.setup.l2 = false;
  for (int row = 0; row < pieces->rows; row++) {
    const int y = ek_sampled_row(row, detector->src.height);
    const float *magnitudes = gradients_of(&band, y)->magnitude;
    const float to_levels = band.setup.scale.to_levels;

    find_gradients(&band, y);
    for (int x = 0; x < width; x++)
      histogram[ek_precise_bin(magnitudes[x] * to_levels)]++;
    for (ptrdiff_t i = 0; i < pieces->across; i++)
      pieces->activities[row * pieces->across + i] =
          activity_of(magnitudes + i * EK_PIECE, to_levels);
  }
  ek_choose_precise_thresholds(job->result, &job->adaptation,
                               ek_rank_gradients(pieces, histogram, width), &band.setup.scale,
                               &job->blur, job->params->aperture, job->params->norm == EK_NORM_L2);
}

static void finish_row(const EkDetector *detector, const Band *band, int y)
{
  const EkPreciseRows *kernels = &band->input.rows;
  const EkPreciseGradients *row = gradients_of(band, y);
  const EkCannyOutput output = detector->job->params->output;
  const EkBitPlanes *bits = &detector->bits;

  if (ek_needs_candidates(detector)) {
    ek_bit_planes_clear_row(bits, y);
    kernels->suppress(ek_candidate_row(bits, y), ek_edge_row(bits, y),
                      gradients_of(band, y - 1)->magnitude, row,
                      gradients_of(band, y + 1)->magnitude, &band->setup);
  }
  if (output == EK_CANNY_CANDIDATES) {
    ek_output_candidates(&detector->output, &band->room, bits, y);
  } else if (ek_output_is_levels(output)) {
    (output == EK_CANNY_MAGNITUDE ? kernels->magnitudes : kernels->directions)(band->levels, row,
                                                                               &band->setup);
    ek_output_levels(&detector->output, &band->room, band->levels, y);
  }
  if (detector->traced)
    ek_tracer_add_row(&band->tracer, y);
}

static void detect_band(void *data, int index)
{
  EkDetector *detector = data;
  uint64_t energy = 0;
  Band band;

  band_open(&band, detector, index);
  for (int y = band.tracer.top; y < band.tracer.bottom; y++) {
    find_gradients_around(&band, y);
    finish_row(detector, &band, y);
    if (detector->job->params->sharpness)
      energy += band.input.rows.energy(gradients_of(&band, y), &band.setup);
  }
  if (detector->traced)
    ek_tracer_finish(&band.tracer);
  detector->energies[index] = energy;
}

/* Returns the place after the row's points. */
static EkEdgePoint *locate_row(EkEdgePoint *to, const EkDetector *detector, const Band *band, int y)
{
  const EkCannyJob *job = detector->job;
  const EkPreciseGradients *row = gradients_of(band, y);
  const float *const magnitudes[] = {gradients_of(band, y - 1)->magnitude, row->magnitude,
                                     gradients_of(band, y + 1)->magnitude};
  const uint64_t *edges = ek_edge_row(&detector->bits, y);

  for (int word = 0; word < detector->bits.words; word++)
    for (uint64_t bits = edges[word]; bits; bits &= bits - 1) {
      const int x = 64 * word + __builtin_ctzll(bits);
      const EkStep step = ek_direction_step(ek_precise_direction(row->gx[x], row->gy[x]));

      *to++ = ek_precise_point(job->left + job->region.x + x, job->top + job->region.y + y,
                               row->gx[x], row->gy[x], magnitudes[1 - step.dy][x - step.dx],
                               magnitudes[1 + step.dy][x + step.dx], &band->setup.scale,
                               band->setup.l2);
    }
  return to;
}

static void locate_band(void *data, int index)
{
  const EkDetector *detector = data;
  Band band;

  band_open(&band, detector, index);
  EkEdgePoint *to = detector->points + detector->edges_above[index];
  for (int y = band.tracer.top; y < band.tracer.bottom; y++)
    if (ek_row_has_edges(&detector->bits, y)) {
      find_gradients_around(&band, y);
      to = locate_row(to, detector, &band, y);
    }
}

const EkPasses ek_precise_passes = {measure, choose_thresholds, detect_band, locate_band};
