/* As much of CUDA C++ as the kernels use, so that a host compiler takes a .cu file unchanged. */
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "grid.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)

#define __CUDACC__ 1
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__
#define __shared__ static
#define __align__(n) __attribute__((aligned(n)))

constexpr int warpSize = stand_in::warp_size;

template <typename Arguments> constexpr size_t stand_in_arguments_size(void (*)(Arguments))
{
  static_assert(sizeof(Arguments) <= 4096, "a kernel's arguments are limited to 4096 bytes");
  return sizeof(Arguments);
}

template <typename Arguments> void stand_in_call(void (*kernel)(Arguments), const void *arguments)
{
  kernel(*static_cast<const Arguments *>(arguments));
}

#define STAND_IN_KERNEL(name)                                                                      \
  [[maybe_unused]] static const bool name##_added =                                                \
      stand_in::add_kernel({#name, [](const void *arguments) { stand_in_call(name, arguments); },  \
                            stand_in_arguments_size(name)})

/* Vectors ====================================================================================== */

#define STAND_IN_VECTORS(name, T)                                                                  \
  struct alignas(2 * sizeof(T)) name##2                                                            \
  {                                                                                                \
    T x, y;                                                                                        \
  };                                                                                               \
  struct alignas(4 * sizeof(T)) name##4                                                            \
  {                                                                                                \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  inline name##2 make_##name##2(T x, T y)                                                          \
  {                                                                                                \
    return {x, y};                                                                                 \
  }                                                                                                \
  inline name##4 make_##name##4(T x, T y, T z, T w)                                                \
  {                                                                                                \
    return {x, y, z, w};                                                                           \
  }

STAND_IN_VECTORS(uchar, unsigned char)
STAND_IN_VECTORS(short, short)
STAND_IN_VECTORS(ushort, unsigned short)
STAND_IN_VECTORS(int, int)
STAND_IN_VECTORS(uint, unsigned)
STAND_IN_VECTORS(float, float)

/* Memory ======================================================================================= */

template <typename T> T __ldg(const T *address)
{
  return *address;
}

template <typename T> T __ldcg(const T *address)
{
  return *address;
}

inline void __threadfence()
{
  stand_in::give_way();
}

#define STAND_IN_ATOMIC(name, result)                                                              \
  template <typename T> T name(T *address, std::common_type_t<T> value)                            \
  {                                                                                                \
    stand_in::give_way();                                                                          \
    const T old = *address;                                                                        \
    *address = (result);                                                                           \
    return old;                                                                                    \
  }

STAND_IN_ATOMIC(atomicAdd, old + value)
STAND_IN_ATOMIC(atomicMin, std::min(old, value))
STAND_IN_ATOMIC(atomicMax, std::max(old, value))
STAND_IN_ATOMIC(atomicOr, old | value)
STAND_IN_ATOMIC(atomicAnd, (old & value))
STAND_IN_ATOMIC(atomicExch, value)

template <typename T>
T atomicCAS(T *address, std::common_type_t<T> expected, std::common_type_t<T> value)
{
  stand_in::give_way();
  const T old = *address;
  if (old == expected)
    *address = value;
  return old;
}

/* Blocks and warps ============================================================================= */

inline void __syncthreads()
{
  stand_in::meet_block(false);
}

inline int __syncthreads_count(int vote)
{
  return stand_in::meet_block(vote).in_favor;
}

inline int __syncthreads_or(int vote)
{
  return __syncthreads_count(vote) > 0;
}

inline int __syncthreads_and(int vote)
{
  return !__syncthreads_or(!vote);
}

inline void __syncwarp(unsigned mask = ~0U)
{
  stand_in::meet_warp(__func__, mask, 0);
}

inline unsigned __ballot_sync(unsigned mask, int vote)
{
  return stand_in::meet_warp(__func__, mask, vote).not_zero;
}

inline int __any_sync(unsigned mask, int vote)
{
  return stand_in::meet_warp(__func__, mask, vote).not_zero != 0;
}

inline int __all_sync(unsigned mask, int vote)
{
  return !stand_in::meet_warp(__func__, mask, !vote).not_zero;
}

/* `source` counts from the start of the lane's group of `width`; outside that, a lane reads itself.
 * Narrow integers travel as int, as on the device. */
#define STAND_IN_SHUFFLE(name, source)                                                             \
  template <typename T> auto name(unsigned mask, T given, int operand, int width = warpSize)       \
  {                                                                                                \
    auto value = +given;                                                                           \
    uint64_t bits = 0;                                                                             \
    memcpy(&bits, &value, sizeof value);                                                           \
    const int lane = stand_in::lane(), own = lane & (width - 1), other = (source);                 \
    const int from = other >= 0 && other < width ? lane - own + other : lane;                      \
    memcpy(&value, &stand_in::meet_warp(#name, mask, bits).of_lane[from], sizeof value);           \
    return value;                                                                                  \
  }

STAND_IN_SHUFFLE(__shfl_sync, (operand & (width - 1)))
STAND_IN_SHUFFLE(__shfl_up_sync, own - operand)
STAND_IN_SHUFFLE(__shfl_down_sync, own + operand)
STAND_IN_SHUFFLE(__shfl_xor_sync, own ^ operand)

/* Integers ===================================================================================== */

using std::abs;

template <typename A, typename B> auto min(A a, B b)
{
  return std::min<decltype(a + b)>(a, b);
}

template <typename A, typename B> auto max(A a, B b)
{
  return std::max<decltype(a + b)>(a, b);
}

inline int __popc(unsigned x)
{
  return __builtin_popcount(x);
}

inline int __popcll(unsigned long long x)
{
  return __builtin_popcountll(x);
}

inline int __ffs(int x)
{
  return __builtin_ffs(x);
}

inline int __ffsll(long long x)
{
  return __builtin_ffsll(x);
}

inline int __clz(int x)
{
  return x ? __builtin_clz(x) : 32;
}

inline int __clzll(long long x)
{
  return x ? __builtin_clzll(x) : 64;
}

inline unsigned long long __brevll(unsigned long long x)
{
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
  return __builtin_bswap64(x);
}

inline unsigned __brev(unsigned x)
{
  return __brevll(x) >> 32;
}

inline unsigned __umulhi(unsigned a, unsigned b)
{
  return uint64_t{a} * b >> 32;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
  return (uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
  return (uint64_t{high} << 32 | low) >> (shift & 31);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
  const uint64_t bytes = uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++)
    result |= unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

/* Words as lanes =============================================================================== */

/* Lane i of `bits` each; it is signed if T is. */
template <int bits, typename T> T stand_in_part(T word, int i)
{
  return T(unsigned(word) << (32 - bits * (i + 1))) >> (32 - bits);
}

template <int bits, typename T> T stand_in_dot(T a, T b, int first_byte, T sum)
{
  for (int i = 0; i < 32 / bits; i++)
    sum = T(unsigned(sum) + stand_in_part<bits>(a, i) * stand_in_part<8>(b, first_byte + i));
  return sum;
}

#define STAND_IN_DOT(name, T, bits, first_byte)                                                    \
  inline T name(T a, T b, T sum)                                                                   \
  {                                                                                                \
    return stand_in_dot<bits>(a, b, first_byte, sum);                                              \
  }

STAND_IN_DOT(__dp4a, int, 8, 0)
STAND_IN_DOT(__dp4a, unsigned, 8, 0)
STAND_IN_DOT(__dp2a_lo, int, 16, 0)
STAND_IN_DOT(__dp2a_lo, unsigned, 16, 0)
STAND_IN_DOT(__dp2a_hi, int, 16, 2)
STAND_IN_DOT(__dp2a_hi, unsigned, 16, 2)

#define STAND_IN_LANES(name, bits, result)                                                         \
  inline unsigned name(unsigned x, unsigned y)                                                     \
  {                                                                                                \
    unsigned word = 0;                                                                             \
    for (int i = 0; i < 32 / bits; i++) {                                                          \
      const unsigned a = stand_in_part<bits>(x, i), b = stand_in_part<bits>(y, i);                 \
      word |= (unsigned(result) & ((1U << bits) - 1)) << bits * i;                                 \
    }                                                                                              \
    return word;                                                                                   \
  }

#define STAND_IN_SIMD(name, result)                                                                \
  STAND_IN_LANES(name##2, 16, result) STAND_IN_LANES(name##4, 8, result)

STAND_IN_SIMD(__vadd, a + b)
STAND_IN_SIMD(__vsub, a - b)
STAND_IN_SIMD(__vminu, std::min(a, b))
STAND_IN_SIMD(__vmaxu, std::max(a, b))
STAND_IN_SIMD(__vcmpeq, -(a == b))
STAND_IN_SIMD(__vcmpne, -(a != b))
STAND_IN_SIMD(__vcmpltu, -(a < b))
STAND_IN_SIMD(__vcmpleu, -(a <= b))
STAND_IN_SIMD(__vcmpgtu, -(a > b))
STAND_IN_SIMD(__vcmpgeu, -(a >= b))

inline unsigned __vimin3_u16x2(unsigned a, unsigned b, unsigned c)
{
  return __vminu2(__vminu2(a, b), c);
}

inline unsigned __vimax3_u16x2(unsigned a, unsigned b, unsigned c)
{
  return __vmaxu2(__vmaxu2(a, b), c);
}

// NOLINTEND(bugprone-macro-parentheses)
