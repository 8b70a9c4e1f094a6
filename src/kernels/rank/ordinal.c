/* Any rank of a large box, at a cost that grows with neither its size nor the samples' depth. A
 * tile's samples are sorted once (Weiss, "Fast isotropic median filtering", 2025), and a set of
 * them is then a row of bits. A window is the set in its rows ANDed with the set in its columns,
 * and its result lies a few words from that of the window above. */
#include <string.h>

#include "method.h"

enum {
  MAX_SIDE = 127, /* of a tile with its rim; then a word's number is a byte, below EK_NO_WORD */
  PITCH = 128,
  MAX_SAMPLES = MAX_SIDE * PITCH,
  MAX_WORDS = MAX_SAMPLES / 64,
  NO_BIT = 64 * EK_NO_WORD,
};

typedef struct {
  /* A sample is its value times 2^16, plus its place: y * PITCH + x. */
  _Alignas(EK_ALIGN) uint32_t sorted[MAX_SAMPLES], half_sorted[MAX_SAMPLES];
  uint16_t bits[MAX_SAMPLES];             /* by place */
  uint8_t words[MAX_SAMPLES + 2 * PITCH]; /* likewise, and then a row of none */
  uint64_t in_rows[EK_NO_WORD + 1], in_band[EK_NO_WORD + 1], in_columns[MAX_SIDE * MAX_WORDS];
  EkCursor cursors[MAX_SIDE];
} State;

/* Of one channel, with its rim. */
typedef struct {
  const uint8_t *samples;
  ptrdiff_t pitch;
  int width, height;
} Tile;

/* Larger tiles have less rim to sort, but thinner sets. */
static int results_per_side(int window_side)
{
  return ek_clamp(4 * window_side, 64, MAX_SIDE) - window_side + 1;
}

static void start_of_each(uint32_t counts[256])
{
  for (uint32_t i = 0, total = 0; i < 256; i++) {
    total += counts[i];
    counts[i] = total - counts[i];
  }
}

/* By radix, and returns their number. */
EK_INLINE int sort_tile(State *state, Tile tile, int step, int sample_size)
{
  uint32_t low[256] = {0}, high[256] = {0};
  int count = 0;

  for (int y = 0; y < tile.height; y++)
    for (int x = 0; x < tile.width; x++) {
      const uint8_t *at = tile.samples + y * tile.pitch + (ptrdiff_t)x * step;
      const uint32_t value = sample_size == 1 ? *at : *(const uint16_t *)at;
      state->sorted[count++] = value << 16 | (y * PITCH + x);
      low[value & 255]++;
      high[value >> 8]++;
    }
  start_of_each(low);
  start_of_each(high);
  for (int i = 0; i < count; i++)
    state->half_sorted[low[state->sorted[i] >> 16 & 255]++] = state->sorted[i];
  for (int i = 0; i < count; i++)
    state->sorted[high[state->half_sorted[i] >> 24]++] = state->half_sorted[i];
  return count;
}

/* Invalid samples, which sort last, get a bit that no search reaches. Returns the words in use. */
static int number_samples(State *state, int count, uint32_t invalid)
{
  for (int i = 0; i < count; i++) {
    const int bit = state->sorted[i] >> 16 == invalid ? NO_BIT : i;
    state->bits[(uint16_t)state->sorted[i]] = (uint16_t)bit;
    state->words[(uint16_t)state->sorted[i]] = (uint8_t)(bit / 64);
  }
  return ek_div_up(count, 64);
}

static void toggle(uint64_t *set, const uint16_t *bits, int count, ptrdiff_t step)
{
  for (ptrdiff_t i = 0; i < count; i++)
    set[bits[i * step] / 64] ^= UINT64_C(1) << bits[i * step] % 64;
}

static void find_column_sets(State *state, Tile tile, int side, int words)
{
  memset(state->in_band, 0, sizeof state->in_band);
  for (int x = 0; x < tile.width; x++) {
    toggle(state->in_band, state->bits + x, tile.height, PITCH);
    if (x + 1 < side)
      continue;
    memcpy(state->in_columns + (ptrdiff_t)(x + 1 - side) * words, state->in_band,
           words * sizeof(uint64_t));
    toggle(state->in_band, state->bits + x + 1 - side, tile.height, PITCH);
  }
}

