/* Every method on deep samples, a channel of a result at a time. */
#pragma once

#include "readers.cuh"
#include "tile.cuh"

namespace
{

/* `sample` does not count outside the picture. */
__device__ void write_deep(const EkLayer &layer, const Tile &tile, int result, int output,
                           int sample)
{
  const EkTensorParams &params = layer.target.values;
  const uint32_t around = layer.around[output];
  uint8_t *to = in_global_memory(
      ek_target_at(&layer.target, output, layer.left + tile.x.own, layer.top + tile.row(result)));

  if (layer.target.takes_values)
    ek_store_value(to, params.type,
                   tile.shows(result) ? ek_sample_bits(&params, output, sample) : around);
  else if (tile.shows(result))
    ek_store_deep(to, &layer.shape, sample);
  else
    *reinterpret_cast<uint16_t *>(to) = uint16_t(around);
}

/* `term` gives what is filtered for a pixel of the source. */
template <int rows_at_once, typename Term>
__device__ __forceinline__ double sum_taps(const EkTaps &across, const EkTaps &down, int x, int y,
                                           Term term)
{
  const EkTapSpan columns = across.spans[x], rows = down.spans[y];
  double sum = 0;

#pragma unroll 1
  for (int column = 0; column < columns.count; column++) {
    double column_sum = 0;
#pragma unroll rows_at_once
    for (int row = 0; row < rows.count; row++)
      column_sum += ek_deep_weights(&down, y)[row] * term(columns.first + column, rows.first + row);
    sum += ek_deep_weights(&across, x)[column] * column_sum;
  }
  return sum;
}

__device__ __forceinline__ double filter_deep(const EkDeviceLayer &job, uintptr_t tables,
                                              int channel, int x, int y)
{
  const EkTaps across = taps_at(job.x, tables), down = taps_at(job.y, tables);
  const EkWalk walk = job.walks[channel];
  const int shift = job.layer.shape.reading.shift;

  if (job.reader == EK_READER_WORDS)
    return sum_taps<2>(across, down, x, y, [&](int column, int row) {
      return sample_at<uint16_t>(walk, column, row) >> shift;
    });
  return sum_taps<1>(across, down, x, y, [&](int column, int row) {
    return ek_deep_term(&job.layer, channel, column, row);
  });
}

/* A weighted layer's alpha comes first, since the other channels need its sum. */
__device__ __forceinline__ void draw_deep(const EkDeviceLayer &job, const Tile &tile, int result,
                                          uintptr_t tables)
{
  const EkLayer &layer = job.layer;
  const int x = tile.x.own, y = tile.row(result);
  double alpha = 0;

#pragma unroll 1
  for (int c = layer.shape.reading.n_channels - 1; c >= 0; c--) {
    int sample;

    if (!tile.shows(result)) {
      sample = 0;
    } else if (job.method == EK_SCALE_WARP) {
      sample = warp_sample(layer, c, warped_position(layer.warp, x, y));
    } else if (job.method == EK_SCALE_NEAREST) {
      sample = ek_layer_channel(&layer, c, taps_at(job.x, tables).spans[x].first,
                                taps_at(job.y, tables).spans[y].first);
    } else {
      const double sum = filter_deep(job, tables, c, x, y);

      alpha = c == layer.shape.reading.n_channels - 1 ? sum : alpha;
      sample = ek_deep_result(&layer.shape, c, sum, alpha);
    }
    if (c < layer.target.count)
      write_deep(layer, tile, result, c, sample);
  }
}

} // namespace
