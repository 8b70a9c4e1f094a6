/* Tone mapping of one pixel, from PQ or HLG in BT.2020 to sRGB, for plain C and CUDA. Its curves
 * are tables, so that every back end gives the same bytes; tone_tables.py writes them.
 *
 *   signal --- table ---> light --- primaries, highlights ---> 0 to 1 --- table ---> level */
#pragma once

#include <string.h>

#include "colors.h"

enum {
  EK_SIGNAL_BITS = 12,
  EK_SIGNAL_WHITE = (1 << EK_SIGNAL_BITS) - 1,
  EK_LIGHT_WHITE = 8191,

  /* A gain is found by the exponent and the top 7 bits of a luminance, from 2^-24 to 1. */
  EK_GAIN_SHIFT = 16,
  EK_FIRST_GAIN = (127 - 24) << 7,
  EK_LAST_GAIN = 127 << 7,
};

typedef struct EkToneTables {
  /* Light is 1 at the reference white of 203 cd/m2. */
  float pq_light[EK_SIGNAL_WHITE + 1];
  /* HLG gives the scene's light, which a display of 1000 cd/m2 multiplies by a gain. */
  float hlg_light[EK_SIGNAL_WHITE + 1];
  float hlg_gain[EK_LAST_GAIN - EK_FIRST_GAIN + 1];
  uint8_t levels[EK_LIGHT_WHITE + 1];
} EkToneTables;

/* These take floats or vectors of them. */
#define EK_LUMINANCE(r, g, b) (0.2627F * (r) + 0.678F * (g) + 0.0593F * (b))
#define EK_BT709_RED(r, g, b) (1.6605F * (r) + -0.5876F * (g) + -0.0728F * (b))
#define EK_BT709_GREEN(r, g, b) (-0.1246F * (r) + 1.1329F * (g) + -0.0083F * (b))
#define EK_BT709_BLUE(r, g, b) (-0.0182F * (r) + -0.1006F * (g) + 1.1187F * (b))

/* The strongest channel m stays up to a half, and becomes 1 - 1 / (4 m) above it. This is what all
 * channels are multiplied by, for the inverse of m or of a half, whichever is more. */
#define EK_ROLL_OFF(inverse) ((1 - 0.25F * (inverse)) * (inverse) * (float)EK_LIGHT_WHITE)

EK_SHARED float ek_larger(float a, float b)
{
  return a > b ? a : b;
}

EK_SHARED float ek_hlg_gain(const EkToneTables *tables, float luminance)
{
  int32_t bits;
  memcpy(&bits, &luminance, sizeof bits);
  return tables->hlg_gain[ek_max((bits >> EK_GAIN_SHIFT) - EK_FIRST_GAIN, 0)];
}

/* The signal's channels have EK_SIGNAL_BITS. */
EK_SHARED EkRgb ek_tone_map(const EkToneTables *tables, EkRgb signal, bool hlg)
{
  const float *light = hlg ? tables->hlg_light : tables->pq_light;
  const float r = light[signal.red], g = light[signal.green], b = light[signal.blue];
  const float gain = hlg ? ek_hlg_gain(tables, EK_LUMINANCE(r, g, b)) : 1;
  const float red = ek_larger(EK_BT709_RED(r, g, b) * gain, 0);
  const float green = ek_larger(EK_BT709_GREEN(r, g, b) * gain, 0);
  const float blue = ek_larger(EK_BT709_BLUE(r, g, b) * gain, 0);
  const float inverse = 1 / ek_larger(ek_larger(red, green), ek_larger(blue, 0.5F));
  const float factor = EK_ROLL_OFF(inverse);
  const EkRgb levels = {tables->levels[(int)(red * factor + 0.5F)],
                        tables->levels[(int)(green * factor + 0.5F)],
                        tables->levels[(int)(blue * factor + 0.5F)]};
  return levels;
}

#ifndef __CUDACC__
extern const EkToneTables ek_tone_tables;
#endif
