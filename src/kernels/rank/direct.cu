/* 3x3 windows, from the image straight into registers. A thread filters a few words in each of a
 * few rows. It shifts a row's words by a pixel each way, so that the three columns of every window
 * lie at the same place of three words:
 *
 *   left    z a b c   d e f g
 *   middle  a b c d   e f g h
 *   right   b c d e   f g h i
 *
 * A word of deep samples is a pair of lanes as it is. Bytes take two turns, the even and the odd.
 */
#include "networks.cuh"

constexpr int WORDS = EK_RANK_DIRECT_WORDS, ROWS = EK_RANK_DIRECT_ROWS;

struct alignas(4 * WORDS) Words {
  uint32_t at[WORDS];
};

typedef Words Windows[ROWS + 2][3]; /* by row from the top, and by column */

/* Moving words ================================================================================= */

DEVICE Words *words_at(const EkRankDirectRows &rows, int x, int y)
{
  return (Words *)((uint8_t *)rows.data + 4 * x + (ptrdiff_t)y * rows.stride);
}

/* At the end of a row, the word beyond is replaced by the second from that end. The pixel that the
 * border shows lies in that or the first. */
DEVICE void load_row(Words (&columns)[3], const EkRankDirectPlane &plane, int x, int y)
{
  const bool is_first = x == 0, is_last = x + WORDS == plane.words;
  const Words *from = words_at(plane.src, x, y);
  const Words middle = *from;
  const uint32_t before = ((const uint32_t *)from)[is_first ? 1 : -1];
  const uint32_t after = ((const uint32_t *)from)[is_last ? WORDS - 2 : WORDS];

  columns[0].at[0] = __byte_perm(before, middle.at[0], plane.to_left[is_first]);
  columns[1] = middle;
  columns[2].at[WORDS - 1] = __byte_perm(middle.at[WORDS - 1], after, plane.to_right[is_last]);
#pragma unroll
  for (int w = 1; w < WORDS; w++) {
    columns[0].at[w] = __byte_perm(middle.at[w - 1], middle.at[w], plane.to_left[false]);
    columns[2].at[w - 1] = __byte_perm(middle.at[w - 1], middle.at[w], plane.to_right[false]);
  }
}

DEVICE void store_rows(const EkRankDirectPlane &plane, int x, int top, const Words (&rows)[ROWS])
{
#pragma unroll
  for (int row = 0; row < ROWS; row++)
    if (top + row < plane.height)
      *words_at(plane.dst, x, top + row) = rows[row];
}

DEVICE void copy_rows(const EkRankDirectPlane &plane, int x, int top)
{
  Words rows[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; row++)
    rows[row] = *words_at(plane.src, x, min(top + row, plane.height - 1));
  store_rows(plane, x, top, rows);
}

/* Filtering ==================================================================================== */

template <bool HALVES> struct DirectStep {
  static constexpr bool halves = HALVES;
  const Windows &windows;
  Words (&results)[ROWS];
  const EkRankDirectTurn &turn;
  int word, top, lowest;

  __device__ Lanes input(int age, int column) const
  {
    return __byte_perm(windows[lowest - age][column].at[word], 0, turn.take);
  }

  __device__ void output(int row, Lanes value)
  {
    uint32_t &result = results[top + row].at[word];
    result = __byte_perm(result, value, turn.put);
  }
};

template <int STEP_ROWS, bool HALVES, typename StepFunction>
DEVICE void filter_rows(Words (&results)[ROWS], const Windows &windows,
                        const EkRankDirectPlane &plane, StepFunction run_step)
{
  static_assert(ROWS % STEP_ROWS == 0, "the rows do not suit");
  /* If the loop could be skipped, the compiler would start some loads only when others are done. */
  int turn = 0;
#pragma unroll 1
  do {
#pragma unroll
    for (int word = 0; word < WORDS; word++)
#pragma unroll
      for (int top = 0; top < ROWS; top += STEP_ROWS) {
        DirectStep<HALVES> step = {windows, results, plane.turns[turn],
                                   word,    top,     top + STEP_ROWS + 1};
        run_step(&step);
      }
  } while (++turn < plane.n_turns);
}

template <int STEP_ROWS, typename StepFunction>
DEVICE void filter_directly(const EkRankDirectArgs &args, StepFunction run_step)
{
  const EkRankDirectPlane &plane = args.planes[blockIdx.z];
  const int x = (blockIdx.x * EK_RANK_DIRECT_WIDTH + threadIdx.x) * WORDS;
  const int top = (blockIdx.y * EK_RANK_DIRECT_HEIGHT + threadIdx.y) * ROWS;
  if (x >= plane.words || top >= plane.height)
    return;
  if (plane.n_turns == 0) {
    copy_rows(plane, x, top);
    return;
  }

  const int above = plane.row_above, below = plane.row_below;
  Windows windows;
  load_row(windows[0], plane, x, top ? top - 1 : above);
#pragma unroll
  for (int row = 0; row <= ROWS; row++)
    load_row(windows[row + 1], plane, x, top + row < plane.height ? top + row : below);

  Words results[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; row++)
    results[row] = windows[row + 1][1];
  if (HAS_QUICK_HALVES && args.has_bytes)
    filter_rows<STEP_ROWS, HAS_QUICK_HALVES>(results, windows, plane, run_step);
  else
    filter_rows<STEP_ROWS, false>(results, windows, plane, run_step);
  store_rows(plane, x, top, results);
}

#define DIRECT_KERNEL(name, pattern, radius, percentile, rows, ...)                                \
  extern "C" __global__ void __launch_bounds__(EK_RANK_DIRECT_WIDTH *EK_RANK_DIRECT_HEIGHT)        \
      rank_direct_##name(const __grid_constant__ EkRankDirectArgs args)                            \
  {                                                                                                \
    filter_directly<rows>(args, [](auto *step) { step_##name(step); });                            \
  }
EK_3X3_NETWORKS(DIRECT_KERNEL)
