/* Gradients that are taken one at a time, and the points that come from them. */
#pragma once

#include "counts.cuh"

static __device__ bool is_inside(const CannyPlanes &planes, int x, int y)
{
  return static_cast<unsigned>(x) < static_cast<unsigned>(planes.width) &&
         static_cast<unsigned>(y) < static_cast<unsigned>(planes.height);
}

template <int RADIUS>
static __device__ int2 sobel_at(const CannyDetectArgs &args, const EkPlane &plane, int x, int y)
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
  return RADIUS == 3 ? make_int2(ek_scale_gradient(gx), ek_scale_gradient(gy)) : make_int2(gx, gy);
}

static __device__ int magnitude_of(int2 gradient, bool l2)
{
  return l2 ? gradient.x * gradient.x + gradient.y * gradient.y : abs(gradient.x) + abs(gradient.y);
}

/* That of the strongest channel, or 0 outside the image. */
static __device__ int2 sobel_of_pixel(const CannyDetectArgs &args, int x, int y, bool l2)
{
  int2 strongest = make_int2(0, 0);
  if (!is_inside(args.from, x, y))
    return strongest;

#pragma unroll 1
  for (int c = 0; c < args.from.count; c++) {
    const EkPlane &plane = args.from.planes[c];
    const int2 gradient = args.aperture == 3   ? sobel_at<1>(args, plane, x, y)
                          : args.aperture == 5 ? sobel_at<2>(args, plane, x, y)
                                               : sobel_at<3>(args, plane, x, y);
    if (magnitude_of(gradient, l2) > magnitude_of(strongest, l2))
      strongest = gradient;
  }
  return strongest;
}

/* The same at full precision. */
static __device__ float2 precise_sobel_of_pixel(const CannyDetectArgs &args, int x, int y, bool l2)
{
  float2 strongest[1] = {make_float2(0, 0)};
  if (!is_inside(args.from, x, y))
    return strongest[0];

  if (args.aperture == 3)
    precise_gradients<1>(strongest, args.from, x, y, l2);
  else if (args.aperture == 5)
    precise_gradients<2>(strongest, args.from, x, y, l2);
  else
    precise_gradients<3>(strongest, args.from, x, y, l2);
  return strongest[0];
}

/* Every lane gets the sum of its group of lanes. Neighbours are added first, which is the order
 * that ek_precise_activity() asks for. */
template <int LANES = 32, class Number> static __device__ Number sum_lanes(Number value)
{
#pragma unroll
  for (int reach = 1; reach < LANES; reach *= 2)
    value += __shfl_xor_sync(~0U, value, reach);
  return value;
}

template <class Number> static __device__ void add_lanes(Number *total, Number value)
{
  const Number sum = sum_lanes(value);
  if (threadIdx.x % 32 == 0 && sum)
    atomicAdd(total, sum);
}

/* Each lane gets the sum of the lanes up to itself. */
static __device__ uint32_t running_total(uint32_t value)
{
  for (unsigned reach = 1; reach < 32; reach *= 2) {
    const uint32_t before = __shfl_up_sync(~0U, value, reach);
    value += threadIdx.x % 32 >= reach ? before : 0;
  }
  return value;
}

static __device__ EkEdgePoint locate(const CannyPointsArgs &args, int x, int y)
{
  int2 peak = make_int2(0, 0);
  EkStep step = {0, 0};
  float middle = 0, before = 0, after = 0;

  /* The peak and its two neighbours, in a loop so that there is one copy of the filters. */
#pragma unroll 1
  for (int turn = 0; turn < 3; turn++) {
    const int side = turn == 1 ? -1 : 1;
    const int2 gradient =
        sobel_of_pixel(args.detect, x + side * step.dx, y + side * step.dy, args.detect.l2);
    before = after;
    after = ek_strength(gradient.x, gradient.y, args.detect.l2);
    if (turn == 0) {
      peak = gradient;
      middle = after;
      step = ek_gradient_step(peak.x, peak.y);
    }
  }
  return ek_edge_point(args.left + x, args.top + y, peak.x, peak.y,
                       ek_peak_offset(before, middle, after));
}

static __device__ EkEdgePoint locate_precisely(const CannyPointsArgs &args, int x, int y)
{
  const CannyDetectArgs &detect = args.detect;
  const EkCountScale scale = scale_of(detect.range, detect.aperture);
  float2 peak = make_float2(0, 0);
  EkStep step = {0, 0};
  float before = 0, after = 0;

#pragma unroll 1
  for (int turn = 0; turn < 3; turn++) {
    const int side = turn == 1 ? -1 : 1;
    const float2 gradient =
        precise_sobel_of_pixel(detect, x + side * step.dx, y + side * step.dy, detect.l2);
    before = after;
    after = ek_precise_magnitude(gradient.x, gradient.y, detect.l2);
    if (turn == 0) {
      peak = gradient;
      step = ek_direction_step(ek_precise_direction(peak.x, peak.y));
    }
  }
  return ek_precise_point(args.left + x, args.top + y, peak.x, peak.y, before, after, &scale,
                          detect.l2);
}

/* A block for each row. Each warp works out where every word's points start, and takes its share of
 * the words, with a lane for each pixel. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS, 2)
    ek_canny_points(const __grid_constant__ CannyPointsArgs args)
{
  const int y = blockIdx.x, lane = threadIdx.x % 32, words = ek_div_up(args.bits.region.width, 32);
  uint32_t start = 0;

  for (int row = lane; row < y; row += 32)
    start += args.row_counts[row];
  start = sum_lanes(start);

  for (int first = 0; first < words; first += 32) {
    const uint32_t own =
        first + lane < words ? args.bits.words[y * args.bits.pitch + first + lane] : 0;
    const uint32_t end = start + running_total(__popc(own));
    for (int i = threadIdx.x / 32; i < min(32, words - first); i += CANNY_THREADS / 32) {
      const uint32_t word = __shfl_sync(~0U, own, i), word_end = __shfl_sync(~0U, end, i);
      const int x = 32 * (first + i) + lane;
      if (word >> lane & 1)
        args.points[word_end - __popc(word >> lane)] =
            args.detect.precise ? locate_precisely(args, x, y) : locate(args, x, y);
    }
    start = __shfl_sync(~0U, end, 31);
  }
}
