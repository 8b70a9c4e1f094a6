#include "source.h"

#include <math.h>

#include "core/image.h"

EkYuvWeights ek_yuv_weights(const EkMeaning *meaning, int depth)
{
  static const struct {
    double kr, kb;
  } matrices[] = {
      [EK_MATRIX_BT601] = {0.299, 0.114},    [EK_MATRIX_BT709] = {0.2126, 0.0722},
      [EK_MATRIX_BT2020] = {0.2627, 0.0593}, [EK_MATRIX_SMPTE240M] = {0.212, 0.087},
      [EK_MATRIX_FCC] = {0.3, 0.11},
  };
  const bool full_range = meaning->range == EK_YUV_FULL;
  const double kr = matrices[meaning->matrix].kr, kb = matrices[meaning->matrix].kb;
  const double kg = 1 - kr - kb;
  const int extra_bits = depth > 8 ? EK_DEEP_BITS - 8 : 0;
  const double full = 255.0 * (1 << (depth - 8)) / ((1 << depth) - 1);
  const double luma = full_range ? full : 255.0 / 219, chroma = full_range ? full : 255.0 / 224;
  const double red = 2 * (1 - kr) * chroma, blue = 2 * (1 - kb) * chroma;
  const double weights[] = {luma, red, -blue * kb / kg, -red * kr / kg, blue};
  EkYuvWeights matrix = {.black = full_range ? 0 : 16 << extra_bits};

  if (depth == 8 && !full_range &&
      meaning->matrix == EK_MATRIX_BT601) /* OpenCV's, from three decimals */
    return (EkYuvWeights){16, {1220542, 1673527, -409993, -852492, 2116026}};
  for (int i = 0; i < EK_COUNT(weights); i++)
    matrix.weights[i] = (int32_t)lrint(weights[i] * (1 << (EK_MATRIX_BITS - extra_bits)));
  return matrix;
}

EkSource ek_source_of(const EkImage *image, EkRect from, unsigned components)
{
  const EkFormat *format = &image->format;
  const EkSize grid = ek_format_grid(format);
  const int phase_x = from.x % grid.width, phase_y = from.y % grid.height;
  const EkImage part = ek_image_view(image, (EkRect){from.x - phase_x, from.y - phase_y,
                                                     phase_x + from.width, phase_y + from.height});
  const int size = ek_sample_size(format->type);
  const bool host_is_big = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  EkSource source = {.reading = {.phase_x = phase_x,
                                 .phase_y = phase_y,
                                 .input_size = size,
                                 .output_size = size,
                                 .low_byte = (format->type == EK_SAMPLE_U16_SWAPPED) != host_is_big,
                                 .shift = format->shift,
                                 .depth = ek_format_depth(format)},
                     .width = from.width,
                     .height = from.height};
  int count = 0;

  for (int c = 0; c < format->n_components; c++) {
    const EkComponent *component = &format->components[c];
    if (!(components >> c & 1))
      continue;
    source.planes[count] = part.planes[component->plane];
    source.reading.inputs[count++] =
        (EkSampleLayout){component->offset * size, component->step * size,
                         .row_size = (int)ek_plane_row_size(&part, component->plane)};
  }
  source.reading.n_inputs = source.reading.n_channels = count;
  return source;
}

static EkConversion conversion_for(const EkFormat *format, EkReadAs model)
{
  if (format->rgb)
    return model == EK_READ_RGB ? EK_CONVERT_NOTHING : EK_CONVERT_RGB_TO_GREY;
  if (format->n_components < 3 || model == EK_READ_LUMA)
    return EK_CONVERT_NOTHING;
  return model == EK_READ_RGB ? EK_CONVERT_YUV_TO_RGB : EK_CONVERT_LUMA_TO_GREY;
}

EkSource ek_source_as(const EkImage *image, EkRect from, EkReadAs model, bool alpha)
{
  const EkFormat *format = &image->format;
  const EkConversion conversion = conversion_for(format, model);
  const int n_colors = format->rgb || conversion == EK_CONVERT_YUV_TO_RGB ? 3 : 1;
  EkSource source = ek_source_of(image, from, ((1U << n_colors) - 1) | (unsigned)alpha << 3);
  EkReading *reading = &source.reading;

  reading->output_size = 1;
  reading->conversion = conversion;
  if (conversion == EK_CONVERT_RGB_TO_GREY)
    reading->n_channels = 1;
  else if (conversion != EK_CONVERT_NOTHING)
    reading->matrix = ek_yuv_weights(&image->meaning, 8);
  for (int c = 0; c < n_colors; c++) {
    reading->inputs[c].shift_x = format->components[c].shift_x;
    reading->inputs[c].shift_y = format->components[c].shift_y;
  }
  return source;
}

EkSource ek_source_in_full(const EkImage *image, EkRect from, EkReadAs model, bool alpha)
{
  EkSource source = ek_source_as(image, from, model, alpha);
  EkReading *reading = &source.reading;
  const int extra_bits = reading->depth - 8;

  if (reading->input_size == 1)
    return source;
  reading->range = (EkRange){0, (1 << reading->depth) - 1};
  if (reading->conversion == EK_CONVERT_YUV_TO_RGB) {
    reading->conversion = EK_CONVERT_DEEP_YUV_TO_RGB;
    reading->matrix = ek_yuv_weights(&image->meaning, reading->depth);
  } else if (reading->conversion == EK_CONVERT_LUMA_TO_GREY) {
    reading->conversion = EK_CONVERT_NOTHING;
    if (image->meaning.range == EK_YUV_LIMITED)
      reading->range = (EkRange){16 << extra_bits, 235 << extra_bits};
  }
  return source;
}
