#include "source.h"

#include <string.h>

#include "core/parts.h"
#include "tone.h"
#include "weights.h"

enum {
  COLORS = 7, /* as sets of components */
  ALPHA = 8,
};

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
  source.reading.n_colors = __builtin_popcount(components & COLORS);
  return source;
}

/* Each chroma sample then serves all its pixels. The first input is component 0. */
static void share_chroma(EkReading *reading, const EkFormat *format)
{
  for (int c = 0; c < reading->n_colors; c++) {
    reading->inputs[c].shift_x = format->components[c].shift_x;
    reading->inputs[c].shift_y = format->components[c].shift_y;
  }
}

/* Repeats the first input until there are three colours. */
static void make_three_colors(EkSource *source)
{
  EkReading *reading = &source->reading;

  for (; reading->n_colors < 3; reading->n_colors++, reading->n_inputs++) {
    memmove(reading->inputs + 1, reading->inputs, reading->n_inputs * sizeof *reading->inputs);
    memmove(source->planes + 1, source->planes, reading->n_inputs * sizeof *source->planes);
  }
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
  EkSource source = ek_source_of(image, from, ((1U << n_colors) - 1) | (alpha ? ALPHA : 0));
  EkReading *reading = &source.reading;

  reading->output_size = 1;
  reading->conversion = conversion;
  if (conversion == EK_CONVERT_RGB_TO_GREY)
    reading->n_channels = 1 + alpha;
  else if (conversion != EK_CONVERT_NOTHING)
    reading->matrix = ek_yuv_weights(&image->meaning, 8);
  share_chroma(reading, format);
  return source;
}

/* Conversion =================================================================================== */

/* All of the mosaic can be read, since a pixel's neighbours count. */
static EkSource mosaic_source(const EkImage *image, EkRect from, bool grey)
{
  EkSource source = ek_source_as(image, ek_image_rect(image), EK_READ_RGB, false);
  EkReading *reading = &source.reading;

  make_three_colors(&source);
  reading->n_channels = grey ? 1 : 3;
  reading->conversion = grey ? EK_CONVERT_RGB_TO_GREY : EK_CONVERT_NOTHING;
  reading->phase_x = from.x;
  reading->phase_y = from.y;
  reading->mosaic = (EkMosaic){image->width, image->height, {0, 0}};
  for (int site = 0; site < 4; site++)
    if (ek_part_component((EkPart){site / 2, 2, image->meaning.bayer}, site % 2) == 0)
      reading->mosaic.red = (EkPoint){site % 2, site / 2};
  return source;
}

static void map_tones(EkSource *source, const EkImage *image, bool grey)
{
  make_three_colors(source);
  source->reading.conversion =
      image->meaning.transfer == EK_TRANSFER_PQ ? EK_CONVERT_PQ : EK_CONVERT_HLG;
  source->reading.mix = ek_mix_to_signal(image, grey, EK_SIGNAL_WHITE);
}

/* Inputs that are no colours, or no luma, are left alone. */
static void stretch_colors(EkReading *reading, const EkImage *image, EkRange range)
{
  const bool is_yuv = ek_is_yuv(&image->format);

  if (reading->input_size > 1 || range.low != 0 || range.high != 255)
    for (int i = 0; i < (is_yuv ? 1 : reading->n_colors); i++)
      reading->inputs[i].range = range;
  if (reading->conversion == EK_CONVERT_LUMA_TO_GREY)
    reading->conversion = EK_CONVERT_NOTHING;
  if (reading->conversion != EK_CONVERT_YUV_TO_RGB)
    return;

  reading->matrix.black = 0;
  reading->matrix.weights[0] = 1 << EK_MATRIX_BITS;
  for (int i = 1; reading->input_size > 1 && i < 3; i++)
    reading->inputs[i].range = (EkRange){0, 255 << (reading->depth - 8)};
}

EkSource ek_source_converted(const EkPicture *picture, const EkImage *dst, bool alpha)
{
  const EkImage *image = picture->source;
  const bool grey = !dst->format.rgb;
  EkSource source = image->meaning.bayer ? mosaic_source(image, picture->from, grey)
                                         : ek_source_as(image, picture->from,
                                                        grey ? EK_READ_GREY : EK_READ_RGB, alpha);
  EkReading *reading = &source.reading;
  const bool is_deep = reading->input_size > 1;

  if (alpha && is_deep)
    reading->inputs[reading->n_colors].range = (EkRange){0, (1 << reading->depth) - 1};

  if (picture->range.high) {
    stretch_colors(reading, image, picture->range);
  } else if (image->meaning.transfer != dst->meaning.transfer) {
    map_tones(&source, image, grey);
  } else if (is_deep && reading->conversion == EK_CONVERT_YUV_TO_RGB) {
    reading->conversion = EK_CONVERT_DEEP_YUV_TO_RGB;
    reading->matrix = ek_yuv_weights(&image->meaning, reading->depth);
  } else if (is_deep || !ek_is_yuv(&image->format)) {
    stretch_colors(reading, image, ek_black_and_white(image));
  }
  return source;
}

/* Luma depends on chroma, but not the reverse, so chroma's first input has no weight. */
EkSource ek_source_mixed(const EkPicture *picture, const EkImage *dst, unsigned components)
{
  const bool has_first = components & 1;
  EkSource source =
      ek_source_of(picture->source, picture->from, has_first ? components | COLORS : components);
  EkReading *reading = &source.reading;

  reading->conversion = EK_CONVERT_MIX;
  reading->n_channels = __builtin_popcount(components);
  reading->mix = ek_mix_between(dst, picture->source);
  if (has_first) {
    share_chroma(reading, &dst->format);
    return source;
  }
  make_three_colors(&source);
  memmove(reading->mix.weights[0], reading->mix.weights[1], 2 * sizeof *reading->mix.weights);
  return source;
}
