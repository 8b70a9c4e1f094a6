#include "lines.h"

#include <string.h>

#include "arithmetic.h"

/* Whether the top 8 bits of a deep sample straddle its bytes. */
static bool needs_words(const EkLayerShape *shape)
{
  return shape->input_size > shape->output_size && shape->shift + shape->depth < 16;
}

static int picked_size(const EkLayerShape *shape)
{
  return needs_words(shape) ? 2 : shape->output_size;
}

/* The plan ===================================================================================== */

/* In the order pixel, channel, tap, byte. Words are picked with their low byte first. */
static void list_offsets(EkPicks *picks, const EkScalePlan *plan, const EkSampleLayout *inputs)
{
  const EkLayerShape *shape = &plan->taps.shape;
  const EkTaps *taps = &plan->taps.x;
  const bool whole = plan->taps.method == EK_SCALE_FILTER;
  const int n_taps = plan->taps.method == EK_SCALE_BLEND ? 2 : 1, size = picked_size(shape);
  const int pixel_size = plan->line_channels * n_taps * size;
  const int n_pixels = whole ? taps->end - taps->first : shape->x.count;
  const int last = shape->x.source - 1, phase = shape->phase_x;
  const int first_byte = shape->input_size == shape->output_size ? 0
                         : needs_words(shape)                    ? shape->low_byte
                                                                 : !shape->low_byte;

  picks->count = n_pixels * pixel_size;
  for (int place = 0; place < pixel_size; place++) {
    const EkSampleLayout samples = inputs[place / size / n_taps];
    const int tap = place / size % n_taps, offset = samples.offset + (place % size ^ first_byte);

    for (int i = 0; i < n_pixels; i++) {
      const int x = whole ? taps->first + i : ek_min(taps->spans[i].first + tap, last);
      picks->offsets[i * pixel_size + place] =
          ((x + phase) >> samples.shift_x) * samples.step + offset;
    }
  }
}

/* A signed byte holds 127 at most, so the weight 2048 is 127 * 16 + 16. */
static void split_blend_weights(const EkScalePlan *plan)
{
  uint8_t *high = plan->high, *low = plan->low;

  for (int i = 0; i < plan->taps.shape.x.count; i++) {
    const EkTapPair *pair = ek_tap_pairs(&plan->taps.x, i);
    const int weights[2] = {ek_tap_weight(pair, 0), ek_tap_weight(pair, 1)};

    for (int place = 0; place < 2 * plan->line_channels; place++, high++) {
      *high = (uint8_t)ek_min(weights[place % 2] / 16, 127);
      *low++ = (uint8_t)(weights[place % 2] - 16 * *high);
    }
  }
}

static bool picks_twice(const EkPicks *picks, int size)
{
  for (int i = 0; i + size < picks->count; i += 2 * size)
    if (picks->offsets[i] != picks->offsets[i + size])
      return false;
  return true;
}

void ek_make_scale_plan(EkCarver *carver, const void *key)
{
  const EkLayerShape *shape = key;
  EkScalePlan spare;
  EkScalePlan *plan = (EkScalePlan *)ek_carve_taps(carver, shape, &spare, sizeof spare);
  const int n_picks = shape->interleaved ? 1 : shape->n_inputs;

  plan->n_lines = shape->interleaved ? 1 : shape->n_channels;
  plan->line_channels = shape->interleaved ? shape->n_channels : 1;
  plan->n_read = 0;
  if (ek_filters_in_place(shape))
    return;

  const int most = plan->line_channels * (shape->method == EK_SCALE_FILTER  ? shape->x.source
                                          : shape->method == EK_SCALE_BLEND ? 2 * shape->x.count
                                                                            : shape->x.count);
  plan->high = ek_carve_rows(carver, 1, most);
  plan->low = ek_carve_rows(carver, 1, most);
  for (int i = 0; i < n_picks; i++)
    plan->picks[i] = ek_carve_picks(carver, most * picked_size(shape));
  if (ek_is_measuring(carver))
    return;

  for (int i = 0; i < n_picks; i++) {
    list_offsets(&plan->picks[i], plan, &shape->inputs[i]);
    ek_picks_finish(&plan->picks[i], shape->inputs[i].row_size);
  }
  plan->n_read = plan->picks[0].count / picked_size(shape);
  plan->pairs_share_chroma = shape->conversion == EK_CONVERT_TO_RGB &&
                             picks_twice(&plan->picks[1], picked_size(shape)) &&
                             picks_twice(&plan->picks[2], picked_size(shape));
  if (plan->taps.method == EK_SCALE_BLEND)
    split_blend_weights(plan);
}

