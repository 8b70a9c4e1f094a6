#include "input.h"

#include <limits.h>
#include <string.h>

static bool is_read_as_stored(const EkInput *input)
{
  return input->src->format.type == EK_SAMPLE_U8 && !input->range.high;
}

void ek_input_init(EkInput *input, EkCarver *carver, const EkImage *src,
                   const EkCannyParams *params, EkRange range, EkIsa isa)
{
  const EkFormat *format = &src->format;
  const int width = src->width;

  *input = (EkInput){
      .rows = ek_input_rows(isa),
      .src = src,
      .params = params,
      .range = range,
      .n_channels = params->color ? 3 : 1,
      .window_y = INT_MIN,
  };
  for (int c = 0; c < input->n_channels; c++) {
    input->rings[c] = ek_carve_ring(carver, params->aperture, width);
    input->sharp[c] = ek_carve_ring(carver, params->blur, width);
  }
  for (int i = 0; i < params->blur; i++)
    input->sharp_y[i] = -1;
  for (int c = 0; format->rgb && !params->color && c < 3; c++)
    input->rgb[c] = ek_carve_rows(carver, 1, width);
  if (params->blur || !is_read_as_stored(input))
    input->work = ek_carve_rows(carver, 4, width);
}

static void read_samples(const EkInput *input, uint8_t *to, const uint8_t *from, int count)
{
  const EkFormat *format = &input->src->format;
  if (is_read_as_stored(input))
    memcpy(to, from, count);
  else if (input->range.high)
    input->rows.stretch(to, from, format, input->range, count);
  else
    input->rows.narrow(to, from, ek_format_excess_bits(format),
                       format->type == EK_SAMPLE_U16_SWAPPED, count);
}

/* Takes the channels of one plane's row apart; those with no row in `to` are dropped. */
static void read_interleaved(const EkInput *input, uint8_t *const to[4], const uint8_t *from,
                             int step)
{
  if (!is_read_as_stored(input)) {
    read_samples(input, input->work, from, input->src->width * step);
    from = input->work;
  }
  input->rows.split(to, from, step, input->src->width);
}

static void read_row(const EkInput *input, const EkChannels *to, int y)
{
  const EkFormat *format = &input->src->format;
  uint8_t *by_plane[4][4] = {0};
  int steps[4] = {0};

  for (int c = 0; c < ek_components_read(format); c++) {
    const EkComponent *component = &format->components[c];
    uint8_t *row = input->rgb[0] ? input->rgb[c] : to->row[input->n_channels - 1 - c];
    steps[component->plane] = component->step;
    by_plane[component->plane][component->offset] = row;
    if (component->step == 1)
      read_samples(input, row, ek_row(&input->src->planes[component->plane], y), input->src->width);
  }
  for (int plane = 0; plane < 4; plane++)
    if (steps[plane] > 1)
      read_interleaved(input, by_plane[plane], ek_row(&input->src->planes[plane], y), steps[plane]);
  if (input->rgb[0])
    input->rows.grey(to->row[0], input->rgb, input->src->width);
}

static void fill_sides(const EkInput *input, const EkChannels *rows, int radius, EkBorderMode mode)
{
  const int width = input->src->width;
  for (int i = 0; i < radius; i++) {
    const int left = ek_border_index(-1 - i, width, mode);
    const int right = ek_border_index(width + i, width, mode);
    for (int c = 0; c < input->n_channels; c++) {
      uint8_t *row = rows->row[c];
      row[-1 - i] = left < 0 ? input->params->border_value : row[left];
      row[width + i] = right < 0 ? input->params->border_value : row[right];
    }
  }
}

/* The reflected rows lie within `size` consecutive ones, so no two of them share a place. */
static void read_blurred_row(EkInput *input, const EkChannels *to, int y)
{
  const int size = input->params->blur;
  const uint8_t *window[3][EK_MAX_WINDOW];

  for (int i = 0; i < size; i++) {
    const int row = ek_border_index(y - size / 2 + i, input->src->height, EK_BORDER_REFLECT101);
    EkChannels sharp = {0};

    for (int c = 0; c < input->n_channels; c++)
      window[c][i] = sharp.row[c] = ek_ring_place(&input->sharp[c], row);
    if (input->sharp_y[row % size] != row) {
      input->sharp_y[row % size] = row;
      read_row(input, &sharp, row);
      fill_sides(input, &sharp, size / 2, EK_BORDER_REFLECT101);
    }
  }
  for (int c = 0; c < input->n_channels; c++)
    input->rows.blur(to->row[c], window[c], size, input->work, input->src->width);
}

/* Row y, which may lie in the border, replaces the window's oldest. */
static void push_row(EkInput *input, int y)
{
  const EkCannyParams *params = input->params;
  const int row = ek_border_index(y, input->src->height, params->border_mode);
  EkChannels to = {0};

  for (int c = 0; c < input->n_channels; c++)
    to.row[c] = ek_ring_push(&input->rings[c]);
  if (row < 0)
    for (int c = 0; c < input->n_channels; c++)
      memset(to.row[c], params->border_value, input->src->width);
  else if (params->blur)
    read_blurred_row(input, &to, row);
  else
    read_row(input, &to, row);
  fill_sides(input, &to, params->aperture / 2, params->border_mode);
}

void ek_input_move(EkInput *input, int y)
{
  const int size = input->params->aperture, last = y + size / 2;

  for (int row = y == input->window_y + 1 ? last : last + 1 - size; row <= last; row++)
    push_row(input, row);
  input->window_y = y;

  for (int c = 0; c < input->n_channels; c++)
    for (int i = 0; i < size; i++)
      input->window[c][i] = ek_ring_row(&input->rings[c], size - 1 - i);
}

const uint8_t *ek_input_upcoming(const EkInput *input)
{
  const EkImage *src = input->src;
  const int y = input->window_y + 1 + input->params->aperture / 2 + input->params->blur / 2;
  return ek_row(&src->planes[src->format.components[0].plane], ek_min(y, src->height - 1));
}
