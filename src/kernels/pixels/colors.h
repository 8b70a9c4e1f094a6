/* The depth and the colour of one pixel, for plain C and CUDA. */
#pragma once

#include "core/common.h"

enum {
  EK_MATRIX_BITS = 20,
  EK_DEEP_BITS = 15, /* that deep YUV is brought to, which fit a signed 16-bit lane */

  /* OpenCV's weights of grey. They sum to 2^15. */
  EK_GREY_R = 9798,
  EK_GREY_G = 19235,
  EK_GREY_B = 3735,
};

/* From YUV of 8 or EK_DEEP_BITS bits to RGB. The weights give levels times 2^20. They are of Y; of
 * V in red; of U and V in green; and of U in blue. */
typedef struct EkYuvWeights {
  int32_t black, weights[5];
} EkYuvWeights;

typedef struct EkRgb {
  int red, green, blue;
} EkRgb;

EK_SHARED int ek_round_to_byte(int32_t sum, int bits)
{
  return ek_clamp((sum + (1 << (bits - 1))) >> bits, 0, 255);
}

/* Bits that are set above a sample's depth make it white. */
EK_SHARED int ek_narrow(int stored, int excess_bits)
{
  return ek_min(stored >> excess_bits, 255);
}

/* A sample as a level of 0 to 255. */
EK_SHARED int ek_stretch(int sample, EkRange range)
{
  const int span = range.high - range.low;
  return (ek_clamp(sample - range.low, 0, span) * 255 + span / 2) / span;
}

EK_SHARED int ek_rgb_to_grey(int r, int g, int b)
{
  return (EK_GREY_R * r + EK_GREY_G * g + EK_GREY_B * b + (1 << 14)) >> 15;
}

EK_SHARED int32_t ek_luma_term(const EkYuvWeights *matrix, int y)
{
  return ek_max(y - matrix->black, 0) * matrix->weights[0];
}

EK_SHARED int ek_luma_to_grey(const EkYuvWeights *matrix, int y)
{
  return ek_round_to_byte(ek_luma_term(matrix, y), EK_MATRIX_BITS);
}

/* Levels with EK_MATRIX_BITS below the point, and a half added. Y counts from black, and U and V
 * from grey. */
EK_SHARED EkRgb ek_matrix_sums(const EkYuvWeights *matrix, int y, int u, int v)
{
  const int32_t *k = matrix->weights, half = 1 << (EK_MATRIX_BITS - 1);
  const EkRgb sums = {y * k[0] + (v * k[1] + half), y * k[0] + (u * k[2] + (v * k[3] + half)),
                      y * k[0] + (u * k[4] + half)};
  return sums;
}

EK_SHARED EkRgb ek_sums_to_rgb(EkRgb sums)
{
  const EkRgb rgb = {ek_clamp(sums.red >> EK_MATRIX_BITS, 0, 255),
                     ek_clamp(sums.green >> EK_MATRIX_BITS, 0, 255),
                     ek_clamp(sums.blue >> EK_MATRIX_BITS, 0, 255)};
  return rgb;
}

EK_SHARED EkRgb ek_yuv_sums(const EkYuvWeights *matrix, int y, int u, int v)
{
  return ek_matrix_sums(matrix, ek_max(y - matrix->black, 0), u - 128, v - 128);
}

EK_SHARED EkRgb ek_yuv_to_rgb(const EkYuvWeights *matrix, int y, int u, int v)
{
  return ek_sums_to_rgb(ek_yuv_sums(matrix, y, u, v));
}

/* Bilinear demosaicing of the middle of 3x3 samples, in a row of red and green. For a row of blue
 * and green, red and blue change places. */
EK_SHARED EkRgb ek_demosaic(const int above[3], const int row[3], const int below[3], bool on_green)
{
  const int across = row[0] + row[2], down = above[1] + below[1];
  const int corners = above[0] + above[2] + below[0] + below[2];
  const EkRgb at_green = {(across + 1) >> 1, row[1], (down + 1) >> 1};
  const EkRgb at_red = {row[1], (across + down + 2) >> 2, (corners + 2) >> 2};

  return on_green ? at_green : at_red;
}

/* Straight alpha weighs the colour. Premultiplied alpha has done so already. */
EK_SHARED int ek_lay_over(int color, int alpha, int ground, bool premultiplied)
{
  return ek_min((color * (premultiplied ? 255 : alpha) + ground * (255 - alpha) + 127) / 255, 255);
}

/* Three results, each a weighted sum of three samples plus a constant, which also rounds it. */
typedef struct EkMix {
  float weights[3][4];
} EkMix;

EK_SHARED int ek_mix(const float weights[4], int a, int b, int c, int largest)
{
  const float sum = weights[0] * (float)a + weights[1] * (float)b + weights[2] * (float)c;
  return ek_clamp((int)(sum + weights[3]), 0, largest);
}

/* How a sample is stored. */
typedef struct EkDepth {
  int32_t size; /* in bytes */
  int32_t bits, shift;
  int32_t swapped;
} EkDepth;

EK_SHARED EkSampleType ek_sample_type(EkDepth depth)
{
  return depth.size == 1 ? EK_SAMPLE_U8 : depth.swapped ? EK_SAMPLE_U16_SWAPPED : EK_SAMPLE_U16;
}

/* Bits that are set above a sample's depth make it the largest. */
EK_SHARED int ek_deep_sample(int stored, EkDepth depth)
{
  return ek_min(stored >> depth.shift, (1 << depth.bits) - 1) << (16 - depth.bits) >>
         (16 - EK_DEEP_BITS);
}

/* For samples from ek_deep_sample(). */
EK_SHARED EkRgb ek_deep_yuv_sums(const EkYuvWeights *matrix, int y, int u, int v)
{
  const int grey = 1 << (EK_DEEP_BITS - 1);
  return ek_matrix_sums(matrix, y - matrix->black, u - grey, v - grey);
}

EK_SHARED EkRgb ek_deep_yuv_to_rgb(const EkYuvWeights *matrix, int y, int u, int v)
{
  return ek_sums_to_rgb(ek_deep_yuv_sums(matrix, y, u, v));
}
