/* Gradient, suppression and the first tracing, a tile at a time in shared memory. */
#pragma once

#include "measure.cuh"
#include "trace.cuh"

/* Gradients cover the tile and a rim of one row and two columns. A thread takes a strip of four
 * columns. Pixels start 8 columns left of the tile, so that they come as aligned words. */
constexpr int STRIPS_ACROSS = TILE_WIDTH / 4 + 1;
constexpr int STRIP_ROWS = (TILE_HEIGHT + 1) / (CANNY_THREADS / STRIPS_ACROSS) + 1;
constexpr int STRIPS_DOWN = (TILE_HEIGHT + 2 + STRIP_ROWS - 1) / STRIP_ROWS;
constexpr int GRADIENT_PITCH = 4 * STRIPS_ACROSS, GRADIENT_ROWS = STRIP_ROWS * STRIPS_DOWN;
constexpr int PIXEL_WORDS = STRIPS_ACROSS + 3;
static_assert(STRIPS_ACROSS * STRIPS_DOWN <= CANNY_THREADS, "a thread for each strip");

/* A gradient is packed into a word. Sharpness gets |gx| and |gy| back from the first form.
 *
 *   L1:  | magnitude: 15 | |gx|: 14 | sloped | steep | falling |
 *   L2:  | magnitude: 29            | sloped | steep | falling |
 *
 * The last three bits are the tests of ek_gradient_step(). */
constexpr int DIRECTION_BITS = 3, GX_BITS = 14;
constexpr uint32_t SLOPED = 4, STEEP = 2, FALLING = 1;

template <bool L2> constexpr int MAGNITUDE_SHIFT = DIRECTION_BITS + (L2 ? 0 : GX_BITS);
template <bool L2> constexpr uint32_t BELOW_MAGNITUDE = (1U << MAGNITUDE_SHIFT<L2>)-1;

template <int RADIUS> struct Tile {
  static constexpr int ROWS = GRADIENT_ROWS + 2 * RADIUS;

  alignas(16) uint32_t gradients[GRADIENT_ROWS * GRADIENT_PITCH];
  union {
    uint32_t pixels[ROWS * PIXEL_WORDS];
    TileCells cells;
  };
};

static __device__ int tile_left()
{
  return static_cast<int>(blockIdx.x) * TILE_WIDTH;
}

static __device__ int tile_top()
{
  return static_cast<int>(blockIdx.y) * TILE_HEIGHT;
}

/* Words whose columns lie within the image; rows of a constant border are junk for now. All loads
 * are issued before any is awaited. */
