/* Pillow's filters on bytes. Strips of the source are filtered across into a ring, and each row of
 * the result is filtered down from there. A strip is filtered by quads where the plan has them, and
 * otherwise turned on its side. */
#include "core/ring.h"
#include "lines.h"

enum {
  PIECE_COLUMNS = 512, /* a strip is turned in pieces of about this many, which stay in the cache */
  MOST_PIECE_RESULTS = 128,
};

typedef struct {
  EkLines *lines;
  EkLineLayout layouts[4];
  bool by_quads;
  int height;
  int line_pitch; /* a row of the ring holds all lines */
  EkRing ring;
  uint8_t *columns, *filtered;
  uint8_t *read[EK_MAX_STRIP_ROWS][4]; /* unless the source is read in place */
} Strips;

/* One line of a strip, and where its channels lie in it. */
typedef struct {
  const uint8_t *rows[EK_MAX_STRIP_ROWS];
  EkLineLayout layout;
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
  const bool in_place = ek_filters_in_place(&lines->layer->shape);
  const int last = ek_min(lines->plan->taps.y.end - top, strips->height) - 1;
  Input input;

  input.layout = strips->layouts[line];
  for (int y = 0; y < strips->height; y++)
    input.rows[y] = in_place ? ek_row(&lines->layer->inputs[line], top + ek_min(y, last))
                             : strips->read[ek_min(y, last)][line];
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
  const EkLineLayout *layout = &input->layout;
  int left = taps->end, right = 0;

  for (const EkTapSpan *span = taps->spans + first; span < taps->spans + first + count; span++) {
    left = ek_min(left, span->first);
    right = ek_max(right, span->first + span->count);
  }
  const int start = (left - layout->origin) * layout->step;
  const int end = ek_min((right - layout->origin) * layout->step, layout->size);
  strips->lines->reader.kernels.to_columns(strips->columns, kernels->strip_rows, input->rows,
                                           kernels->strip_rows, start, end - start, 2 * EK_ALIGN);
  for (int c = 0; c < channels; c++)
    kernels->filter_across(strips->filtered + c * kernels->strip_rows, channels,
                           strips->columns + layout->offsets[c] * kernels->strip_rows, layout->step,
                           left, taps, first, count, next_fetch(fetch, count));
}

static void filter_turned(const Strips *strips, uint8_t *const *out, const Input *input,
                          Fetch fetch)
{
  const EkLines *lines = strips->lines;
  const EkScaleAxis *axis = &lines->layer->shape.x;
  const int most = results_per_piece(axis, input->layout.step);
  const int channels = lines->plan->line_channels;

  for (int first = 0; first < axis->count; first += most) {
    const int count = ek_min(most, axis->count - first);
    filter_piece(strips, input, &fetch, first, count);
    lines->kernels->to_rows(out, first * channels, strips->filtered, count * channels);
  }
}

static void filter_strip(Strips *strips, int top)
{
  EkLines *lines = strips->lines;
  const bool in_place = ek_filters_in_place(&lines->layer->shape);
  const int n_rows = ek_min(lines->plan->taps.y.end - top, strips->height);
  uint8_t *out[EK_MAX_STRIP_ROWS];

  for (int y = 0; y < strips->height; y++)
    out[y] = ek_ring_place(&strips->ring, top + y);
  for (int y = 0; y < n_rows && !in_place; y++)
    ek_lines_read(lines, top + y, 2, strips->read[y]);

  for (int line = 0; line < lines->plan->n_lines; line++) {
    const Input input = find_input(strips, line, top);
    const ptrdiff_t next_strip = in_place ? strips->height * lines->layer->inputs[line].stride : 0;

    if (strips->by_quads)
      lines->kernels->filter_quads(out, input.rows, next_strip, &lines->plan->quads[line]);
    else
      filter_turned(strips, out, &input, start_fetch(lines, line, top));
    for (int y = 0; y < strips->height; y++)
      out[y] += strips->line_pitch;
  }
}

static void carve_strips(EkCarver *carver, Strips *strips, EkLines *lines)
{
  const EkScalePlan *plan = lines->plan;
  int widest = 0;

  strips->lines = lines;
  strips->by_quads = true;
  for (int line = 0; line < plan->n_lines; line++) {
    strips->layouts[line] = ek_line_layout(plan, line);
    widest = ek_max(widest, strips->layouts[line].size);
    strips->by_quads &= plan->quads[line].n_windows > 0;
  }
  strips->height = strips->by_quads ? EK_QUAD_ROWS : lines->kernels->strip_rows;
  strips->line_pitch = (int)ek_round_up(lines->written_size, lines->reader.block_size);
  strips->ring = ek_carve_ring(carver, plan->taps.y.stride + strips->height,
                               (size_t)plan->n_lines * strips->line_pitch);
  for (int y = 0; y < strips->height; y++)
    ek_carve_line_rows(carver, lines, strips->read[y], lines->read_size);
  if (strips->by_quads)
    return;

  /* With room for a pixel after the last. */
  strips->columns = ek_carve(carver, (size_t)(widest + 2 * 4) * strips->height);
  strips->filtered = ek_carve(carver, (size_t)strips->height * 4 * MOST_PIECE_RESULTS);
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

    for (; next_strip < span.first + span.count; next_strip += strips.height)
      filter_strip(&strips, next_strip);
    for (int tap = 0; tap < 2 * n_pairs; tap++)
      rows[tap] = ek_ring_place(&strips.ring, span.first + tap);
    lines->kernels->filter_down(result[0], rows, ek_tap_pairs(taps, y), n_pairs, size);
    ek_lines_write(lines, y, result);
  }
}
