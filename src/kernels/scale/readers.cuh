/* Readers give a layer's upright pixels, ready to be scaled. They keep what they need in registers.
 *
 * Each loads its samples one by one, which suits any layout, stride and turn. The cache serves a
 * warp's neighbouring bytes at once, and they arrive already taken apart. */
#pragma once

#include <type_traits>

#include "cuda_args.h"
#include "pixel.cuh"

namespace
{

template <typename Sample> __device__ int sample_at(const EkWalk &walk, int x, int y)
{
  const uint8_t *at = advanced(advanced(walk.first, x, walk.across), y, walk.down);
  return *in_global_memory(reinterpret_cast<const Sample *>(at));
}

/* A reader load()s a pixel's samples, and finish()es them later, so that several pixels' loads are
 * under way at once. `chroma_y` is y or another row with the same chroma; pixels that have the same
 * one share their loads. */
struct AnyReader {
  static constexpr int n_channels = 4;
  static constexpr bool has_chroma = false;
  const EkLayer &layer;

  __device__ explicit AnyReader(const EkDeviceLayer &job) : layer(job.layer)
  {
  }

  __device__ uint32_t load(int x, int y, int chroma_y) const
  {
    return read_pixel(layer, x, y);
  }

  __device__ uint32_t finish(uint32_t pixel) const
  {
    return pixel;
  }
};

template <int n> struct ByteReader {
  static constexpr int n_channels = n;
  static constexpr bool has_chroma = false;
  const EkLayerShape &shape;
  EkWalk walks[n];
  bool uses_alpha;

  __device__ explicit ByteReader(const EkDeviceLayer &job)
      : shape(job.layer.shape), uses_alpha(n == 4 && (shape.weighted || shape.reading.lays_over))
  {
#pragma unroll
    for (int i = 0; i < n; i++)
      walks[i] = job.walks[i];
  }

  __device__ uint32_t load(int x, int y, int chroma_y) const
  {
    Channels samples = {};
#pragma unroll
    for (int i = 0; i < n; i++)
      samples.of[i] = sample_at<uint8_t>(walks[i], x, y);
    return pack(samples);
  }

  __device__ uint32_t finish(uint32_t pixel) const
  {
    return uses_alpha && pixel < 0xff000000 ? use_alpha(shape, pixel) : pixel;
  }
};

/* Three inputs, of which the last two may be subsampled. */
struct ColorWalks {
  const EkWalk first, second, third;
  const EkSubsampling across, down;

  __device__ explicit ColorWalks(const EkDeviceLayer &job)
      : first(job.walks[0]), second(job.walks[1]), third(job.walks[2]), across(job.chroma_x),
        down(job.chroma_y)
  {
  }

  template <typename Sample> __device__ Channels load(int x, int y, int chroma_y) const
  {
    const int column = (x + across.phase) >> across.shift;
    const int row = (chroma_y + down.phase) >> down.shift;

    return {{sample_at<Sample>(first, x, y), sample_at<Sample>(second, column, row),
             sample_at<Sample>(third, column, row)}};
  }
};

template <typename Sample> struct YuvReader {
  static constexpr int n_channels = 3;
  static constexpr bool has_chroma = true;
  const ColorWalks walks;
  const EkYuvWeights matrix;
  const EkDepth depth;

  __device__ explicit YuvReader(const EkDeviceLayer &job)
      : walks(job), matrix(job.layer.shape.reading.matrix),
        depth(ek_reading_depth(&job.layer.shape.reading))
  {
  }

  __device__ Channels load(int x, int y, int chroma_y) const
  {
    return walks.load<Sample>(x, y, chroma_y);
  }

  __device__ uint32_t finish(const Channels &in) const
  {
    const int y = in.of[0], u = in.of[1], v = in.of[2];
    const EkRgb sums = sizeof(Sample) == 1
                           ? ek_yuv_sums(&matrix, y, u, v)
                           : ek_deep_yuv_sums(&matrix, ek_deep_sample(y, depth),
                                              ek_deep_sample(u, depth), ek_deep_sample(v, depth));

    return pack_sums<3>({{sums.red, sums.green, sums.blue}}, EK_MATRIX_BITS);
  }
};

/* Its calls need many registers, so it leaves the walks in shared memory. */
struct ColorReader {
  static constexpr int n_channels = 3;
  static constexpr bool has_chroma = false;
  const EkDeviceLayer &job;
  const EkReading &reading;

  __device__ explicit ColorReader(const EkDeviceLayer &job)
      : job(job), reading(job.layer.shape.reading)
  {
  }

  __device__ Channels load(int x, int y, int chroma_y) const
  {
    const ColorWalks walks(job);
    return reading.input_size == 1 ? walks.load<uint8_t>(x, y, y) : walks.load<uint16_t>(x, y, y);
  }

  __device__ uint32_t finish(const Channels &in) const
  {
    return convert(reading, in.of[0], in.of[1], in.of[2], reading.n_channels);
  }
};

template <typename Reader>
__device__ __forceinline__ uint4 read_four(const Reader &reader, int4 x, int4 y, int4 chroma_y)
{
  const auto a = reader.load(x.x, y.x, chroma_y.x), b = reader.load(x.y, y.y, chroma_y.y);
  const auto c = reader.load(x.z, y.z, chroma_y.z), d = reader.load(x.w, y.w, chroma_y.w);

  return {reader.finish(a), reader.finish(b), reader.finish(c), reader.finish(d)};
}

template <int n> using Count = std::integral_constant<int, n>;

/* Calls `work` with a count of 1 to 4 as a type. */
template <typename Work> __device__ __forceinline__ void with_count(int count, Work work)
{
  if (count == 3)
    work(Count<3>());
  else if (count == 1)
    work(Count<1>());
  else if (count == 2)
    work(Count<2>());
  else
    work(Count<4>());
}

/* Calls `work` with the layer's reader. */
template <typename Work>
__device__ __forceinline__ void with_reader(const EkDeviceLayer &job, Work work)
{
  if (job.reader == EK_READER_YUV)
    work(YuvReader<uint8_t>(job));
  else if (job.reader == EK_READER_BYTES)
    with_count(job.layer.shape.reading.n_inputs,
               [&](auto count) { work(ByteReader<decltype(count)::value>(job)); });
  else if (job.reader == EK_READER_DEEP_YUV)
    work(YuvReader<uint16_t>(job));
  else if (job.reader == EK_READER_COLORS)
    work(ColorReader(job));
  else
    work(AnyReader(job));
}

} // namespace
