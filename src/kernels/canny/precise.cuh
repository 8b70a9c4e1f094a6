/* The detector at full precision. Its tiles are those of detect.cuh, but their gradients come
 * straight from the planes of counts. */
#pragma once

#include "detect.cuh"

struct PreciseTile {
  static constexpr int ROWS = TILE_HEIGHT + 2;

  alignas(16) uint32_t magnitudes[ROWS * GRADIENT_PITCH]; /* ek_float_bits() */
  alignas(4) uint8_t directions[ROWS * GRADIENT_PITCH];
  TileCells cells;
};

template <int RADIUS>
static __device__ __forceinline__ void
find_precise_gradients(PreciseTile &tile, const CannyDetectArgs &args, const EkCountScale &scale)
{
  unsigned long long energy = 0;

#pragma unroll 1
  for (uint32_t strip = threadIdx.x; strip < PreciseTile::ROWS * STRIPS_ACROSS;
       strip += CANNY_THREADS) {
    const int column = static_cast<int>(strip % STRIPS_ACROSS) * 4 - 2;
    const int row = static_cast<int>(strip / STRIPS_ACROSS) - 1;
    const int x = tile_left() + column, y = tile_top() + row;
    float2 gradients[4];
    uint32_t magnitudes[4], directions = 0;

    precise_gradients<RADIUS>(gradients, args.from, x, y, args.l2);
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const float2 g = gradients[i];
      magnitudes[i] = is_inside(args.from, x + i, y)
                          ? ek_float_bits(ek_precise_magnitude(g.x, g.y, args.l2))
                          : 0;
      directions |= static_cast<uint32_t>(ek_precise_direction(g.x, g.y)) << 8 * i;
    }
    reinterpret_cast<uint4 *>(tile.magnitudes)[strip] =
        make_uint4(magnitudes[0], magnitudes[1], magnitudes[2], magnitudes[3]);
    reinterpret_cast<uint32_t *>(tile.directions)[strip] = directions;

    if (args.sums_energy && row >= 0 && row < TILE_HEIGHT)
#pragma unroll
      for (int i = 0; i < 4; i++)
        if (column + i >= 0 && column + i < TILE_WIDTH && is_inside(args.from, x + i, y))
          energy += ek_precise_energy(gradients[i].x, gradients[i].y, &scale, 2 * RADIUS + 1);
  }
  if (args.sums_energy)
    add_lanes(&args.state->result.energy, energy);
}

/* 0, EK_MAYBE or EK_EDGE. The thresholds are ek_float_bits() too. */
static __device__ int precise_candidate(const PreciseTile &tile, int at, uint32_t low,
                                        uint32_t high)
{
  const uint32_t magnitude = tile.magnitudes[at];
  if (magnitude <= low)
    return 0;

  const EkStep step = ek_direction_step(tile.directions[at]);
  const int reach = step.dy * GRADIENT_PITCH + step.dx;
  if (!ek_is_peak(magnitude, tile.magnitudes[at - reach], tile.magnitudes[at + reach], step))
    return 0;
  return magnitude > high ? EK_EDGE : EK_MAYBE;
}

template <int RADIUS>
static __device__ __forceinline__ void detect_precisely(const CannyDetectArgs &args)
{
  __shared__ PreciseTile tile;
  ek_follow_last_kernel();
  const EkCountScale scale = scale_of(args.range, 2 * RADIUS + 1);
  const EkPreciseThresholds levels =
      args.automatic ? args.state->result.precise : args.precise_thresholds;
  const uint32_t low = ek_float_bits(ek_precise_threshold(levels.low, &scale, args.l2));
  const uint32_t high = ek_float_bits(ek_precise_threshold(levels.high, &scale, args.l2));
  const auto candidate = [&](int x, int y) {
    return precise_candidate(tile, gradient_index(x, y), low, high);
  };

  if (threadIdx.x == 0)
    tile.cells.n_busy = 0;
  find_precise_gradients<RADIUS>(tile, args, scale);
  __syncthreads();

  if (args.levels)
    write_levels(args, [&](int x, int y) -> int {
      if (args.output == EK_CANNY_CANDIDATES)
        return candidate(x, y);
      if (args.output == EK_CANNY_DIRECTION)
        return tile.directions[gradient_index(x, y)];
      return ek_precise_level(ek_float_of_bits(tile.magnitudes[gradient_index(x, y)]), &scale,
                              args.l2);
    });
  if (args.cells.cells)
    trace_candidates(tile.cells, args.cells, candidate);
}

#define PRECISE_KERNEL(name, radius)                                                               \
  extern "C" __global__ void __launch_bounds__(CANNY_THREADS, (radius) == 1 ? 4 : 2)               \
      name(const __grid_constant__ CannyDetectArgs args)                                           \
  {                                                                                                \
    detect_precisely<radius>(args);                                                                \
  }

PRECISE_KERNEL(ek_canny_detect_3_precise, 1)
PRECISE_KERNEL(ek_canny_detect_5_precise, 2)
PRECISE_KERNEL(ek_canny_detect_7_precise, 3)
