/* Pillow's filters on bytes. A block reads and converts each pixel under its tile once.
 *
 *   source --- fetch ---> quads --- filter across ---> narrowed --- filter down ---> results
 *
 * A quad is four pixels below each other, which share their weights across. The quads hold a strip
 * of the window at a time, and the narrowed rows hold all of it. The host chooses the tile's size
 * so that they can. A pair of taps may read one place past its span, with a weight of 0. */
#pragma once

#include "readers.cuh"
#include "tile.cuh"

namespace
{

constexpr int quad_rows = EK_SCALE_QUAD_ROWS;
constexpr int reciprocal_bits = 21;
static_assert(EK_SCALE_MOST_QUADS * EK_SCALE_MOST_QUADS < 1 << reciprocal_bits,
              "for exact quotients");

struct FilterMemory {
  uint4 quads[EK_SCALE_MOST_QUADS + 1];
  uint32_t narrowed[EK_SCALE_MOST_NARROWED];

  /* Across, and then down. Each has all results' first pairs, then their second ones, and so on. */
  WeightPair pairs[EK_SCALE_MOST_PAIRS];
  int2 spans[2][tile_width]; /* the first tap's place in the window, and the count of pairs */

  EkTapSpan columns, rows; /* the window: all that the tile reads */
  int strip_quads;         /* below each other */
  uint32_t reciprocal;     /* of the window's width */
};

__device__ uint32_t reciprocal_of(int divisor)
{
  return (1U << reciprocal_bits) / unsigned(divisor) + 1;
}

__device__ int first_pair_down(const EkDeviceLayer &job)
{
  return job.x.tiling.size * (job.x.taps.stride >> 1);
}

/* Taps ========================================================================================= */

/* These two give one result's span, and write its pairs `step` apart. */
__device__ EkTapSpan copy_taps(WeightPair *pairs, int step, const EkTaps &taps, int result)
{
  const EkTapSpan span = taps.spans[result];
  const WeightPair *given = weights_of(taps, result);

#pragma unroll 4
  for (int i = 0; i < taps.stride >> 1; i++)
    pairs[i * step] = *in_global_memory(given + i);
  return span;
}

__device__ EkTapSpan make_taps(WeightPair *pairs, int step, const EkWeighing weighing, int filter,
                               const EkScaleAxis &axis, int result)
{
  const double centre = ek_result_centre(&weighing, axis.start + result);
  const EkTapSpan span = ek_span_around(&weighing, centre, axis.source);
  const auto weight = [&](int tap) {
    return ek_linear_or_cubic(filter, ek_tap_distance(&weighing, centre, span.first + tap));
  };
  double sum = 0;

#pragma unroll 1
  for (int tap = 0; tap < span.count; tap++)
    sum += weight(tap);
#pragma unroll 1
  for (int tap = 0; tap < span.count; tap += 2, pairs += step) {
    const int32_t a = ek_fixed_weight(weight(tap) / sum);
    const int32_t b = tap + 1 < span.count ? ek_fixed_weight(weight(tap + 1) / sum) : 0;

    *pairs = {__byte_perm(a, b, 0x6521), __byte_perm(a, b, 0x4400) & 0xff00ff};
  }
  return span;
}

/* A warp does one axis, with a lane for each result. */
__device__ __forceinline__ void prepare_axis(FilterMemory &memory, const EkDeviceLayer &job,
                                             uintptr_t tables, bool is_down)
{
  const EkLayerShape &shape = job.layer.shape;
  const EkDeviceAxis &axis = is_down ? job.y : job.x;
  const int lane = int(threadIdx.x), step = axis.tiling.size;
  const Extent extent(axis.tiling, is_down ? blockIdx.y : blockIdx.x, 0);
  const int result = extent.first + lane;
  WeightPair *pairs = memory.pairs + (is_down ? first_pair_down(job) : 0) + lane;
  EkTapSpan span = {INT32_MAX, -INT32_MAX}; /* which widens no window */

  if (result < extent.end)
    span = job.makes_taps ? make_taps(pairs, step, axis.weighing, shape.filter,
                                      is_down ? shape.y : shape.x, result)
                          : copy_taps(pairs, step, taps_at(axis, tables), result);

  int first = span.first, end = span.first + span.count;
#pragma unroll
  for (int distance = 1; distance < tile_width; distance *= 2) {
    first = min(first, __shfl_xor_sync(~0U, first, distance));
    end = max(end, __shfl_xor_sync(~0U, end, distance));
  }
  /* Rows that share their chroma go into one quad, so the first may be row -1. */
  if (is_down && job.chroma_y.shift)
    first -= (first + job.chroma_y.phase) & 1;

  memory.spans[is_down][lane] = {int(unsigned(span.first) - first), (span.count + 1) >> 1};
  if (lane == 0 && is_down) {
    memory.rows = {first, end - first};
  } else if (lane == 0) {
    memory.columns = {first, end - first};
    memory.strip_quads = int(EK_SCALE_MOST_QUADS / unsigned(end - first));
    memory.reciprocal = reciprocal_of(end - first);
  }
}

/* Passes ======================================================================================= */

/* Neighbouring threads take what is stored side by side: columns, or quads if the picture is turned
 * by a quarter. */
template <bool shares_chroma, typename Reader>
__device__ __forceinline__ void fetch(FilterMemory &memory, const EkLayerShape &shape,
                                      const Reader &reader, int top, int n_quads)
{
  const EkTapSpan columns = memory.columns;
  const bool transposes = shape.reading.turn.transposes;
  const int run = transposes ? n_quads : columns.count;
  const uint32_t reciprocal = transposes ? reciprocal_of(n_quads) : memory.reciprocal;
  const int last = shape.y.source - 1;

#pragma unroll 1
  for (int i = thread_index(); i < n_quads * columns.count; i += block_size) {
    const int quotient = int(i * reciprocal >> reciprocal_bits), rest = i - quotient * run;
    const int quad = transposes ? rest : quotient, column = transposes ? quotient : rest;
    const int x = columns.first + column, y = top + quad * quad_rows;
    const int4 rows = {max(y, 0), min(y + 1, last), min(y + 2, last), min(y + 3, last)};

    memory.quads[quad * columns.count + column] = read_four(
        reader, {x, x, x, x}, rows, shares_chroma ? int4{rows.x, rows.x, rows.z, rows.z} : rows);
  }
}

/* The strip's quads go into the narrowed rows, from that quad on. */
template <int n>
__device__ __forceinline__ void filter_across(FilterMemory &memory, const EkDeviceLayer &job,
                                              int first_quad, int n_quads)
{
  const int width = job.x.tiling.size, width_bits = __popc(width - 1);
  const int column = thread_index() & (width - 1), window_width = memory.columns.count;
  const int2 span = memory.spans[0][column];

#pragma unroll 1
  for (int quad = thread_index() >> width_bits; span.y > 0 && quad < n_quads;
       quad += block_size >> width_bits) {
    const uint4 *from = memory.quads + quad * window_width + span.x;
    const WeightPair *pairs = memory.pairs + column;
    FilterSums<n> sums[quad_rows];
    const auto add_pair = [&](int i) {
      const uint4 a = from[2 * i], b = from[2 * i + 1];
      const WeightPair weights = pairs[i * width];

      sums[0].add(a.x, b.x, weights);
      sums[1].add(a.y, b.y, weights);
      sums[2].add(a.z, b.z, weights);
      sums[3].add(a.w, b.w, weights);
    };

    add_pair(0); /* apart, so that the sums need not be cleared */
#pragma unroll 1
    for (int i = 1; i < span.y; i++)
      add_pair(i);
#pragma unroll
    for (int row = 0; row < quad_rows; row++)
      memory.narrowed[((first_quad + quad) * quad_rows + row) * width + column] =
          sums[row].rounded();
  }
}

template <int n>
__device__ __forceinline__ Results filter_down(const FilterMemory &memory, const EkDeviceLayer &job)
{
  const Tile tile(job);
  const int width = job.x.tiling.size, height = job.y.tiling.size;
  const uint32_t *column = memory.narrowed + tile.x.nearest_shown(tile.x.own) - tile.x.first;
  const WeightPair *all_pairs = memory.pairs + first_pair_down(job);
  Results results = {};

#pragma unroll
  for (int r = 0; r < n_results; r++) {
    if (!tile.y.shows(tile.row(r)))
      continue;
    const int row = tile.row(r) - tile.y.first;
    const int2 span = memory.spans[1][row];
    const uint32_t *from = column + span.x * width;
    const WeightPair *pairs = all_pairs + row;
    FilterSums<n> sums;

    sums.add(from[0], from[width], *pairs);
#pragma unroll 1
    for (int i = 1; i < span.y; i++) {
      from += 2 * width;
      pairs += height;
      sums.add(from[0], from[width], *pairs);
    }
    results.of[r] = sums.rounded();
  }
  return results;
}

__device__ __forceinline__ Results filter_tile(FilterMemory &memory, const EkDeviceLayer &job,
                                               uintptr_t tables)
{
  const EkLayerShape &shape = job.layer.shape;
  Results results;

  if (threadIdx.y < 2)
    prepare_axis(memory, job, tables, threadIdx.y);
  __syncthreads();

  const int n_quads = (memory.rows.count + quad_rows - 1) >> 2;
  for (int first = 0; first < n_quads; first += memory.strip_quads) {
    const int count = min(memory.strip_quads, n_quads - first);
    const int top = memory.rows.first + first * quad_rows;

    with_reader(job, [&](const auto &reader) {
      if (reader.has_chroma && job.chroma_y.shift)
        fetch<true>(memory, shape, reader, top, count);
      else
        fetch<false>(memory, shape, reader, top, count);
    });
    __syncthreads();
    with_count(shape.reading.n_channels,
               [&](auto n) { filter_across<decltype(n)::value>(memory, job, first, count); });
    __syncthreads();
  }
  with_count(shape.reading.n_channels,
             [&](auto n) { results = filter_down<decltype(n)::value>(memory, job); });
  return results;
}

/* For a tile of one result, with too many taps for all that. The threads share its rows. */
__device__ __forceinline__ uint32_t filter_oversized(FilterMemory &memory, const EkDeviceLayer &job,
                                                     const Tile &tile, uintptr_t tables)
{
  const EkTaps x = taps_at(job.x, tables), y = taps_at(job.y, tables);
  const EkTapSpan columns = x.spans[tile.x.first], rows = y.spans[tile.y.first];
  const EkTapPair *across = ek_tap_pairs(&x, tile.x.first), *down = ek_tap_pairs(&y, tile.y.first);
  const int half = 1 << (EK_FILTER_BITS - 1);
  uint32_t *totals = memory.narrowed;

  if (thread_index() < 4)
    totals[thread_index()] = half;
  __syncthreads();
#pragma unroll 1
  for (int row = thread_index(); row < rows.count; row += block_size) {
    Channels sums = {{half, half, half, half}};

#pragma unroll 1
    for (int i = 0; i < columns.count; i++) {
      const uint32_t pixel = read_pixel(job.layer, columns.first + i, rows.first + row);
#pragma unroll
      for (int c = 0; c < 4; c++)
        sums.of[c] += byte_of(pixel, c) * ek_tap_weight(across, i);
    }
    const uint32_t narrowed = pack_sums<4>(sums, EK_FILTER_BITS);
#pragma unroll 1
    for (int c = 0; c < 4; c++)
      atomicAdd(&totals[c], uint32_t(byte_of(narrowed, c) * ek_tap_weight(down, row)));
  }
  __syncthreads();
  return pack_sums<4>({{int(totals[0]), int(totals[1]), int(totals[2]), int(totals[3])}},
                      EK_FILTER_BITS);
}

__device__ __forceinline__ Results filter(const EkDeviceLayer &job, const Tile &tile,
                                          uintptr_t tables)
{
  __shared__ FilterMemory memory;
  Results results = {};

  if (job.is_oversized)
    results.of[0] = filter_oversized(memory, job, tile, tables);
  else
    results = filter_tile(memory, job, tables);
  if (job.layer.shape.weighted)
#pragma unroll
    for (int r = 0; r < n_results; r++)
      results.of[r] = unweigh(job.layer.shape, results.of[r]);
  return results;
}

} // namespace
