#include "precise_input.h"

#include <limits.h>

/* Its rows are rows of floats, as precise_rows.h has them. */
static EkRing carve_ring(EkCarver *carver, int depth, int width)
{
  return ek_carve_ring(carver, depth, ek_round_up(width, EK_ROW_MARGIN) * sizeof(float));
}

static float *carve_with_rims(EkCarver *carver, int width)
{
  float *row = ek_carve_floats(carver, width + 2 * EK_MAX_BLUR_RADIUS);
  return row ? row + EK_MAX_BLUR_RADIUS : NULL;
}

void ek_precise_input_init(EkPreciseInput *input, EkCarver *carver, const EkImage *src,
                           const EkCannyJob *job, EkCountScale scale, EkIsa isa)
{
  const EkSource source = ek_canny_source(src, src->format.rgb);
  const int width = src->width, radius = job->blur.radius;

  *input = (EkPreciseInput){
      .rows = ek_precise_rows(isa),
      .params = job->params,
      .blur = &job->blur,
      .scale = scale,
      .width = width,
      .height = src->height,
      .n_channels = job->params->color ? 3 : 1,
      .columns_y = INT_MIN,
      .window_y = INT_MIN,
  };
  ek_reader_for_rows(&input->reader, carver, &source, (EkRange){0, 0}, isa);
  for (int i = 0; i < source.reading.n_inputs; i++) {
    input->samples[i] = ek_carve_rows(carver, source.reading.input_size, width);
    if (source.reading.n_inputs > input->n_channels)
      input->colors[i] = ek_carve_floats(carver, width);
  }
  for (int c = 0; c < input->n_channels; c++) {
    EkPreciseChannel *channel = &input->channels[c];

    channel->lines = carve_ring(carver, job->params->aperture, width);
    if (!radius)
      continue;
    channel->sharp = carve_ring(carver, 2 * radius + EK_BLURRED_AT_ONCE, width);
    for (int i = 0; i < EK_BLURRED_AT_ONCE; i++)
      channel->columns[i] = carve_with_rims(carver, width);
  }
  for (int i = 0; i < EK_COUNT(input->sharp_y); i++)
    input->sharp_y[i] = -1;
}

/* Finds row y of each component, with no gaps between its samples. */
static void read_samples(const EkPreciseInput *input, const uint8_t *samples[3], int y)
{
  const EkReader *reader = &input->reader;
  const bool splits = reader->reading.input_size == 1 && !reader->is_plain;

  if (splits)
    ek_read_row(reader, y, input->samples);
  for (int i = 0; i < reader->reading.n_inputs; i++) {
    const EkSampleLayout *layout = &reader->reading.inputs[i];
    const uint8_t *row = ek_row(&reader->planes[i], y) + layout->offset;
    const bool in_place = layout->step == reader->reading.input_size;

    samples[i] = in_place ? row : input->samples[i];
    for (ptrdiff_t x = 0; !in_place && !splits && x < input->width; x++)
      memcpy(input->samples[i] + 2 * x, row + x * layout->step, 2);
  }
}

static void read_counts(const EkPreciseInput *input, float *const to[3], int y)
{
  const EkReading *reading = &input->reader.reading;
  const bool to_grey = reading->n_inputs > input->n_channels;
  const uint8_t *samples[3];

  read_samples(input, samples, y);
  for (int i = 0; i < reading->n_inputs; i++)
    input->rows.count(to_grey ? input->colors[i] : to[input->n_channels - 1 - i], samples[i],
                      ek_reading_depth(reading), &input->scale, input->width);
  if (to_grey)
    input->rows.grey(to[0], (const float *const *)input->colors, input->width);
}

static void fill_sides(float *row, int width, int radius, EkBorderMode mode, float constant)
{
  for (int i = 0; i < radius; i++) {
    const int left = ek_border_index(-1 - i, width, mode);
    const int right = ek_border_index(width + i, width, mode);
    row[-1 - i] = left < 0 ? constant : row[left];
    row[width + i] = right < 0 ? constant : row[right];
  }
}

/* Blurs the rows from y on down. The reflected rows lie within as many consecutive ones as the ring
 * holds, so no two of them share a place. */
static void blur_columns(EkPreciseInput *input, int y)
{
  const int radius = input->blur->radius, depth = 2 * radius + EK_BLURRED_AT_ONCE;
  const float *windows[3][EK_MAX_BLUR_WINDOW];

  for (int i = 0; i < depth; i++) {
    const int row = ek_border_index(y - radius + i, input->height, EK_BORDER_REFLECT101);
    float *places[3] = {NULL};

    for (int c = 0; c < input->n_channels; c++)
      windows[c][i] = places[c] = (float *)ek_ring_place(&input->channels[c].sharp, row);
    if (input->sharp_y[row % depth] != row)
      read_counts(input, places, row);
    input->sharp_y[row % depth] = row;
  }
  for (int c = 0; c < input->n_channels; c++)
    input->rows.blur_down(input->channels[c].columns, windows[c], input->blur, input->width);
  input->columns_y = y;
}

static void read_blurred(EkPreciseInput *input, float *const to[3], int y)
{
  if (y < input->columns_y || y >= input->columns_y + EK_BLURRED_AT_ONCE)
    blur_columns(input, y);
  for (int c = 0; c < input->n_channels; c++) {
    float *columns = input->channels[c].columns[y - input->columns_y];
    fill_sides(columns, input->width, input->blur->radius, EK_BORDER_REFLECT101, 0);
    input->rows.blur_across(to[c], columns, input->blur, input->width);
  }
}

/* Row y, which may lie in the border, joins the window at its bottom. */
static void push_row(EkPreciseInput *input, int y)
{
  const EkCannyParams *params = input->params;
  const int row = ek_border_index(y, input->height, params->border_mode);
  const float constant = ek_border_count(params->border_value, &input->scale);
  float *to[3] = {NULL};

  for (int c = 0; c < input->n_channels; c++) {
    to[c] = (float *)ek_ring_push(&input->channels[c].lines);
    for (int x = 0; row < 0 && x < input->width; x++)
      to[c][x] = constant;
  }
  if (row >= 0 && input->blur->radius)
    read_blurred(input, to, row);
  else if (row >= 0)
    read_counts(input, to, row);

  for (int c = 0; c < input->n_channels; c++) {
    const float **window = input->channels[c].window;

    fill_sides(to[c], input->width, params->aperture / 2, params->border_mode, constant);
    for (int i = 0; i + 1 < EK_MAX_WINDOW; i++)
      window[i] = window[i + 1];
    window[params->aperture - 1] = to[c];
  }
}

void ek_precise_input_move(EkPreciseInput *input, int y)
{
  const int size = input->params->aperture, last = y + size / 2;

  for (int row = y == input->window_y + 1 ? last : last + 1 - size; row <= last; row++)
    push_row(input, row);
  input->window_y = y;
}
