/* The weights of one result, for the host and for CUDA. Each formula follows its peer's order of
 * operations, since the last bit of a position can decide a weight. */
#pragma once

#include <math.h>

#include "arithmetic.h"
#include "taps.h"

/* A filter along one axis. */
typedef struct EkWeighing {
  double ratio, lead;
  double reach, step; /* Pillow's radius in samples, and its argument's change for each */
} EkWeighing;

/* OpenCV's filter ============================================================================== */

typedef struct EkBlendTaps {
  int32_t first;
  uint32_t weights; /* 16 bits each, with the first tap's below */
} EkBlendTaps;

EK_SHARED double ek_opencv_centre(const EkWeighing *weighing, int result)
{
  return (result + 0.5) * weighing->ratio - 0.5 + weighing->lead;
}

/* Adding 2^23 leaves a float no bits for a fraction. It spares a call of lrintf() for each tap. */
EK_SHARED uint32_t ek_blend_weight(float share)
{
  const float sum = share * EK_BLEND_ONE + 0x1p23F;
  return (uint32_t)((int32_t)sum - (1 << 23));
}

/* Past the ends, OpenCV gives all the weight to one tap across, but keeps both down. */
EK_SHARED EkBlendTaps ek_blend_taps(const EkWeighing *weighing, int result, int n_samples,
                                    bool across)
{
  const float centre = (float)ek_opencv_centre(weighing, result);
  const int first = centre < 0 ? -1 : (int)centre;
  const bool at_end = across && (first < 0 || first >= n_samples - 1);
  const float part = at_end ? 0 : centre - (float)first;
  const EkBlendTaps taps = {at_end ? ek_max(first, 0) : first,
                            ek_blend_weight(1 - part) | ek_blend_weight(part) << 16};
  return taps;
}

/* Pillow's filters ============================================================================= */

EK_SHARED double ek_result_centre(const EkWeighing *weighing, int result)
{
  return (result + 0.5) * weighing->ratio + weighing->lead;
}

EK_SHARED EkTapSpan ek_span_around(const EkWeighing *weighing, double centre, int n_samples)
{
  const int first = ek_max((int)(centre - weighing->reach + 0.5), 0);
  const EkTapSpan span = {first, ek_min((int)(centre + weighing->reach + 0.5), n_samples) - first};
  return span;
}

/* The filter's argument for a sample. */
EK_SHARED double ek_tap_distance(const EkWeighing *weighing, double centre, int sample)
{
  return fabs((sample - centre + 0.5) * weighing->step);
}

/* These take only operations that every processor rounds alike. */
EK_SHARED bool ek_is_linear_or_cubic(int filter)
{
  return filter == EK_FILTER_LINEAR || filter == EK_FILTER_CUBIC;
}

EK_SHARED double ek_linear_or_cubic(int filter, double x)
{
  if (filter == EK_FILTER_LINEAR)
    return x < 1 ? 1 - x : 0;
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

EK_SHARED int32_t ek_fixed_weight(double weight)
{
  return (int32_t)(weight * (1 << EK_FILTER_BITS) + copysign(0.5, weight));
}

#ifndef __CUDACC__
EkWeighing ek_weighing(EkScaleAxis axis, int filter);
#endif
