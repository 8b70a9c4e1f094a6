/* A layer is the components of a picture that are scaled together, since they have one size and
 * depend on each other or share a plane. C and CUDA sources share this.
 *
 *   inputs --- convert ---> channels --- weigh by alpha, scale, unweigh ---> outputs */
#pragma once

#include "core/common.h"

enum {
  EK_MAX_LAYERS = 4,
  EK_FILTER_SPLINE = EK_FILTER_OPENCV_LINEAR + 1, /* the cubic B-spline, which blurs */
  EK_CHANNEL_OPAQUE = 4,                          /* in place of a channel: 255 */
};

typedef enum EkScaleMethod {
  EK_SCALE_NEAREST, /* one sample, of any depth */
  EK_SCALE_BLEND,   /* OpenCV's two taps, on bytes */
  EK_SCALE_FILTER,  /* Pillow's fixed point, on bytes */
  EK_SCALE_DEEP,    /* doubles: down, then across */
} EkScaleMethod;

typedef enum EkConversion {
  EK_CONVERT_NOTHING,
  EK_CONVERT_TO_RGB,
  EK_CONVERT_TO_GREY,
} EkConversion;

typedef struct EkScaleAxis {
  int32_t source, result; /* samples in the whole picture */
  int32_t start, count;   /* the results that are shown */
  int32_t lead;           /* sample this many eighths of (1 - source / result) further along */
} EkScaleAxis;

/* Where a component's samples lie in a row, in bytes. */
typedef struct EkSampleLayout {
  int32_t offset, step;
  int32_t row_size;
  int32_t shift_x, shift_y; /* from the layer's size to the component's */
} EkSampleLayout;

/* Weights of 2^20. To RGB: Y; V in red; U and V in green; U in blue. To grey: one for each input.
 */
typedef struct EkMatrix {
  int32_t black, weights[5];
} EkMatrix;

/* All that a layer's tables depend on. It is their key, so it has no padding. */
typedef struct EkLayerShape {
  EkScaleAxis x, y;
  int32_t filter, method, conversion;
  EkMatrix matrix;

  int32_t n_inputs, n_channels, n_outputs;
  EkSampleLayout inputs[4], outputs[4];
  int32_t channel_of[4];    /* for each output */
  int32_t interleaved;      /* input i goes to byte or word i of a pixel, and both are one plane */
  int32_t phase_x, phase_y; /* of the first pixel, within subsampled inputs */

  int32_t input_size, output_size; /* of a sample */
  int32_t low_byte, shift, depth;  /* of a deep input */

  /* The last channel is alpha, and the others count by it, as distances from `neutral`. For chroma
   * it is the largest of a block of the alpha plane. */
  int32_t weighted, neutral[3];
  int32_t block_x, block_y, alpha_width, alpha_height;
} EkLayerShape;

typedef struct EkLayer {
  EkLayerShape shape;
  EkPlane inputs[4], outputs[4]; /* from the corners of the picture's source and of the canvas */
  int32_t left, top;             /* of the results that are shown, on the canvas */
  int32_t width, height;         /* of the canvas */
  bool has_spare_luma;           /* see ek_fill_spare_luma() */
  bool draws_around;
  uint16_t around[4]; /* for each output, its bytes from the lowest address up */
} EkLayer;

#ifndef __CUDACC__
bool ek_picture_is_converted(const EkPicture *picture, const EkFormat *format);

static inline bool ek_rect_is_empty(EkRect rect)
{
  return rect.width <= 0 || rect.height <= 0;
}

/* What a canvas of that size shows of the picture. */
EkRect ek_shown_part(const EkPicture *picture, int width, int height);

/* Gives the layers that draw `picture`, a part of which must lie on the canvas, and their count. */
int ek_layers(EkLayer layers[EK_MAX_LAYERS], const EkImage *canvas, const EkPicture *picture,
              int filter, const EkColor *around);
#endif
