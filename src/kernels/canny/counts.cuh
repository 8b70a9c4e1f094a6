/* Planes of counts for full precision: reading them, the blur, their border and their gradients. */
#pragma once

#include "input.cuh"

static __device__ EkCountScale scale_of(const CannyRange &range, int aperture)
{
  return ek_count_scale(range_of(range), range.most, aperture);
}

/* A thread for each four pixels. */
extern "C" __global__ void ek_canny_read_counts(const __grid_constant__ CannyReadArgs args)
{
  const int quad = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (4 * quad >= args.to.width || y >= args.to.height)
    return;

  const EkReading &reading = args.source.reading;
  const EkCountScale scale = scale_of(args.range, 3);
  float counts[3][4] = {};
#pragma unroll
  for (int c = 0; c < 3; c++)
    if (c < reading.n_inputs)
#pragma unroll
      for (int i = 0; i < 4; i++) {
        const int x = ek_min(4 * quad + i, args.to.width - 1);
        const int stored = read_stored(args.source, reading.n_inputs - 1 - c, x, y);
        counts[c][i] = ek_count(stored >> reading.shift, &scale);
      }
  if (reading.n_inputs > args.to.count)
#pragma unroll
    for (int i = 0; i < 4; i++)
      counts[0][i] = ek_precise_grey(counts[2][i], counts[1][i], counts[0][i]);
#pragma unroll
  for (int c = 0; c < 3; c++)
    if (c < args.to.count)
      row_of<float4>(args.to.planes[c], y)[quad] =
          make_float4(counts[c][0], counts[c][1], counts[c][2], counts[c][3]);
}

/* ek_blur_at() for BLUR_ROWS rows from `top` on. Two windows slide apart, so each further weight
 * costs two loads. Unrolled, a row stays in its register while it is in a window. */
static __device__ __forceinline__ void blur_column(float (&sums)[BLUR_ROWS], const float *top,
                                                   const EkBlur &blur)
{
  float after[BLUR_ROWS], before[BLUR_ROWS];
#pragma unroll
  for (int i = 0; i < BLUR_ROWS; i++) {
    after[i] = before[i] = top[32 * i];
    sums[i] = blur.weights[0] * after[i];
  }
  for (int done = 0;; done += BLUR_ROWS)
#pragma unroll
    for (int j = 1; j <= BLUR_ROWS; j++) {
      const int k = done + j;
      if (k > blur.radius)
        return;
      after[j - 1] = top[32 * (BLUR_ROWS - 1 + k)];
      before[BLUR_ROWS - j] = top[-32 * k];
#pragma unroll
      for (int i = 0; i < BLUR_ROWS; i++)
        sums[i] += blur.weights[k] *
                   (after[(i + j) % BLUR_ROWS] + before[(i + BLUR_ROWS - j) % BLUR_ROWS]);
    }
}

