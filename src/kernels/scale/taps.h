/* Which source samples each result of an axis reads, and by what weights. The host makes these
 * tables for every back end. */
#pragma once

#include "layer.h"

typedef struct EkTapSpan {
  int32_t first, count;
} EkTapSpan;

/* Two neighbouring taps. A weight of up to 23 bits is high * 256 + low, so that its products with
 * bytes take 16-bit multipliers. */
typedef struct EkTapPair {
  int16_t high[2], low[2];
} EkTapPair;

/* For each result that is shown. EK_SCALE_BLEND's two taps may lie one past either end of the
 * source, and then mean that end. */
typedef struct EkTaps {
  EkTapSpan *spans;
  void *weights;      /* `stride` each: doubles for EK_SCALE_DEEP, otherwise in EkTapPairs */
  int32_t stride;     /* even, and no less than any span; weights past a span's count are 0 */
  int32_t first, end; /* all that the spans read */
} EkTaps;

EK_SHARED const EkTapPair *ek_tap_pairs(const EkTaps *taps, int result)
{
  return (const EkTapPair *)taps->weights + (size_t)result * (taps->stride / 2);
}

EK_SHARED int32_t ek_tap_weight(const EkTapPair *pairs, int tap)
{
  return pairs[tap / 2].high[tap % 2] * 256 + pairs[tap / 2].low[tap % 2];
}

EK_SHARED const double *ek_deep_weights(const EkTaps *taps, int result)
{
  return (const double *)taps->weights + (size_t)result * taps->stride;
}

#ifndef __CUDACC__
#include "core/scratch.h"

/* The start of a layer's table. */
typedef struct EkLayerTaps {
  EkLayerShape shape;
  EkTaps x, y;
  EkScaleMethod method; /* the shape's, or a simpler one that these weights allow */
  bool averages;        /* it blends, and all weights are a half */
  size_t size;          /* of the table up to the end of the taps */
} EkLayerTaps;

/* An EkTaps' stride. */
int ek_most_taps(const EkLayerShape *shape, EkScaleAxis axis);

/* Carves the table's head, of `head_size` bytes that start with an EkLayerTaps, and the taps. While
 * measuring, it fills in only what does not depend on them, and in `spare`, which it returns. */
EkLayerTaps *ek_carve_taps(EkCarver *carver, const EkLayerShape *shape, void *spare,
                           size_t head_size);
#endif
