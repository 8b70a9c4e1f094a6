#include "value_writer.h"

#include <math.h>

#include "core/image.h"
#include "values.h"

/* Products are faster than a division. A byte times the inverse's top 16 bits is exact, so the sum
 * with the rest is wrong only very near a tie. All 256 bytes are tried. */
static void try_multiplying(EkNormaliser *how)
{
  int exponent;
  const double inverse = 1.0 / how->divisor, mantissa = frexp(inverse, &exponent);

  how->multiplies = how->samples == EK_SAMPLE_U8 && how->divisor > 0x1p-60F;
  if (!how->multiplies)
    return;
  how->inverse[0] = (float)ldexp(trunc(mantissa * 0x1p16), exponent - 16);
  how->inverse[1] = (float)(inverse - how->inverse[0]);
  for (int byte = 0; byte < 256; byte++) {
    const float x = (float)byte;
    how->multiplies &= x * how->inverse[0] + x * how->inverse[1] == x / how->divisor;
  }
}

static EkNormaliser normaliser_for(const EkTensorParams *params, EkSampleType samples, int first,
                                   int n_channels)
{
  EkNormaliser how = {.divisor = params->divisor,
                      .only_divides = true,
                      .samples = samples,
                      .values = params->type,
                      .quant_scale = params->quant_scale,
                      .zero_point = params->zero_point};

  for (int i = 0; i < EK_TENSOR_BLOCK; i++) {
    how.mean[i] = params->mean[first + i % n_channels];
    how.std[i] = params->std[first + i % n_channels];
    how.only_divides &= how.mean[i] == 0 && !signbit(how.mean[i]) && how.std[i] == 1;
  }
  try_multiplying(&how);
  return how;
}

void ek_value_writer_init(EkValueWriter *writer, EkCarver *carver, const EkTensorParams *params,
                          EkSampleType samples, int count, int n_channels, EkIsa isa)
{
  const bool interleaves = params->layout == EK_LAYOUT_NHWC && n_channels > 1;

  writer->kernels = ek_pixel_rows(isa);
  writer->count = count;
  writer->n_channels = n_channels;
  writer->interleaves = interleaves;
  writer->copies = ek_copies_samples(params);
  writer->work = ek_carve(carver, (size_t)n_channels * count);
  for (int c = 0; !ek_is_measuring(carver) && c < (interleaves ? 1 : n_channels); c++)
    writer->normalisers[c] = normaliser_for(params, samples, c, interleaves ? n_channels : 1);
}

static void write_run(const EkValueWriter *writer, uint8_t *to, const uint8_t *samples, int channel,
                      int count)
{
  if (writer->copies)
    memcpy(to, samples, count);
  else
    writer->kernels.normalise(to, samples, &writer->normalisers[channel], count);
}

static void write_planes(const EkValueWriter *writer, uint8_t *const to[3],
                         const uint8_t *const channels[4])
{
  for (int c = 0; c < writer->n_channels; c++)
    write_run(writer, to[c], channels[c], c, writer->count);
}

void ek_write_pixel_values(const EkValueWriter *writer, uint8_t *const to[3], const uint8_t *pixels)
{
  const ptrdiff_t count = writer->count;

  if (writer->interleaves || writer->n_channels == 1) {
    write_run(writer, to[0], pixels, 0, writer->count * writer->n_channels);
    return;
  }
  uint8_t *const channels[4] = {writer->work, writer->work + count, writer->work + 2 * count};
  writer->kernels.split(channels, pixels, writer->n_channels, writer->count);
  write_planes(writer, to, (const uint8_t *const *)channels);
}

void ek_write_values(const EkValueWriter *writer, uint8_t *const to[3],
                     const uint8_t *const channels[4])
{
  if (!writer->interleaves) {
    write_planes(writer, to, channels);
    return;
  }
  writer->kernels.merge(writer->work, channels, writer->n_channels, writer->count);
  ek_write_pixel_values(writer, to, writer->work);
}
