/* Filters on deep samples, in doubles: down, then across, with no rounding between. CUDA adds the
 * same terms in the same order. */
#include <string.h>

#include "arithmetic.h"
#include "lines.h"

/* A sum for each channel of each pixel that the taps read. They lie as the samples of lines do. */
typedef struct {
  double *at;
  int width, step, channel_step;
  uint8_t *rows[4]; /* unless the source is read in place */
} Sums;

static void add_row(EkLines *lines, const Sums *sums, int y, double weight)
{
  const EkLayer *layer = lines->layer;
  const EkReading *reading = &layer->shape.reading;
  const int first = lines->plan->taps.x.first, count = sums->width * sums->step;

  if (layer->shape.weighted) {
    for (int c = 0; c < reading->n_channels; c++)
      for (int x = 0; x < sums->width; x++)
        sums->at[c * sums->width + x] += weight * ek_deep_term(layer, c, first + x, y);
  } else if (ek_filters_in_place(&layer->shape)) {
    lines->kernels->add_deep(sums->at, ek_row(layer->inputs, y) + 2 * sums->step * first, weight,
                             reading->low_byte, reading->shift, count);
  } else {
    ek_lines_read(lines, y, 1, sums->rows);
    for (int i = 0; i < lines->plan->n_lines; i++)
      lines->kernels->add_deep(sums->at + i * count, sums->rows[i], weight, reading->low_byte,
                               reading->shift, count);
  }
}

static void filter_down(EkLines *lines, const Sums *sums, int y)
{
  const EkTaps *down = &lines->plan->taps.y;

  memset(sums->at, 0, sizeof *sums->at * sums->width * lines->layer->shape.reading.n_channels);
  for (int tap = 0; tap < down->spans[y].count; tap++)
    add_row(lines, sums, down->spans[y].first + tap, ek_deep_weights(down, y)[tap]);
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
  const int width = taps.end - taps.first;
  Sums sums = {ek_carve(carver, sizeof(double) * channels * width), width,
               lines->plan->line_channels, .channel_step = shape.reading.interleaved ? 1 : width};
  uint8_t *result[4];

  ek_carve_line_rows(carver, lines, sums.rows, lines->read_size);
  ek_carve_line_rows(carver, lines, result, lines->written_size);
  for (int y = start; y < end && !ek_is_measuring(carver); y++) {
    filter_down(lines, &sums, y);
    for (int c = 0; c < layer->target.count; c++) {
      const int step = 2 * sums.step;
      uint8_t *to = shape.reading.interleaved ? result[0] + 2 * c : result[c];

      for (int x = 0; x < shape.x.count; x++, to += step) {
        const double *pixels = sums.at + (taps.spans[x].first - taps.first) * sums.step;
        const double *alphas = pixels + (channels - 1) * sums.channel_step;
        const double *weights = ek_deep_weights(&taps, x);
        const int count = taps.spans[x].count;
        const double sum = filter_across(pixels + c * sums.channel_step, sums.step, weights, count);
        const double alpha = shape.weighted ? filter_across(alphas, sums.step, weights, count) : 0;

        ek_store_deep(to, &shape, ek_deep_result(&shape, c, sum, alpha));
      }
    }
    ek_lines_write(lines, y, result);
  }
}
