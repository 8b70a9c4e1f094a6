#include "quads.h"

#include <string.h>

enum {
  MOST_REACH = EK_QUAD_MOST_WINDOWS * EK_QUAD_WINDOW
};

/* The bytes of a row that a result reads: `count` of them, a step apart. */
typedef struct {
  int first, count;
  const EkTapPair *pairs;
} Reach;

/* Those of each byte of a group. Past the last result, there are none. */
static void find_reaches(Reach reaches[EK_QUAD_RESULTS], int group, const EkTaps *taps, int count,
                         int channels, const EkLineLayout *layout)
{
  int result = group * EK_QUAD_RESULTS / channels, channel = group * EK_QUAD_RESULTS % channels;

  for (Reach *reach = reaches; reach < reaches + EK_QUAD_RESULTS; reach++) {
    *reach = (Reach){0};
    if (result >= count)
      continue;
    const EkTapSpan span = taps->spans[result];
    *reach = (Reach){(span.first - layout->origin) * layout->step + layout->offsets[channel],
                     span.count, ek_tap_pairs(taps, result)};
    channel = channel + 1 < channels ? channel + 1 : 0;
    result += channel == 0;
  }
}

/* Returns the first byte that the four taps from `tap` on read, and sets the end. */
static int find_extent(const Reach reaches[EK_QUAD_RESULTS], int tap, int step, int *end)
{
  int start = INT32_MAX;

  *end = 0;
  for (const Reach *reach = reaches; reach < reaches + EK_QUAD_RESULTS; reach++)
    if (tap < reach->count) {
      start = ek_min(start, reach->first + tap * step);
      *end = ek_max(*end, reach->first + ek_min(tap + 3, reach->count - 1) * step + 1);
    }
  return ek_min(start, *end);
}

static void fill_quad(EkQuad *quad, const Reach reaches[EK_QUAD_RESULTS], int tap, int step,
                      int start)
{
  memset(quad, 0, sizeof *quad);
  for (int i = 0; i < EK_QUAD_RESULTS; i++)
    for (int k = 0; k < ek_min(4, reaches[i].count - tap); k++) {
      /* With 128 added to each digit, they are the bytes of an unsigned number. */
      const int32_t biased = ek_tap_weight(reaches[i].pairs, tap + k) + 0x808080;

      quad->places[4 * i + k] = (uint8_t)(reaches[i].first + (tap + k) * step - start);
      for (int digit = 0; digit < EK_QUAD_DIGITS; digit++)
        quad->digits[digit][4 * i + k] = (int8_t)((biased >> 8 * digit & 255) - 128);
    }
}

EkQuads ek_carve_quads(EkCarver *carver, const EkTaps *taps, int count, int channels,
                       const EkLineLayout *layout)
{
  EkQuads table = {.n_groups = ek_div_up(count * channels, EK_QUAD_RESULTS)};
  const size_t most = (size_t)table.n_groups * ek_div_up(taps->stride, 4);
  Reach reaches[EK_QUAD_RESULTS];
  int widest = 0;

  table.quads = ek_carve(carver, most * sizeof *table.quads);
  table.starts = ek_carve(carver, most * sizeof *table.starts);
  if (ek_is_measuring(carver))
    return table;

  for (int i = 0; i < count; i++)
    table.per_group = ek_max(table.per_group, ek_div_up(taps->spans[i].count, 4));
  for (int group = 0; group < table.n_groups; group++) {
    find_reaches(reaches, group, taps, count, channels, layout);
    for (int i = 0, end; i < table.per_group; i++) {
      const int start = find_extent(reaches, 4 * i, layout->step, &end);
      table.starts[group * table.per_group + i] = start;
      widest = ek_max(widest, end - start);
    }
  }
  const int reach = (int)ek_round_up(widest, EK_QUAD_WINDOW);
  if (reach > ek_min(MOST_REACH, layout->size))
    return table;

  table.n_windows = reach / EK_QUAD_WINDOW;
  for (int group = 0, at = 0; group < table.n_groups; group++) {
    find_reaches(reaches, group, taps, count, channels, layout);
    for (int i = 0; i < table.per_group; i++, at++) {
      table.starts[at] = ek_min(table.starts[at], layout->size - reach);
      fill_quad(&table.quads[at], reaches, 4 * i, layout->step, table.starts[at]);
    }
  }
  return table;
}
