/* Canny's arithmetic at full precision, which the CPU and CUDA back ends share.
 *
 * Everything is a float, and each sum is taken in the order that is written here, with no fused
 * products. The steps are: count, grey, blur down, blur across, Sobel down, Sobel across.
 *
 * Samples are not scaled to levels of 0 to 255. They stay whole "counts" above the range's low end,
 * so that equal gradients stay equal. The thresholds are scaled to counts instead. */
#pragma once

#include <string.h>

#include "arithmetic.h"
#include "pixels/colors.h"

enum {
  EK_MAX_BLUR_RADIUS = 4 * EK_MAX_SIGMA
};

/* weights[k] is that of the samples k before and k after the middle. A radius of 0 is no blur. */
typedef struct EkBlur {
  int radius;
  float weights[EK_MAX_BLUR_RADIUS + 1];
} EkBlur;

/* In levels, and for aperture 7 divided by 16. They are never squared. */
typedef struct EkPreciseThresholds {
  float low, high;
} EkPreciseThresholds;

/* Between samples, counts and levels. */
typedef struct EkCountScale {
  int low, span;
  float counts_per_level; /* of a sample */
  float to_counts;        /* of a gradient, which for aperture 7 is divided by 16 as a level */
  float to_levels;
} EkCountScale;

/* A range of {0, 0} stands for 0 to `most`. */
EK_SHARED EkCountScale ek_count_scale(EkRange range, int most, int aperture)
{
  const int span = range.high ? range.high - range.low : most;
  const float per_level = (float)span / 255, to_counts = aperture == 7 ? 16 * per_level : per_level;
  const EkCountScale scale = {range.low, span, per_level, to_counts, 1 / to_counts};
  return scale;
}

/* `sample` has been shifted down. */
EK_SHARED float ek_count(int sample, const EkCountScale *scale)
{
  return (float)ek_clamp(sample - scale->low, 0, scale->span);
}

/* What the gradient sees beyond a constant border. */
EK_SHARED float ek_border_count(int border_value, const EkCountScale *scale)
{
  return (float)border_value * scale->counts_per_level;
}

EK_SHARED float ek_precise_grey(float r, float g, float b)
{
  return (float)EK_GREY_R / 32768 * r + (float)EK_GREY_G / 32768 * g + (float)EK_GREY_B / 32768 * b;
}

/* Filters ====================================================================================== */

/* The blur's border is reflect101. In all three filters, values lie `step` apart around `middle`.
 */
EK_SHARED float ek_blur_at(const float *middle, ptrdiff_t step, const EkBlur *blur)
{
  float sum = blur->weights[0] * middle[0];
  for (int k = 1; k <= blur->radius; k++)
    sum += blur->weights[k] * (middle[k * step] + middle[-k * step]);
  return sum;
}

/* 1 2 1, 1 4 6 4 1 or 1 6 15 20 15 6 1, from the middle outward. */
EK_SHARED float ek_smoothing_tap(int radius, int k)
{
  return k == radius   ? 1.0F
         : radius == 1 ? 2.0F
         : radius == 2 ? (k ? 4.0F : 6.0F)
         : k == 0      ? 20.0F
         : k == 1      ? 15.0F
                       : 6.0F;
}

/* -1 0 1, -1 -2 0 2 1 or -1 -4 -5 0 5 4 1, for k from 1 on. */
EK_SHARED float ek_derivative_tap(int radius, int k)
{
  return k == radius ? 1.0F : radius == 2 ? 2.0F : k == 1 ? 5.0F : 4.0F;
}

/* gx is the derivative across of columns that were smoothed, and gy is the smoothing across of
 * columns that were derived. */
EK_SHARED float ek_smooth_at(const float *middle, ptrdiff_t step, int radius)
{
  float sum = ek_smoothing_tap(radius, 0) * middle[0];
  for (int k = 1; k <= radius; k++)
    sum += ek_smoothing_tap(radius, k) * (middle[k * step] + middle[-k * step]);
  return sum;
}

EK_SHARED float ek_derive_at(const float *middle, ptrdiff_t step, int radius)
{
  float sum = ek_derivative_tap(radius, 1) * (middle[step] - middle[-step]);
  for (int k = 2; k <= radius; k++)
    sum += ek_derivative_tap(radius, k) * (middle[k * step] - middle[-k * step]);
  return sum;
}

/* Gradients, in counts ========================================================================= */

#define EK_PRECISE_TAN_22 ((float)EK_TAN_22 / 32768)
#define EK_PRECISE_TAN_67 (EK_PRECISE_TAN_22 + 2)

/* For L2 it is the square. With colour, a channel must exceed those before it: B, G, then R. */
EK_SHARED float ek_precise_magnitude(float gx, float gy, bool l2)
{
  return l2 ? gx * gx + gy * gy : fabsf(gx) + fabsf(gy);
}

/* The magnitude that a threshold stands for. */
EK_SHARED float ek_precise_threshold(float level, const EkCountScale *scale, bool l2)
{
  const float counts = level * scale->to_counts;
  return l2 ? counts * counts : counts;
}

EK_SHARED int ek_precise_direction(float gx, float gy)
{
  const float x = fabsf(gx), y = fabsf(gy);
  const int diagonal = (gx < 0) == (gy < 0) ? 45 : 135;
  const int sloped = y > x * EK_PRECISE_TAN_67 ? 90 : diagonal;
  return y > x * EK_PRECISE_TAN_22 ? sloped : 0;
}

/* Floats that are not negative are in the order of their bits, so ek_is_peak() can take those. */
EK_SHARED uint32_t ek_float_bits(float value)
{
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

EK_SHARED float ek_float_of_bits(uint32_t bits)
{
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Results, in levels =========================================================================== */

EK_SHARED float ek_precise_strength(float magnitude, bool l2)
{
  return l2 ? sqrtf(magnitude) : magnitude;
}

/* As EK_CANNY_MAGNITUDE shows it. */
EK_SHARED int ek_precise_level(float magnitude, const EkCountScale *scale, bool l2)
{
  return (int)(ek_precise_strength(magnitude, l2) * scale->to_levels + 0.5F);
}

/* Energies are whole numbers of a small unit, so that their sum does not depend on its order. With
 * so many units to a squared level, the greatest gradient still fits 31 bits. */
EK_SHARED int ek_energy_units(int aperture)
{
  return aperture == 3 ? 1024 : 8;
}

EK_SHARED int32_t ek_precise_energy(float gx, float gy, const EkCountScale *scale, int aperture)
{
  const float squares = ek_precise_magnitude(gx * scale->to_levels, gy * scale->to_levels, true);
  return (int32_t)(squares * (float)ek_energy_units(aperture) + 0.5F);
}

/* `before` and `after` are the magnitudes of the two neighbours along the gradient's direction. */
EK_SHARED EkEdgePoint ek_precise_point(int x, int y, float gx, float gy, float before, float after,
                                       const EkCountScale *scale, bool l2)
{
  const EkStep step = ek_direction_step(ek_precise_direction(gx, gy));
  const float offset = ek_peak_offset(ek_precise_strength(before, l2),
                                      ek_precise_strength(ek_precise_magnitude(gx, gy, l2), l2),
                                      ek_precise_strength(after, l2));
  const float across = 0.5F + offset * (float)step.dx, down = 0.5F + offset * (float)step.dy;
  const EkEdgePoint point = {(float)x + across, (float)y + down, gx * scale->to_levels,
                             gy * scale->to_levels};
  return point;
}
