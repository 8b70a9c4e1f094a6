/* Pillow's filters on bytes. Strips of the source are filtered across into a ring, and each row of
 * the result is filtered down from there. */
#include "core/ring.h"
#include "lines.h"

enum {
  PIECE_COLUMNS = 512, /* a strip is turned in pieces of about this many, which stay in the cache */
  MOST_PIECE_RESULTS = 128,
};

typedef struct {
  EkLines *lines;
  int line_pitch; /* a row of the ring holds all lines */
  EkRing ring;
  uint8_t *columns, *filtered;
  uint8_t *read[EK_MAX_STRIP_ROWS][4]; /* unless the source is read in place */
} Strips;

/* One line of a strip, and where its channels lie in it. */
typedef struct {
  const uint8_t *rows[EK_MAX_STRIP_ROWS];
  int origin; /* the pixel that the rows start with */
  int step, size, offsets[4];
} Input;

/* Reading a strip's rows at once defeats a CPU's own prefetching, so the next strip of the source
 * is fetched row by row while this one is filtered. */
typedef struct {
  const EkPlane *plane;
  int row, end;    /* of the plane */
  int start, size; /* the bytes of a row that count */
  int done, lines; /* in this row, and for each result */
} Fetch;

static Fetch start_fetch(const EkLines *lines, int line, int top)
{
  const EkLayerShape *shape = &lines->layer->shape;
  const EkSampleLayout *samples = &shape->reading.inputs[line];
  const EkTaps *across = &lines->plan->taps.x;
  const int strip_rows = lines->kernels->strip_rows;
  const int end = ek_min(top + 2 * strip_rows, lines->plan->taps.y.end);
  Fetch fetch = {&lines->layer->inputs[line], (top + strip_rows) >> samples->shift_y,
                 end >> samples->shift_y, (across->first >> samples->shift_x) * samples->step,
                 .size = ((across->end - across->first) >> samples->shift_x) * samples->step};

  if (!ek_reads_stored_rows(&shape->reading))
    fetch.end = 0;
  fetch.lines = ek_div_up(ek_div_up(fetch.size, EK_ALIGN) * (strip_rows >> samples->shift_y),
                          shape->x.count * lines->plan->line_channels);
  return fetch;
}

/* The next share, for `count` results. One that passes the end of a row goes on in memory. */
static EkAhead next_fetch(Fetch *fetch, int count)
{
  if (fetch->row >= fetch->end)
    return (EkAhead){0};

  const EkAhead ahead = {(uintptr_t)ek_row(fetch->plane, fetch->row) + fetch->start + fetch->done,
                         fetch->lines};
  const ptrdiff_t stride = fetch->plane->stride;
  fetch->done += count * fetch->lines * EK_ALIGN;
  for (; fetch->done >= fetch->size && fetch->row < fetch->end; fetch->row++)
    fetch->done = stride > 0 && fetch->done > stride ? fetch->done - (int)stride : 0;
  return ahead;
}

static Input find_input(const Strips *strips, int line, int top)
{
  const EkLines *lines = strips->lines;
  const EkLayerShape *shape = &lines->layer->shape;
  const EkScalePlan *plan = lines->plan;
  const int strip_rows = lines->kernels->strip_rows;
  const int last = ek_min(plan->taps.y.end - top, strip_rows) - 1;
  Input input = {{0}, plan->taps.x.first, plan->line_channels, lines->read_size, {0, 1, 2, 3}};

  if (!ek_filters_in_place(shape)) {
    for (int y = 0; y < strip_rows; y++)
      input.rows[y] = strips->read[ek_min(y, last)][line];
    return input;
  }
  input.origin = 0;
  input.step = shape->reading.inputs[line].step;
  input.size = shape->reading.inputs[line].row_size;
  for (int c = 0; c < plan->line_channels; c++)
    input.offsets[c] = shape->reading.inputs[line + c].offset;
  for (int y = 0; y < strip_rows; y++)
    input.rows[y] = ek_row(&lines->layer->inputs[line], top + ek_min(y, last));
  return input;
}

static int results_per_piece(const EkScaleAxis *axis, int step)
{
  const int64_t fitting = (int64_t)PIECE_COLUMNS * axis->result / ((int64_t)axis->source * step);
  const int most = fitting < MOST_PIECE_RESULTS ? (int)fitting : MOST_PIECE_RESULTS;
  return ek_max(most / EK_SQUARE_SIDE, 1) * EK_SQUARE_SIDE;
}

