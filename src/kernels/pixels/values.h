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

/* NCHW: the tensor's row for one channel of row y of a stack, whose pictures have `height` rows. */
EK_SHARED int ek_planar_row(int y, int height, int channel, int n_channels)
{
  return y + (y / height * (n_channels - 1) + channel) * height;
}
