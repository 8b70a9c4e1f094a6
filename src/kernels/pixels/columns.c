#include "columns.h"

static int channels_in_a_row(const EkReading *reading)
{
  return reading->interleaved ? reading->n_inputs : 1;
}

EkColumns ek_carve_columns(EkCarver *carver, const EkReading *reading, int n_inputs, int n_columns)
{
  const int size = n_columns * channels_in_a_row(reading) * reading->input_size;
  EkColumns chosen = {.n_picks = reading->interleaved ? 1 : n_inputs};

  for (int i = 0; i < chosen.n_picks; i++)
    chosen.picks[i] =
        ek_carve_picks(carver, size, reading->turn.transposes ? 0 : reading->inputs[i].row_size,
                       reading->widest_window);
  return chosen;
}

/* In the order result, channel, tap, byte. */
static void list_offsets(EkPicks *picks, const EkReading *reading, int input,
                         const int32_t *columns, int n_results, int n_taps)
{
  const int size = reading->input_size, phase = reading->phase_x, last = reading->turn.last_column;
  const int result_size = channels_in_a_row(reading) * n_taps * size;

  picks->count = n_results * result_size;
  for (int place = 0; place < result_size; place++) {
    const EkSampleLayout layout = reading->inputs[input + place / size / n_taps];
    const int tap = place / size % n_taps, offset = layout.offset + place % size;

    for (int i = 0; i < n_results; i++)
      picks->offsets[i * result_size + place] =
          ((ek_counted_from(last, columns[i * n_taps + tap]) + phase) >> layout.shift_x) *
              layout.step +
          offset;
  }
  ek_picks_finish(picks, reading->inputs[input].row_size);
}

static void list_rows(EkPicks *picks, const EkReading *reading, int input, const int32_t *columns,
                      int count)
{
  picks->count = count;
  for (int i = 0; i < count; i++)
    picks->offsets[i] = (ek_counted_from(reading->turn.last_row, columns[i]) + reading->phase_y) >>
                        reading->inputs[input].shift_y;
}

static bool picks_each_twice(const EkPicks *picks, int size)
{
  for (int i = 0; i + size < picks->count; i += 2 * size)
    if (picks->offsets[i] != picks->offsets[i + size])
      return false;
  return true;
}

void ek_choose_columns(EkColumns *chosen, const EkReading *reading, const int32_t *columns,
                       int n_results, int n_taps)
{
  const int size = reading->turn.transposes ? 1 : reading->input_size;

  for (int i = 0; i < chosen->n_picks; i++)
    if (reading->turn.transposes)
      list_rows(&chosen->picks[i], reading, i, columns, n_results * n_taps);
    else
      list_offsets(&chosen->picks[i], reading, i, columns, n_results, n_taps);
  chosen->count = n_results * n_taps * channels_in_a_row(reading);
  chosen->pairs_share_chroma = reading->conversion == EK_CONVERT_YUV_TO_RGB &&
                               picks_each_twice(&chosen->picks[1], size) &&
                               picks_each_twice(&chosen->picks[2], size);
}
