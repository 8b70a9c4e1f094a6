/* One value of a tensor, and its place, for plain C and CUDA. */
#pragma once

#include <string.h>

#include "core/common.h"

/* The bits of floats at which a half begins and ends to be normal. */
#define EK_LEAST_NORMAL_HALF 0x38800000U /* 2^-14 */
#define EK_PAST_ALL_HALVES 0x47800000U   /* 2^16 */
#define EK_HALF_REBIAS ((127U - 15U) << 23)
#define EK_BITS_OF_A_HALF 0x3f000000U /* 0.5, whose last bit is worth a denormal half's */

EK_SHARED float ek_normalise(int sample, float divisor, float mean, float std)
{
  const float scaled = (float)sample / divisor, centred = scaled - mean;
  return centred / std;
}

/* Rounds to nearest even. The value is not NaN. */
EK_SHARED uint16_t ek_half_bits(float value)
{
  const float aligned = (value < 0 ? -value : value) + 0.5F;
  uint32_t bits, small;

  memcpy(&bits, &value, sizeof bits);
  memcpy(&small, &aligned, sizeof small);
  const uint32_t size = (uint32_t)ek_min((int)(bits & INT32_MAX), EK_PAST_ALL_HALVES);
  const uint32_t normal = (size - EK_HALF_REBIAS + 0xfff + (size >> 13 & 1)) >> 13;
  return (uint16_t)((size < EK_LEAST_NORMAL_HALF ? small - EK_BITS_OF_A_HALF : normal) |
                    (bits >> 16 & 0x8000));
}

/* Adding this leaves a float of up to 2^22 no bits for a fraction. */
#define EK_ROUNDER 0x1.8p23F

/* Gives the byte of either type, whose least value is `least`. */
EK_SHARED uint8_t ek_quantise(float value, float scale, int zero_point, int least)
{
  const float steps = value / scale, low = (float)(least - zero_point), high = low + 255;
  const float rounded = (steps < low ? low : steps > high ? high : steps) + EK_ROUNDER;

  return (uint8_t)((int)(rounded - EK_ROUNDER) + zero_point);
}

EK_SHARED int ek_least_quantum(EkSampleType type)
{
  return type == EK_SAMPLE_S8 ? INT8_MIN : 0;
}

EK_SHARED bool ek_copies_samples(const EkTensorParams *params)
{
  return params->type == EK_SAMPLE_U8 && params->quant_scale == 0;
}

/* A value as the tensor stores it. */
EK_SHARED uint32_t ek_value_bits(const EkTensorParams *params, float value)
{
  uint32_t bits;

  memcpy(&bits, &value, sizeof bits);
  if (params->type == EK_SAMPLE_F32)
    return bits;
  if (params->type == EK_SAMPLE_F16)
    return ek_half_bits(value);
  return ek_quantise(value, params->quant_scale, params->zero_point,
                     ek_least_quantum(params->type));
}

/* The same for a sample of one of the tensor's channels. */
EK_SHARED uint32_t ek_sample_bits(const EkTensorParams *params, int channel, int sample)
{
  if (ek_copies_samples(params))
    return (uint32_t)sample;
  return ek_value_bits(
      params, ek_normalise(sample, params->divisor, params->mean[channel], params->std[channel]));
}

#ifdef __CUDACC__
static __device__ inline void ek_store_value(uint8_t *to, EkSampleType type, uint32_t bits)
{
  if (type == EK_SAMPLE_F32)
    *reinterpret_cast<uint32_t *>(to) = bits;
  else if (type == EK_SAMPLE_F16)
    *reinterpret_cast<uint16_t *>(to) = uint16_t(bits);
  else
    *to = uint8_t(bits);
}
#endif

/* NCHW: the tensor's row for one channel of row y of a stack, whose pictures have `height` rows. */
EK_SHARED int ek_planar_row(int y, int height, int channel, int n_channels)
{
  return y + (y / height * (n_channels - 1) + channel) * height;
}
