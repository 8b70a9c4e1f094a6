/* Each formula follows its peer's order of operations, since the last bit of a position can decide
 * a weight. */
#include "taps.h"

#include <math.h>
#include <string.h>

#include "weighing.h"

static double ratio_of(EkScaleAxis axis)
{
  return (double)axis.source / axis.result;
}

/* OpenCV takes the ratio the other way round, and inverts it. */
static double opencv_ratio_of(EkScaleAxis axis)
{
  return 1 / ((double)axis.result / axis.source);
}

static double lead_of(EkScaleAxis axis)
{
  return (1 - ratio_of(axis)) * axis.lead / 8;
}

static void set_weight(const EkTaps *taps, int result, int tap, int32_t weight)
{
  EkTapPair *pair = (EkTapPair *)ek_tap_pairs(taps, result) + tap / 2;
  pair->high[tap % 2] = (int16_t)(weight >> 8);
  pair->low[tap % 2] = (int16_t)(weight & 255);
}

/* One sample =================================================================================== */

/* Pillow adds the ratio up from the first result on. */
static void make_nearest(const EkTaps *taps, EkScaleAxis axis)
{
  const double ratio = ratio_of(axis);
  double centre = ratio / 2 + lead_of(axis);

  for (int i = -axis.start; i < axis.count; i++) {
    if (i >= 0)
      taps->spans[i] = (EkTapSpan){ek_clamp((int)centre, 0, axis.source - 1), 1};
    centre += ratio;
  }
}

/* OpenCV goes by first corners and not by centres, so a sited sample needs no lead. */
static void make_opencv_nearest(const EkTaps *taps, EkScaleAxis axis)
{
  const double ratio = opencv_ratio_of(axis);

  for (int i = 0; i < axis.count; i++)
    taps->spans[i] = (EkTapSpan){ek_min((int)((axis.start + i) * ratio), axis.source - 1), 1};
}

/* Two samples ================================================================================== */

static void make_blend(const EkTaps *taps, EkScaleAxis axis, bool across)
{
  const EkWeighing weighing = ek_weighing(axis, EK_FILTER_OPENCV_LINEAR);

  for (int i = 0; i < axis.count; i++) {
    const EkBlendTaps blend = ek_blend_taps(&weighing, axis.start + i, axis.source, across);

    taps->spans[i] = (EkTapSpan){blend.first, 2};
    set_weight(taps, i, 0, (int32_t)(blend.weights & 0xffff));
    set_weight(taps, i, 1, (int32_t)(blend.weights >> 16));
  }
}

static void make_deep_blend(const EkTaps *taps, EkScaleAxis axis)
{
  const EkWeighing weighing = ek_weighing(axis, EK_FILTER_OPENCV_LINEAR);

  for (int i = 0; i < axis.count; i++) {
    const double centre =
        fmin(fmax(ek_opencv_centre(&weighing, axis.start + i), 0), axis.source - 1);
    const int first = (int)centre;
    double *weights = (double *)ek_deep_weights(taps, i);

    weights[1] = centre - first;
    weights[0] = 1 - weights[1];
    taps->spans[i] = (EkTapSpan){first, weights[1] > 0 ? 2 : 1};
  }
}

static bool all_weigh(const EkTaps *taps, EkScaleAxis axis, int first)
{
  for (int i = 0; i < axis.count; i++)
    if (ek_tap_weight(ek_tap_pairs(taps, i), 0) != first ||
        ek_tap_weight(ek_tap_pairs(taps, i), 1) != EK_BLEND_ONE - first)
      return false;
  return true;
}

/* At an odd ratio every result lies on a sample, and at an even one midway between two. */
static bool blends_by(const EkLayerTaps *taps, int first)
{
  return taps->shape.method == EK_SCALE_BLEND && all_weigh(&taps->x, taps->shape.x, first) &&
         all_weigh(&taps->y, taps->shape.y, first);
}

/* Filters ====================================================================================== */

static double sinc(double x)
{
  return x == 0 ? 1 : sin(x * M_PI) / (x * M_PI);
}

static int radius_of(int filter)
{
  return filter == EK_FILTER_LINEAR ? 1 : filter == EK_FILTER_LANCZOS ? 3 : 2;
}

static double kernel(int filter, double x)
{
  if (ek_is_linear_or_cubic(filter))
    return ek_linear_or_cubic(filter, x);
  if (x >= radius_of(filter))
    return 0;
  if (filter == EK_FILTER_LANCZOS)
    return sinc(x) * sinc(x / 3);
  return x < 1 ? (3 * x - 6) * x * x + 4 : (2 - x) * (2 - x) * (2 - x);
}

/* A filter widens as it shrinks. */
static double stretch_of(EkScaleAxis axis)
{
  return axis.source > axis.result ? ratio_of(axis) : 1;
}

