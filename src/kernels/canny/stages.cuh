/* The detector's three stages as calls of their own. */
#pragma once

#include "detect.cuh"

extern "C" __global__ void ek_canny_stage_polar(const __grid_constant__ CannyPolarArgs args)
{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= args.width || y >= args.height)
    return;

  const int gx = args.wide ? row_of<int32_t>(args.gx, y)[x] : row_of<int16_t>(args.gx, y)[x];
  const int gy = args.wide ? row_of<int32_t>(args.gy, y)[x] : row_of<int16_t>(args.gy, y)[x];
  if (args.wide)
    row_of<uint64_t>(args.magnitude, y)[x] = ek_magnitude(gx, gy, args.l2);
  else
    row_of<uint32_t>(args.magnitude, y)[x] = static_cast<uint32_t>(ek_magnitude(gx, gy, args.l2));
  row_of(args.direction, y)[x] = static_cast<uint8_t>(ek_direction(gx, gy));
}

static __device__ uint64_t magnitude_at(const CannySuppressArgs &args, int x, int y)
{
  if (x < 0 || y < 0 || x >= args.width || y >= args.height)
    return 0;
  return args.wide ? row_of<uint64_t>(args.magnitude, y)[x]
                   : row_of<uint32_t>(args.magnitude, y)[x];
}

extern "C" __global__ void ek_canny_stage_suppress(const __grid_constant__ CannySuppressArgs args)
{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= args.width || y >= args.height)
    return;

  const uint64_t magnitude = magnitude_at(args, x, y);
  const EkStep step = ek_direction_step(row_of(args.direction, y)[x]);
  const bool kept =
      magnitude > args.low && ek_is_peak(magnitude, magnitude_at(args, x - step.dx, y - step.dy),
                                         magnitude_at(args, x + step.dx, y + step.dy), step);
  row_of(args.candidates, y)[x] = !kept ? 0 : magnitude > args.high ? EK_EDGE : EK_MAYBE;
}

/* In place of the detector's first kernel. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_stage_trace(const __grid_constant__ CannyMapArgs args)
{
  __shared__ TileCells tile;
  if (threadIdx.x == 0)
    tile.n_busy = 0;
  __syncthreads();

  trace_candidates(tile, args.cells, [&](int column, int row) {
    const int x = tile_left() + column, y = tile_top() + row;
    return x < args.width && y < args.height ? row_of(args.map, y)[x] : 0;
  });
}
