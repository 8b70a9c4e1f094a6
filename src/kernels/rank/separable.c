/* The minimum or maximum of a box or a cross. One pass over the source stacks its rows, and spreads
 * sideways as far as registers reach. Only a wider box needs more. */
#include "method.h"

enum {
  LISTED_ROWS = 16 * EK_STACKS
};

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

/* A border that mirrors or repeats shows a box nothing new, so the rows can be read as they lie. */
static bool needs_rims(const EkStrip *strip)
{
  const EkRankView *view = strip->view;
  return view->border_mode == EK_BORDER_CONSTANT || view->border_mode == EK_BORDER_WRAP ||
         !ek_window_is_box(strip->window) || !ek_view_is_plain(view) ||
         strip->kernels->needs_rims || view->width * view->pixel_size < strip->block_size;
}

/* Stacks of `width` pixels go to their targets, or wait to be widened. */
typedef struct {
  const EkStrip *strip;
  EkStacks stacks;
  int width;
  EkRing waiting;
  uint8_t *spare;
} State;

static bool is_whole(const State *state)
{
  return state->width == ek_window_width(state->strip->window);
}

EK_INLINE void aim(State *state, int y, size_t start)
{
  for (int i = 0; i < EK_STACKS; i++)
    state->stacks.results[i] =
        (is_whole(state) ? ek_strip_target(state->strip, y + i) : ek_ring_row(&state->waiting, i)) +
        start;
}

EK_INLINE void finish(const State *state, int y)
{
  for (int i = 0; i < EK_STACKS; i++) {
    if (!is_whole(state))
      widen(state->strip, ek_strip_target(state->strip, y + i), ek_ring_row(&state->waiting, i),
            state->spare, state->width);
    ek_strip_commit(state->strip, y + i);
  }
}

static void filter_with_rims(State *state, EkSource *source)
{
  const EkStrip *strip = state->strip;
  const int radius = strip->window->radius_y;

  for (int y = strip->top, next = y - radius; y < strip->bottom; y += EK_STACKS) {
    for (; next < y + EK_STACKS + radius; next++)
      ek_source_push(source, next);
    for (int s = 0; s < source->n_stretches; s++) {
      const EkStretch stretch = source->stretches[s];
      state->stacks.rows = ek_source_rows(source, source_depth(strip), s);
      aim(state, y, stretch.start);
      ek_extreme_kernels(strip)->of_stacks(&state->stacks,
                                           s + 1 < source->n_stretches
                                               ? stretch.size
                                               : row_size(strip, state->width) - stretch.start);
    }
    finish(state, y);
  }
}

/* With such a border no difference is negative, so the kernel's plain one will do. */
static void filter_without_rims(State *state)
{
  const EkStrip *strip = state->strip;
  const EkRankView *view = strip->view;
  const bool is_all = is_whole(state) && strip->straight && !view->threshold &&
                      !view->levels.threshold && !view->levels.black;
  const int radius = strip->window->radius_y;
  const size_t size = row_size(strip, state->width);
  const uint8_t *rows[LISTED_ROWS + EK_MAX_MASK_SIDE - 1];

  state->stacks.row_size = (ptrdiff_t)view->width * view->pixel_size;
  state->stacks.origin = (ptrdiff_t)(strip->x - strip->window->radius_x) * view->pixel_size;
  if (is_all && view->difference)
    state->stacks.sign = view->difference == EK_DIFFERENCE_FROM_SOURCE ? -1 : 1;
  for (int y = strip->top; y < strip->bottom; y += EK_STACKS) {
    const int place = (y - strip->top) % LISTED_ROWS;

    for (int i = 0;
         place == 0 && i < ek_min(LISTED_ROWS, strip->bottom - y + EK_STACKS) + 2 * radius; i++)
      rows[i] = ek_store_row(&view->src, ek_clamp(y - radius + i, 0, view->height - 1));
    state->stacks.rows = rows + place;
    for (int i = 0; state->stacks.sign && i < EK_STACKS; i++)
      state->stacks.others[i] =
          ek_store_row(&view->other, ek_min(y + i, strip->bottom - 1)) + strip->dst_offset;
    aim(state, y, 0);
    ek_extreme_kernels(strip)->of_stacks(&state->stacks, size);
    if (!is_all)
      finish(state, y);
  }
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  State state = {strip,
                 {.height = ek_window_height(strip->window)},
                 .waiting = ek_strip_carve_ring(strip, carver, EK_STACKS)};
  EkSource source;
  int arms[EK_MAX_MASK_SIDE];

  state.spare = ek_strip_carve_ring(strip, carver, 1).rows;
  if (needs_rims(strip))
    ek_source_open(&source, strip, carver, source_depth(strip), true);
  if (ek_is_measuring(carver))
    return;

  state.width = choose_spread(&state.stacks, strip);
  if (!ek_window_is_box(strip->window)) {
    place_arms(&state.stacks, arms, strip, state.width);
    state.width = ek_window_width(strip->window);
  }
  if (needs_rims(strip))
    filter_with_rims(&state, &source);
  else
    filter_without_rims(&state);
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
