#include "input.h"

#include <limits.h>
#include <string.h>

static EkSides sides_of(int size, int width, EkBorderMode mode)
{
  EkSides sides = {.radius = size / 2};
  for (int i = 0; width && i < sides.radius; i++) {
    sides.left[i] = ek_border_index(-1 - i, width, mode);
    sides.right[i] = ek_border_index(width + i, width, mode);
  }
  return sides;
}

void ek_input_init(EkInput *input, EkCarver *carver, const EkImage *src,
                   const EkCannyParams *params, EkRange range, EkIsa isa)
{
  const EkSource source = ek_canny_source(src, params->color);
  const int width = src->width;

  *input = (EkInput){
      .rows = ek_input_rows(isa),
      .src = src,
      .params = params,
      .n_channels = source.reading.n_channels,
      .window_y = INT_MIN,
      .line_end = EK_LINE_END_BLOCKS * ek_isa_block_size(isa),
      .sides = sides_of(params->aperture, width, params->border_mode),
      .blur_sides = sides_of(params->blur, width, EK_BORDER_REFLECT101),
  };
  for (int c = 0; c < input->n_channels; c++) {
    input->rings[c] = ek_carve_ring(carver, 1 + params->aperture, width);
    input->sharp.row[c] = ek_carve_rows(carver, params->blur > 0, width);
    input->sums[c] = ek_carve_ring(carver, params->blur, 2 * ek_padded_pitch(width));
  }
  for (int i = 0; i < params->blur; i++)
    input->summed_y[i] = -1;
  ek_reader_for_rows(&input->reader, carver, &source, range, isa);
  input->in_place = input->rows.reads_inner && input->reader.is_plain && input->n_channels == 1 &&
                    width >= 2 * input->line_end;
}

/* A copy of a constant size needs no call. */
enum {
  PIECE = EK_LINE_END_BLOCKS * EK_MIN_BLOCK_SIZE
};

/* Returns channel 0's inner row. */
static const uint8_t *read_line(const EkInput *input, const EkChannels *to, int y)
{
  const int last = input->src->width - input->line_end;

  if (!input->in_place) {
    uint8_t *const rgb[3] = {to->row[2], to->row[1], to->row[0]};
    ek_read_row(&input->reader, y, input->n_channels == 3 ? rgb : to->row);
    return to->row[0];
  }
  const uint8_t *row = ek_row(&input->reader.planes[0], y);
  uint8_t *ends = to->row[0];
  for (int x = 0, end = input->line_end; x < end; x += PIECE) {
    memcpy(ends + x, row + x, PIECE);
    memcpy(ends + last + x, row + last + x, PIECE);
  }
  return row;
}

static EkLine line_of(const EkChannels *rows, int channel, const uint8_t *inner)
{
  return (EkLine){rows->row[channel], channel ? rows->row[channel] : inner};
}

EK_INLINE void fill_sides(const EkInput *input, const EkChannels *rows, const EkSides *sides)
{
  const int width = input->src->width;
  const uint8_t constant = input->params->border_value;

  for (int c = 0; c < input->n_channels; c++)
    for (int i = 0; i < sides->radius; i++) {
      uint8_t *row = rows->row[c];
      row[-1 - i] = sides->left[i] < 0 ? constant : row[sides->left[i]];
      row[width + i] = sides->right[i] < 0 ? constant : row[sides->right[i]];
    }
}

/* The reflected rows lie within `size` consecutive ones, so no two of them share a place. */
static void read_blurred_row(EkInput *input, const EkChannels *to, int y)
{
  const int size = input->params->blur, width = input->src->width;
  const uint8_t *sums[3][EK_MAX_WINDOW];

  for (int i = 0; i < size; i++) {
    const int row = ek_border_index(y - size / 2 + i, input->src->height, EK_BORDER_REFLECT101);
    const int place = row % size;
    const bool known = input->summed_y[place] == row;
    const uint8_t *inner = known ? NULL : read_line(input, &input->sharp, row);

    if (!known)
      fill_sides(input, &input->sharp, &input->blur_sides);
    for (int c = 0; c < input->n_channels; c++) {
      uint8_t *own = input->sums[c].rows + place * input->sums[c].pitch;
      if (!known)
        input->rows.blur_across(own, line_of(&input->sharp, c, inner), size, width);
      sums[c][i] = own;
    }
    input->summed_y[place] = row;
  }
  for (int c = 0; c < input->n_channels; c++)
    input->rows.blur_down(to->row[c], sums[c], size, width);
}

/* Row y, which may lie in the border, joins the window at its bottom. */
static void push_row(EkInput *input, int y)
{
  const EkCannyParams *params = input->params;
  const int row = ek_border_index(y, input->src->height, params->border_mode);
  EkChannels to = {{ek_ring_push(&input->rings[0])}};

  for (int c = 1; c < input->n_channels; c++)
    to.row[c] = ek_ring_push(&input->rings[c]);

  const uint8_t *inner = to.row[0];
  if (row < 0)
    for (int c = 0; c < input->n_channels; c++)
      memset(to.row[c], params->border_value, input->src->width);
  else if (params->blur)
    read_blurred_row(input, &to, row);
  else
    inner = read_line(input, &to, row);
  fill_sides(input, &to, &input->sides);

  for (int c = 0; c < input->n_channels; c++) {
    for (int i = 0; i < EK_MAX_WINDOW; i++)
      input->window[c][i] = input->window[c][i + 1];
    input->window[c][params->aperture] = line_of(&to, c, inner);
  }
}

void ek_input_move(EkInput *input, int y)
{
  const int size = input->params->aperture, last = y + size / 2;

  for (int row = y == input->window_y + 1 ? last : last + 1 - size; row <= last; row++)
    push_row(input, row);
  input->window_y = y;
}
