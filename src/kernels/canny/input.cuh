/* From the source's samples to planes of 8 bits, and filters across their rows. */
#pragma once

#include "cuda/early.cuh"
#include "cuda_args.h"
#include "pixels/source.cuh"

template <class Sample = uint8_t> static __device__ Sample *row_of(const EkPlane &plane, int y)
{
  return reinterpret_cast<Sample *>(static_cast<uint8_t *>(plane.data) + y * plane.stride);
}

/* Four pixels from x on, of a row that is NULL in a constant border. */
static __device__ __attribute__((noinline)) uint32_t
gather_word(const uint8_t *row, int x, int width, EkBorderMode mode, uint32_t constant)
{
  uint32_t word = 0;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const int column = ek_border_index(x + i, width, mode);
    word |= (row && column >= 0 ? row[column] : constant) << 8 * i;
  }
  return word;
}

static __device__ bool is_whole_word(int x, int width)
{
  return x >= 0 && x + 4 <= width;
}

static __device__ const uint8_t *bordered_row(const EkPlane &plane, int y, int height,
                                              EkBorderMode mode)
{
  const int row = ek_border_index(y, height, mode);
  return row < 0 ? nullptr : row_of(plane, row);
}

enum class Taps {
  GAUSS,
  SMOOTH,
  DERIVE
};

static __device__ constexpr int pick(int index, int first, int second, int third, int fourth)
{
  return index == 0 ? first : index == 1 ? second : index == 2 ? third : index == 3 ? fourth : 0;
}

/* The weight of the sample k after the middle. */
static __device__ constexpr int tap(Taps taps, int radius, int k)
{
  const int away = k < 0 ? -k : k;
  if (taps == Taps::DERIVE)
    return (k < 0 ? -1 : 1) *
           pick(radius, 0, pick(away, 0, 1, 0, 0), pick(away, 0, 2, 1, 0), pick(away, 0, 5, 4, 1));
  if (radius == 3)
    return taps == Taps::GAUSS ? pick(away, 18, 14, 7, 2) : pick(away, 20, 15, 6, 1);
  return radius == 2 ? pick(away, 6, 4, 1, 0) : pick(away, 2, 1, 0, 0);
}

/* The dot product takes bytes of one signedness, so pixels are held less 128. */
constexpr uint32_t BIAS = 0x80808080;

/* The filter about byte `middle` of some words. Once unrolled, the weights are constants. */
template <int WORDS>
static __device__ __forceinline__ int filter_across(const uint32_t (&words)[WORDS], int middle,
                                                    Taps taps, int radius)
{
  int sum = 0;
#pragma unroll
  for (int w = 0; w < WORDS; w++) {
    uint32_t weights = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
      weights |= static_cast<uint32_t>(tap(taps, radius, 4 * w + i - middle) & 255) << 8 * i;
    if (weights)
      sum = __dp4a(static_cast<int>(words[w]), static_cast<int>(weights), sum);
  }
  return sum;
}

/* The filter down column x, about row `top + radius`. */
template <int ROWS>
static __device__ __forceinline__ int filter_down(const int (&rows)[ROWS][4], int top, int x,
                                                  Taps taps, int radius)
{
  int sum = 0;
#pragma unroll
  for (int k = -radius; k <= radius; k++)
    sum += tap(taps, radius, k) * rows[top + radius + k][x];
  return sum;
}

static __device__ EkRange range_of(const CannyRange &range)
{
  return range.state ? range.state->result.range : range.given;
}

static __device__ int read_stored(const EkSource &source, int input, int x, int y)
{
  return source.reading.input_size == 1 ? ek_load_sample<uint8_t>(source, input, x, y)
                                        : ek_load_sample<uint16_t>(source, input, x, y);
}

static __device__ int read_level(const EkSource &source, EkRange range, int input, int x, int y)
{
  const EkReading &reading = source.reading;
  const int stored = read_stored(source, input, x, y);
  return range.high ? ek_stretch(stored >> reading.shift, range)
                    : ek_narrow(stored, ek_excess_bits(&reading));
}

/* The planes that this and the blur write have room for a whole last word. */
extern "C" __global__ void ek_canny_read(const __grid_constant__ CannyReadArgs args)
{
  const int word = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (4 * word >= args.to.width || y >= args.to.height)
    return;

  const EkRange range = range_of(args.range);
  const int count = args.source.reading.n_inputs;
  uint32_t words[3] = {0, 0, 0};
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const int x = ek_min(4 * word + i, args.to.width - 1);
    int samples[3];
#pragma unroll
    for (int c = 0; c < 3; c++)
      samples[c] = c < count ? read_level(args.source, range, count - 1 - c, x, y) : 0;
    if (count > args.to.count)
      samples[0] = ek_rgb_to_grey(samples[2], samples[1], samples[0]);
#pragma unroll
    for (int c = 0; c < 3; c++)
      words[c] |= static_cast<uint32_t>(samples[c]) << 8 * i;
  }
#pragma unroll
  for (int c = 0; c < 3; c++)
    if (c < args.to.count)
      row_of<uint32_t>(args.to.planes[c], y)[word] = words[c];
}

template <int RADIUS> static __device__ __forceinline__ void blur(const CannyBlurArgs &args)
{
  const int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x), width = args.to.width;
  const int top = BLUR_ROWS * (blockIdx.y * blockDim.y + threadIdx.y), height = args.to.height;
  if (x >= width || top >= height)
    return;

  int sums[BLUR_ROWS + 2 * RADIUS][4];
#pragma unroll
  for (int j = 0; j < BLUR_ROWS + 2 * RADIUS; j++) {
    const uint8_t *row =
        bordered_row(args.from.planes[blockIdx.z], top + j - RADIUS, height, EK_BORDER_REFLECT101);
    uint32_t words[3];
#pragma unroll
    for (int w = 0; w < 3; w++) {
      const int at = x + 4 * w - 4;
      words[w] =
          BIAS ^ (is_whole_word(at, width) ? __ldg(reinterpret_cast<const uint32_t *>(row + at))
                                           : gather_word(row, at, width, EK_BORDER_REFLECT101, 0));
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
      sums[j][i] = filter_across(words, 4 + i, Taps::GAUSS, RADIUS);
  }

#pragma unroll
  for (int j = 0; j < BLUR_ROWS; j++) {
    uint32_t word = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const int sum = filter_down(sums, j, i, Taps::GAUSS, RADIUS) + (1 << (4 * RADIUS - 1));
      word |= static_cast<uint32_t>((sum >> 4 * RADIUS) + 128) << 8 * i;
    }
    if (top + j < height)
      row_of<uint32_t>(args.to.planes[blockIdx.z], top + j)[x / 4] = word;
  }
}

extern "C" __global__ void ek_canny_blur_3(const __grid_constant__ CannyBlurArgs args)
{
  blur<1>(args);
}

extern "C" __global__ void ek_canny_blur_5(const __grid_constant__ CannyBlurArgs args)
{
  blur<2>(args);
}

extern "C" __global__ void ek_canny_blur_7(const __grid_constant__ CannyBlurArgs args)
{
  blur<3>(args);
}
