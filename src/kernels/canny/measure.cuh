/* Sharpness and points, from gradients that are taken one at a time. */
#pragma once

#include "input.cuh"

template <int RADIUS>
static __device__ int2 sobel_at(const CannyDetectArgs &args, const EkPlane &plane, int x, int y)
{
  int columns[2 * RADIUS + 1], gx = 0, gy = 0;
#pragma unroll
  for (int i = -RADIUS; i <= RADIUS; i++)
    columns[RADIUS + i] = ek_border_index(x + i, args.from.width, args.border_mode);
#pragma unroll
  for (int j = -RADIUS; j <= RADIUS; j++) {
    const uint8_t *row = bordered_row(plane, y + j, args.from.height, args.border_mode);
#pragma unroll
    for (int i = -RADIUS; i <= RADIUS; i++) {
      const int pixel =
          row && columns[RADIUS + i] >= 0 ? __ldg(row + columns[RADIUS + i]) : args.border_value;
      gx += tap(Taps::DERIVE, RADIUS, i) * tap(Taps::SMOOTH, RADIUS, j) * pixel;
      gy += tap(Taps::SMOOTH, RADIUS, i) * tap(Taps::DERIVE, RADIUS, j) * pixel;
    }
  }
  return RADIUS == 3 ? make_int2(ek_scale_gradient(gx), ek_scale_gradient(gy)) : make_int2(gx, gy);
}

static __device__ int magnitude_of(int2 gradient, bool l2)
{
  return l2 ? gradient.x * gradient.x + gradient.y * gradient.y : abs(gradient.x) + abs(gradient.y);
}

/* That of the strongest channel, or 0 outside the image. */
static __device__ int2 sobel_of_pixel(const CannyDetectArgs &args, int x, int y, bool l2)
{
  int2 strongest = make_int2(0, 0);
  if (x < 0 || y < 0 || x >= args.from.width || y >= args.from.height)
    return strongest;

#pragma unroll 1
  for (int c = 0; c < args.from.count; c++) {
    const EkPlane &plane = args.from.planes[c];
    const int2 gradient = args.aperture == 3   ? sobel_at<1>(args, plane, x, y)
                          : args.aperture == 5 ? sobel_at<2>(args, plane, x, y)
                                               : sobel_at<3>(args, plane, x, y);
    if (magnitude_of(gradient, l2) > magnitude_of(strongest, l2))
      strongest = gradient;
  }
  return strongest;
}

/* Every lane gets the sum of its group of lanes. */
template <int LANES = 32, class Number> static __device__ Number sum_lanes(Number value)
{
#pragma unroll
  for (int reach = LANES / 2; reach > 0; reach /= 2)
    value += __shfl_xor_sync(~0U, value, reach);
  return value;
}

/* Each lane gets the sum of the lanes up to itself. */
static __device__ uint32_t running_total(uint32_t value)
{
  for (unsigned reach = 1; reach < 32; reach *= 2) {
    const uint32_t before = __shfl_up_sync(~0U, value, reach);
    value += threadIdx.x % 32 >= reach ? before : 0;
  }
  return value;
}

/* A thread for each column of ENERGY_ROWS rows. */
extern "C" __global__ void ek_canny_energy(const __grid_constant__ CannyDetectArgs args)
{
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = ENERGY_ROWS * (blockIdx.y * blockDim.y + threadIdx.y);
  unsigned long long sum = 0;

#pragma unroll 1
  for (int y = top; y < top + ENERGY_ROWS; y++)
    sum += magnitude_of(sobel_of_pixel(args, x, y, args.l2), true);
  sum = sum_lanes(sum);
  if (threadIdx.x == 0 && sum)
    atomicAdd(&args.state->result.energy, sum);
}

static __device__ EkEdgePoint locate(const CannyPointsArgs &args, int x, int y)
{
  int2 peak = make_int2(0, 0);
  EkStep step = {0, 0};
  float middle = 0, before = 0, after = 0;

  /* The peak and its two neighbours, in a loop so that there is one copy of the filters. */
#pragma unroll 1
  for (int turn = 0; turn < 3; turn++) {
    const int side = turn == 1 ? -1 : 1;
    const int2 gradient =
        sobel_of_pixel(args.detect, x + side * step.dx, y + side * step.dy, args.detect.l2);
    before = after;
    after = ek_strength(gradient.x, gradient.y, args.detect.l2);
    if (turn == 0) {
      peak = gradient;
      middle = after;
      step = ek_gradient_step(peak.x, peak.y);
    }
  }
  return ek_edge_point(args.left + x, args.top + y, peak.x, peak.y,
                       ek_peak_offset(before, middle, after));
}

/* A block for each row. Each warp works out where every word's points start, and takes its share of
 * the words, with a lane for each pixel. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS, 2)
    ek_canny_points(const __grid_constant__ CannyPointsArgs args)
{
  const int y = blockIdx.x, lane = threadIdx.x % 32, words = ek_div_up(args.bits.region.width, 32);
  uint32_t start = 0;

  for (int row = lane; row < y; row += 32)
    start += args.row_counts[row];
  start = sum_lanes(start);

  for (int first = 0; first < words; first += 32) {
    const uint32_t own =
        first + lane < words ? args.bits.words[y * args.bits.pitch + first + lane] : 0;
    const uint32_t end = start + running_total(__popc(own));
    for (int i = threadIdx.x / 32; i < min(32, words - first); i += CANNY_THREADS / 32) {
      const uint32_t word = __shfl_sync(~0U, own, i), word_end = __shfl_sync(~0U, end, i);
      if (word >> lane & 1)
        args.points[word_end - __popc(word >> lane)] = locate(args, 32 * (first + i) + lane, y);
    }
    start = __shfl_sync(~0U, end, 31);
  }
}
