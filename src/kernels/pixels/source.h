/* An image as an operation reads it, for the CPU and for CUDA. An input is a component that is
 * read, and a channel is what the operation gets.
 *
 *   inputs --- turn, demosaic --- bring to 8 bits --- convert --- lay over ---> channels */
#pragma once

#include "colors.h"
#include "turn.h"

typedef enum EkConversion {
  EK_CONVERT_NOTHING,
  EK_CONVERT_YUV_TO_RGB,
  EK_CONVERT_LUMA_TO_GREY,
  EK_CONVERT_RGB_TO_GREY,

  /* These take three inputs with all their bits. */
  EK_CONVERT_DEEP_YUV_TO_RGB,
  EK_CONVERT_MIX, /* to samples that are stored like the inputs */
  EK_CONVERT_PQ,  /* a mix gives the signal, which is tone-mapped; grey is its green */
  EK_CONVERT_HLG,
} EkConversion;

/* Where an input's samples lie in a row, in bytes. */
typedef struct EkSampleLayout {
  int32_t offset, step;
  int32_t row_size;
  int32_t shift_x, shift_y; /* from the channels' size to the input's */
  EkRange range;            /* that is stretched to 8 bits; {0, 0} takes the top 8 */
} EkSampleLayout;

/* A mosaic's three inputs are the same samples, and stand for its red, green and blue. */
typedef struct EkMosaic {
  int32_t width, height; /* 0 for any other image */
  EkPoint red;           /* the first such sample */
} EkMosaic;

/* All about a source but where it is. It is a part of a table's key, so it has no padding. */
typedef struct EkReading {
  int32_t n_inputs, n_channels;
  int32_t n_colors; /* of the inputs; one more is alpha */
  EkSampleLayout inputs[4];
  EkTurn turn;
  int32_t phase_x, phase_y; /* of the first stored pixel, within subsampled inputs or a mosaic */
  EkMosaic mosaic;

  int32_t input_size, output_size; /* of a sample; 16-bit channels stay as they are stored */
  int32_t low_byte, shift, depth;  /* of a 16-bit input */

  int32_t conversion;
  EkYuvWeights matrix;
  EkMix mix;

  /* Alpha is no channel, but lays the channels over `ground`. */
  uint8_t lays_over, ground[3];
  int32_t premultiplied;

  int32_t interleaved;   /* the channels stay in one row, in the order of the inputs */
  int32_t widest_window; /* of the CPU's pick(), which its tables are made for */
} EkReading;

typedef struct EkSource {
  EkReading reading;
  EkPlane planes[4]; /* of each input */
  int32_t width, height;
} EkSource;

/* The bits to drop from a stored sample to leave its top 8. */
EK_SHARED int ek_excess_bits(const EkReading *reading)
{
  return reading->shift + reading->depth - 8;
}

/* Whether 16-bit inputs are in the byte order that is not the host's. */
EK_SHARED bool ek_is_swapped(const EkReading *reading)
{
  return reading->low_byte != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

EK_SHARED EkDepth ek_reading_depth(const EkReading *reading)
{
  const EkDepth depth = {reading->input_size, reading->depth, reading->shift,
                         ek_is_swapped(reading)};
  return depth;
}

/* The bits of the sample at that address, in the host's byte order. */
EK_SHARED int ek_sample_at(const EkReading *reading, const uint8_t *at)
{
  return reading->input_size == 1 ? at[0] : at[reading->low_byte] | at[!reading->low_byte] << 8;
}

/* The same of an input, for the pixel that is stored at (x, y). */
EK_SHARED int ek_stored_sample(const EkReading *reading, const EkPlane planes[4], int input, int x,
                               int y)
{
  const EkSampleLayout *layout = &reading->inputs[input];
  const uint8_t *row = (const uint8_t *)planes[input].data +
                       ((y + reading->phase_y) >> layout->shift_y) * planes[input].stride;

  return ek_sample_at(
      reading, row + (((x + reading->phase_x) >> layout->shift_x) * layout->step + layout->offset));
}

EK_SHARED bool ek_keeps_alpha(const EkReading *reading)
{
  return reading->n_inputs > reading->n_colors && !reading->lays_over;
}

EK_SHARED bool ek_converts_all_bits(const EkReading *reading)
{
  return reading->conversion >= EK_CONVERT_DEEP_YUV_TO_RGB;
}

EK_SHARED bool ek_converts_to_grey(const EkReading *reading)
{
  return reading->conversion == EK_CONVERT_LUMA_TO_GREY ||
         reading->conversion == EK_CONVERT_RGB_TO_GREY;
}

/* One pixel's grey from its 8-bit inputs, for such a reading. */
EK_SHARED int ek_to_grey(const EkReading *reading, const int inputs[3])
{
  return reading->conversion == EK_CONVERT_RGB_TO_GREY
             ? ek_rgb_to_grey(inputs[0], inputs[1], inputs[2])
             : ek_luma_to_grey(&reading->matrix, inputs[0]);
}

#ifndef __CUDACC__
typedef enum EkReadAs {
  EK_READ_LUMA, /* grey, but Y keeps its range */
  EK_READ_GREY,
  EK_READ_RGB, /* a grey image gives one channel */
} EkReadAs;

/* The part `from` of an image as 8-bit channels. `alpha` adds its fourth component to RGB. */
EkSource ek_source_as(const EkImage *image, EkRect from, EkReadAs model, bool alpha);

/* The same part, with a channel for each bit of `components`, as it is stored and at its own size.
 * `from` starts on the format's grid. */
EkSource ek_source_of(const EkImage *image, EkRect from, unsigned components);

/* A picture as the colours of `dst`, which is 8-bit RGB or grey. Unlike Canny, it counts all bits
 * of deep samples. `alpha` adds that input. */
EkSource ek_source_converted(const EkPicture *picture, const EkImage *dst, bool alpha);

/* As ek_source_of(), in the matrix and range of `dst`, which has the picture's format. The colours
 * among `components` are Y, or U and V, or all three. */
EkSource ek_source_mixed(const EkPicture *picture, const EkImage *dst, unsigned components);
#endif
