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
                      .halves = params->type == EK_SAMPLE_F16};

  for (int i = 0; i < EK_TENSOR_BLOCK; i++) {
    how.mean[i] = params->mean[first + i % n_channels];
    how.std[i] = params->std[first + i % n_channels];
    how.only_divides &= how.mean[i] == 0 && !signbit(how.mean[i]) && how.std[i] == 1;
  }
  try_multiplying(&how);
  return how;
}

void ek_value_writer_init(EkValueWriter *writer, EkPlane tensor, const EkTensorParams *params,
                          EkSampleType samples, int width, int height, int n_channels, EkIsa isa)
{
  const bool interleaves = params->layout == EK_LAYOUT_NHWC && n_channels > 1;

  *writer = (EkValueWriter){.kernels = ek_pixel_rows(isa),
                            .tensor = tensor,
                            .width = width,
                            .height = height,
                            .n_channels = n_channels,
                            .interleaves = interleaves,
                            .copies = params->type == EK_SAMPLE_U8};
  for (int c = 0; c < (interleaves ? 1 : n_channels); c++)
    writer->normalisers[c] = normaliser_for(params, samples, c, interleaves ? n_channels : 1);
}

static void write_tensor_row(const EkValueWriter *writer, int row, const uint8_t *samples,
                             int channel, int count)
{
  uint8_t *to = ek_row(&writer->tensor, row);

  if (writer->copies)
    memcpy(to, samples, count);
  else
    writer->kernels.normalise(to, samples, &writer->normalisers[channel], count);
}

void ek_write_interleaved_values(const EkValueWriter *writer, int y, const uint8_t *pixels)
{
  write_tensor_row(writer, y, pixels, 0, writer->width * writer->n_channels);
}

void ek_write_values(const EkValueWriter *writer, int y, const uint8_t *const channels[4],
                     uint8_t *work)
{
  if (writer->interleaves) {
    writer->kernels.merge(work, channels, writer->n_channels, writer->width);
    ek_write_interleaved_values(writer, y, work);
    return;
  }
  for (int c = 0; c < writer->n_channels; c++)
    write_tensor_row(writer, ek_planar_row(y, writer->height, c, writer->n_channels), channels[c],
                     c, writer->width);
}
