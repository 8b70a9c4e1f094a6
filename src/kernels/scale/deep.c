/* Filters on deep samples, in doubles: down, then across, with no rounding between. CUDA adds the
 * same terms in the same order. */
#include <string.h>

#include "arithmetic.h"
#include "lines.h"

/* Into a sum for each channel of each pixel that the taps read. */
static void filter_down(const EkLines *lines, double *sums, int y)
{
  const EkLayer *layer = lines->layer;
  const EkLayerShape *shape = &layer->shape;
  const EkTaps *across = &lines->plan->taps.x, *down = &lines->plan->taps.y;
  const int channels = shape->reading.n_channels, count = (across->end - across->first) * channels;

  memset(sums, 0, count * sizeof *sums);
  for (int tap = 0; tap < down->spans[y].count; tap++) {
    const int row = down->spans[y].first + tap;
    const double weight = ek_deep_weights(down, y)[tap];

    if (shape->reading.interleaved) {
      lines->kernels->add_deep(sums, ek_row(layer->inputs, row) + 2 * channels * across->first,
                               weight, shape->reading.low_byte, shape->reading.shift, count);
      continue;
    }
    for (int x = across->first, i = 0; x < across->end; x++)
      for (int c = 0; c < channels; c++)
        sums[i++] += weight * ek_deep_term(layer, c, x, row);
  }
}

static double filter_across(const double *sums, int step, const double *weights, int count)
{
  double sum = 0;
  for (ptrdiff_t tap = 0; tap < count; tap++)
    sum += weights[tap] * sums[tap * step];
  return sum;
}

void ek_draw_deep(EkCarver *carver, EkLines *lines, int start, int end)
{
  const EkLayer *layer = lines->layer;
  const EkLayerShape shape = layer->shape;
  const EkTaps taps = lines->plan->taps.x;
  const int channels = shape.reading.n_channels;
  double *sums = ek_carve(carver, sizeof *sums * channels * (taps.end - taps.first));

  for (int y = start; y < end && !ek_is_measuring(carver); y++) {
    filter_down(lines, sums, y);
    for (int c = 0; c < layer->target.count; c++) {
      const int step = layer->target.components[c].step;
      uint8_t *to = ek_target_at(&layer->target, c, layer->left, layer->top + y);

      for (int x = 0; x < shape.x.count; x++, to += step) {
        const double *pixels = sums + (taps.spans[x].first - taps.first) * channels;
        const double *weights = ek_deep_weights(&taps, x);
        const int count = taps.spans[x].count;

        ek_store_deep(
            to, &shape, c, filter_across(pixels + c, channels, weights, count),
            shape.weighted ? filter_across(pixels + channels - 1, channels, weights, count) : 0);
      }
    }
  }
}