EkWeighing ek_weighing(EkScaleAxis axis, int filter)
{
  const double stretch = stretch_of(axis);

  if (filter == EK_FILTER_OPENCV_LINEAR)
    return (EkWeighing){opencv_ratio_of(axis), .lead = lead_of(axis)};
  return (EkWeighing){ratio_of(axis), lead_of(axis), radius_of(filter) * stretch, 1 / stretch};
}

/* Gives the weights of one result, which sum to 1. */
static EkTapSpan weigh_taps(double *weights, EkScaleAxis axis, int filter, int result)
{
  const EkWeighing weighing = ek_weighing(axis, filter);
  const double centre = ek_result_centre(&weighing, result);
  const EkTapSpan span = ek_span_around(&weighing, centre, axis.source);
  double sum = 0;

  if (axis.source == axis.result) {
    weights[0] = 1;
    return (EkTapSpan){result, 1};
  }
  for (int tap = 0; tap < span.count; tap++) {
    weights[tap] = kernel(filter, ek_tap_distance(&weighing, centre, span.first + tap));
    sum += weights[tap];
  }
  for (int tap = 0; tap < span.count; tap++)
    weights[tap] /= sum;
  return span;
}

/* Taps of no weight at either end are dropped. */
static void make_filter(const EkTaps *taps, EkScaleAxis axis, int filter, double *weights)
{
  for (int i = 0; i < axis.count; i++) {
    const EkTapSpan span = weigh_taps(weights, axis, filter, axis.start + i);
    int start = 0, end = span.count;

    while (ek_fixed_weight(weights[start]) == 0)
      start++;
    while (ek_fixed_weight(weights[end - 1]) == 0)
      end--;
    taps->spans[i] = (EkTapSpan){span.first + start, end - start};
    for (int tap = start; tap < end; tap++)
      set_weight(taps, i, tap - start, ek_fixed_weight(weights[tap]));
  }
}

/* Axes ========================================================================================= */

int ek_most_taps(const EkLayerShape *shape, EkScaleAxis axis)
{
  if (shape->method == EK_SCALE_NEAREST)
    return 0;
  if (shape->filter == EK_FILTER_OPENCV_LINEAR)
    return 2;
  const double width = ceil(2 * radius_of(shape->filter) * stretch_of(axis)) + 1;
  return (int)ek_round_up((size_t)fmin(width, axis.source), 2);
}

static void fill_taps(EkTaps *taps, const EkLayerShape *shape, EkScaleAxis axis, bool across,
                      double *weights)
{
  if (shape->filter == EK_FILTER_NEAREST)
    make_nearest(taps, axis);
  else if (shape->filter == EK_FILTER_OPENCV_NEAREST)
    make_opencv_nearest(taps, axis);
  else if (shape->method == EK_SCALE_BLEND)
    make_blend(taps, axis, across);
  else if (shape->method == EK_SCALE_FILTER)
    make_filter(taps, axis, shape->filter, weights);
  else if (shape->filter == EK_FILTER_OPENCV_LINEAR)
    make_deep_blend(taps, axis);
  else
    for (int i = 0; i < axis.count; i++)
      taps->spans[i] =
          weigh_taps((double *)ek_deep_weights(taps, i), axis, shape->filter, axis.start + i);

  taps->first = axis.source;
  for (const EkTapSpan *span = taps->spans; span < taps->spans + axis.count; span++) {
    taps->first = ek_min(taps->first, span->first);
    taps->end = ek_max(taps->end, span->first + span->count);
  }
}

static EkTaps carve_axis(EkCarver *carver, const EkLayerShape *shape, bool across)
{
  const EkScaleAxis axis = across ? shape->x : shape->y;
  const size_t tap_size = shape->method == EK_SCALE_DEEP ? sizeof(double) : sizeof(EkTapPair) / 2;
  EkTaps taps = {.stride = ek_most_taps(shape, axis)};
  const size_t weights_size = tap_size * taps.stride * axis.count;

  taps.spans = ek_carve(carver, axis.count * sizeof *taps.spans);
  taps.weights = ek_carve(carver, weights_size);
  double *one_result = ek_carve(carver, taps.stride * sizeof(double));
  if (ek_is_measuring(carver))
    return taps;
  memset(taps.weights, 0, weights_size);
  fill_taps(&taps, shape, axis, across, one_result);
  return taps;
}

EkLayerTaps *ek_carve_taps(EkCarver *carver, const EkLayerShape *shape, void *spare,
                           size_t head_size)
{
  void *head = ek_carve(carver, head_size);
  EkLayerTaps *taps = head ? head : spare;

  taps->shape = *shape;
  taps->x = carve_axis(carver, shape, true);
  taps->y = carve_axis(carver, shape, false);
  taps->size = carver->used;
  taps->method = head && blends_by(taps, EK_BLEND_ONE) ? EK_SCALE_NEAREST : shape->method;
  taps->averages = head && blends_by(taps, EK_BLEND_ONE / 2);
  return taps;
}
