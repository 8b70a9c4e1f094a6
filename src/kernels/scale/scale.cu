/* Scaling. The kernel for each size of sample has every method, so that any mixture of layers takes
 * one launch. */
#include "cuda/early.cuh"
#include "deep.cuh"
#include "filter.cuh"
#include "sampled.cuh"

namespace
{

constexpr int least_blocks = 768 / block_size; /* for more, the compiler spills */

__device__ __forceinline__ Results scale_bytes(const EkDeviceLayer &job, const Tile &tile,
                                               uintptr_t tables)
{
  if (!tile.has_picture())
    return {};
  if (job.method == EK_SCALE_FILTER)
    return filter(job, tile, tables);
  if (job.method == EK_SCALE_NEAREST)
    return pick_nearest(job, tile, tables);
  return job.method == EK_SCALE_BLEND ? blend(job, tile, tables) : warp(job, tile);
}

/* The block fetches what it needs all at once, and so waits for memory only once. */
template <typename T>
__device__ __forceinline__ void copy_together(T &to, const T &from, int thread)
{
#pragma unroll
  for (int first = 0; first < int(sizeof to / sizeof(uint4)); first += block_size)
    if (const int i = first + thread; i < int(sizeof to / sizeof(uint4)))
      reinterpret_cast<uint4 *>(&to)[i] = reinterpret_cast<const uint4 *>(&from)[i];
}

__device__ bool is_spare(const EkScaleArguments &arguments)
{
  const EkTileCount tiles = arguments.tiles[blockIdx.z];
  return blockIdx.x >= tiles.across || blockIdx.y >= tiles.down;
}

__device__ const EkDeviceLayer &own_layer(const EkScaleArguments &arguments)
{
  return (arguments.uploaded ? arguments.uploaded : arguments.listed)[blockIdx.z];
}

} // namespace

extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_bytes(const __grid_constant__ EkScaleArguments arguments)
{
  __shared__ EkDeviceLayer job;
  __shared__ EkValueBits values;

  if (is_spare(arguments))
    return;
  copy_together(job, own_layer(arguments), thread_index());
  if (arguments.values) /* from the other end, so that no warp waits twice */
    copy_together(values, arguments.values->bits, block_size - 1 - thread_index());
  __syncthreads();
  ek_follow_last_kernel(); /* no kernel writes the arguments or the tables */

  const Results results = scale_bytes(job, Tile(job), arguments.tables);
  __syncwarp(); /* the tile is then worked out anew, and takes no registers meanwhile */
  write_pixels(job.layer, Tile(job), results, values);
}

extern "C" __global__ void __launch_bounds__(block_size, 512 / block_size)
    ek_scale_deep(const __grid_constant__ EkScaleArguments arguments)
{
  __shared__ EkDeviceLayer job;

  if (is_spare(arguments))
    return;
  copy_together(job, own_layer(arguments), thread_index());
  __syncthreads();
  ek_follow_last_kernel(); /* no kernel writes the arguments or the tables */

  const Tile tile(job);
#pragma unroll 1
  for (int result = 0; result < n_results && tile.draws(result); result++)
    draw_deep(job, tile, result, arguments.tables);
}
