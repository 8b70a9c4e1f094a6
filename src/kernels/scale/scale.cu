/* Scaling, a thread for each result. An 8-bit pixel is a word with a channel in each byte. */
#include "cuda_args.h"
#include "pixel.cuh"
#include "pixels/values.h"

namespace
{

constexpr int tile_width = EK_SCALE_TILE_WIDTH, tile_height = EK_SCALE_TILE_HEIGHT;
constexpr int block_height = EK_SCALE_BLOCK_HEIGHT, block_size = tile_width * block_height;
constexpr int least_blocks = 2; /* left to choose, the compiler spills to fit more */
constexpr int n_results = tile_height / block_height;
constexpr int strip_rows = 64; /* of the source, filtered across at a time */

/* Weighs or unweighs the channels before the last. */
template <typename Apply>
__device__ uint32_t apply_alpha(const EkLayerShape &shape, uint32_t pixel, Apply apply)
{
  const int last = shape.reading.n_channels - 1, alpha = byte_of(pixel, last);
  if (!shape.weighted || alpha == 255)
    return pixel;

  uint32_t result = uint32_t(alpha) << 8 * last;
  for (int c = 0; c < last; c++)
    result |= uint32_t(apply(byte_of(pixel, c), alpha, shape.neutral[c])) << 8 * c;
  return result;
}

/* A thread's place on the canvas, and among the results that are shown. */
struct Place {
  int column, row;
  int x, y;
  bool is_drawn, is_shown;
};

__device__ Place place_of(const EkLayer &layer, int result)
{
  const EkRect area = ek_drawn_area(&layer);
  const int across = int(blockIdx.x * tile_width + threadIdx.x);
  const int down = int(blockIdx.y * tile_height + threadIdx.y) + result * block_height;
  const int x = area.x + across - layer.left, y = area.y + down - layer.top;

  return {area.x + across,
          area.y + down,
          x,
          y,
          across < area.width && down < area.height,
          unsigned(x) < unsigned(layer.shape.x.count) &&
              unsigned(y) < unsigned(layer.shape.y.count)};
}

__device__ void write_value(const EkLayer &layer, const Place &place, int output, int sample)
{
  const EkTensorParams &params = layer.target.values;

  ek_store_value(ek_target_at(&layer.target, output, place.column, place.row), params.type,
                 place.is_shown ? ek_sample_bits(&params, output, sample) : layer.around[output]);
}

/* Outside the picture, `pixel` does not count. */
__device__ void write_pixel(const EkLayer &layer, const Place &place, uint32_t pixel)
{
  if (layer.shape.maps_tones_last)
    pixel = map_levels(pixel, layer.shape.reading.n_channels);
#pragma unroll
  for (int i = 0; i < 4; i++)
    if (place.is_drawn && i < layer.target.count) {
      const int channel = layer.target.components[i].channel;
      const int own = channel == EK_CHANNEL_OPAQUE ? 255 : byte_of(pixel, channel);
      if (layer.target.takes_values) {
        write_value(layer, place, i, own);
        continue;
      }
      const uint8_t value = uint8_t(place.is_shown ? own : layer.around[i]);
      uint8_t *to = ek_target_at(&layer.target, i, place.column, place.row);

      to[0] = value;
      if (layer.target.has_spare_luma && place.column == layer.target.width - 1)
        to[2] = value;
    }
}

/* `result` gives an output's sample. */
template <typename Result>
__device__ void write_deep_pixel(const EkLayer &layer, const Place &place, Result result)
{
  for (int i = 0; place.is_drawn && i < layer.target.count; i++) {
    const int sample = place.is_shown ? result(i) : 0;
    uint8_t *to = ek_target_at(&layer.target, i, place.column, place.row);

    if (layer.target.takes_values)
      write_value(layer, place, i, sample);
    else if (place.is_shown)
      ek_store_deep(to, &layer.shape, sample);
    else
      *reinterpret_cast<uint16_t *>(to) = uint16_t(layer.around[i]);
  }
}

__device__ uint32_t blend_pixel(const EkDeviceLayer &job, int x, int y)
{
  const EkLayerShape &shape = job.layer.shape;
  const int left = job.x.spans[x].first, right = min(left + 1, shape.x.source - 1);
  const int first = job.y.spans[y].first;
  const int top = max(first, 0), bottom = min(first + 1, shape.y.source - 1);
  const EkTapPair across = *ek_tap_pairs(&job.x, x), down = *ek_tap_pairs(&job.y, y);
  const uint32_t corners[4] = {read_pixel(job.layer, left, top), read_pixel(job.layer, right, top),
                               read_pixel(job.layer, left, bottom),
                               read_pixel(job.layer, right, bottom)};
  const auto row = [&](int corner, int c) {
    return ek_blend_across(byte_of(corners[corner], c), byte_of(corners[corner + 1], c),
                           ek_tap_weight(&across, 0), ek_tap_weight(&across, 1));
  };
  Channels blended;

#pragma unroll
  for (int c = 0; c < 4; c++)
    blended.of[c] =
        ek_blend_down(row(0, c), row(2, c), ek_tap_weight(&down, 0), ek_tap_weight(&down, 1));
  return pack(blended);
}

__device__ void add_tap(Channels &sums, uint32_t pixel, int32_t weight)
{
#pragma unroll
  for (int c = 0; c < 4; c++)
    sums.of[c] += weight * byte_of(pixel, c);
}

__device__ uint32_t round_sums(Channels sums)
{
#pragma unroll
  for (int c = 0; c < 4; c++)
    sums.of[c] = ek_round_to_byte(sums.of[c], EK_FILTER_BITS);
  return pack(sums);
}

__device__ uint32_t filter_across(const EkDeviceLayer &job, int x, int row)
{
  const EkTapSpan span = job.x.spans[x];
  const auto weigh = [](int value, int alpha, int neutral) {
    return ek_weigh(value, alpha, neutral);
  };
  Channels sums = {};

  for (int tap = 0; tap < span.count; tap++)
    add_tap(sums, apply_alpha(job.layer.shape, read_pixel(job.layer, span.first + tap, row), weigh),
            ek_tap_weight(ek_tap_pairs(&job.x, x), tap));
  return round_sums(sums);
}

/* The source rows that a tile reads; none if it misses the picture. */
__device__ EkTapSpan rows_of_tile(const EkDeviceLayer &job, const Place &place)
{
  const int left = place.x - int(threadIdx.x), top = place.y - int(threadIdx.y);
  int first = job.y.end, end = 0;

  if (left + tile_width > 0 && left < job.layer.shape.x.count)
    for (int y = max(top, 0); y < min(top + tile_height, job.layer.shape.y.count); y++) {
      first = min(first, job.y.spans[y].first);
      end = max(end, job.y.spans[y].first + job.y.spans[y].count);
    }
  return {first, end - first};
}

__device__ double filter_deep(const EkDeviceLayer &job, int channel, int x, int y)
{
  const EkTapSpan across = job.x.spans[x], down = job.y.spans[y];
  double sum = 0;

  for (int column = 0; column < across.count; column++) {
    double column_sum = 0;
    for (int row = 0; row < down.count; row++)
      column_sum += ek_deep_weights(&job.y, y)[row] *
                    ek_deep_term(&job.layer, channel, across.first + column, down.first + row);
    sum += ek_deep_weights(&job.x, x)[column] * column_sum;
  }
  return sum;
}

} // namespace

extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_nearest(const __grid_constant__ EkScaleArguments arguments)
{
  const EkDeviceLayer &job = arguments.layers[blockIdx.z];
  const EkLayer &layer = job.layer;

#pragma unroll 1
  for (int result = 0; result < n_results; result++) {
    const Place place = place_of(layer, result);
    const int x = place.is_shown ? job.x.spans[place.x].first : 0;
    const int y = place.is_shown ? job.y.spans[place.y].first : 0;

    if (layer.target.sample_size == 1)
      write_pixel(layer, place, place.is_shown ? read_pixel(layer, x, y) : 0);
    else
      write_deep_pixel(layer, place,
                       [&](int output) { return ek_layer_channel(&layer, output, x, y); });
  }
}

extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_blend(const __grid_constant__ EkScaleArguments arguments)
{
  const EkDeviceLayer &job = arguments.layers[blockIdx.z];

#pragma unroll 1
  for (int result = 0; result < n_results; result++) {
    const Place place = place_of(job.layer, result);
    write_pixel(job.layer, place, place.is_shown ? blend_pixel(job, place.x, place.y) : 0);
  }
}

/* The block filters a strip of the source across into shared memory, and each thread adds those of
 * its taps that lie in the strip. So any ratio takes the same memory. */
extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_filter(const __grid_constant__ EkScaleArguments arguments)
{
  __shared__ uint32_t strip[strip_rows][tile_width];
  const EkDeviceLayer &job = arguments.layers[blockIdx.z];
  const EkLayer &layer = job.layer;
  const Place corner = place_of(layer, 0);
  const EkTapSpan rows = rows_of_tile(job, corner);
  const bool has_column = unsigned(corner.x) < unsigned(layer.shape.x.count);
  Channels sums[n_results] = {};

  for (int top = rows.first; top < rows.first + rows.count; top += strip_rows) {
    const int bottom = min(top + strip_rows, rows.first + rows.count);

    for (int row = top + int(threadIdx.y); has_column && row < bottom; row += block_height)
      strip[row - top][threadIdx.x] = filter_across(job, corner.x, row);
    __syncthreads();
#pragma unroll
    for (int result = 0; result < n_results; result++) {
      const Place place = place_of(layer, result);
      const EkTapSpan span = place.is_shown ? job.y.spans[place.y] : EkTapSpan{0, 0};

      for (int row = max(span.first, top); row < min(span.first + span.count, bottom); row++)
        add_tap(sums[result], strip[row - top][threadIdx.x],
                ek_tap_weight(ek_tap_pairs(&job.y, place.y), row - span.first));
    }
    __syncthreads();
  }

  const auto unweigh = [](int value, int alpha, int neutral) {
    return ek_unweigh(value, alpha, neutral);
  };
#pragma unroll
  for (int result = 0; result < n_results; result++)
    write_pixel(layer, place_of(layer, result),
                apply_alpha(layer.shape, round_sums(sums[result]), unweigh));
}

extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_deep(const __grid_constant__ EkScaleArguments arguments)
{
  const EkDeviceLayer &job = arguments.layers[blockIdx.z];
  const EkLayerShape &shape = job.layer.shape;

#pragma unroll 1
  for (int result = 0; result < n_results; result++) {
    const Place place = place_of(job.layer, result);
    const double alpha = place.is_shown && shape.weighted
                             ? filter_deep(job, shape.reading.n_channels - 1, place.x, place.y)
                             : 0;

    write_deep_pixel(job.layer, place, [&](int output) {
      return ek_deep_result(&shape, output, filter_deep(job, output, place.x, place.y), alpha);
    });
  }
}

extern "C" __global__ void __launch_bounds__(block_size, least_blocks)
    ek_scale_warp(const __grid_constant__ EkScaleArguments arguments)
{
  const EkLayer &layer = arguments.layers[blockIdx.z].layer;
  const EkWarp &warp = layer.warp;

#pragma unroll 1
  for (int result = 0; result < n_results; result++) {
    const Place place = place_of(layer, result);
    const EkPosition at =
        ek_advance(ek_advance(warp.first, warp.across, place.x), warp.down, place.y);
    const auto sample = [&](int input) { return ek_warped_sample(&layer, input, at); };
    uint32_t pixel = 0;

    if (layer.target.sample_size == 2) {
      write_deep_pixel(layer, place, sample);
      continue;
    }
#pragma unroll 1
    for (int i = 0; place.is_shown && i < layer.shape.reading.n_inputs; i++)
      pixel |= uint32_t(sample(i)) << 8 * i;
    write_pixel(layer, place, pixel);
  }
}
