/* The parts of Canny's arithmetic that the CPU and CUDA back ends share. */
#pragma once

#include "core/common.h"

enum {
  EK_MAYBE = 127,
  EK_EDGE = 255,

  /* Grey's weights; they sum to 2^15. */
  EK_GREY_R = 9798,
  EK_GREY_G = 19235,
  EK_GREY_B = 3735,

  EK_TAN_22 = 13573, /* tan(22.5 degrees) * 2^15; the tangent of 67.5 is 2 more */

  /* Automatic thresholds come from a histogram of the L1 magnitudes on this many rows. */
  EK_SAMPLED_ROWS = 32,
  EK_MAGNITUDE_BINS = 1024,
};

/* In the units of the magnitude, so squared for L2. */
typedef struct EkThresholds {
  int32_t low, high;
} EkThresholds;

typedef struct EkCannyResult {
  uint32_t edge_pixels; /* if the job asks */
  EkThresholds chosen;  /* if they are automatic; not squared */
} EkCannyResult;

EK_SHARED int ek_grey(int r, int g, int b)
{
  return (EK_GREY_R * r + EK_GREY_G * g + EK_GREY_B * b + (1 << 14)) >> 15;
}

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

EK_SHARED int ek_sampled_row(int index, int height)
{
  return (2 * index + 1) * height / (2 * ek_min(height, EK_SAMPLED_ROWS));
}

/* L1 magnitudes stay below 2041 for aperture 3, and below 24481 for the others. */
EK_SHARED int ek_magnitude_bin(int magnitude, int aperture)
{
  return aperture == 3 ? magnitude / 2 : magnitude / 24;
}

/* Thresholds, not yet squared, from the bins of the median and of the 90th percentile. The
 * strongest tenth of the gradients start edges, if they stand clear of the median, which is noise
 * or texture. The floor is the most that noise of one level either way can reach. */
EK_SHARED EkThresholds ek_choose_thresholds(int median_bin, int top_bin, int aperture, bool l2)
{
  const int l1 = ek_max(top_bin, 3 * median_bin) * (aperture == 3 ? 2 : 24);
  const int least = aperture == 3 ? 16 : aperture == 5 ? 192 : 160;
  /* Over all angles, L2 averages pi / 4 of L1. */
  const int high = ek_max(l2 ? l1 * 4 / 5 : l1, least);
  const EkThresholds chosen = {high * 2 / 5, high};
  return chosen;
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