/* The first windows start at word 0, with all but their last row counted. */
static void place_cursors(State *state, const EkOrdinalRow *row, int rows)
{
  int valid[MAX_SIDE + 1] = {0}; /* up to each column */

  for (int x = 0; row->ranks && x < row->width + row->side - 1; x++) {
    valid[x + 1] = valid[x];
    for (int y = 0; y < rows; y++)
      valid[x + 1] += state->words[y * PITCH + x] != EK_NO_WORD;
  }
  for (int x = 0; x < row->width; x++)
    state->cursors[x] = (EkCursor){.valid = valid[x + row->side] - valid[x]};
}

/* `offset` is that of the tile's first result within a row of the strip. */
static void filter_tile(State *state, const EkStrip *strip, Tile tile, size_t offset, int top)
{
  const EkRankView *view = strip->view;
  const int side = ek_window_width(strip->window), height = ek_window_height(strip->window);
  const int count = view->sample_size == 1 ? sort_tile(state, tile, view->pixel_size, 1)
                                           : sort_tile(state, tile, view->pixel_size, 2);
  EkOrdinalRow row = {
      .in_rows = state->in_rows,
      .in_columns = state->in_columns,
      .sorted = state->sorted,
      .ranks = strip->ranks,
      .cursors = state->cursors,
      .width = tile.width - side + 1,
      .side = side,
      .words = number_samples(state, count,
                              strip->ranks ? (1U << 8 * view->sample_size) - 1 : UINT32_MAX),
      .rank = strip->window->rank,
      .step = view->pixel_size,
  };

  find_column_sets(state, tile, side, row.words);
  place_cursors(state, &row, height - 1);
  memset(state->in_rows, 0, sizeof state->in_rows);
  for (ptrdiff_t y = 0; y < tile.height; y++) {
    const ptrdiff_t first = y + 1 - height;
    toggle(state->in_rows, state->bits + y * PITCH, tile.width, 1);
    if (first < 0)
      continue;
    row.entering = state->words + y * PITCH;
    row.leaving = state->words + (first ? first - 1 : MAX_SIDE) * PITCH;
    strip->kernels->select_ordinals(ek_strip_target(strip, top + (int)first) + offset, &row);
    toggle(state->in_rows, state->bits + first * PITCH, tile.width, 1);
  }
}

/* The size of the fewest parts of `total`, as alike as can be, of which none exceeds `most`. */
static int even_share(int total, int most)
{
  return ek_div_up(total, ek_div_up(total, most));
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const EkRankView *view = strip->view;
  const int rim_x = 2 * strip->window->radius_x, rim_y = 2 * strip->window->radius_y;
  const EkRing rows = ek_strip_carve_ring(strip, carver, results_per_side(rim_y + 1) + rim_y);
  State *state = ek_carve(carver, sizeof *state);
  if (!state) /* while measuring */
    return;

  const int across = even_share(strip->width, results_per_side(rim_x + 1));
  const int down = even_share(strip->bottom - strip->top, results_per_side(rim_y + 1));
  memset(state->words, EK_NO_WORD, sizeof state->words);

  for (int top = strip->top; top < strip->bottom; top += down) {
    const int height = ek_min(down, strip->bottom - top);
    for (int y = 0; y < height + rim_y; y++)
      ek_strip_read(strip, ek_ring_place(&rows, y), top + y - rim_y / 2);

    for (int x = 0; x < strip->width; x += across)
      for (int channel = 0; channel < view->pixel_size; channel += view->sample_size) {
        const size_t offset = (size_t)x * view->pixel_size + channel;
        const Tile tile = {rows.rows + offset, rows.pitch, ek_min(across, strip->width - x) + rim_x,
                           height + rim_y};
        filter_tile(state, strip, tile, offset, top);
      }
    for (int y = top; y < top + height; y++)
      ek_strip_commit(strip, y);
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (!kernels->select_ordinals || !ek_window_is_box(window))
    return (EkRankOffer){0};
  return (EkRankOffer){120, 2048, PITCH};
}

const EkRankMethod ek_rank_ordinal = {"ordinal", offer, filter};
