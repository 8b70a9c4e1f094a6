/* The least length. The edges are traced a second time with nothing strong, so that each group is a
 * tree. A tree that has enough pixels then becomes strong. */
#pragma once

#include "trace.cuh"

/* A block for each tile. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_group(const __grid_constant__ CannyGroupArgs args)
{
  __shared__ TileCells tile;
  ek_follow_last_kernel();
  if (threadIdx.x == 0)
    tile.n_busy = 0;
  __syncthreads();

  for (uint32_t index = threadIdx.x; index < TILE_CELLS; index += CANNY_THREADS) {
    const int at = index_in_frame(args.traced, index);
    const uint32_t cell = args.traced.cells[at];
    const bool is_edge = cell && !root_of<false>(args.traced.parents, node_of(cell, at));
    args.sizes[at + 1] = 0;
    set_cell(tile, index, is_edge ? cell % CELL_STRONG : 0);
  }
  trace_tile(tile, args.groups);
}

/* A thread for each cell, once the tiles are joined. */
extern "C" __global__ void ek_canny_keep_long_groups(const __grid_constant__ CannyGroupArgs args)
{
  ek_follow_last_kernel();
  const int at = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y) * args.groups.pitch +
                 static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const uint32_t pixels = __popc(args.groups.cells[at]);
  const uint32_t root = pixels ? root_of<false>(args.groups.parents, at + 1) : 0;

  if (root && atomicAdd(args.sizes + root, pixels) + pixels >= args.min_length)
    atomicMin(args.groups.parents + root, 0U);
}
