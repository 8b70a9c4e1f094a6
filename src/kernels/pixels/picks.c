#include "picks.h"

/* A kernel may take several blocks at once. */
static int padded_count(int count)
{
  return (int)ek_round_up(count, EK_MAX_VECTOR_SIZE);
}

EkPicks ek_carve_picks(EkCarver *carver, int count, int row_size, int widest)
{
  const size_t size = padded_count(count);
  EkPicks picks = {.offsets = ek_carve(carver, size * sizeof *picks.offsets)};

  if (row_size < EK_NARROW_WINDOW)
    return picks;
  picks.window = row_size < widest ? EK_NARROW_WINDOW : widest;

  const size_t most_steps = ek_min(picks.window, ek_div_up(row_size, picks.window));
  picks.places = ek_carve(carver, size * most_steps);
  picks.windows = ek_carve(carver, size / picks.window * most_steps * sizeof *picks.windows);
  return picks;
}

/* The lowest offset from `start` on, or INT32_MAX. */
EK_INLINE int32_t lowest_from(const int32_t *offsets, int32_t start, int window)
{
  int32_t lowest = INT32_MAX;
  for (int i = 0; i < window; i++)
    lowest = ek_min(lowest, offsets[i] < start ? INT32_MAX : offsets[i]);
  return lowest;
}

/* Windows may overlap, since a byte that is taken twice stays the same. */
EK_INLINE void set_places(uint8_t *restrict places, const int32_t *restrict offsets, int32_t start,
                          int window)
{
  for (int i = 0; i < window; i++)
    places[i] =
        (uint32_t)(offsets[i] - start) < (uint32_t)window ? offsets[i] - start : EK_PICK_NOTHING;
}

/* Takes at least `n_steps` steps, and returns how many. */
EK_INLINE int plan_block(const EkPicks *picks, ptrdiff_t block, int row_size, int window)
{
  const int size = EK_PICK_BLOCK(window), n_pieces = size / window;
  const int32_t *offsets = picks->offsets + block * size;
  int32_t next[2] = {INT32_MAX, INT32_MAX};
  int count = 0;

  for (ptrdiff_t piece = 0; piece < n_pieces; piece++)
    next[piece] = lowest_from(offsets + piece * window, 0, window);
  for (; count < picks->n_steps || ek_min(next[0], next[1]) < INT32_MAX; count++)
    for (ptrdiff_t piece = 0; piece < n_pieces; piece++) {
      const ptrdiff_t at = (block * picks->n_steps + count) * n_pieces + piece;
      const int32_t *own = offsets + piece * window;
      const int32_t start =
          ek_min(next[piece] < INT32_MAX ? next[piece] : own[0], row_size - window);

      set_places(picks->places + at * window, own, start, window);
      picks->windows[at] = start;
      if (next[piece] < INT32_MAX)
        next[piece] = lowest_from(own, start + window, window);
    }
  return count;
}

/* All blocks take as many steps, so one that needs more starts the plan afresh. */
EK_INLINE void plan(EkPicks *picks, int row_size, int window)
{
  picks->n_steps = 0;
  for (int block = 0; block < padded_count(picks->count) / EK_PICK_BLOCK(window); block++) {
    const int needed = plan_block(picks, block, row_size, window);
    if (needed > picks->n_steps && block > 0)
      block = -1;
    picks->n_steps = needed;
  }
}

void ek_picks_finish(EkPicks *picks, int row_size)
{
  int32_t *offsets = picks->offsets;
  int run = 1;

  while (run < picks->count && offsets[run] == offsets[0] + run)
    run++;
  picks->is_run = run == picks->count;
  if (picks->is_run)
    picks->window = 0;

  for (int i = picks->count; i < padded_count(picks->count); i++)
    offsets[i] = offsets[picks->count - 1];
  if (picks->window == EK_NARROW_WINDOW)
    plan(picks, row_size, EK_NARROW_WINDOW);
  else if (picks->window == EK_WIDE_WINDOW)
    plan(picks, row_size, EK_WIDE_WINDOW);
}