EkLines ek_carve_lines(EkCarver *carver, const EkLayer *layer, const EkScalePlan *plan,
                       const EkScaleRows *kernels)
{
  const EkLayerShape *shape = &layer->shape;
  EkLines lines = {layer, plan, kernels, plan->n_read * shape->output_size,
                   .written_size = shape->x.count * plan->line_channels * shape->output_size};

  for (int i = 0; i < EK_COUNT(lines.unconverted); i++) {
    lines.unconverted[i] = lines.picked[i] = ek_carve_rows(carver, 1, plan->n_read);
    lines.unconverted_row[i] = -1;
  }
  lines.terms = ek_carve_rows(carver, EK_TERMS_SIZE, plan->n_read);
  lines.words = ek_carve_rows(carver, 1, 2 * (size_t)plan->n_read);
  lines.merged = ek_carve_rows(carver, 4, shape->x.count);
  lines.opaque = ek_carve_rows(carver, 1, shape->x.count);
  if (lines.opaque)
    memset(lines.opaque, 255, shape->x.count);
  return lines;
}

void ek_carve_line_rows(EkCarver *carver, const EkLines *lines, uint8_t *rows[4], size_t size)
{
  for (int i = 0; i < 4; i++)
    rows[i] = i < lines->plan->n_lines ? ek_carve_rows(carver, 1, size) : NULL;
}

/* Alpha ======================================================================================== */

static bool is_opaque(const uint8_t *alpha, int count)
{
  uint8_t all = 255;
  for (int x = 0; x < count; x++)
    all &= alpha[x];
  return all == 255;
}

static void weigh(uint8_t *restrict line, const uint8_t *restrict alpha, int neutral, int count)
{
  for (int x = 0; x < count; x++)
    line[x] = (uint8_t)ek_weigh(line[x], alpha[x], neutral);
}

static void unweigh(uint8_t *restrict line, const uint8_t *restrict alpha, int neutral, int count)
{
  for (int x = 0; x < count; x++)
    if (alpha[x] != 255)
      line[x] = (uint8_t)ek_unweigh(line[x], alpha[x], neutral);
}

static void apply_alpha(const EkLayerShape *shape, uint8_t *const lines[4], int count,
                        void (*apply)(uint8_t *, const uint8_t *, int, int))
{
  const int last = shape->n_channels - 1;

  if (shape->weighted && !is_opaque(lines[last], count))
    for (int c = 0; c < last; c++)
      apply(lines[c], lines[last], shape->neutral[c], count);
}

/* Reading ====================================================================================== */

static void cut_to_top_bits(uint8_t *restrict out, const uint8_t *restrict words, int shift,
                            int depth, int count)
{
  for (ptrdiff_t x = 0; x < count; x++)
    out[x] = (uint8_t)ek_top_bits(words[2 * x] | words[2 * x + 1] << 8, shift, depth);
}

static void pick_row(const EkLines *lines, int input, int row_number, int ahead, uint8_t *out)
{
  const EkLayerShape *shape = &lines->layer->shape;
  const EkPicks *picks = &lines->plan->picks[input];
  const uint8_t *row = ek_row(&lines->layer->inputs[input], row_number);
  uint8_t *picked = needs_words(shape) ? lines->words : out;

  if (picks->is_run)
    memcpy(picked, row + picks->offsets[0], picks->count);
  else
    lines->kernels->pick(picked, row, ahead * lines->layer->inputs[input].stride, picks);
  if (picked != out)
    cut_to_top_bits(out, picked, shape->shift, shape->depth, lines->plan->n_read);
}

/* Returns whether the row is a new one. */
static bool read_unconverted(EkLines *lines, int input, int row_number, int ahead)
{
  const EkPicks *picks = &lines->plan->picks[input];
  const int end = picks->offsets[0] + (int)ek_round_up(picks->count, EK_MAX_VECTOR_SIZE);

  if (lines->unconverted_row[input] == row_number)
    return false;
  lines->unconverted_row[input] = row_number;
  if (picks->is_run && lines->layer->shape.input_size == 1 &&
      end <= lines->layer->shape.inputs[input].row_size)
    lines->unconverted[input] =
        ek_row(&lines->layer->inputs[input], row_number) + picks->offsets[0];
  else
    pick_row(lines, input, row_number, ahead, lines->picked[input]);
  return true;
}

