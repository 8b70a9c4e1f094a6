/* The method of oriented crops. A row kernel takes the results whose samples lie well inside an
 * 8-bit source, and the others go one by one. */
#include <stdlib.h>

#include "arithmetic.h"
#include "lines.h"

static bool is_inside(const EkLayerShape *shape, EkPosition at)
{
  const EkSampleLayout *layout = shape->reading.inputs;
  const int64_t x = at.x >> EK_POSITION_BITS, y = at.y >> EK_POSITION_BITS;

  return x >= 0 && x + 1 < shape->x.source && x * layout->step + EK_WARP_READ <= layout->row_size &&
         y >= 0 && y + 1 < shape->y.source;
}

static bool shows_only_color(const EkLayer *layer, EkPosition at)
{
  const int64_t x = at.x >> EK_POSITION_BITS, y = at.y >> EK_POSITION_BITS;

  return layer->warp.border_mode == EK_BORDER_CONSTANT &&
         (x < -1 || x >= layer->shape.x.source || y < -1 || y >= layer->shape.y.source);
}

static bool suits_kernel(const EkLayer *layer)
{
  return layer->shape.reading.input_size == 1 &&
         llabs(layer->inputs->stride) < INT32_MAX / (layer->shape.y.source + 1);
}

/* A CPU does not foresee reads along a slope, so those of a later row of results are fetched. */
static ptrdiff_t bytes_ahead(const EkLayer *layer)
{
  const EkPosition later = ek_advance((EkPosition){0}, layer->warp.down, 6);

  return (ptrdiff_t)((later.y >> EK_POSITION_BITS) * layer->inputs->stride +
                     (later.x >> EK_POSITION_BITS) * layer->shape.reading.inputs->step);
}

static void sample_one(const EkLayer *layer, uint8_t *const channels[4], EkPosition first, int x)
{
  const EkReading *reading = &layer->shape.reading;
  const EkPosition at = ek_advance(first, layer->warp.across, x);
  const bool is_color = shows_only_color(layer, at);

  for (int c = 0; c < reading->n_channels; c++) {
    const int sample =
        is_color ? layer->warp.outside[c] << reading->shift : ek_warped_sample(layer, c, at);

    if (reading->input_size == 1)
      channels[c][x] = (uint8_t)sample;
    else
      ek_store_deep(channels[c] + 2 * x, &layer->shape, sample);
  }
}

void ek_draw_warped(EkCarver *carver, const EkLayer *layer, EkIsa isa, int start, int end)
{
  const EkLayerShape *shape = &layer->shape;
  const EkScaleRows kernels = ek_scale_rows(isa);
  const EkPosition across = layer->warp.across;
  uint8_t *pixels = ek_carve_rows(carver, 1, sizeof(uint32_t) * shape->x.count), *channels[4] = {0};
  const bool has_kernel = suits_kernel(layer);
  const ptrdiff_t ahead = has_kernel ? bytes_ahead(layer) : 0;
  EkWriter writer;

  for (int c = 0; c < shape->reading.n_channels; c++)
    channels[c] = ek_carve_rows(carver, 1, (size_t)shape->reading.input_size * shape->x.count);
  ek_writer_init(&writer, carver, &layer->target, layer->left, shape->x.count, isa);

  for (int y = start; y < end && !ek_is_measuring(carver); y++) {
    const EkPosition first = ek_advance(layer->warp.first, layer->warp.down, y);
    int left = 0, right = shape->x.count;

    while (left < right && !(has_kernel && is_inside(shape, ek_advance(first, across, left))))
      sample_one(layer, channels, first, left++);
    while (left < right && !is_inside(shape, ek_advance(first, across, right - 1)))
      sample_one(layer, channels, first, --right);
    if (left < right) {
      uint8_t *by_place[4] = {0};

      for (int c = 0; c < shape->reading.n_channels; c++)
        by_place[shape->reading.inputs[c].offset] = channels[c] + left;
      kernels.warp(pixels, *layer->inputs, shape->reading.inputs->step,
                   ek_advance(first, across, left), across, right - left, ahead);
      writer.kernels.split(by_place, pixels, sizeof(uint32_t), right - left);
    }
    ek_write_row(&writer, layer->top + y, channels);
  }
}