/* Blurs down the columns, and writes them as rows. Run twice, it blurs both ways. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_blur_counts(const __grid_constant__ CannyBlurCountsArgs args)
{
  __shared__ float rows[(BLUR_TILE_HEIGHT + 2 * EK_MAX_BLUR_RADIUS) * 32];
  ek_follow_last_kernel();
  const int x = blockIdx.x * 32 + threadIdx.x, top = blockIdx.y * BLUR_TILE_HEIGHT;
  const int radius = args.blur.radius, height = args.from.height;
  const int n_rows = BLUR_TILE_HEIGHT + 2 * radius;
  const EkPlane from = args.from.planes[blockIdx.z];

  if (top >= radius && top - radius + n_rows <= height)
#pragma unroll 4
    for (int j = threadIdx.y; j < n_rows; j += CANNY_THREADS / 32)
      rows[32 * j + threadIdx.x] = row_of<float>(from, top - radius + j)[x];
  else
#pragma unroll 4
    for (int j = threadIdx.y; j < n_rows; j += CANNY_THREADS / 32)
      rows[32 * j + threadIdx.x] =
          row_of<float>(from, ek_border_index(top - radius + j, height, EK_BORDER_REFLECT101))[x];
  __syncthreads();

  const int first = threadIdx.y * BLUR_ROWS;
  float sums[BLUR_ROWS];
  blur_column(sums, rows + 32 * (radius + first) + threadIdx.x, args.blur);
#pragma unroll
  for (int i = 0; i < BLUR_ROWS; i += 4)
    row_of<float4>(args.to.planes[blockIdx.z], x)[(top + first + i) / 4] =
        make_float4(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
}

/* A thread for each place along the border. blockIdx.y counts its rows, and then its columns. */
extern "C" __global__ void ek_canny_border_counts(const __grid_constant__ CannyDetectArgs args)
{
  ek_follow_last_kernel();
  const int width = args.from.width, height = args.from.height;
  const bool is_row = blockIdx.y < 2 * COUNT_BORDER;
  const int along = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) - COUNT_BORDER;
  const int line = static_cast<int>(blockIdx.y % (2 * COUNT_BORDER)) - COUNT_BORDER;
  const int across = line < 0 ? line : line + (is_row ? height : width);
  if (is_row ? along >= width + COUNT_BORDER : along < 0 || along >= height)
    return;

  const EkPlane &plane = args.from.planes[blockIdx.z];
  const int x = is_row ? along : across, y = is_row ? across : along;
  const EkCountScale scale = scale_of(args.range, args.aperture);
  row_of<float>(plane, y)[x] =
      args.border_mode == EK_BORDER_CONSTANT
          ? ek_border_count(args.border_value, &scale)
          : row_of<float>(
                plane,
                ek_border_index(y, height,
                                args.border_mode))[ek_border_index(x, width, args.border_mode)];
}

/* Replaces each of the gradients of N pixels from (x, y) on, if this plane's is stronger or the
 * first. N is 1, or it is 4 and x is 2 more than a multiple of 4. */
template <int RADIUS, int N>
static __device__ __forceinline__ void take_gradients(float2 (&strongest)[N], const EkPlane &plane,
                                                      int x, int y, bool l2, bool is_first)
{
  constexpr int REACH = N == 1 ? RADIUS : RADIUS <= 2 ? 2 : 6, COLUMNS = N + 2 * REACH;
  float counts[2 * RADIUS + 1][COLUMNS], smoothed[COLUMNS], derived[COLUMNS];

#pragma unroll
  for (int j = 0; j <= 2 * RADIUS; j++) {
    const float *row = row_of<float>(plane, y - RADIUS + j) + x - REACH;
#pragma unroll
    for (int i = 0; i < COLUMNS; i += N) {
      if constexpr (N == 1) {
        counts[j][i] = row[i];
      } else {
        const float4 four = *reinterpret_cast<const float4 *>(row + i);
        counts[j][i] = four.x;
        counts[j][i + 1] = four.y;
        counts[j][i + 2] = four.z;
        counts[j][i + 3] = four.w;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < COLUMNS; i++) {
    float column[2 * RADIUS + 1];
#pragma unroll
    for (int j = 0; j <= 2 * RADIUS; j++)
      column[j] = counts[j][i];
    smoothed[i] = ek_smooth_at(column + RADIUS, 1, RADIUS);
    derived[i] = ek_derive_at(column + RADIUS, 1, RADIUS);
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
    const float gx = ek_derive_at(smoothed + REACH + i, 1, RADIUS);
    const float gy = ek_smooth_at(derived + REACH + i, 1, RADIUS);
    if (is_first ||
        ek_precise_magnitude(gx, gy, l2) > ek_precise_magnitude(strongest[i].x, strongest[i].y, l2))
      strongest[i] = make_float2(gx, gy);
  }
}

/* Those of the strongest channel. */
template <int RADIUS, int N>
static __device__ __forceinline__ void
precise_gradients(float2 (&strongest)[N], const CannyPlanes &from, int x, int y, bool l2)
{
  take_gradients<RADIUS>(strongest, from.planes[0], x, y, l2, true);
#pragma unroll 1
  for (int c = 1; c < from.count; c++)
    take_gradients<RADIUS>(strongest, from.planes[c], x, y, l2, false);
}