static void filter_piece(const Strips *strips, const Input *input, Fetch *fetch, int first,
                         int count)
{
  const EkScaleRows *kernels = strips->lines->kernels;
  const EkTaps *taps = &strips->lines->plan->taps.x;
  const int channels = strips->lines->plan->line_channels;
  int left = taps->end, right = 0;

  for (const EkTapSpan *span = taps->spans + first; span < taps->spans + first + count; span++) {
    left = ek_min(left, span->first);
    right = ek_max(right, span->first + span->count);
  }
  const int start = (left - input->origin) * input->step;
  const int end = ek_min((right - input->origin) * input->step, input->size);
  strips->lines->reader.kernels.to_columns(strips->columns, kernels->strip_rows, input->rows,
                                           kernels->strip_rows, start, end - start, 2 * EK_ALIGN);
  for (int c = 0; c < channels; c++)
    kernels->filter_across(strips->filtered + c * kernels->strip_rows, channels,
                           strips->columns + input->offsets[c] * kernels->strip_rows, input->step,
                           left, taps, first, count, next_fetch(fetch, count));
}

static void filter_strip(Strips *strips, int top)
{
  EkLines *lines = strips->lines;
  const EkLayerShape *shape = &lines->layer->shape;
  const int channels = lines->plan->line_channels;
  const int strip_rows = lines->kernels->strip_rows;
  const int n_rows = ek_min(lines->plan->taps.y.end - top, strip_rows);
  uint8_t *out[EK_MAX_STRIP_ROWS];

  for (int y = 0; y < strip_rows; y++)
    out[y] = ek_ring_place(&strips->ring, top + y);
  for (int y = 0; y < n_rows && !ek_filters_in_place(shape); y++)
    ek_lines_read(lines, top + y, 2, strips->read[y]);

  for (int line = 0; line < lines->plan->n_lines; line++) {
    const Input input = find_input(strips, line, top);
    const int most = results_per_piece(&shape->x, input.step);
    Fetch fetch = start_fetch(lines, line, top);

    for (int first = 0; first < shape->x.count; first += most) {
      const int count = ek_min(most, shape->x.count - first);
      filter_piece(strips, &input, &fetch, first, count);
      lines->kernels->to_rows(out, line * strips->line_pitch + first * channels, strips->filtered,
                              count * channels);
    }
  }
}

static void carve_strips(EkCarver *carver, Strips *strips, EkLines *lines)
{
  const EkScalePlan *plan = lines->plan;
  const int strip_rows = lines->kernels->strip_rows;
  int widest = lines->read_size;

  for (int i = 0; ek_filters_in_place(&lines->layer->shape) && i < plan->n_lines; i++)
    widest = ek_max(widest, lines->layer->shape.reading.inputs[i].row_size);
  strips->lines = lines;
  strips->line_pitch = (int)ek_round_up(lines->written_size, lines->reader.block_size);
  strips->ring = ek_carve_ring(carver, plan->taps.y.stride + strip_rows,
                               (size_t)plan->n_lines * strips->line_pitch);
  /* With room for a pixel after the last. */
  strips->columns = ek_carve(carver, (size_t)(widest + 2 * 4) * strip_rows);
  strips->filtered = ek_carve(carver, (size_t)strip_rows * 4 * MOST_PIECE_RESULTS);
  for (int y = 0; y < strip_rows; y++)
    ek_carve_line_rows(carver, lines, strips->read[y], lines->read_size);
}

void ek_draw_filtered(EkCarver *carver, EkLines *lines, int start, int end)
{
  const EkTaps *taps = &lines->plan->taps.y;
  Strips strips;

  carve_strips(carver, &strips, lines);
  const int size = lines->plan->n_lines * strips.line_pitch;
  const uint8_t **rows = (const uint8_t **)ek_carve(carver, taps->stride * sizeof *rows);
  uint8_t *result[4] = {ek_carve_rows(carver, 1, size)};
  if (ek_is_measuring(carver))
    return;

  /* Dropped taps can make a later span start earlier. */
  int next_strip = taps->end;
  for (int y = start; y < end; y++)
    next_strip = ek_min(next_strip, taps->spans[y].first);
  for (int i = 1; i < lines->plan->n_lines; i++)
    result[i] = result[0] + i * strips.line_pitch;

  for (int y = start; y < end; y++) {
    const EkTapSpan span = taps->spans[y];
    const int n_pairs = ek_div_up(span.count, 2);

    for (; next_strip < span.first + span.count; next_strip += lines->kernels->strip_rows)
      filter_strip(&strips, next_strip);
    for (int tap = 0; tap < 2 * n_pairs; tap++)
      rows[tap] = ek_ring_place(&strips.ring, span.first + tap);
    lines->kernels->filter_down(result[0], rows, ek_tap_pairs(taps, y), n_pairs, size);
    ek_lines_write(lines, y, result);
  }
}
