/* The rank filter's kernels: sorting networks for small windows, tables of extremes for any minimum
 * or maximum, and bit planes for the rest. */
#include "networks.cuh"
#include "tile.cuh"

/* Sorting networks ============================================================================= */

/* All of its indices are constants once the steps are inlined, so it lives in registers. */
template <int SLOTS, int MEMORY, bool HALVES, bool HOLES> struct NetworkState {
  static constexpr bool halves = HALVES;
  const Tile &tile;
  const Lanes *lowest_row;
  Lanes *results;
  bool priming;
  Lanes kept[MEMORY + 1][SLOTS + 1];

  __device__ Lanes input(int age, int column) const
  {
    return lowest_row[column * tile.step - age * tile.pitch];
  }

  __device__ void output(int row, Lanes value)
  {
    if (!priming)
      results[row * WIDTH] = HOLES ? Holes(tile.images.invalid, false).decoded(value) : value;
  }
};

/* A thread walks down its column. Of the steps above it, the compiler leaves only what is kept. */
template <int RADIUS, int ROWS, int SLOTS, int MEMORY, bool HALVES, bool HOLES,
          typename StepFunction>
DEVICE void walk_column(const Tile &tile, const Lanes *words, Lanes *results, StepFunction run_step)
{
  static_assert(HALF % ROWS == 0, "the tile does not suit");
  NetworkState<SLOTS, MEMORY, HALVES, HOLES> state = {tile, nullptr, nullptr, true, {}};
  const auto advance = [&](int row) {
    state.lowest_row = words + tile.window_start() + (row + ROWS - 1 + 2 * RADIUS) * tile.pitch;
    run_step(&state);
#pragma unroll
    for (int age = MEMORY; age > 0; age--)
#pragma unroll
      for (int slot = 0; slot < SLOTS; slot++)
        state.kept[age][slot] = state.kept[age - 1][slot];
  };

#pragma unroll
  for (int row = -MEMORY * ROWS; row < 0; row += ROWS)
    advance(row);
  state.priming = false;
#pragma unroll 1
  for (int row = 0; row < HALF; row += ROWS) {
    state.results = results + row * WIDTH + threadIdx.x;
    advance(row);
  }
}

