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

void ref_store_value(void *to, float value, const EkTensorParams *params)
{
  const double least = params->type == EK_SAMPLE_S8 ? -128 : 0;
  const bool quantises = params->quant_scale != 0;
  const float steps = quantises ? value / params->quant_scale : value;
  const double quantum = rint((double)steps) + (quantises ? params->zero_point : 0);

  if (params->type == EK_SAMPLE_F32)
    memcpy(to, &value, 4);
  else if (params->type == EK_SAMPLE_F16)
    memcpy(to, &(uint16_t){to_half(value)}, 2);
  else
    *(uint8_t *)to = (uint8_t)(int)fmin(fmax(quantum, least), least + 255);
}

static void store(uint8_t *tensor, size_t index, int sample, int c, const EkTensorParams *params)
{
  /* A step at a time, since some machines keep more bits within an expression. */
  const float scaled = (float)sample / params->divisor, centred = scaled - params->mean[c];
  const bool copies = params->type == EK_SAMPLE_U8 && params->quant_scale == 0;

  ref_store_value(tensor + index * ref_sample_size(params->type),
                  copies ? (float)sample : centred / params->std[c], params);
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
