/* The minimum or maximum of a box or a cross. One pass over the source stacks its rows, and spreads
 * sideways as far as registers reach. Only a wider box needs more. */
#include "method.h"

static int source_depth(const EkStrip *strip)
{
  return ek_window_height(strip->window) + EK_STACKS - 1;
}

/* Takes the widest spread that fits the window, and returns its width. */
static int choose_spread(EkStacks *stacks, const EkStrip *strip)
{
#define SPREAD(pixel_size, width) {pixel_size, width},
  static const struct {
    int pixel_size, width;
  } spreads[] = {EK_SPREADS(SPREAD)};

  stacks->spread = EK_SPREAD_NONE;
  for (EkSpread i = 0; strip->kernels->lanes > 1 && i < EK_SPREAD_NONE; i++)
    if (spreads[i].pixel_size == strip->view->pixel_size &&
        spreads[i].width <= ek_window_width(strip->window))
      stacks->spread = i;
  return stacks->spread == EK_SPREAD_NONE ? 1 : spreads[stacks->spread].width;
}

/* Covers the middle row with spreads of `width`. */
static void place_arms(EkStacks *stacks, int *arms, const EkStrip *strip, int width)
{
  const int goal = ek_window_width(strip->window);
  for (int x = 0; x < goal; x += width)
    arms[stacks->n_arms++] = ek_min(x, goal - width) * strip->view->pixel_size;
  stacks->arms = arms;
  stacks->stem = (int)ek_strip_rim_size(strip);
}

/* Of a row whose samples each stand for `width` pixels. */
static size_t row_size(const EkStrip *strip, int width)
{
  return strip->size + (ek_window_width(strip->window) - width) * strip->view->pixel_size;
}

/* Takes such a row to the window's width. It and `spare` are overwritten on the way. */
static void widen(const EkStrip *strip, uint8_t *dst, uint8_t *row, uint8_t *spare, int width)
{
  const int goal = ek_window_width(strip->window);
  while (width < goal) {
    const int wider = goal <= EK_MAX_PARTS * width ? goal : 4 * width;
    const uint8_t *taps[EK_MAX_PARTS];
    int n_taps = 0;
    for (int x = 0; x < wider; x += width)
      taps[n_taps++] = row + ek_min(x, wider - width) * strip->view->pixel_size;

    uint8_t *result = wider == goal ? dst : spare;
    ek_extreme_kernels(strip)->of_taps(result, taps, n_taps, row_size(strip, wider));
    spare = row;
    row = result;
    width = wider;
  }
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const int radius = strip->window->radius_y, depth = source_depth(strip);
  const EkRing stacked = ek_strip_carve_ring(strip, carver, EK_STACKS);
  uint8_t *const spare = ek_strip_carve_ring(strip, carver, 1).rows;
  EkSource source;
  ek_source_open(&source, strip, carver, depth, true);
  if (ek_is_measuring(carver))
    return;

  EkStacks stacks = {.height = ek_window_height(strip->window)};
  int width = choose_spread(&stacks, strip), arms[EK_MAX_MASK_SIDE];
  if (!ek_window_is_box(strip->window)) {
    place_arms(&stacks, arms, strip, width);
    width = ek_window_width(strip->window);
  }
  const bool finished = width == ek_window_width(strip->window);

  for (int y = strip->top, next = y - radius; y < strip->bottom; y += EK_STACKS) {
    for (; next < y + EK_STACKS + radius; next++)
      ek_source_push(&source, next);

    for (int s = 0; s < source.n_stretches; s++) {
      const EkStretch stretch = source.stretches[s];
      stacks.rows = ek_source_rows(&source, depth, s);
      for (int i = 0; i < EK_STACKS; i++)
        stacks.results[i] =
            (finished ? ek_strip_target(strip, y + i) : ek_ring_row(&stacked, i)) + stretch.start;
      ek_extreme_kernels(strip)->of_stacks(&stacks, s + 1 < source.n_stretches
                                                        ? stretch.size
                                                        : row_size(strip, width) - stretch.start);
    }

    for (int i = 0; i < EK_STACKS; i++) {
      widen(strip, ek_strip_target(strip, y + i), ek_ring_row(&stacked, i), spare, width);
      ek_strip_commit(strip, y + i);
    }
  }
}

static bool is_cross(const EkWindow *window)
{
  bool cross = window->cells == ek_window_width(window) + ek_window_height(window) - 1;
  for (int y = 0; y < ek_window_height(window); y++)
    cross &= y == window->radius_y || window->rows[y] == UINT64_C(1) << window->radius_x;
  return cross;
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  const int height = ek_window_height(window);
  if (!ek_window_wants_extreme(window) || !(ek_window_is_box(window) || is_cross(window)) ||
      height < 3)
    return (EkRankOffer){0};
  const int cycles = (ek_window_is_box(window) ? 3 : 5) + window->radius_y;
  return (EkRankOffer){(float)cycles / (float)kernels->lanes,
                       EK_RANK_CACHE_SIZE / (height + 2 * EK_STACKS), EK_STACKS};
}

const EkRankMethod ek_rank_separable = {"separable", offer, filter};
