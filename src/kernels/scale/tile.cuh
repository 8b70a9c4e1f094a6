/* A block's tile, and how its results are written. A thread has a few of one column. */
#pragma once

#include "cuda_args.h"
#include "pixel.cuh"
#include "pixels/values.h"

namespace
{

constexpr int tile_width = EK_SCALE_TILE_WIDTH, tile_height = EK_SCALE_TILE_HEIGHT;
constexpr int block_height = EK_SCALE_BLOCK_HEIGHT, block_size = tile_width * block_height;
constexpr int n_results = tile_height / block_height;

__device__ int thread_index()
{
  return int(threadIdx.y * tile_width + threadIdx.x);
}

/* One axis of a tile, counted from the first result that the layer shows. */
struct Extent {
  int own;        /* the thread's first result */
  int drawn_end;  /* of the tile */
  int first, end; /* of the tile's part of the picture */

  __device__ Extent(EkTiling tiling, unsigned tile, unsigned thread)
  {
    const int start = tiling.start + int(tile) * tiling.size;

    own = start + int(thread);
    drawn_end = min(start + tiling.size, tiling.end);
    first = max(start, 0);
    end = min(drawn_end, tiling.count);
  }

  __device__ bool shows(int result) const
  {
    return result >= first && result < end;
  }

  /* A thread outside the picture repeats a neighbour's work, which spares the loops a test. */
  __device__ int nearest_shown(int result) const
  {
    return min(max(result, first), end - 1);
  }
};

struct Tile {
  Extent x, y;

  __device__ explicit Tile(const EkDeviceLayer &job)
      : x(job.x.tiling, blockIdx.x, threadIdx.x), y(job.y.tiling, blockIdx.y, threadIdx.y)
  {
  }

  __device__ bool has_picture() const
  {
    return x.first < x.end && y.first < y.end;
  }

  __device__ int row(int result) const
  {
    return y.own + result * block_height;
  }

  __device__ bool shows(int result) const
  {
    return x.shows(x.own) && y.shows(row(result));
  }

  __device__ bool draws(int result) const
  {
    return x.own < x.drawn_end && row(result) < y.drawn_end;
  }
};

/* A thread's pixels. Those outside the picture do not count. */
struct Results {
  uint32_t of[n_results];

  /* For a loop that is not unrolled, where an index would put them into local memory. */
  __device__ void set(int result, uint32_t pixel)
  {
#pragma unroll
    for (int i = 0; i < n_results; i++)
      of[i] = i == result ? pixel : of[i];
  }
};

/* `convert` gives what an output stores for a byte. */
template <typename Value, typename Convert>
__device__ __forceinline__ void write_outputs(const EkLayer &layer, const Tile &tile,
                                              const Results &results, Convert convert)
{
  const int column = layer.left + tile.x.own, row = layer.top + tile.y.own;
  const int count = layer.target.count;
  bool is_shown[n_results];

#pragma unroll
  for (int r = 0; r < n_results; r++)
    is_shown[r] = tile.shows(r);
#pragma unroll 1
  for (int i = 0; i < count; i++) {
    const ptrdiff_t step = layer.target.components[i].plane.stride * block_height;
    const uint32_t selector = 0x5550 | layer.target.components[i].channel, around = layer.around[i];
    uint8_t *to = ek_target_at(&layer.target, i, column, row);

    static_assert(EK_CHANNEL_OPAQUE == 4, "it selects the byte after the pixel's");
#pragma unroll
    for (int r = 0; r < n_results && tile.draws(r); r++, to += step) {
      const uint32_t value = convert(i, __byte_perm(results.of[r], 255, selector));
      *in_global_memory(reinterpret_cast<Value *>(to)) = Value(is_shown[r] ? value : around);
    }
  }
}

/* The thread has just written the Y that it repeats. */
__device__ void fill_spare_luma(const EkLayer &layer, const Tile &tile)
{
  const int column = layer.left + tile.x.own;

#pragma unroll 1
  for (int r = 0; column == layer.target.width - 1 && r < n_results && tile.draws(r); r++) {
    uint8_t *luma = ek_target_at(&layer.target, 0, column, layer.top + tile.row(r));
    luma[2] = luma[0];
  }
}

__device__ __forceinline__ void write_pixels(const EkLayer &layer, const Tile &tile,
                                             Results results, const EkValueBits &values)
{
  const EkSampleType type = layer.target.values.type;
  const auto look_up = [&](int output, uint32_t sample) { return values.of[output][sample]; };

  if (layer.shape.maps_tones_last)
#pragma unroll
    for (int r = 0; r < n_results; r++)
      if (tile.shows(r))
        results.of[r] = map_levels(results.of[r], layer.shape.reading.n_channels);

  if (!layer.target.takes_values)
    write_outputs<uint8_t>(layer, tile, results, [](int, uint32_t sample) { return sample; });
  else if (type == EK_SAMPLE_F32)
    write_outputs<uint32_t>(layer, tile, results, look_up);
  else if (type == EK_SAMPLE_F16)
    write_outputs<uint16_t>(layer, tile, results, look_up);
  else
    write_outputs<uint8_t>(layer, tile, results, look_up);
  if (layer.target.has_spare_luma)
    fill_spare_luma(layer, tile);
}

/* The layer's taps, from a table. */
__device__ EkTaps taps_at(const EkDeviceAxis &axis, uintptr_t tables)
{
  EkTaps taps = axis.taps;

  taps.spans = in_global_memory(reinterpret_cast<EkTapSpan *>(uintptr_t(taps.spans) + tables));
  taps.weights = in_global_memory(reinterpret_cast<void *>(uintptr_t(taps.weights) + tables));
  return taps;
}

__device__ const WeightPair *weights_of(const EkTaps &taps, int result)
{
  return reinterpret_cast<const WeightPair *>(ek_tap_pairs(&taps, result));
}

} // namespace
