/* Any rank of a window of moderate size. Each lane of a vector bisects the range of values, by
 * counting the samples below a guess. That costs a pass over the cells for each bit, so the sliding
 * histogram takes over once the runs are long. */
#include "method.h"

static void find_taps(const uint8_t **taps, const EkStrip *strip, const EkRing *ring)
{
  for (int y = 0; y < ring->depth; y++) {
    const uint8_t *row = ek_ring_row(ring, ring->depth - 1 - y);
    for (uint64_t cells = strip->window->rows[y]; cells; cells &= cells - 1)
      *taps++ = row + __builtin_ctzll(cells) * strip->view->pixel_size;
  }
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const EkWindow *window = strip->window;
  const uint8_t **taps = ek_carve(carver, window->cells * sizeof *taps);
  uint8_t *work = ek_carve(carver, (size_t)window->cells * 4 * strip->block_size);
  EkSource source;
  ek_source_open(&source, strip, carver, ek_window_height(window), false);
  if (!taps) /* while measuring */
    return;

  for (int y = strip->top - 2 * window->radius_y; y < strip->bottom; y++) {
    ek_source_push(&source, y + window->radius_y);
    if (y < strip->top)
      continue;
    find_taps(taps, strip, &source.ring);
    strip->kernels->bisect(ek_strip_target(strip, y), taps, window->cells, window->rank,
                           strip->ranks, strip->size, work);
    ek_strip_commit(strip, y);
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (window->holes && window->cells > EK_MAX_GROUP_CELLS)
    return (EkRankOffer){0};
  const int cycles = sample_size * (40 + 7 * window->cells);
  return (EkRankOffer){(float)cycles / (float)kernels->lanes, 4096, 1};
}

const EkRankMethod ek_rank_bisect = {"bisect", offer, filter};
