/* The arithmetic of one sample, for the plain kernels and for CUDA. */
#pragma once

#include "layer.h"
#include "pixels/tone.h"

enum {
  EK_FILTER_BITS = 22,       /* Pillow's */
  EK_BLEND_ONE = 2048,       /* OpenCV's */
  EK_BLEND_DROPPED_BITS = 4, /* between its two passes */
};

/* For a short loop, which nvcc would make many times as long. */
#ifdef __CUDA_ARCH__
#define EK_KEEP_LOOP _Pragma("unroll 1")
#else
#define EK_KEEP_LOOP
#endif

/* Reading ====================================================================================== */

EK_SHARED int ek_layer_sample(const EkLayer *layer, int input, int x, int y)
{
  const EkPoint at = ek_stored_point(layer->shape.reading.turn, x, y);
  return ek_stored_sample(&layer->shape.reading, layer->inputs, input, at.x, at.y);
}

/* For chroma, the largest of its block. */
EK_SHARED int ek_stored_alpha(const EkLayer *layer, int x, int y)
{
  const EkLayerShape *shape = &layer->shape;
  const EkReading *reading = &shape->reading;
  int largest = 0;

  if (!shape->alpha_width)
    return ek_layer_sample(layer, reading->n_colors, x, y);
  const EkPoint at = ek_stored_point(reading->turn, x, y);
  const int right = ek_min((at.x + 1) << shape->block_x, shape->alpha_width);
  const int bottom = ek_min((at.y + 1) << shape->block_y, shape->alpha_height);
  for (int row = at.y << shape->block_y; row < bottom; row++) {
    EK_KEEP_LOOP
    for (int column = at.x << shape->block_x; column < right; column++)
      largest =
          ek_max(largest, ek_stored_sample(reading, layer->inputs, reading->n_colors, column, row));
  }
  return largest;
}

/* A channel of a layer that is not converted, in the host's byte order. */
EK_SHARED int ek_layer_channel(const EkLayer *layer, int channel, int x, int y)
{
  const EkReading *reading = &layer->shape.reading;
  const int shift = reading->shift;

  if (ek_keeps_alpha(reading) && channel == reading->n_channels - 1)
    return ek_stored_alpha(layer, x, y);
  if (reading->conversion != EK_CONVERT_MIX)
    return ek_layer_sample(layer, channel, x, y);
  return ek_mix(reading->mix.weights[channel], ek_layer_sample(layer, 0, x, y) >> shift,
                ek_layer_sample(layer, 1, x, y) >> shift, ek_layer_sample(layer, 2, x, y) >> shift,
                (1 << reading->depth) - 1)
         << shift;
}

/* An input of a warped layer, in the host's byte order. */
EK_SHARED int ek_warped_sample(const EkLayer *layer, int input, EkPosition at)
{
  const EkLayerShape *shape = &layer->shape;
  const EkBorderMode mode = (EkBorderMode)layer->warp.border_mode;
  int corners[4];

  for (int i = 0; i < 4; i++) {
    const int x = ek_border_index((int)(at.x >> EK_POSITION_BITS) + i % 2, shape->x.source, mode);
    const int y = ek_border_index((int)(at.y >> EK_POSITION_BITS) + i / 2, shape->y.source, mode);

    corners[i] = x < 0 || y < 0 ? layer->warp.outside[input]
                                : ek_stored_sample(&shape->reading, layer->inputs, input, x, y) >>
                                      shape->reading.shift;
  }
  if (shape->reading.input_size == 1)
    return ek_bilinear(corners, at);
  return ek_min(ek_deep_bilinear(corners, at), (1 << shape->reading.depth) - 1)
         << shape->reading.shift;
}

/* From channels of 8 bits to the signal that ek_tone_map() takes. */
EK_SHARED EkMix ek_levels_to_signal(void)
{
  const float step = (float)EK_SIGNAL_WHITE / 255;
  const EkMix mix = {{{step, 0, 0, 0.5F}, {0, step, 0, 0.5F}, {0, 0, step, 0.5F}}};
  return mix;
}

/* Alpha ======================================================================================== */

/* With a neutral value of 0, these two are Pillow's. Chroma shrinks towards its own. */
EK_SHARED int ek_weigh(int value, int alpha, int neutral)
{
  const int product = (value < neutral ? neutral - value : value - neutral) * alpha + 128;
  const int distance = ((product >> 8) + product) >> 8;
  return value < neutral ? neutral - distance : neutral + distance;
}

EK_SHARED int ek_unweigh(int value, int alpha, int neutral)
{
  return alpha ? ek_clamp(neutral + (value - neutral) * 255 / alpha, 0, 255) : value;
}

/* OpenCV's filter ============================================================================== */

EK_SHARED int ek_blend_across(int a, int b, int a_weight, int b_weight)
{
  return (a * a_weight + b * b_weight) >> EK_BLEND_DROPPED_BITS;
}

EK_SHARED int ek_blend_down(int a, int b, int a_weight, int b_weight)
{
  return ((a * a_weight >> 16) + (b * b_weight >> 16) + 2) >> 2;
}

/* Deep samples ================================================================================= */

/* What is filtered for a channel: its sample, or its distance from neutral times alpha. */
EK_SHARED double ek_deep_term(const EkLayer *layer, int channel, int x, int y)
{
  const EkLayerShape *shape = &layer->shape;
  const int sample = ek_layer_channel(layer, channel, x, y) >> shape->reading.shift;

  if (!shape->weighted || channel == shape->reading.n_channels - 1)
    return sample;
  return (double)(ek_stored_alpha(layer, x, y) >> shape->reading.shift) *
         (sample - shape->neutral[channel]);
}

/* An output from the sums of its channel's terms and of alpha, in the host's byte order. */
EK_SHARED int ek_deep_result(const EkLayerShape *shape, int channel, double sum, double alpha)
{
  const double most = (1 << shape->reading.depth) - 1;
  if (shape->weighted && channel < shape->reading.n_channels - 1)
    sum = shape->neutral[channel] + (alpha >= 0.5 ? sum / alpha : 0);

  return (int)((sum < 0 ? 0 : sum > most ? most : sum) + 0.5) << shape->reading.shift;
}

EK_SHARED void ek_store_deep(uint8_t *to, const EkLayerShape *shape, int stored)
{
  to[shape->reading.low_byte] = (uint8_t)stored;
  to[!shape->reading.low_byte] = (uint8_t)(stored >> 8);
}
