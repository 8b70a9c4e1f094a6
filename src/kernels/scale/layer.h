/* A layer is the components of a picture that are scaled together, since they have one size and
 * depend on each other or share a plane. C and CUDA sources share this.
 *
 *   source --- read ---> channels --- weigh by alpha, scale, unweigh --- write ---> target */
#pragma once

#include "pixels/source.h"
#include "pixels/target.h"
#include "warp.h"

enum {
  EK_MAX_LAYERS = 4,
  EK_FILTER_SPLINE = EK_FILTER_OPENCV_LINEAR + 1, /* the cubic B-spline, which blurs */
  EK_ON_DEVICE = -1,                              /* starts a range that the host has not seen */
};

typedef enum EkScaleMethod {
  EK_SCALE_NEAREST, /* one sample, of any depth */
  EK_SCALE_BLEND,   /* OpenCV's two taps, on bytes */
  EK_SCALE_FILTER,  /* Pillow's fixed point, on bytes */
  EK_SCALE_DEEP,    /* doubles: down, then across */
  EK_SCALE_WARP,    /* four samples wherever `warp` says, with no tables */
} EkScaleMethod;

typedef struct EkScaleAxis {
  int32_t source, result; /* samples in the whole picture */
  int32_t start, count;   /* the results that are shown */
  int32_t lead;           /* sample this many eighths of (1 - source / result) further along */
} EkScaleAxis;

/* All that a layer's tables depend on. It is their key, so it has no padding. */
typedef struct EkLayerShape {
  EkScaleAxis x, y;
  int32_t filter, method;
  EkReading reading;

  /* The channels are HLG's signal, and are tone-mapped after scaling, where they are fewer. */
  int32_t maps_tones_last;

  /* The last channel is alpha, and the others count by it, as distances from `neutral`. For chroma
   * it is the largest of a block of the stored alpha plane. */
  int32_t weighted, neutral[3];
  int32_t block_x, block_y, alpha_width, alpha_height;
} EkLayerShape;

typedef struct EkLayer {
  EkLayerShape shape;
  EkPlane inputs[4]; /* from the corner of the picture's source */
  EkTarget target;   /* the canvas */
  int32_t left, top; /* of the results that are shown, on the canvas */
  EkWarp warp;
  bool draws_around;
  uint32_t around[4];          /* for each of the target's components, as it is stored */
  const EkRange *device_range; /* for the inputs whose range starts at EK_ON_DEVICE */
} EkLayer;

#ifndef __CUDACC__
/* Makes a canvas a tensor: pictures are drawn as samples of `format`, which become values as they
 * are written. */
typedef struct EkValueCanvas {
  EkFormat format;
  EkColor ground; /* the border's colour in that format */
  EkTensorParams params;
} EkValueCanvas;

/* The canvas that pictures are converted for. `values` may be NULL. */
static inline EkImage ek_canvas_of_samples(const EkImage *canvas, const EkValueCanvas *values)
{
  EkImage samples = *canvas;
  samples.format = values ? values->format : canvas->format;
  return samples;
}

typedef struct EkLayerStyle {
  int filter;
  EkBorderMode border_mode;
  const EkColor *border;       /* in the canvas's format */
  bool draws_around;           /* that is also written wherever the picture is not */
  const EkValueCanvas *values; /* or NULL */
} EkLayerStyle;

/* Whether the canvas has to be 8-bit RGB or grey for it. */
bool ek_picture_is_converted(const EkPicture *picture, const EkImage *canvas);

/* Whether its samples go onto the canvas as they are, and lie there as they are stored. */
bool ek_picture_is_unchanged(const EkPicture *picture, const EkImage *canvas);

static inline bool ek_rect_is_empty(EkRect rect)
{
  return rect.width <= 0 || rect.height <= 0;
}

/* What a canvas of that size shows of the picture. */
EkRect ek_shown_part(const EkPicture *picture, int width, int height);

/* Gives the layers that draw `picture`, a part of which must lie on the canvas `stored`, and
 * their count. */
int ek_layers(EkLayer layers[EK_MAX_LAYERS], const EkImage *stored, const EkPicture *picture,
              const EkLayerStyle *style);
#endif
