#include <math.h>
#include <string.h>

#include "reference.h"

/* Counts in units of the half's last bit, which rint() rounds to even. */
static uint16_t to_half(float value)
{
  const double size = fabs((double)value);
  const int exponent = size < 0x1p-14 ? -14 : size < 0x1p16 ? ilogb(size) : 16;
  const double bits = (exponent + 14) * 1024 + rint(ldexp(size, 10 - exponent));

  return (uint16_t)((int)fmin(bits, 0x7c00) | (signbit(value) ? 0x8000 : 0));
}

size_t ref_tensor_size(const EkImage *src, const EkTensorParams *params)
{
  return (size_t)src->width * src->height * (src->format.rgb ? 3 : 1) *
         ref_sample_size(params->type);
}

static void store(uint8_t *tensor, size_t index, int sample, int c, const EkTensorParams *params)
{
  /* A step at a time, since some machines keep more bits within an expression. */
  const float scaled = (float)sample / params->divisor, centred = scaled - params->mean[c];
  const float value = centred / params->std[c];
  const uint16_t half = to_half(value);

  if (params->type == EK_SAMPLE_F32)
    memcpy(tensor + 4 * index, &value, 4);
  else if (params->type == EK_SAMPLE_F16)
    memcpy(tensor + 2 * index, &half, 2);
  else
    tensor[index] = (uint8_t)sample;
}

void ref_to_tensor(void *tensor, const EkImage *src, int count, const EkTensorParams *params)
{
  const int channels = src->format.rgb ? 3 : 1;
  const size_t width = src->width, height = src->height / count;

  for (size_t n = 0; n < (size_t)count; n++)
    for (int c = 0; c < channels; c++)
      for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
          const int component = params->bgr ? channels - 1 - c : c;
          const size_t index = params->layout == EK_LAYOUT_NCHW
                                   ? ((n * channels + c) * height + y) * width + x
                                   : ((n * height + y) * width + x) * channels + c;
          store(tensor, index, (int)ref_get(src, component, (int)x, (int)(n * height + y)), c,
                params);
        }
}
