/* One upright pixel of any layer's source. The long functions are called, so that the kernel has
 * one copy of each. */
#pragma once

#include "bytes.cuh"

namespace
{

__device__ const EkToneTables tone_tables = {
#include "tone_tables.h"
};

__device__ EkRgb mix(const EkMix &how, int a, int b, int c, int largest)
{
  return {ek_mix(how.weights[0], a, b, c, largest), ek_mix(how.weights[1], a, b, c, largest),
          ek_mix(how.weights[2], a, b, c, largest)};
}

__device__ uint32_t map_tones(EkRgb signal, bool hlg, int n_channels)
{
  const EkRgb rgb = ek_tone_map(&tone_tables, signal, hlg);
  return n_channels == 1 ? rgb.green : pack(rgb);
}

/* For a layer that maps its tones last. */
__device__ __noinline__ uint32_t map_levels(uint32_t pixel, int n_channels)
{
  const uint32_t rgb = n_channels == 1 ? byte_of(pixel, 0) * 0x010101 : pixel;
  return map_tones(mix(ek_levels_to_signal(), byte_of(rgb, 0), byte_of(rgb, 1), byte_of(rgb, 2),
                       EK_SIGNAL_WHITE),
                   true, n_channels);
}

/* As in OpenCV, the outermost rows and columns repeat their neighbours' results. */
__device__ __forceinline__ Channels demosaic(const EkLayer &layer, int upright_x, int upright_y)
{
  const EkReading &reading = layer.shape.reading;
  const EkPoint at = ek_stored_point(reading.turn, upright_x, upright_y);
  const int x = ek_clamp(at.x + reading.phase_x, 1, reading.mosaic.width - 2);
  const int y = ek_clamp(at.y + reading.phase_y, 1, reading.mosaic.height - 2);
  const int is_blue = (y ^ reading.mosaic.red.y) & 1, shift = reading.shift;
  int window[3][3] = {};

  /* The rows move up as they come, since nine loads at once would take too many registers. */
#pragma unroll 1
  for (int row = y - 1; row <= y + 1; row++)
#pragma unroll
    for (int i = 0; i < 3; i++) {
      window[0][i] = window[1][i];
      window[1][i] = window[2][i];
      window[2][i] = ek_stored_sample(&reading, layer.inputs, 0, x - reading.phase_x - 1 + i,
                                      row - reading.phase_y) >>
                     shift;
    }
  const EkRgb rgb =
      ek_demosaic(window[0], window[1], window[2], (x ^ reading.mosaic.red.x ^ is_blue) & 1);
  return {{(is_blue ? rgb.blue : rgb.red) << shift, rgb.green << shift,
           (is_blue ? rgb.red : rgb.blue) << shift}};
}

__device__ __forceinline__ Channels read_inputs(const EkLayer &layer, int x, int y)
{
  const EkLayerShape &shape = layer.shape;
  const EkReading &reading = shape.reading;
  const Channels rgb = reading.mosaic.width ? demosaic(layer, x, y) : Channels{};
  Channels in = {};

#pragma unroll 1
  for (int i = reading.n_inputs - 1; i >= 0; i--) {
    const EkRange &given = reading.inputs[i].range;
    const EkRange range = given.low == EK_ON_DEVICE ? *layer.device_range : given;
    int sample;

    if (reading.mosaic.width)
      sample = i == 0 ? rgb.of[0] : i == 1 ? rgb.of[1] : rgb.of[2];
    else if (shape.alpha_width && i == reading.n_colors)
      sample = ek_stored_alpha(&layer, x, y);
    else
      sample = ek_layer_sample(&layer, i, x, y);
    in = {{range.high ? ek_stretch(sample >> reading.shift, range) : sample, in.of[0], in.of[1],
           in.of[2]}};
  }
  return in;
}

/* Into `n_out` channels; what lies above them does not count. */
__device__ __noinline__ uint32_t convert(const EkReading &reading, int a, int b, int c, int n_out)
{
  const int inputs[3] = {a, b, c}, shift = reading.shift;
  const EkDepth depth = ek_reading_depth(&reading);

  switch (reading.conversion) {
  case EK_CONVERT_YUV_TO_RGB:
    return pack(ek_yuv_to_rgb(&reading.matrix, a, b, c));
  case EK_CONVERT_DEEP_YUV_TO_RGB:
    return pack(ek_deep_yuv_to_rgb(&reading.matrix, ek_deep_sample(a, depth),
                                   ek_deep_sample(b, depth), ek_deep_sample(c, depth)));
  case EK_CONVERT_MIX:
    return pack(mix(reading.mix, a, b, c, 255));
  case EK_CONVERT_PQ:
  case EK_CONVERT_HLG:
    return map_tones(mix(reading.mix, a >> shift, b >> shift, c >> shift, EK_SIGNAL_WHITE),
                     reading.conversion == EK_CONVERT_HLG, n_out);
  default:
    return ek_to_grey(&reading, inputs);
  }
}

/* Applies alpha, which follows them, to the colours. It changes nothing where it is 255. */
template <typename Apply>
__device__ __forceinline__ uint32_t apply_alpha(uint32_t pixel, int n_colors, Apply apply)
{
  const int alpha = byte_of(pixel, n_colors);
  if (alpha == 255)
    return pixel;

  uint32_t result = uint32_t(alpha) << 8 * n_colors;
#pragma unroll
  for (int c = 0; c < 3; c++)
    if (c < n_colors)
      result |= uint32_t(apply(c, byte_of(pixel, c), alpha)) << 8 * c;
  return result;
}

/* For a layer that is weighted or laid over its ground. */
__device__ __noinline__ uint32_t use_alpha(const EkLayerShape &shape, uint32_t pixel)
{
  const EkReading &reading = shape.reading;

  if (reading.lays_over)
    return apply_alpha(pixel, reading.n_channels, [&](int c, int value, int alpha) {
      return ek_lay_over(value, alpha, reading.ground[c], reading.premultiplied);
    });
  return apply_alpha(pixel, reading.n_channels - 1, [&](int c, int value, int alpha) {
    return ek_weigh(value, alpha, shape.neutral[c]);
  });
}

__device__ __noinline__ uint32_t unweigh(const EkLayerShape &shape, uint32_t pixel)
{
  return apply_alpha(pixel, shape.reading.n_channels - 1, [&](int c, int value, int alpha) {
    return ek_unweigh(value, alpha, shape.neutral[c]);
  });
}

__device__ __noinline__ uint32_t read_pixel(const EkLayer &layer, int x, int y)
{
  const EkReading &reading = layer.shape.reading;
  const Channels in = read_inputs(layer, x, y);
  const int n_out = reading.n_channels - ek_keeps_alpha(&reading);
  const uint32_t colors =
      reading.conversion ? convert(reading, in.of[0], in.of[1], in.of[2], n_out) : pack(in);

  if (reading.n_inputs == reading.n_colors)
    return colors;
  const uint32_t alpha = reading.n_colors == 1 ? in.of[1] : in.of[3];
  const uint32_t pixel =
      reading.conversion ? (colors & ((1U << 8 * n_out) - 1)) | alpha << 8 * n_out : colors;
  return layer.shape.weighted || reading.lays_over ? use_alpha(layer.shape, pixel) : pixel;
}

__device__ EkPosition warped_position(const EkWarp &warp, int x, int y)
{
  return ek_advance(ek_advance(warp.first, warp.across, x), warp.down, y);
}

__device__ __noinline__ int warp_sample(const EkLayer &layer, int input, EkPosition at)
{
  return ek_warped_sample(&layer, input, at);
}

} // namespace
