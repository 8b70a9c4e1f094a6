/* The parts of Canny's arithmetic that the CPU and CUDA back ends share. */
#pragma once

#include <math.h>

#include "core/common.h"

enum {
  EK_MAYBE = 127,
  EK_EDGE = 255,

  EK_TAN_22 = 13573, /* tan(22.5 degrees) * 2^15; the tangent of 67.5 is 2 more */

  EK_FULL_OPACITY = 1 << 15,
};

/* In the units of the magnitude, so squared for L2. */
typedef struct EkThresholds {
  int32_t low, high;
} EkThresholds;

/* Aperture 7's sums are divided by 16, rounding half to even, to fit 16 bits. */
EK_SHARED int ek_scale_gradient(int sum)
{
  return (sum + 7 + (sum >> 4 & 1)) >> 4;
}

/* This and the direction hold for any 32-bit gradient. */
EK_SHARED uint64_t ek_magnitude(int64_t gx, int64_t gy, bool l2)
{
  const uint64_t x = gx < 0 ? -gx : gx, y = gy < 0 ? -gy : gy;
  return l2 ? x * x + y * y : x + y;
}

EK_SHARED int ek_direction(int64_t gx, int64_t gy)
{
  const int64_t x = gx < 0 ? -gx : gx, y = gy < 0 ? -gy : gy;
  if (y == 0 || y << 15 < x * EK_TAN_22)
    return 0;
  if (y << 15 > x * (EK_TAN_22 + (2 << 15)))
    return 90;
  return (gx < 0) == (gy < 0) ? 45 : 135;
}

/* A peak exceeds its neighbour at (x - dx, y - dy). It also exceeds the one at (x + dx, y + dy),
 * or along an axis may equal it, so that an ideal step keeps one of its two equal columns. */
typedef struct EkStep {
  int dx, dy;
} EkStep;

EK_SHARED EkStep ek_direction_step(int direction)
{
  const EkStep step = {direction == 0 || direction == 45 ? 1
                       : direction == 90                 ? 0
                                                         : -1,
                       direction != 0};
  return step;
}

EK_SHARED bool ek_is_peak(uint64_t magnitude, uint64_t before, uint64_t after, EkStep step)
{
  return magnitude > before && (step.dx && step.dy ? magnitude > after : magnitude >= after);
}

/* Grows seeds through the runs of set bits in `run` that they lie in: upward by the carry of a sum,
 * downward by doubling. */
EK_SHARED uint64_t ek_fill_runs(uint64_t seeds, uint64_t run)
{
  seeds |= ((run + seeds) ^ run) & run;
  for (int shift = 1; shift < 64; shift *= 2) {
    seeds |= run & seeds >> shift;
    run &= run >> shift;
  }
  return seeds;
}

/* ek_direction_step() of a Sobel gradient's direction, in 32 bits and with no branch. */
EK_SHARED EkStep ek_gradient_step(int gx, int gy)
{
  const int x = gx < 0 ? -gx : gx, y = gy < 0 ? -gy : gy, lean = y * (1 << 15) - x * EK_TAN_22;
  const int sloped = lean > 0, steep = lean > x << 16, falling = (gx ^ gy) < 0;
  const EkStep step = {(1 - steep) * (1 - 2 * (sloped & falling)), sloped};
  return step;
}

/* Just short of a half, by a margin that a float resolves at any position. */
#define EK_MOST_OFFSET (0.5F - 1.0F / 512)
/* Changes no divisor but 0. */
#define EK_TINY 0x1p-60F

/* How many steps from a peak lies the top of the parabola through it and its neighbours. */
EK_SHARED float ek_peak_offset(float before, float peak, float after)
{
  const float rise = peak - before, fall = peak - after, most = EK_MOST_OFFSET;
  const float lean = rise - fall, bend = rise + fall, divisor = 2 * bend + EK_TINY;
  const float offset = lean / divisor;
  const float at_most = offset < most ? offset : most;
  return at_most > -most ? at_most : -most;
}

EK_SHARED EkEdgePoint ek_edge_point(int x, int y, int gx, int gy, float offset)
{
  const EkStep step = ek_gradient_step(gx, gy);
  const float across = 0.5F + offset * (float)step.dx, down = 0.5F + offset * (float)step.dy;
  const EkEdgePoint point = {(float)x + across, (float)y + down, (float)gx, (float)gy};
  return point;
}

EK_SHARED float ek_strength(int gx, int gy, bool l2)
{
  return l2 ? sqrtf((float)(gx * gx + gy * gy))
            : (float)((gx < 0 ? -gx : gx) + (gy < 0 ? -gy : gy));
}

EK_SHARED EkThresholds ek_square_thresholds(EkThresholds plain, bool l2)
{
  const int low = ek_min(plain.low, INT16_MAX), high = ek_min(plain.high, INT16_MAX);
  const EkThresholds squared = {l2 ? low * low : low, l2 ? high * high : high};
  return squared;
}

/* A level of 0 to 255 as a sample between two others. */
EK_SHARED uint32_t ek_shade(uint32_t level, uint32_t black, uint32_t white)
{
  return (white * level + black * (255 - level) + 127) / 255;
}

/* A stored sample moved toward `ink`, with `opacity` out of EK_FULL_OPACITY. */
EK_SHARED int ek_blend(int sample, int ink, int opacity, int shift)
{
  return sample + ((((ink >> shift) - (sample >> shift)) * opacity + EK_FULL_OPACITY / 2) >> 15) *
                      (1 << shift);
}

/* An overlay or a mask shows its source through the range. The range's ends then become these. */
typedef struct EkShowing {
  int low, span, black;
  float gain;
} EkShowing;

EK_SHARED EkShowing ek_showing(EkRange range, EkRange black_and_white)
{
  const int span = range.high - range.low;
  const EkShowing showing = {range.low, span, black_and_white.low,
                             (float)(black_and_white.high - black_and_white.low) / (float)span};
  return showing;
}

/* Of Y, or of R, G or B. The sample and the result are shifted down. */
EK_SHARED int ek_shown_sample(int sample, const EkShowing *showing)
{
  const float count = (float)ek_clamp(sample - showing->low, 0, showing->span);
  return showing->black + (int)(count * showing->gain + 0.5F);
}