template <int RADIUS>
static __device__ __forceinline__ void load_inside(Tile<RADIUS> &tile, const CannyDetectArgs &args,
                                                   int c)
{
  const CannyPlanes &from = args.from;
  constexpr int ROWS_AT_ONCE = CANNY_THREADS / PIXEL_WORDS;
  constexpr int TURNS = (Tile<RADIUS>::ROWS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
  const int column = threadIdx.x % PIXEL_WORDS, first = threadIdx.x / PIXEL_WORDS;
  const int x = tile_left() - 8 + 4 * column, top = tile_top() - 1 - RADIUS;
  if (first >= ROWS_AT_ONCE || !is_whole_word(x, from.width))
    return;

  const uint32_t *start = row_of<uint32_t>(from.planes[c], 0) + x / 4;
  const ptrdiff_t pitch = from.planes[c].stride >> 2;
  uint32_t words[TURNS];
  if (top >= 0 && top + TURNS * ROWS_AT_ONCE <= from.height) {
#pragma unroll
    for (int i = 0; i < TURNS; i++)
      words[i] = (start + (top + first) * pitch)[i * ROWS_AT_ONCE * pitch];
  } else {
#pragma unroll
    for (int i = 0; i < TURNS; i++) {
      const int y = ek_border_index(top + first + i * ROWS_AT_ONCE, from.height, args.border_mode);
      words[i] = start[max(y, 0) * pitch];
    }
  }
#pragma unroll
  for (int i = 0; i < TURNS; i++)
    if (first + i * ROWS_AT_ONCE < Tile<RADIUS>::ROWS)
      tile.pixels[(first + i * ROWS_AT_ONCE) * PIXEL_WORDS + column] = words[i] ^ BIAS;
}

/* The other words within the aperture's reach. Threads go down the columns, so that the words of
 * one side fall to different ones. */
template <int RADIUS>
static __device__ __forceinline__ void load_border(Tile<RADIUS> &tile, const CannyDetectArgs &args,
                                                   int c)
{
  constexpr int ROWS = Tile<RADIUS>::ROWS;
  const int left = tile_left() - 8, top = tile_top() - 1 - RADIUS;
  const int width = args.from.width, height = args.from.height;
  const bool has_all_rows =
      args.border_mode != EK_BORDER_CONSTANT || (top >= 0 && top + ROWS <= height);
  if (left >= 0 && left + 4 * PIXEL_WORDS <= width && has_all_rows)
    return;

  __syncthreads();
#pragma unroll 1
  for (int i = threadIdx.x; i < ROWS * PIXEL_WORDS; i += CANNY_THREADS) {
    const int x = left + i / ROWS * 4, y = top + i % ROWS;
    const bool inside = is_whole_word(x, width) && (has_all_rows || (y >= 0 && y < height));
    if (!inside && x >= -4 && x < width + RADIUS && y < height + RADIUS)
      tile.pixels[i % ROWS * PIXEL_WORDS + i / ROWS] =
          BIAS ^ gather_word(bordered_row(args.from.planes[c], y, height, args.border_mode), x,
                             width, args.border_mode, args.border_value);
  }
}

static __device__ uint32_t append_sign(uint32_t word, int number)
{
  return __funnelshift_l(static_cast<uint32_t>(number), word, 1);
}

/* The products fit, since |gx| and |gy| are at most 12240. */
template <bool L2> static __device__ uint32_t pack_gradient(int gx, int gy)
{
  const int x = abs(gx), y = abs(gy), slack = x * EK_TAN_22 - y * (1 << 15);
  const uint32_t magnitude = L2 ? x * x + y * y : ((x + y) << GX_BITS) + x;
  return append_sign(append_sign(append_sign(magnitude, slack), slack + (x << 16)), gx ^ gy);
}

/* The greatest packed gradient that does not exceed it. */
template <bool L2> static __device__ uint32_t pack_threshold(uint32_t threshold)
{
  return min(threshold, ~0U >> MAGNITUDE_SHIFT<L2>) << MAGNITUDE_SHIFT<L2> | BELOW_MAGNITUDE<L2>;
}

template <bool L2> static __device__ uint32_t stronger(uint32_t first, uint32_t second)
{
  return second > (first | BELOW_MAGNITUDE<L2>) ? second : first;
}

static __device__ int direction_of(uint32_t gradient)
{
  return !(gradient & SLOPED) ? 0 : gradient & STEEP ? 90 : gradient & FALLING ? 135 : 45;
}

template <int RADIUS, bool L2>
static __device__ __forceinline__ void find_gradients(Tile<RADIUS> &tile, bool merge)
{
  const int strip = threadIdx.x % STRIPS_ACROSS, top = threadIdx.x / STRIPS_ACROSS * STRIP_ROWS;
  if (top >= GRADIENT_ROWS)
    return;

  int smoothed[STRIP_ROWS + 2 * RADIUS][4], derived[STRIP_ROWS + 2 * RADIUS][4];
#pragma unroll
  for (int j = 0; j < STRIP_ROWS + 2 * RADIUS; j++) {
    const uint32_t *row = tile.pixels + (top + j) * PIXEL_WORDS + strip;
    const uint32_t words[4] = {row[0], row[1], row[2], row[3]};
#pragma unroll
    for (int i = 0; i < 4; i++) {
      smoothed[j][i] = filter_across(words, 6 + i, Taps::SMOOTH, RADIUS);
      derived[j][i] = filter_across(words, 6 + i, Taps::DERIVE, RADIUS);
    }
    if (j < 2 * RADIUS)
      continue;

    const int y = j - 2 * RADIUS;
    uint32_t found[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const int gx = filter_down(derived, y, i, Taps::SMOOTH, RADIUS);
      const int gy = filter_down(smoothed, y, i, Taps::DERIVE, RADIUS);
      found[i] = RADIUS == 3 ? pack_gradient<L2>(ek_scale_gradient(gx), ek_scale_gradient(gy))
                             : pack_gradient<L2>(gx, gy);
    }
    uint4 &to = *reinterpret_cast<uint4 *>(tile.gradients + (top + y) * GRADIENT_PITCH + 4 * strip);
    if (merge)
      to = make_uint4(stronger<L2>(to.x, found[0]), stronger<L2>(to.y, found[1]),
                      stronger<L2>(to.z, found[2]), stronger<L2>(to.w, found[3]));
    else
      to = make_uint4(found[0], found[1], found[2], found[3]);
  }
}

/* Outside the image the magnitude is 0. Only tiles at its sides reach there. */
static __device__ void clear_outside(uint32_t *gradients, int width, int height)
{
  const int left = tile_left() ? 0 : 2, right = width - tile_left() + 2;
  const int top = tile_top() ? 0 : 1, bottom = height - tile_top() + 1;
  if (!left && !top && right >= GRADIENT_PITCH && bottom >= GRADIENT_ROWS)
    return;

  const int x = threadIdx.x;
  if (x < GRADIENT_PITCH) {
    if (top)
      gradients[x] = 0;
    for (int y = x < left || x >= right ? 0 : bottom; y < GRADIENT_ROWS; y++)
      gradients[y * GRADIENT_PITCH + x] = 0;
  }
  __syncthreads();
}

/* ek_is_peak() on packed gradients. `low` is packed too. */
template <bool L2>
static __device__ bool is_candidate(const uint32_t *at, uint32_t gradient, uint32_t low)
{
  const bool diagonal = (gradient & (SLOPED | STEEP)) == SLOPED;
  const int step = diagonal            ? GRADIENT_PITCH + (gradient & FALLING ? -1 : 1)
                   : gradient & SLOPED ? GRADIENT_PITCH
                                       : 1;
  const uint32_t magnitude = gradient & ~BELOW_MAGNITUDE<L2>;
  return (magnitude > max(at[-step], low)) &
         ((diagonal ? magnitude : magnitude + BELOW_MAGNITUDE<L2> + 1) > at[step]);
}

static __device__ int gradient_index(int x, int y)
{
  return (y + 1) * GRADIENT_PITCH + x + 2;
}

template <bool L2>
static __device__ uint32_t suppress_cell(const uint32_t *top, uint32_t low, uint32_t high)
{
  const uint2 upper = *reinterpret_cast<const uint2 *>(top);
  const uint2 lower = *reinterpret_cast<const uint2 *>(top + GRADIENT_PITCH);
  const uint32_t pixels[4] = {upper.x, upper.y, lower.x, lower.y};
  if (max(max(upper.x, upper.y), max(lower.x, lower.y)) <= low)
    return 0;

  uint32_t cell = 0, strongest = 0;
#pragma unroll
  for (int i = 0; i < 4; i++)
    if (is_candidate<L2>(top + i / 2 * GRADIENT_PITCH + i % 2, pixels[i], low)) {
      cell += 1U << i;
      strongest = max(strongest, pixels[i]);
    }
  return strongest > high ? cell + CELL_STRONG : cell;
}

/* Adds the tile's share of the sum of gx^2 + gy^2. */
template <bool L2>
static __device__ void add_energy(unsigned long long *total, const uint32_t *gradients)
{
  constexpr int ROWS = TILE_WIDTH * TILE_HEIGHT / CANNY_THREADS;
  const uint32_t *column =
      gradients + gradient_index(threadIdx.x % TILE_WIDTH, threadIdx.x / TILE_WIDTH * ROWS);
  unsigned long long sum = 0;

#pragma unroll
  for (int y = 0; y < ROWS; y++) {
    const uint32_t gradient = column[y * GRADIENT_PITCH];
    const uint32_t magnitude = gradient >> MAGNITUDE_SHIFT<L2>;
    const uint32_t x = (gradient & BELOW_MAGNITUDE<L2>) >> DIRECTION_BITS;
    sum += L2 ? magnitude : x * x + (magnitude - x) * (magnitude - x);
  }
  add_lanes(total, sum);
}

/* The float's root is far closer than a half, so the nearest integer is its floor or the next. */
static __device__ int rounded_root(int m)
{
  const int r = static_cast<int>(sqrtf(static_cast<float>(m)));
  return r + (m > r * r + r);
}

template <bool L2>
static __device__ int level_of(EkCannyOutput output, const uint32_t *at, uint32_t low,
                               uint32_t high)
{
  const int magnitude = static_cast<int>(*at >> MAGNITUDE_SHIFT<L2>);
  if (output == EK_CANNY_CANDIDATES)
    return !is_candidate<L2>(at, *at, low) ? 0 : *at > high ? EK_EDGE : EK_MAYBE;
  if (output == EK_CANNY_DIRECTION)
    return direction_of(*at);
  return L2 ? rounded_root(magnitude) : magnitude;
}

/* Writes `level(x, y)` for each pixel of the tile. */
template <class Level>
static __device__ __forceinline__ void write_levels(const CannyDetectArgs &args, Level level)
{
#pragma unroll 1
  for (int i = threadIdx.x; i < TILE_WIDTH * TILE_HEIGHT; i += CANNY_THREADS) {
    const int x = tile_left() + i % TILE_WIDTH, y = tile_top() + i / TILE_WIDTH;
    if (is_inside(args.from, x, y))
      args.levels[y * args.from.width + x] =
          static_cast<uint16_t>(level(i % TILE_WIDTH, i / TILE_WIDTH));
  }
}

template <int RADIUS, bool L2>
static __device__ __forceinline__ void detect(const CannyDetectArgs &args)
{
  __shared__ Tile<RADIUS> tile;
  ek_follow_last_kernel();
  const EkThresholds thresholds =
      args.automatic ? ek_square_thresholds(args.state->result.chosen, L2) : args.thresholds;
  const uint32_t low = pack_threshold<L2>(thresholds.low),
                 high = pack_threshold<L2>(thresholds.high);

  for (int c = 0; c < args.from.count; c++) {
    load_inside(tile, args, c);
    load_border(tile, args, c);
    if (threadIdx.x == 0)
      tile.cells.n_busy = 0;
    __syncthreads();
    find_gradients<RADIUS, L2>(tile, c > 0);
    __syncthreads();
  }
  static_assert(offsetof(TileCells, n_busy) >= sizeof tile.pixels, "pixels leave the count alone");

  clear_outside(tile.gradients, args.from.width, args.from.height);

  if (args.sums_energy)
    add_energy<L2>(&args.state->result.energy, tile.gradients);
  if (args.levels)
    write_levels(args, [&](int x, int y) {
      return level_of<L2>(args.output, tile.gradients + gradient_index(x, y), low, high);
    });
  if (!args.cells.cells)
    return;

  const uint32_t *first = tile.gradients + gradient_index(threadIdx.x % TILE_COLUMNS * 2,
                                                          threadIdx.x / TILE_COLUMNS * 2);
#pragma unroll
  for (int done = 0; done < TILE_CELLS; done += CANNY_THREADS)
    set_cell(tile.cells, done + threadIdx.x,
             suppress_cell<L2>(first + done / TILE_COLUMNS * 2 * GRADIENT_PITCH, low, high));
  trace_tile(tile.cells, args.cells);
}

#define DETECT_KERNEL(name, radius, l2)                                                            \
  extern "C" __global__ void __launch_bounds__(                                                    \
      CANNY_THREADS, TILE_HEIGHT < 32 && (radius) == 1 ? 6 : 5 - (radius))                         \
      name(const __grid_constant__ CannyDetectArgs args)                                           \
  {                                                                                                \
    detect<radius, l2>(args);                                                                      \
  }

DETECT_KERNEL(ek_canny_detect_3_l1, 1, false)
DETECT_KERNEL(ek_canny_detect_3_l2, 1, true)
DETECT_KERNEL(ek_canny_detect_5_l1, 2, false)
DETECT_KERNEL(ek_canny_detect_5_l2, 2, true)
DETECT_KERNEL(ek_canny_detect_7_l1, 3, false)
DETECT_KERNEL(ek_canny_detect_7_l2, 3, true)