/* The greatest value, which marks a hole, is no number as a half. */
template <bool LIGHT, bool HALVES>
DEVICE void walk_network(int network, const Tile &tile, const Lanes *words, Lanes *results)
{
  switch (network) {
#define NETWORK_CASE(name, pattern, radius, percentile, rows, slots, memory, operations, holes)    \
  case EK_NETWORK_##name:                                                                          \
    if constexpr (LIGHT == ((operations) <= EK_RANK_LIGHT_OPERATIONS) &&                           \
                  (operations) <= EK_RANK_MOST_OPERATIONS && !(HALVES && (holes)))                 \
      walk_column<radius, rows, slots, memory, HALVES, holes>(                                     \
          tile, words, results, [](auto *state) { step_##name(state); });                          \
    break;
    EK_SMALL_NETWORKS(NETWORK_CASE)
    EK_HOLED_NETWORKS(NETWORK_CASE)
  }
}

template <bool LIGHT> DEVICE void run_network(const EkRankNetworkArgs &args)
{
  __shared__ uint4
      words[(HALF + 2 * EK_SMALL_NETWORK_RADIUS) * (WIDTH + 8 * EK_SMALL_NETWORK_RADIUS) / 4];
  __shared__ uint4 results[HALF * WIDTH / 4];
  const Tile tile(args.images);
  if (tile.is_outside() || copy_tile(tile))
    return;

  if (tile.plane.filtered) {
    const int rows = HALF + 2 * args.images.radius_y, invalid = args.images.invalid;
    load_tile(tile, (Lanes *)words, tile.top - args.images.radius_y, rows);
    if (invalid >= 0)
      encode_tile(tile, (Lanes *)words, rows, Holes(invalid, false));
    if (HAS_QUICK_HALVES && args.images.type == EK_SAMPLE_U8 && invalid < 0)
      walk_network<LIGHT, HAS_QUICK_HALVES>(args.network, tile, (Lanes *)words, (Lanes *)results);
    else
      walk_network<LIGHT, false>(args.network, tile, (Lanes *)words, (Lanes *)results);
  }
  store_tile(tile, (Lanes *)results);
}

extern "C" __global__ void __launch_bounds__(WIDTH)
    rank_light_network(const __grid_constant__ EkRankNetworkArgs args)
{
  run_network<true>(args);
}

extern "C" __global__ void __launch_bounds__(WIDTH)
    rank_heavy_network(const __grid_constant__ EkRankNetworkArgs args)
{
  run_network<false>(args);
}

/* Minimum and maximum ========================================================================== */

constexpr int EXTREME_WORDS =
    5760; /* lets 8 blocks share a multiprocessor; 15 of the widest rows */

DEVICE Lanes extreme(bool maximum, Lanes a, Lanes b)
{
  return maximum ? __vmaxu2(a, b) : __vminu2(a, b);
}

/* Each word is the extreme of `length` pixels from it on; this makes that twice as many. A warp
 * goes through a row from the left, so it never reads what it has written. */
DEVICE void double_stretches(const Tile &tile, Lanes *words, int rows, int length, bool maximum)
{
  const int lane = threadIdx.x % 32, reach = length * channel_at(tile.plane, lane).step;
  __syncthreads();
  for (int row = threadIdx.x / 32; row < rows; row += WIDTH / 32) {
    Lanes *word = words + row * tile.pitch;
    for (int x = lane; x - lane < tile.pitch; x += 32) {
      const bool fits = x + reach < tile.pitch;
      const Lanes both = fits ? extreme(maximum, word[x], word[x + reach]) : 0;
      __syncwarp();
      if (fits)
        word[x] = both;
    }
  }
  __syncthreads();
}

/* A window too tall for shared memory is taken in pieces. */
template <bool MAXIMUM>
DEVICE void find_extremes(const EkRankExtremeArgs &args, const Tile &tile, Lanes *words,
                          Lanes *results)
{
  const int height = 2 * args.images.radius_y + 1, most = EXTREME_WORDS / tile.pitch - (HALF - 1);
  const bool has_holes = !MAXIMUM && args.images.invalid >= 0;
  const Holes holes(args.images.invalid, args.maximum);
  Lanes best[HALF];
  for (int row = 0; row < HALF; row++)
    best[row] = MAXIMUM ? 0 : UINT32_MAX;

  for (int first = 0; first < height; first += most) {
    const int piece = ek_min(most, height - first), rows = piece + HALF - 1;
    load_tile(tile, words, tile.top - args.images.radius_y + first, rows);
    if (has_holes)
      encode_tile(tile, words, rows, holes);
    for (int level = 0; level < args.n_levels; level++) {
      if (level)
        double_stretches(tile, words, rows, 1 << (level - 1), MAXIMUM);
      for (int y = 0; y < piece; y++)
        for (uint64_t taps = args.taps[level][first + y]; taps; taps &= taps - 1) {
          const Lanes *tap =
              words + y * tile.pitch + tile.window_start() + (__ffsll(taps) - 1) * tile.step;
#pragma unroll
          for (int row = 0; row < HALF; row++)
            best[row] = extreme(MAXIMUM, best[row], tap[row * tile.pitch]);
        }
    }
    __syncthreads();
  }
#pragma unroll
  for (int row = 0; row < HALF; row++)
    results[row * WIDTH + threadIdx.x] = has_holes ? holes.decoded(best[row]) : best[row];
}

extern "C" __global__ void __launch_bounds__(WIDTH)
    rank_extreme(const __grid_constant__ EkRankExtremeArgs args)
{
  __shared__ uint4 words[EXTREME_WORDS / 4];
  __shared__ uint4 results[HALF * WIDTH / 4];
  const Tile tile(args.images);
  if (tile.is_outside() || copy_tile(tile))
    return;

  if (tile.plane.filtered && args.maximum && args.images.invalid < 0)
    find_extremes<true>(args, tile, (Lanes *)words, (Lanes *)results);
  else if (tile.plane.filtered)
    find_extremes<false>(args, tile, (Lanes *)words, (Lanes *)results);
  store_tile(tile, (Lanes *)results);
}

/* Any rank of any window ======================================================================= */

/* The result is found bit by bit from the top. A thread has a bit for each cell that agrees with it
 * so far, and counts those whose next bit is 0, up to 32 cells at once. The cost grows only with
 * the window's height. */

constexpr int SQUARE = EK_RANK_SQUARE, WARPS = EK_RANK_SQUARE_WARPS;
constexpr int ROW_GROUP = 4; /* rows between two looks at the window's height */

/* One bit of each sample of a square and its rim, for windows of up to 32 * WORDS cells a side.
 * Each word is paired with the next, so that one load serves a shift across both. */
template <int WORDS> using BitPlane = uint2[SQUARE + 32 * WORDS][WORDS];

DEVICE int sample_bits(const EkRankImages &images)
{
  return images.type == EK_SAMPLE_U8 ? 8 : 16;
}

/* The plane above the top bit marks invalid samples, which so agree with no result. */
template <int WORDS>
DEVICE void load_bit_planes(BitPlane<WORDS> *planes, const EkRankImages &images,
                            const EkRankPlane &plane, const EkRankChannel &channel)
{
  const int left = blockIdx.x * SQUARE - images.radius_x, top = blockIdx.y * SQUARE;
  const int rows = ek_min(SQUARE, plane.height - top) + 2 * images.radius_y;

  for (int row = threadIdx.y; row < rows; row += WARPS) {
    uint32_t samples[WORDS + 1], own[WORDS + 1] = {};
#pragma unroll
    for (int word = 0; word <= WORDS; word++)
      samples[word] = load_sample(images, plane, channel, left + 32 * word + threadIdx.x,
                                  top - images.radius_y + row);
    for (int bit = 0; bit <= sample_bits(images); bit++)
#pragma unroll
      for (int word = 0; word <= WORDS; word++) {
        const uint32_t bits = __ballot_sync(
            UINT32_MAX, bit < sample_bits(images) ? samples[word] >> bit & 1
                                                  : samples[word] == (uint32_t)images.invalid);
        own[word] = bit == (int)threadIdx.x ? bits : own[word];
      }
    if ((int)threadIdx.x <= sample_bits(images))
#pragma unroll
      for (int word = 0; word < WORDS; word++)
        planes[threadIdx.x][row][word] = make_uint2(own[word], own[word + 1]);
  }
  __syncthreads();
}

DEVICE uint32_t from_own_column(uint2 bits)
{
  return __funnelshift_r(bits.x, bits.y, threadIdx.x);
}

template <int WORDS>
DEVICE uint32_t select_by_bits(const BitPlane<WORDS> *planes, const EkRankBitsArgs &args, int top)
{
  constexpr int ROWS = 32 * WORDS;
  uint32_t agreeing[ROWS][WORDS];
#pragma unroll
  for (int y = 0; y < ROWS; y++)
#pragma unroll
    for (int word = 0; word < WORDS; word++)
      agreeing[y][word] = (uint32_t)(args.rows[y] >> 32 * word);

  uint32_t result = 0;
  int rank = args.rank;
  if (args.images.invalid >= 0) {
    int valid = 0;
#pragma unroll 1
    for (int y = 0; y <= 2 * args.images.radius_y; y++)
#pragma unroll
      for (int word = 0; word < WORDS; word++)
        valid += __popc((uint32_t)(args.rows[y] >> 32 * word) &
                        ~from_own_column(planes[sample_bits(args.images)][top + y][word]));
    if (!valid)
      return args.images.invalid;
    rank = ek_rank_of(valid, args.percentile);
  }
#pragma unroll 1
  for (int bit = sample_bits(args.images) - 1; bit >= 0; bit--) {
    const uint32_t flip = (result & 1) - 1;
    int zeros = 0;
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
      if (y % ROW_GROUP == 0 && y > 2 * args.images.radius_y)
        break;
#pragma unroll
      for (int word = 0; word < WORDS; word++) {
        agreeing[y][word] &= from_own_column(planes[bit + 1][top + y][word]) ^ flip;
        zeros += __popc(agreeing[y][word] & ~from_own_column(planes[bit][top + y][word]));
      }
    }
    result = 2 * result + (rank >= zeros);
    rank -= rank >= zeros ? zeros : 0;
  }
  return result;
}

DEVICE void store_result(const EkRankImages &images, const EkRankPlane &plane,
                         const EkRankChannel &channel, int at, int y, uint32_t result)
{
  store_sample(images, plane, at, y, result);
  if (at + channel.step == plane.spare)
    store_sample(images, plane, plane.spare, y, result);
}

template <int WORDS> DEVICE void filter_by_bits(const EkRankBitsArgs &args)
{
  __shared__ BitPlane<WORDS> planes[16 + 1];
  const EkRankImages &images = args.images;
  const EkRankPlane &plane = images.planes[images.components[blockIdx.z].plane];
  const EkRankChannel &channel = plane.channels[images.components[blockIdx.z].channel];
  const int left = blockIdx.x * SQUARE, top = blockIdx.y * SQUARE;
  if (left >= channel.width || top >= plane.height)
    return;
  if (channel.filtered)
    load_bit_planes<WORDS>(planes, images, plane, channel);

  const int x = left + threadIdx.x, at = channel.offset + x * channel.step;
#pragma unroll 1
  for (int y = top + threadIdx.y; x < channel.width && y < ek_min(top + SQUARE, plane.height);
       y += WARPS) {
    const uint32_t result = channel.filtered ? select_by_bits<WORDS>(planes, args, y - top)
                                             : load_sample(images, plane, channel, x, y);
    store_result(images, plane, channel, at, y, result);
  }
}

extern "C" __global__ void __launch_bounds__(SQUARE *WARPS)
    rank_bits_small(const __grid_constant__ EkRankBitsArgs args)
{
  filter_by_bits<1>(args);
}

extern "C" __global__ void __launch_bounds__(SQUARE *WARPS)
    rank_bits_large(const __grid_constant__ EkRankBitsArgs args)
{
  filter_by_bits<2>(args);
}

/* Differences, the threshold and neutral components ============================================ */

DEVICE int sample_in(const EkRankImages &images, const EkPlane &plane, int at, int y)
{
  const uint8_t *row = row_of(plane, y);
  return images.type == EK_SAMPLE_U8 ? row[at] : (int)in_order(images, ((const uint16_t *)row)[at]);
}

/* In place, on the squares of the bit-plane kernels. */
extern "C" __global__ void rank_finish(const __grid_constant__ EkRankFinishArgs args)
{
  const EkRankImages &images = args.images;
  const int index = images.components[blockIdx.z].plane;
  const EkRankPlane &plane = images.planes[index];
  const EkRankChannel &channel = plane.channels[images.components[blockIdx.z].channel];
  const int x = blockIdx.x * SQUARE + threadIdx.x, top = blockIdx.y * SQUARE;
  const int at = channel.offset + x * channel.step;
  const bool is_neutral = args.neutral >> blockIdx.z & 1;
  if (x >= channel.width || !(channel.filtered || is_neutral))
    return;

  for (int y = top + threadIdx.y; y < ek_min(top + SQUARE, plane.height); y += WARPS) {
    if (is_neutral) {
      store_result(images, plane, channel, at, y, args.middle);
      continue;
    }
    const int original = sample_in(images, plane.src, at, y);
    int result = sample_in(images, plane.dst, at, y);
    if (args.others[index].data && result != images.invalid) {
      const int other = sample_in(images, args.others[index], at, y);
      const int difference = args.from_other ? other - result : result - other;
      const bool counts = other != images.invalid && difference > args.levels.threshold;
      result = args.levels.black + (counts ? ek_min(difference, args.levels.most) : 0);
    }
    const bool kept = original != images.invalid && abs(result - original) <= args.threshold;
    store_result(images, plane, channel, at, y, kept ? original : result);
  }
}
