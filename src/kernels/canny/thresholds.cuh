/* Automatic thresholds, chosen on the device so that the host never waits. */
#pragma once

#include "input.cuh"

template <int RADIUS>
static __device__ int l1_magnitude(const CannyDetectArgs &args, const EkPlane &plane, int x, int y)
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
  return RADIUS == 3 ? abs(ek_scale_gradient(gx)) + abs(ek_scale_gradient(gy)) : abs(gx) + abs(gy);
}

/* A thread for each pixel of the sampled rows. */
extern "C" __global__ void ek_canny_sample(const __grid_constant__ CannyDetectArgs args)
{
  __shared__ uint32_t histogram[EK_MAGNITUDE_BINS];
  const int x = blockIdx.x * CANNY_THREADS + threadIdx.x;
  const int y = ek_sampled_row(blockIdx.y, args.from.height);

  for (int bin = threadIdx.x; bin < EK_MAGNITUDE_BINS; bin += CANNY_THREADS)
    histogram[bin] = 0;
  __syncthreads();

  if (x < args.from.width) {
    int magnitude = 0;
    for (int c = 0; c < args.from.count; c++) {
      const EkPlane &plane = args.from.planes[c];
      magnitude = max(magnitude, args.aperture == 3   ? l1_magnitude<1>(args, plane, x, y)
                                 : args.aperture == 5 ? l1_magnitude<2>(args, plane, x, y)
                                                      : l1_magnitude<3>(args, plane, x, y));
    }
    atomicAdd(histogram + ek_magnitude_bin(magnitude, args.aperture), 1U);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < EK_MAGNITUDE_BINS; bin += CANNY_THREADS)
    if (histogram[bin])
      atomicAdd(args.state->histogram + bin, histogram[bin]);
}

/* One block. The bin of a rank is the number of bins whose running total does not exceed it. */
extern "C" __global__ void ek_canny_choose(const __grid_constant__ CannyDetectArgs args)
{
  __shared__ uint32_t warp_totals[EK_MAGNITUDE_BINS / 32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const uint32_t samples = ek_min(args.from.height, EK_SAMPLED_ROWS) * args.from.width;

  uint32_t total = args.state->histogram[threadIdx.x];
  for (unsigned reach = 1; reach < 32; reach *= 2) {
    const uint32_t before = __shfl_up_sync(~0U, total, reach);
    total += lane >= reach ? before : 0;
  }
  if (lane == 31)
    warp_totals[warp] = total;
  __syncthreads();
  for (unsigned i = 0; i < warp; i++)
    total += warp_totals[i];

  const int median = __syncthreads_count(total <= samples / 2);
  const int top = __syncthreads_count(total <= samples * 9 / 10);
  if (threadIdx.x == 0)
    args.state->result.chosen = ek_choose_thresholds(median, top, args.aperture, args.l2);
}