static void convert(const EkLines *lines, uint8_t *const out[4], bool new_chroma)
{
  const EkScaleRows *kernels = lines->kernels;
  const EkMatrix *matrix = &lines->layer->shape.matrix;
  const uint8_t *const *in = lines->unconverted;
  const int count = lines->plan->n_read;

  if (lines->layer->shape.conversion == EK_CONVERT_TO_GREY) {
    kernels->to_grey(out[0], in, matrix, count); /* an input that is not there has no weight */
  } else if (lines->plan->pairs_share_chroma && kernels->chroma_terms) {
    if (new_chroma)
      kernels->chroma_terms(lines->terms, in[1], in[2], matrix, count);
    kernels->add_luma(out, in[0], lines->terms, matrix, count);
  } else {
    kernels->to_rgb(out, in, matrix, count);
  }
}

void ek_lines_read(EkLines *lines, int y, int ahead, uint8_t *const out[4])
{
  const EkLayerShape *shape = &lines->layer->shape;
  const int count = lines->plan->n_read;
  bool new_chroma = false;

  for (int i = 0; i < (shape->interleaved ? 1 : shape->n_inputs); i++) {
    const int row_number = (y + shape->phase_y) >> shape->inputs[i].shift_y;
    const int rows_ahead = ((y + ahead + shape->phase_y) >> shape->inputs[i].shift_y) - row_number;

    if (shape->alpha_width && i == shape->n_inputs - 1)
      for (int x = 0; x < count; x++)
        out[i][x] = (uint8_t)ek_stored_alpha(lines->layer, lines->plan->taps.x.first + x, y);
    else if (shape->conversion && i < EK_COUNT(lines->picked))
      new_chroma |= read_unconverted(lines, i, row_number, rows_ahead) && i > 0;
    else
      pick_row(lines, i, row_number, rows_ahead, out[i]);
  }
  if (shape->conversion)
    convert(lines, out, new_chroma);
  apply_alpha(shape, out, count, weigh);
}

/* Writing ====================================================================================== */

static void write_spaced(uint8_t *to, const uint8_t *line, int step, int size, int count)
{
  if (step == size)
    memcpy(to, line, (size_t)count * size);
  else
    for (int byte = 0; byte < size; byte++)
      for (ptrdiff_t x = 0; x < count; x++)
        to[x * step + byte] = line[x * size + byte];
}

/* Whether the outputs are the bytes of one plane's pixels. */
static bool can_merge(const EkLayer *layer)
{
  const int count = layer->shape.n_outputs;
  bool can = count > 1 && layer->shape.outputs[0].step == count && layer->shape.output_size == 1;

  for (int i = 1; i < count; i++)
    can &= layer->outputs[i].data == layer->outputs[0].data;
  return can;
}

void ek_lines_write(const EkLines *lines, int y, uint8_t *const in[4])
{
  const EkLayer *layer = lines->layer;
  const EkLayerShape *shape = &layer->shape;
  const int count = shape->x.count;
  const bool merges = can_merge(layer);
  uint8_t *by_place[4] = {0};

  if (shape->interleaved) {
    memcpy(ek_output_start(layer, 0, y), in[0], lines->written_size);
    return;
  }
  apply_alpha(shape, in, count, unweigh);
  for (int i = 0; i < shape->n_outputs; i++) {
    uint8_t *line =
        shape->channel_of[i] == EK_CHANNEL_OPAQUE ? lines->opaque : in[shape->channel_of[i]];
    if (merges)
      by_place[shape->outputs[i].offset] = line;
    else
      write_spaced(ek_output_start(layer, i, y), line, shape->outputs[i].step, shape->output_size,
                   count);
  }
  if (merges) {
    uint8_t *row = ek_output_start(layer, 0, y) - shape->outputs[0].offset;
    const bool whole_vectors = count % EK_MAX_VECTOR_SIZE == 0;

    lines->kernels->merge(whole_vectors ? row : lines->merged, by_place, shape->n_outputs, count);
    if (!whole_vectors)
      memcpy(row, lines->merged, (size_t)count * shape->n_outputs);
  }
  if (layer->has_spare_luma && layer->left + count == layer->width)
    ek_fill_spare_luma(ek_row(&layer->outputs[0], layer->top + y), layer->width,
                       shape->outputs[0].offset);
}
