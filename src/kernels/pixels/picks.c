#include "picks.h"

#include <string.h>

enum {
  NOTHING = 128
};

/* A wide vector takes several blocks at once. */
static int count_blocks(int count)
{
  return (int)ek_round_up(count, EK_MAX_VECTOR_SIZE) / EK_PICK_BLOCK;
}

EkPicks ek_carve_picks(EkCarver *carver, int count)
{
  const size_t n_blocks = count_blocks(count);
  EkPicks picks = {0};

  picks.offsets = ek_carve(carver, n_blocks * EK_PICK_BLOCK * sizeof *picks.offsets);
  picks.steps = ek_carve(carver, n_blocks * EK_PICK_WINDOW * sizeof *picks.steps);
  return picks;
}

/* The lowest offset from `start` on, or INT32_MAX. */
static int32_t lowest_from(const int32_t offsets[EK_PICK_WINDOW], int32_t start)
{
  int32_t lowest = INT32_MAX;
  for (int i = 0; i < EK_PICK_WINDOW; i++)
    lowest = ek_min(lowest, offsets[i] < start ? INT32_MAX : offsets[i]);
  return lowest;
}

/* Windows may overlap, since a byte that is taken twice stays the same. */
static void set_window(EkPickStep *step, int half, const int32_t *restrict offsets, int32_t start)
{
  uint8_t places[EK_PICK_WINDOW];
  for (int i = 0; i < EK_PICK_WINDOW; i++)
    places[i] = (uint32_t)(offsets[i] - start) < EK_PICK_WINDOW ? offsets[i] - start : NOTHING;
  memcpy(step->places + half * EK_PICK_WINDOW, places, sizeof places);
  step->windows[half] = start;
}

/* Takes at least `least` steps, and returns how many. */
static int plan_block(EkPickStep *steps, const int32_t offsets[EK_PICK_BLOCK], int row_size,
                      int least)
{
  int32_t next[2] = {lowest_from(offsets, 0), lowest_from(offsets + EK_PICK_WINDOW, 0)};
  int count = 0;

  for (; count < least || ek_min(next[0], next[1]) < INT32_MAX; count++)
    for (int half = 0; half < 2; half++) {
      const int32_t *own = offsets + half * EK_PICK_WINDOW;
      const int32_t start =
          ek_min(next[half] < INT32_MAX ? next[half] : own[0], row_size - EK_PICK_WINDOW);

      set_window(&steps[count], half, own, start);
      if (next[half] < INT32_MAX)
        next[half] = lowest_from(own, start + EK_PICK_WINDOW);
    }
  return count;
}

void ek_picks_finish(EkPicks *picks, int row_size)
{
  const int n_blocks = count_blocks(picks->count);
  int32_t *offsets = picks->offsets;
  int run = 1;

  while (run < picks->count && offsets[run] == offsets[0] + run)
    run++;
  picks->is_run = run == picks->count;
  if (picks->is_run || row_size < EK_PICK_WINDOW) {
    picks->steps = NULL;
    return;
  }

  for (int i = picks->count; i < n_blocks * EK_PICK_BLOCK; i++)
    offsets[i] = offsets[picks->count - 1];
  /* All blocks take as many steps, so one that needs more starts the plan afresh. */
  picks->n_steps = 0;
  for (int block = 0; block < n_blocks; block++) {
    const int needed = plan_block(picks->steps + block * picks->n_steps,
                                  offsets + block * EK_PICK_BLOCK, row_size, picks->n_steps);
    if (needed > picks->n_steps && block > 0)
      block = -1;
    picks->n_steps = needed;
  }
}
