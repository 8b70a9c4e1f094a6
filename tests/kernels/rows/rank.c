#include <stdlib.h>

#include "check.h"
#include "rank/job.h"
#include "rank/rows.h"

enum {
  MAX_ROWS = 32,
  MAX_TAPS = 512,
};

/* The checks serve both tables. */
static EkRankRows rows;
static int sample_size, most_sample;

static EkRankRows rows_for(int size, EkIsa isa)
{
  sample_size = size;
  most_sample = (1 << 8 * size) - 1;
  return size == 1 ? ek_rank_rows8(isa) : ek_rank_rows16(isa);
}

static int sample_at(const uint8_t *place)
{
  uint16_t sample = *place;
  if (sample_size == 2)
    memcpy(&sample, place, sizeof sample);
  return sample;
}

static void set_sample(uint8_t *place, int value)
{
  *place = (uint8_t)value;
  if (sample_size == 2)
    memcpy(place, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

/* Rows are at least a block. */
static int size_for(int width)
{
  return block_size + (width - 1) * sample_size;
}

/* With holes, about a third of the samples are invalid, and so have the greatest value. */
static void new_rows(const uint8_t **to, int count, int size, bool holes)
{
  for (int y = 0; y < count; y++) {
    uint8_t *row = exact(size);
    for (int x = 0; holes && x < size; x += sample_size)
      if (!random_in(0, 2))
        set_sample(row + x, most_sample);
    to[y] = row;
  }
}

/* The median's, by the number of valid samples. */
static const uint16_t *new_ranks(int cells)
{
  uint16_t *ranks = exact((cells + 1) * sizeof *ranks);
  for (int valid = 0; valid <= cells; valid++)
    ranks[valid] = (uint16_t)ek_rank_of(valid, 50);
  return ranks;
}

/* Plain C has no large networks, columns or ordinals. Its bisection stands in for them. */
static void filter_plainly(uint8_t *dst, const uint8_t *const *lines, const EkWindow *window,
                           const uint16_t *ranks, int pixel_size, int size)
{
  static uint16_t work[4 * MAX_TAPS];
  const uint8_t *taps[MAX_TAPS];
  int n_taps = 0;

  for (int y = 0; y < ek_window_height(window); y++)
    for (int x = 0; x < ek_window_width(window); x++)
      if (window->rows[y] >> x & 1)
        taps[n_taps++] = lines[y] + x * pixel_size;
  rows_for(sample_size, EK_ISA_SCALAR).bisect(dst, taps, n_taps, window->rank, ranks, size, work);
}

static void networks(int width)
{
  const int id = each("network", 0, EK_NETWORK_NONE - 1, 1), size = size_for(width);
  const EkNetworkShape *shape = &ek_network_shapes[id];
  if (!rows_for(sample_size, tested_isa).networks[id])
    return;

  const EkWindow window = ek_window_of_pattern(shape->pattern, shape->radius, shape->percentile);
  const uint16_t *ranks = shape->holes ? new_ranks(window.cells) : NULL;
  const uint8_t *inputs[MAX_ROWS] = {0};
  EkNetworkRows block = {inputs, .count = shape->rows * (shape->memory ? 2 : 1),
                         .pixel_size = (size_t)sample_size * random_in(1, 4)};

  if (ek_network_has_threshold(shape) && both("threshold"))
    block.threshold = random_in(1, most_sample);
  new_rows(inputs, block.count + 2 * shape->radius,
           size + 2 * shape->radius * (int)block.pixel_size, shape->holes);
  for (int y = 0; y < block.count; y++)
    block.outputs[y] = exact(size);

  if (rows.networks[id])
    CALL(rows.networks[id], &block, size);
  for (int y = 0; y < block.count; y++) {
    if (!rows.networks[id])
      filter_plainly(block.outputs[y], inputs + y, &window, ranks, (int)block.pixel_size, size);
    EXPECT(block.outputs[y], size);
  }
}

/* Extremes ===================================================================================== */

static void of_taps(int width)
{
  const EkExtremeKernels *extreme = both("maximum") ? &rows.max : &rows.min;
  const int n_taps = each("taps", 1, EK_MAX_PARTS, 3), size = size_for(width);
  const uint8_t *taps[EK_MAX_PARTS];
  uint8_t *dst = exact(size);

  new_rows(taps, n_taps, size, false);
  CALL(extreme->of_taps, dst, taps, n_taps, size);
  EXPECT(dst, size);
}

typedef struct {
  int pixel_size, width;
} Spread;

/* Takes one more sample into an extreme, unless it lies outside a row that has no rims. */
static int with_sample(int extreme, const EkStacks *job, int y, ptrdiff_t x, bool maximum)
{
  if (job->row_size && (x < 0 || x >= job->row_size))
    return extreme;
  const int sample = sample_at(job->rows[y] + x);
  return maximum ? ek_max(extreme, sample) : ek_min(extreme, sample);
}

/* What rows.h says of EkStacks, for the cases that a table lacks. */
static int stacked_sample(const EkStacks *job, Spread spread, int i, int x, bool maximum)
{
  int extreme = maximum ? 0 : most_sample;

  for (int k = 0; k < spread.width * spread.pixel_size; k += spread.pixel_size) {
    for (int arm = 0; arm < job->n_arms; arm++)
      extreme = with_sample(extreme, job, i + job->height / 2, x + job->arms[arm] + k, maximum);
    for (int y = i; y < i + job->height && !job->n_arms; y++)
      extreme = with_sample(extreme, job, y, job->origin + x + k, maximum);
  }
  for (int y = i; y < i + job->height && job->n_arms; y++)
    extreme = with_sample(extreme, job, y, x + job->stem, maximum);
  return job->sign ? job->sign * (extreme - sample_at(job->others[i] + x)) : extreme;
}

static void of_stacks(int width)
{
#define SPREAD(pixel_size, width) {pixel_size, width},
  static const Spread spreads[] = {EK_SPREADS(SPREAD){2, 1}};
  enum {
    BOX,
    CROSS,
    BOX_WITHOUT_RIMS
  };
  const bool maximum = both("maximum");
  const EkExtremeKernels *extreme = maximum ? &rows.max : &rows.min;
  const int shape = each("shape", BOX, BOX_WITHOUT_RIMS, 1), size = size_for(width);
  const uint8_t *lines[MAX_ROWS] = {0};
  EkStacks job = {.rows = lines, .spread = each("spread", 0, EK_SPREAD_NONE, 1)};
  const Spread spread = spreads[job.spread];
  const int arms[2] = {0, random_in(0, 9) * spread.pixel_size};
  if (spread.pixel_size % sample_size)
    return;

  job.height = random_in(0, 1) ? ek_max(spread.width, 3) : random_in(3, 8);
  if (shape == CROSS) {
    job.arms = arms;
    job.n_arms = random_in(1, 2);
    job.stem = arms[1];
  } else if (shape == BOX_WITHOUT_RIMS) {
    job.row_size = size;
    job.origin = -random_in(0, 31) * spread.pixel_size;
    job.sign = random_in(maximum ? -1 : 0, 1);
    new_rows(job.others, EK_STACKS, size, false);
  }
  new_rows(lines, job.height + EK_STACKS - 1, job.row_size ? size : size + job.stem + block_size,
           false);
  for (int i = 0; i < EK_STACKS; i++)
    job.results[i] = exact(size);

  const bool has_spread = SETTING(rows.lanes) > 1 || job.spread == EK_SPREAD_NONE;
  const bool has_case = !(SETTING(rows.needs_rims) && job.row_size) && has_spread;
  if (has_case)
    CALL(extreme->of_stacks, &job, size);
  for (int i = 0; i < EK_STACKS; i++) {
    for (int x = 0; !has_case && x < size; x += sample_size)
      set_sample(job.results[i] + x, stacked_sample(&job, spread, i, x, maximum));
    EXPECT(job.results[i], size);
  }
}

/* Other ranks ================================================================================== */

static void bisect(int width)
{
  const int n_taps = each("taps", 9, 309, 100), size = size_for(width);
  const bool holes = n_taps <= EK_MAX_GROUP_CELLS && both("holes");
  const int rank = holes ? 0 : random_in(0, n_taps - 1);
  const uint16_t *ranks = holes ? new_ranks(n_taps) : NULL;
  const uint8_t *row, *taps[MAX_TAPS];
  uint8_t *dst = exact(size), *work = exact((size_t)n_taps * 4 * block_size);

  new_rows(&row, 1, size + (n_taps - 1) * sample_size, holes);
  for (int i = 0; i < n_taps; i++)
    taps[i] = row + i * sample_size;
  CALL(rows.bisect, dst, taps, n_taps, rank, ranks, size, work);
  EXPECT(dst, size);
}

/* A box that is `side` wide and low, so that bisection is quick. */
static EkWindow low_box(int side)
{
  EkWindow window = {.radius_x = side / 2, .radius_y = random_in(0, 2)};
  window.cells = side * ek_window_height(&window);
  window.rank = random_in(0, window.cells - 1);
  for (int y = 0; y < ek_window_height(&window); y++)
    window.rows[y] = (UINT64_C(1) << side) - 1;
  return window;
}

static void columns(int width)
{
  if (!rows_for(sample_size, tested_isa).update_columns)
    return;

  const int side = each("side", 3, 63, 30), count = width + side - 1;
  const EkWindow window = low_box(side);
  const int height = ek_window_height(&window);
  EkColumnBins *bins = zeros((1 + EK_BINS) * sizeof *bins * count);
  const EkColumnHistograms histograms = {bins, bins + count, count, 1};
  const uint8_t *lines[MAX_ROWS] = {0};
  uint8_t *dst = exact(width);
  uint16_t *work = exact(width * sizeof *work);

  new_rows(lines, height + 1, count, false);
  if (rows.update_columns) {
    for (int y = 0; y <= height; y++)
      rows.update_columns(&histograms, lines[y], y == height ? lines[0] : NULL);
    CALL(rows.update_columns, &histograms, lines[1], lines[1]); /* which may be repeated */
    CALL(rows.select_from_columns, dst, &histograms, width, side, window.rank, work);
  } else {
    filter_plainly(dst, lines + 1, &window, NULL, 1, width);
  }
  EXPECT(dst, width);
}

static int by_value(const void *a, const void *b)
{
  const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  return (first > second) - (first < second);
}

/* Each call moves the cursors on, so it starts from a copy. */
static const EkOrdinalRow *rewound(const EkOrdinalRow *row, const EkCursor *start)
{
  memcpy(row->cursors, start, row->width * sizeof *start);
  return row;
}

/* Numbers a tile of one row more than the window, as ordinal.c does, and selects for both rows. */
static void select_two_rows(uint8_t *const dst[2], const uint8_t *const *lines, int height,
                            EkOrdinalRow row)
{
  const int pitch = row.width + row.side - 1, count = (height + 1) * pitch;
  const size_t set_size = (row.words = ek_div_up(count, 64)) * sizeof(uint64_t);
  uint32_t *sorted = exact(count * sizeof *sorted);
  uint8_t *words = exact(count + pitch + block_size);
  uint64_t *in_rows[2] = {zeros(set_size), zeros(set_size)};
  uint64_t *in_columns = zeros(row.width * set_size);
  EkCursor *start = zeros(row.width * sizeof *start);

  memset(words, EK_NO_WORD, count + pitch);
  for (int y = 0, i = 0; y <= height; y++)
    for (int x = 0; x < pitch; x++, i++)
      sorted[i] = (uint32_t)sample_at(lines[y] + x * sample_size) << 16 | i;
  qsort(sorted, count, sizeof *sorted, by_value);
  for (int i = 0; i < count && !(row.ranks && (int)(sorted[i] >> 16) == most_sample); i++) {
    const int place = (uint16_t)sorted[i], y = place / pitch, x = place % pitch;
    const uint64_t bit = UINT64_C(1) << i % 64;
    words[place] = (uint8_t)(i / 64);
    in_rows[0][i / 64] |= y < height ? bit : 0;
    in_rows[1][i / 64] |= y > 0 ? bit : 0;
    for (int left = ek_max(x + 1 - row.side, 0); left <= ek_min(x, row.width - 1); left++) {
      in_columns[left * row.words + i / 64] |= bit;
      start[left].valid += y < height - 1;
    }
  }

  row.sorted = sorted;
  row.in_columns = in_columns;
  row.cursors = exact(row.width * sizeof *start);
  for (int y = 0; y < 2; y++) {
    row.in_rows = in_rows[y];
    row.entering = words + (height - 1 + y) * pitch;
    row.leaving = y ? words : words + count;
    CALL(rows.select_ordinals, dst[y], rewound(&row, start));
    memcpy(start, row.cursors, row.width * sizeof *start);
  }
}

/* A tile is never wide, so a long row gets a sixteenth. */
static void ordinals(int given)
{
  const int width = given > 256 ? given / 16 : given, size = width * sample_size;
  const int side = each("side", 3, 63, 20);
  const EkWindow window = low_box(side);
  const bool holes = 5 * side <= EK_MAX_GROUP_CELLS && both("holes");
  const uint16_t *ranks = holes ? new_ranks(window.cells) : NULL;
  const uint8_t *lines[MAX_ROWS] = {0};
  uint8_t *const dst[2] = {exact(size), exact(size)};

  new_rows(lines, ek_window_height(&window) + 1, size + (side - 1) * sample_size, holes);
  if (rows.select_ordinals)
    select_two_rows(dst, lines, ek_window_height(&window),
                    (EkOrdinalRow){.ranks = ranks,
                                   .width = width,
                                   .side = side,
                                   .rank = window.rank,
                                   .step = sample_size});
  for (int y = 0; y < 2; y++) {
    if (!rows.select_ordinals)
      filter_plainly(dst[y], lines + y, &window, ranks, sample_size, size);
    EXPECT(dst[y], size);
  }
}

/* Before and after a method ==================================================================== */

static void pointwise(int width)
{
  const int size = size_for(width), threshold = random_in(1, 2 * most_sample);
  const bool flag = random_in(0, 1);
  uint8_t *row = exact(size);
  const uint8_t *other = exact(size);
  const int invalid = both("holes") ? sample_at(flag ? row : other) : -1;

  if (invalid >= 0) {
    CALL(rows.encode_holes, row, ((EkHoles){invalid, flag}), size);
    EXPECT(row, size);
    CALL(rows.decode_holes, row, ((EkHoles){invalid, flag}), size);
    EXPECT(row, size);
  }
  const int black = random_in(0, most_sample);
  const EkLevels levels = {random_in(0, most_sample / 2), black, most_sample - black};
  CALL(rows.subtract, row, other, flag, levels, invalid, size);
  EXPECT(row, size);
  CALL(rows.keep_close, row, other, threshold, invalid, size);
  EXPECT(row, size);
}

#define CHECKS networks, of_taps, of_stacks, bisect, columns, ordinals, pointwise
ROW_TEST_OF(ek_rank_rows8, rows_for(1, isa), rows, CHECKS)
ROW_TEST_OF(ek_rank_rows16, rows_for(2, isa), rows, CHECKS)
