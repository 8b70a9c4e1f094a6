/* A tensor on the CPU, row by row: take the channels apart, merge them for NHWC, and normalise. A
 * step that would change nothing is left out. */
#include <math.h>

#include "arithmetic.h"
#include "core/bands.h"
#include "job.h"
#include "rows.h"

typedef struct {
  const EkTensorJob *job;
  EkTensorRows rows;
  EkBands bands;
  bool interleaves;
  EkNormaliser normalisers[3]; /* for each channel; if they are interleaved, the first has all */
} Work;

typedef struct {
  uint8_t *channels[3], *merged;
} Scratch;

static Scratch carve_scratch(EkCarver *carver, size_t width)
{
  Scratch scratch = {.merged = ek_carve(carver, 3 * width)};
  for (int c = 0; c < 3; c++)
    scratch.channels[c] = ek_carve(carver, width * sizeof(uint16_t));
  return scratch;
}

/* A byte times 16 bits of the inverse is exact, so the sum is wrong only right beside a tie. */
static void try_multiplying(EkNormaliser *how)
{
  int exponent;
  const double inverse = 1.0 / how->divisor, mantissa = frexp(inverse, &exponent);

  how->multiplies = !how->deep && how->divisor > 0x1p-60F;
  if (!how->multiplies)
    return;
  how->inverse[0] = (float)ldexp(trunc(mantissa * 0x1p16), exponent - 16);
  how->inverse[1] = (float)(inverse - how->inverse[0]);
  for (int byte = 0; byte < 256; byte++) {
    const float x = (float)byte;
    how->multiplies &= x * how->inverse[0] + x * how->inverse[1] == x / how->divisor;
  }
}

static EkNormaliser normaliser_for(const EkTensorJob *job, int first, int n_channels)
{
  const EkTensorParams *params = &job->params;
  EkNormaliser how = {.divisor = params->divisor,
                      .only_divides = true,
                      .deep = job->src->format.type != EK_SAMPLE_U8,
                      .halves = params->type == EK_SAMPLE_F16};

  for (int i = 0; i < EK_TENSOR_BLOCK; i++) {
    how.mean[i] = params->mean[first + i % n_channels];
    how.std[i] = params->std[first + i % n_channels];
    how.only_divides &= how.mean[i] == 0 && !signbit(how.mean[i]) && how.std[i] == 1;
  }
  try_multiplying(&how);
  return how;
}

static bool is_in_tensor_order(const EkTensorJob *job)
{
  for (int c = 0; c < 3; c++) {
    const EkComponent *component = &job->src->format.components[job->components[c]];
    if (component->step != 3 || component->plane != 0 || component->offset != c)
      return false;
  }
  return true;
}

/* Points at each channel's samples of row y, in the source or in scratch memory. */
static void read_channels(const Work *work, const Scratch *scratch, int y, const uint8_t *out[3])
{
  const EkTensorJob *job = work->job;
  const EkImage *src = job->src;
  uint8_t *parts[4][4] = {{0}};
  int steps[4] = {0};

  for (int c = 0; c < job->n_channels; c++) {
    const EkComponent *component = &src->format.components[job->components[c]];

    steps[component->plane] = component->step;
    parts[component->plane][component->offset] = scratch->channels[c];
    out[c] = component->step > 1 ? scratch->channels[c] : ek_row(&src->planes[component->plane], y);
  }
  for (int plane = 0; plane < 4; plane++)
    if (steps[plane] > 1)
      work->rows.split(parts[plane], ek_row(&src->planes[plane], y), steps[plane], src->width);

  if (src->format.type == EK_SAMPLE_U16_SWAPPED) {
    for (int i = 0; i < 2 * src->width; i++)
      scratch->channels[0][i] = out[0][i ^ 1];
    out[0] = scratch->channels[0];
  }
}

static void write_row(const Work *work, int row, const uint8_t *samples, const EkNormaliser *how)
{
  const EkImage *dst = &work->job->dst;

  if (dst->format.type == EK_SAMPLE_U8)
    memcpy(ek_row(dst->planes, row), samples, dst->width);
  else
    work->rows.normalise(ek_row(dst->planes, row), samples, how, dst->width);
}

static void run_band(void *data, int band)
{
  const Work *work = data;
  const EkTensorJob *job = work->job;
  const EkImage *src = job->src;
  const int end = ek_band_start(band + 1, work->bands.count, src->height);
  const bool interleaves = work->interleaves, is_ready = interleaves && is_in_tensor_order(job);
  EkCarver carver = ek_band_carver(&work->bands, band);
  const Scratch scratch = carve_scratch(&carver, src->width);

  for (int y = ek_band_start(band, work->bands.count, src->height); y < end; y++) {
    const uint8_t *channels[3] = {scratch.channels[0], scratch.channels[1], scratch.channels[2]};

    if (is_ready) {
      write_row(work, y, ek_row(src->planes, y), work->normalisers);
      continue;
    }
    read_channels(work, &scratch, y, channels);
    if (interleaves) {
      work->rows.merge(scratch.merged, channels, src->width);
      write_row(work, y, scratch.merged, work->normalisers);
      continue;
    }
    for (int c = 0; c < job->n_channels; c++)
      write_row(work, ek_planar_row(y, src->height / job->count, c, job->n_channels), channels[c],
                &work->normalisers[c]);
  }
}

EkStatus ek_to_tensor_on_cpu(EkContext *context, const EkTensorJob *job)
{
  const EkImage *src = job->src;
  Work work = {
      .job = job,
      .rows = ek_tensor_rows(src->width < EK_TENSOR_BLOCK ? EK_ISA_SCALAR : context->isa),
      .bands =
          ek_bands_for(context, src->height, (double)job->dst.planes[0].stride * job->dst.height),
      .interleaves = job->params.layout == EK_LAYOUT_NHWC && job->n_channels > 1,
  };
  EkCarver measured = {0};

  for (int c = 0; c < (work.interleaves ? 1 : job->n_channels); c++)
    work.normalisers[c] = normaliser_for(job, c, work.interleaves ? 3 : 1);
  carve_scratch(&measured, src->width);
  EK_TRY(ek_bands_reserve(context, &work.bands, measured));
  ek_bands_run(context, &work.bands, run_band, &work);
  return EK_OK;
}
