/* An 8-bit pixel is a word with a channel in each byte. These are the few instructions that the
 * kernel's inner loops are made of. */
#pragma once

#include "arithmetic.h"
#include "taps.h"

namespace
{

struct Channels {
  int of[4];
};

/* The compiler cannot see where an address leads once it has passed through shared memory. */
template <typename T> __device__ T *in_global_memory(T *address)
{
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/* Only this form becomes one instruction. Plain C takes five, and mad.wide three. */
__device__ const uint8_t *advanced(const uint8_t *address, int count, int step)
{
#ifdef __CUDA_ARCH__
  asm("{ .reg .b32 low, high;"
      "  mov.b64 {low, high}, %0;"
      "  mad.lo.cc.s32 low, %1, %2, low;"
      "  madc.hi.s32 high, %1, %2, high;"
      "  mov.b64 %0, {low, high}; }"
      : "+l"(address)
      : "r"(count), "r"(step));
  return address;
#else
  return address + int64_t(count) * step;
#endif
}

__device__ int byte_of(uint32_t pixel, int channel)
{
  return int(pixel >> 8 * channel & 255);
}

__device__ uint32_t pack(const Channels &channels)
{
  return channels.of[0] + (channels.of[1] << 8) + (channels.of[2] << 16) +
         (uint32_t(channels.of[3]) << 24);
}

__device__ uint32_t pack(EkRgb rgb)
{
  return pack(Channels{{rgb.red, rgb.green, rgb.blue}});
}

/* Clamps two values to bytes, and shifts them into `word` from below. */
__device__ uint32_t shift_in_clamped(uint32_t word, int upper, int lower)
{
#if __CUDA_ARCH__ >= 720
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(upper), "r"(lower));
  return word;
#else
  return word << 16 | ek_clamp(upper, 0, 255) << 8 | ek_clamp(lower, 0, 255);
#endif
}

/* The first n sums, which have `bits` below the point and have been given a half for rounding. */
template <int n> __device__ uint32_t pack_sums(const Channels &sums, int bits)
{
  const auto whole = [&](int c) { return c < n ? sums.of[c] >> bits : 0; };
  return shift_in_clamped(n > 2 ? shift_in_clamped(0, whole(3), whole(2)) : 0, whole(1), whole(0));
}

/* Two pixels with their channels side by side:
 *
 *   a0 a1 a2 a3, b0 b1 b2 b3  -->  a0 b0 a1 b1, a2 b2 a3 b3 */
struct PixelPair {
  uint32_t words[2];

  __device__ PixelPair(uint32_t a, uint32_t b)
      : words{__byte_perm(a, b, 0x5140), __byte_perm(a, b, 0x7362)}
  {
  }

  /* Adds a channel's two samples, times the two signed 16-bit halves of `weights`. */
  __device__ int dot(int channel, uint32_t weights, int sum) const
  {
    const uint32_t bytes = words[channel / 2];
#ifdef __CUDA_ARCH__
    if (channel % 2)
      asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
      asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + int16_t(weights) * byte_of(bytes, channel % 2 * 2) +
           int16_t(weights >> 16) * byte_of(bytes, channel % 2 * 2 + 1);
#endif
  }
};

/* An EkTapPair as two words. */
struct __align__(8) WeightPair
{
  uint32_t high, low;
};

/* Pillow's sums of n channels, in the two parts that its weights have. */
template <int n> struct FilterSums {
  Channels high = {};
  Channels low = {};

  __device__ void add(uint32_t a, uint32_t b, WeightPair weights)
  {
    const PixelPair pixels(a, b);
#pragma unroll
    for (int c = 0; c < n; c++) {
      high.of[c] = pixels.dot(c, weights.high, high.of[c]);
      low.of[c] = pixels.dot(c, weights.low, low.of[c]);
    }
  }

  __device__ FilterSums()
  {
#pragma unroll
    for (int c = 0; c < n; c++)
      low.of[c] = 1 << (EK_FILTER_BITS - 1);
  }

  __device__ uint32_t rounded() const
  {
    Channels sums = {};
#pragma unroll
    for (int c = 0; c < n; c++)
      sums.of[c] = high.of[c] * 256 + low.of[c];
    return pack_sums<n>(sums, EK_FILTER_BITS);
  }
};

} // namespace
