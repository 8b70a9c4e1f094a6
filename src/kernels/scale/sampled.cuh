/* The methods on bytes that read at most four pixels for a result, and so need no shared memory. */
#pragma once

#include "readers.cuh"
#include "tile.cuh"

namespace
{

__device__ __forceinline__ Results pick_nearest(const EkDeviceLayer &job, const Tile &tile,
                                                uintptr_t tables)
{
  const EkTapSpan *rows = taps_at(job.y, tables).spans;
  const auto row = [&](int result) { return rows[tile.y.nearest_shown(tile.row(result))].first; };
  const int x = taps_at(job.x, tables).spans[tile.x.nearest_shown(tile.x.own)].first;
  const int4 y = {row(0), row(1), row(2), row(3)};
  uint4 pixels;

  static_assert(n_results == 4, "they are read together");
  with_reader(job, [&](const auto &reader) { pixels = read_four(reader, {x, x, x, x}, y, y); });
  return {{pixels.x, pixels.y, pixels.z, pixels.w}};
}

__device__ __forceinline__ EkBlendTaps blend_taps(const EkDeviceLayer &job, uintptr_t tables,
                                                  bool across, int result)
{
  const EkDeviceAxis &own = across ? job.x : job.y;
  const EkScaleAxis &axis = across ? job.layer.shape.x : job.layer.shape.y;

  if (job.makes_taps)
    return ek_blend_taps(&own.weighing, axis.start + result, axis.source, across);
  const EkTaps taps = taps_at(own, tables);
  const WeightPair pair = *weights_of(taps, result);
  return {taps.spans[result].first, pair.high * 256 + pair.low};
}

/* The corners are the upper two, and then the lower two. */
template <int n> __device__ uint32_t blend_corners(uint4 corners, uint32_t across, uint32_t down)
{
  const PixelPair upper(corners.x, corners.y), lower(corners.z, corners.w);
  Channels blended = {};

#pragma unroll
  for (int c = 0; c < n; c++)
    blended.of[c] = ek_blend_down(upper.dot(c, across, 0) >> EK_BLEND_DROPPED_BITS,
                                  lower.dot(c, across, 0) >> EK_BLEND_DROPPED_BITS,
                                  int(down & 0xffff), int(down >> 16));
  return pack(blended);
}

__device__ __forceinline__ Results blend(const EkDeviceLayer &job, const Tile &tile,
                                         uintptr_t tables)
{
  const EkLayerShape &shape = job.layer.shape;
  /* Each lane has one row's taps, so that the loop waits only for pixels. */
  const EkBlendTaps down =
      blend_taps(job, tables, false, min(tile.y.first + int(threadIdx.x), tile.y.end - 1));
  const EkBlendTaps across = blend_taps(job, tables, true, tile.x.nearest_shown(tile.x.own));
  const int left = across.first, right = min(left + 1, shape.x.source - 1);
  Results results = {};

  with_reader(job, [&](const auto &reader) {
#pragma unroll 1
    for (int r = 0; r < n_results && tile.row(r) < tile.y.end; r++) {
      const int lane = max(tile.row(r) - tile.y.first, 0);
      const int first = __shfl_sync(~0U, down.first, lane);
      const int top = max(first, 0), bottom = min(first + 1, shape.y.source - 1);
      const int4 rows = {top, top, bottom, bottom};
      const uint4 corners = read_four(reader, {left, right, left, right}, rows, rows);

      results.set(r, blend_corners<std::decay_t<decltype(reader)>::n_channels>(
                         corners, across.weights, __shfl_sync(~0U, down.weights, lane)));
    }
  });
  return results;
}

/* Only the source's rim needs the border's rules. */
__device__ __forceinline__ uint32_t warp_pixel(const EkDeviceLayer &job, EkPosition at)
{
  const EkLayerShape &shape = job.layer.shape;
  const int x = int(at.x >> EK_POSITION_BITS), y = int(at.y >> EK_POSITION_BITS);
  const bool is_plain = job.reader == EK_READER_BYTES &&
                        unsigned(x) < unsigned(shape.x.source - 1) &&
                        unsigned(y) < unsigned(shape.y.source - 1);
  uint32_t pixel = 0;

#pragma unroll 1
  for (int i = 0; i < shape.reading.n_inputs; i++) {
    int sample;

    if (is_plain) {
      const EkWalk walk = job.walks[i];
      const int corners[4] = {sample_at<uint8_t>(walk, x, y), sample_at<uint8_t>(walk, x + 1, y),
                              sample_at<uint8_t>(walk, x, y + 1),
                              sample_at<uint8_t>(walk, x + 1, y + 1)};
      sample = ek_bilinear(corners, at);
    } else {
      sample = warp_sample(job.layer, i, at);
    }
    pixel |= uint32_t(sample) << 8 * i;
  }
  return pixel;
}

__device__ __forceinline__ Results warp(const EkDeviceLayer &job, const Tile &tile)
{
  Results results = {};

#pragma unroll 1
  for (int r = 0; r < n_results; r++)
    if (tile.shows(r))
      results.set(r, warp_pixel(job, warped_position(job.layer.warp, tile.x.own, tile.row(r))));
  return results;
}

} // namespace
