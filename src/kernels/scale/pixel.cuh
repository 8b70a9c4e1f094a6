/* One upright pixel of a layer's source, as a word with an 8-bit channel in each byte. */
#pragma once

#include "arithmetic.h"

namespace
{

__device__ const EkToneTables tone_tables = {
#include "tone_tables.h"
};

struct Channels {
  int of[4];
};

__device__ uint32_t pack(const Channels &channels)
{
  return channels.of[0] | channels.of[1] << 8 | channels.of[2] << 16 |
         uint32_t(channels.of[3]) << 24;
}

__device__ uint32_t pack(EkRgb rgb)
{
  return rgb.red | rgb.green << 8 | rgb.blue << 16;
}

__device__ int byte_of(uint32_t pixel, int channel)
{
  return int(pixel >> 8 * channel & 255);
}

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
__device__ uint32_t map_levels(uint32_t pixel, int n_channels)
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
  int window[3][3];

#pragma unroll
  for (int i = 0; i < 9; i++)
    window[i / 3][i % 3] =
        ek_stored_sample(&reading, layer.inputs, 0, x - reading.phase_x - 1 + i % 3,
                         y - reading.phase_y - 1 + i / 3) >>
        shift;
  const EkRgb rgb =
      ek_demosaic(window[0], window[1], window[2], (x ^ reading.mosaic.red.x ^ is_blue) & 1);
  return {{(is_blue ? rgb.blue : rgb.red) << shift, rgb.green << shift,
           (is_blue ? rgb.red : rgb.blue) << shift}};
}

__device__ __forceinline__ Channels read_inputs(const EkLayer &layer, int x, int y)
{
  const EkLayerShape &shape = layer.shape;
  const EkReading &reading = shape.reading;
  Channels in = reading.mosaic.width ? demosaic(layer, x, y) : Channels{};

#pragma unroll
  for (int i = 0; i < 4; i++)
    if (i < reading.n_inputs) {
      if (shape.alpha_width && i == reading.n_colors)
        in.of[i] = ek_stored_alpha(&layer, x, y);
      else if (!reading.mosaic.width)
        in.of[i] = ek_layer_sample(&layer, i, x, y);
      if (reading.inputs[i].range.high)
        in.of[i] = ek_stretch(in.of[i] >> reading.shift, reading.inputs[i].range);
    }
  return in;
}

/* Into `n_out` channels; what lies above them does not count. */
__device__ __forceinline__ uint32_t convert(const EkReading &reading, const Channels &in, int n_out)
{
  const int a = in.of[0], b = in.of[1], c = in.of[2], shift = reading.shift;
  const EkDepth depth = ek_reading_depth(&reading);

  switch (reading.conversion) {
  case EK_CONVERT_NOTHING:
    return pack(in);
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
    return ek_to_grey(&reading, in.of);
  }
}

__device__ __forceinline__ uint32_t read_pixel(const EkLayer &layer, int x, int y)
{
  const EkReading &reading = layer.shape.reading;
  const Channels in = read_inputs(layer, x, y);
  const int n_out = reading.n_channels - ek_keeps_alpha(&reading);
  const uint32_t colors = convert(reading, in, n_out);

  if (reading.n_inputs == reading.n_colors || (!reading.conversion && !reading.lays_over))
    return colors;
  const int alpha = reading.n_colors == 1 ? in.of[1] : in.of[3];
  if (!reading.lays_over)
    return (colors & ((1U << 8 * n_out) - 1)) | uint32_t(alpha) << 8 * n_out;

  Channels laid = {};
#pragma unroll
  for (int c = 0; c < 3; c++)
    laid.of[c] = ek_lay_over(byte_of(colors, c), alpha, reading.ground[c], reading.premultiplied);
  return pack(laid);
}

} // namespace
