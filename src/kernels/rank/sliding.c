/* Any window and rank, at a cost that grows with the runs: a histogram slides along each row
 * (Huang, Yang and Tang, 1979). Each step adds one sample per run and removes one. */
#include <string.h>

#include "method.h"

enum {
  MAX_RUNS = EK_MAX_MASK_SIDE * (EK_MAX_MASK_SIDE / 2 + 1),
  BLOCK = 128, /* 16-bit values are also counted in blocks, which a search can leap */
};

typedef struct {
  const uint8_t *first, *last;
} RunEnds;

typedef struct {
  _Alignas(EK_ALIGN) RunEnds runs[MAX_RUNS];
  uint16_t blocks[(UINT16_MAX + 1) / BLOCK];
  uint16_t counts[]; /* of each value; no window has 65536 cells */
} State;

/* The last result, and how many samples of the window are less. */
typedef struct {
  int value, below;
} Pivot;

static size_t state_size(int sample_size)
{
  return sizeof(State) + (sizeof(uint16_t) << 8 * sample_size);
}

EK_INLINE void count(State *state, Pivot *pivot, const uint8_t *sample, int change, int sample_size)
{
  const int value = sample_size == 1 ? *sample : *(const uint16_t *)sample;
  state->counts[value] += change;
  if (sample_size == 2)
    state->blocks[(unsigned)value / BLOCK] += change;
  pivot->below += change * (value < pivot->value);
}

/* Counts all cells but the last of each run. */
EK_INLINE void count_all_but_last(State *state, Pivot *pivot, const EkStrip *strip, size_t at,
                                  int change, int sample_size)
{
  for (const RunEnds *run = state->runs; run < state->runs + strip->window->runs; run++)
    for (const uint8_t *cell = run->first; cell < run->last; cell += strip->view->pixel_size)
      count(state, pivot, cell + at, change, sample_size);
}

EK_INLINE Pivot seek(const State *state, Pivot pivot, int rank, int sample_size)
{
  unsigned value = pivot.value;
  int below = pivot.below;

  while (below > rank) {
    const bool leap =
        sample_size == 2 && value % BLOCK == 0 && below - state->blocks[value / BLOCK - 1] > rank;
    value -= leap ? BLOCK : 1;
    below -= leap ? state->blocks[value / BLOCK] : state->counts[value];
  }
  while (below + state->counts[value] <= rank) {
    const bool leap =
        sample_size == 2 && value % BLOCK == 0 && below + state->blocks[value / BLOCK] <= rank;
    below += leap ? state->blocks[value / BLOCK] : state->counts[value];
    value += leap ? BLOCK : 1;
  }
  return (Pivot){(int)value, below};
}

/* One channel of a row. It finds the histogram empty and leaves it so. */
EK_INLINE void slide(State *state, const EkStrip *strip, uint8_t *dst, size_t at, int sample_size)
{
  const RunEnds *const end = state->runs + strip->window->runs;
  const int rank = strip->window->rank, step = strip->view->pixel_size;
  const int cells = strip->window->cells;
  const uint16_t *ranks = strip->ranks;
  Pivot pivot = {0, 0};

  count_all_but_last(state, &pivot, strip, at, 1, sample_size);
  for (int left = strip->width; left > 0; left--, at += step) {
    for (const RunEnds *run = state->runs; run < end; run++)
      count(state, &pivot, run->last + at, 1, sample_size);

    const int holes = state->counts[(1 << 8 * sample_size) - 1];
    pivot = seek(state, pivot, ranks ? ranks[cells - holes] : rank, sample_size);
    if (sample_size == 1)
      dst[at] = (uint8_t)pivot.value;
    else
      memcpy(dst + at, &(uint16_t){(uint16_t)pivot.value}, 2);

    for (const RunEnds *run = state->runs; run < end; run++)
      count(state, &pivot, run->first + at, -1, sample_size);
  }
  count_all_but_last(state, &pivot, strip, at, -1, sample_size);
}

static void find_runs(RunEnds *runs, const EkStrip *strip, const EkRing *ring)
{
  const int step = strip->view->pixel_size;
  for (int y = 0; y < ring->depth; y++)
    for (uint64_t cells = strip->window->rows[y]; cells;) {
      const EkRun run = ek_take_run(&cells);
      const uint8_t *first = ek_ring_row(ring, ring->depth - 1 - y) + run.x * step;
      *runs++ = (RunEnds){first, first + (run.length - 1) * step};
    }
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const EkWindow *window = strip->window;
  const int sample_size = strip->view->sample_size;
  State *state = ek_carve(carver, state_size(sample_size));
  EkSource source;
  ek_source_open(&source, strip, carver, ek_window_height(window), false);
  if (ek_is_measuring(carver))
    return;

  memset(state, 0, state_size(sample_size));
  for (int y = strip->top - 2 * window->radius_y; y < strip->bottom; y++) {
    ek_source_push(&source, y + window->radius_y);
    if (y < strip->top)
      continue;

    find_runs(state->runs, strip, &source.ring);
    for (int channel = 0; channel < strip->view->pixel_size; channel += sample_size)
      if (sample_size == 1)
        slide(state, strip, ek_strip_target(strip, y), channel, 1);
      else
        slide(state, strip, ek_strip_target(strip, y), channel, 2);
    ek_strip_commit(strip, y);
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  const int search = sample_size == 1 ? 20 : 300;
  return (EkRankOffer){(float)(search + 8 * window->runs), 8192, 1};
}

const EkRankMethod ek_rank_sliding = {"sliding", offer, filter};
