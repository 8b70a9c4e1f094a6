/* The methods that read one or two samples on each axis. Only those samples are converted. */
#include "lines.h"

/* From the rows of result y to those that are fetched meanwhile. Without a conversion, a crop's row
 * is done sooner than the next comes from memory. */
static int rows_ahead(const EkLines *lines, int y, int end)
{
  const EkTapSpan *spans = lines->plan->taps.y.spans;
  const int n_results = lines->reader.fetches_as_it_converts ? 1 : 2;

  return spans[ek_min(y + n_results, end - 1)].first - spans[y].first;
}

static void fetch_result(EkLines *lines, int y, int part, int n_parts)
{
  if (lines->reader.fetches_as_it_converts)
    ek_fetch_written_row(&lines->writer, lines->layer->top + y, part, n_parts,
                         &lines->reader.fetches);
}

void ek_draw_nearest(EkCarver *carver, EkLines *lines, int start, int end)
{
  const EkTapSpan *spans = lines->plan->taps.y.spans;
  uint8_t *line[4];

  ek_carve_line_rows(carver, lines, line, lines->read_size);
  for (int y = start; y < end && !ek_is_measuring(carver); y++) {
    fetch_result(lines, y, 0, 1);
    if (y == start || spans[y].first != spans[y - 1].first)
      ek_lines_read(lines, spans[y].first, rows_ahead(lines, y, end), line);
    ek_lines_write(lines, y, line);
  }
}

/* A source row that has been blended across, or its pairs if they are averaged. */
typedef struct {
  int y;
  uint8_t *lines[4];
} Blended;

static void blend_row(EkLines *lines, Blended *row, int y, int ahead, uint8_t *const pairs[4])
{
  const EkScalePlan *plan = lines->plan;

  if (row->y == y)
    return;
  row->y = y;
  ek_lines_read(lines, y, ahead, plan->taps.averages ? row->lines : pairs);
  for (int i = 0; i < plan->n_lines && !plan->taps.averages; i++)
    lines->kernels->blend_across((int16_t *)row->lines[i], pairs[i], plan->high, plan->low,
                                 lines->written_size);
}

void ek_draw_blended(EkCarver *carver, EkLines *lines, int start, int end)
{
  const EkTaps *taps = &lines->plan->taps.y;
  const int last = lines->layer->shape.y.source - 1;
  Blended rows[2] = {{.y = -1}, {.y = -1}}; /* the even one and the odd one */
  uint8_t *pairs[4], *result[4];

  ek_carve_line_rows(carver, lines, pairs, lines->read_size);
  ek_carve_line_rows(carver, lines, result, lines->written_size);
  for (int i = 0; i < 2; i++)
    ek_carve_line_rows(carver, lines, rows[i].lines, sizeof(int16_t) * lines->written_size);

  for (int y = start; y < end && !ek_is_measuring(carver); y++) {
    const int upper_weight = ek_tap_weight(ek_tap_pairs(taps, y), 0);
    const int lower_weight = ek_tap_weight(ek_tap_pairs(taps, y), 1);
    const int upper = ek_max(taps->spans[y].first, 0);
    const int lower = lower_weight ? ek_min(taps->spans[y].first + 1, last) : upper;

    fetch_result(lines, y, 0, 2);
    blend_row(lines, &rows[upper % 2], upper, rows_ahead(lines, y, end), pairs);
    fetch_result(lines, y, 1, 2);
    blend_row(lines, &rows[lower % 2], lower, rows_ahead(lines, y, end), pairs);
    for (int i = 0; i < lines->plan->n_lines; i++) {
      const void *a = rows[upper % 2].lines[i], *b = rows[lower % 2].lines[i];
      if (lines->plan->taps.averages)
        lines->kernels->average(result[i], a, b, lines->written_size);
      else
        lines->kernels->blend_down(result[i], a, b, upper_weight, lower_weight,
                                   lines->written_size);
    }
    ek_lines_write(lines, y, result);
  }
}
