/* The scaling kernels' arguments and the shape of their grid. A block draws a tile of a layer's
 * canvas, and the grid's z runs through the layers, which have one method. */
#pragma once

#include "taps.h"

enum {
  EK_SCALE_TILE_WIDTH = 32,
  EK_SCALE_TILE_HEIGHT = 16,
  EK_SCALE_BLOCK_HEIGHT = 8, /* a thread has a column's results that are this far apart */
  EK_SCALE_LAUNCH_LAYERS = 5,
};

typedef struct EkDeviceLayer {
  EkLayer layer;
  EkTaps x, y;
} EkDeviceLayer;

typedef struct EkScaleArguments {
  EkDeviceLayer layers[EK_SCALE_LAUNCH_LAYERS];
} EkScaleArguments;

/* The part of the canvas that the grid covers. */
EK_SHARED EkRect ek_drawn_area(const EkLayer *layer)
{
  const EkRect canvas = {0, 0, layer->target.width, layer->target.height};
  const EkRect shown = {layer->left, layer->top, layer->shape.x.count, layer->shape.y.count};
  return layer->draws_around ? canvas : shown;
}
