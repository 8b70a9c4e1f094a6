/* The compiler's own vectors, for any little-endian CPU. vec.h lists the operations. */
#pragma once

#include <math.h>

#define VEC_SYMBOL(name) name##_portable
#define VEC_HAS_HALVES 0
#define VEC_HAS_QUADS 0
#define VEC_SPECIALISES 0
#define VEC_LARGE_KERNELS 0
#if defined(__ARM_NEON) || defined(__ALTIVEC__) || defined(__SSSE3__)
#define VEC_HAS_LOOKUP 1
#else
#define VEC_HAS_LOOKUP 0
#endif

/* A vector whose lane i is `value`. C has no operator for these, but the vectoriser finds the
 * instruction where there is one. */
#define VEC_OF(Type, value)                                                                        \
  __extension__({                                                                                  \
    Type lanes_ = {0};                                                                             \
    _Pragma("GCC unroll 1") for (unsigned i = 0; i < sizeof lanes_ / sizeof lanes_[0]; i++)        \
        lanes_[i] = value;                                                                         \
    lanes_;                                                                                        \
  })

#ifdef __clang__
#define VEC_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VEC_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#define VEC_BINARY(Type, name, value)                                                              \
  EK_INLINE Type name(Type a, Type b)                                                              \
  {                                                                                                \
    return VEC_OF(Type, value);                                                                    \
  }

/* With AddressSanitizer, the thousands of these in a network take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define VEC_EXTREME(Type, name, wins)                                                              \
  EK_INLINE Type name(Type a, Type b)                                                              \
  {                                                                                                \
    return b ^ ((a ^ b) & (Type)(a wins b));                                                       \
  }
#else
#define VEC_EXTREME(Type, name, wins) VEC_BINARY(Type, name, a[i] wins b[i] ? a[i] : b[i])
#endif

VEC_EXTREME(vu8, vec_min_u8, <)
VEC_EXTREME(vu8, vec_max_u8, >)
VEC_EXTREME(vu16, vec_min_u16, <)
VEC_EXTREME(vu16, vec_max_u16, >)
VEC_EXTREME(vs16, vec_max_s16, >)
VEC_EXTREME(vs32, vec_max_s32, >)

EK_INLINE vu8 vec_lookup(vu8 table, vu8 indices)
{
#ifdef __clang__
  return VEC_OF(vu8, table[indices[i] % VEC_SIZE]);
#else
  return __builtin_shuffle(table, indices);
#endif
}

EK_INLINE vu8 vec_lookup_or_zero(vu8 table, vu8 indices)
{
  return vec_lookup(table, indices) & (vu8)(indices < VEC_SIZE);
}

EK_INLINE vs16 vec_flip_sign(vs16 a, vs16 by)
{
  return (vs16)((vu16)(a ^ by >> 15) - (vu16)(by >> 15));
}

EK_INLINE vs16 vec_abs_s16(vs16 a)
{
  return vec_flip_sign(a, a);
}

typedef vu8 VecMask;

EK_INLINE vu8 vec_select_u8(VecMask mask, vu8 a, vu8 b)
{
  return (a & mask) | (b & ~mask);
}

EK_INLINE bool vec_any(VecMask mask)
{
  return (((vu64)mask)[0] | ((vu64)mask)[1]) != 0;
}

/* Each byte keeps its own bit, and a product sums a word's bytes into its top one. */
EK_INLINE VecBits vec_bits(VecMask mask)
{
  const vu64 weighted = (vu64)mask & 0x8040201008040201;
  return (unsigned)(weighted[0] * 0x0101010101010101 >> 56 |
                    weighted[1] * 0x0101010101010101 >> 56 << 8);
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (v[0] == 0) | (v[1] == 0) << 1;
}

EK_INLINE void vec_load_split(const uint8_t *from, int n, vu8 out[4])
{
  UNROLLED
  for (int c = 0; c < n; c++)
    out[c] = VEC_OF(vu8, from[i * n + c]);
}

EK_INLINE vu8 vec_zip_low_u8(vu8 a, vu8 b)
{
  return VEC_SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

EK_INLINE vu8 vec_zip_high_u8(vu8 a, vu8 b)
{
  return VEC_SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

EK_INLINE vs16 vec_zip_low_s16(vs16 a, vs16 b)
{
  return VEC_SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

EK_INLINE vs16 vec_zip_high_s16(vs16 a, vs16 b)
{
  return VEC_SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

EK_INLINE vs32 vec_widen_u8(const void *from)
{
  uint32_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  return (vs32)vec_zip_low_s16((vs16)vec_zip_low_u8((vu8)(vu32){bytes}, (vu8){0}), (vs16){0});
}

EK_INLINE vs32 vec_widen_u16(const void *from)
{
  uint64_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  return (vs32)vec_zip_low_s16((vs16)(vu64){bytes}, (vs16){0});
}

EK_INLINE void vec_store_zip_u16(uint16_t *to, vu16 a, vu16 b)
{
  vec_store_u8(to, (vu8)vec_zip_low_s16((vs16)a, (vs16)b));
  vec_store_u8(to + 8, (vu8)vec_zip_high_s16((vs16)a, (vs16)b));
}

EK_INLINE void vec_store_merged(uint8_t *to, int n, const vu8 in[4])
{
  _Pragma("GCC unroll 1") for (int i = 0; i < VEC_SIZE; i++)
  {
    UNROLLED
    for (int c = 0; c < n; c++)
      to[i * n + c] = in[c][i];
  }
}

EK_INLINE vu8 vec_pack_u8(vu16 a, vu16 b)
{
  const vu8 first = (vu8)(a | (vu16)(a >> 8 != 0)), second = (vu8)(b | (vu16)(b >> 8 != 0));
  return VEC_SHUFFLE(first, second, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

EK_INLINE vu8 vec_clip_u8(vs16 a, vs16 b)
{
  return vec_pack_u8((vu16)vec_max_s16(a, (vs16){0}), (vu16)vec_max_s16(b, (vs16){0}));
}

EK_INLINE vs32 vec_saturate_s16(vs32 a)
{
  const vs32 fits = (vs32)((vu32)a + 0x8000 < 0x10000);
  return (a & fits) | ((a >> 31 ^ 0x7fff) & ~fits);
}

EK_INLINE vs16 vec_clip_s16(vs32 a, vs32 b)
{
  return VEC_SHUFFLE((vs16)vec_saturate_s16(a), (vs16)vec_saturate_s16(b), 0, 2, 4, 6, 8, 10, 12,
                     14);
}

EK_INLINE vs16 vec_mulhi_s16(vs16 a, vs16 b)
{
  return VEC_OF(vs16, a[i] * b[i] >> 16);
}

EK_INLINE vs16 vec_madd_bytes(vu8 a, vu8 b)
{
  return (vs16)(((vu16)a & 255) * (vu16)((vs16)((vu16)b << 8) >> 8) +
                ((vu16)a >> 8) * (vu16)((vs16)b >> 8));
}

EK_INLINE vs16 vec_pair_sums(vu8 bytes)
{
  return (vs16)(((vu16)bytes & 255) + ((vu16)bytes >> 8));
}

EK_INLINE vs16 vec_mulhi_u15(vs16 a, int k)
{
  const vu16 factor = (vu16){0} + (uint16_t)k, x = (vu16)a;
  return (vs16)VEC_OF(vu16, (uint32_t)x[i] * factor[i] >> 16);
}

EK_INLINE vs16 vec_mix_lanes(vs16 a, vs16 b)
{
  return (vs16)(((vu32)a & 0xffff) | ((vu32)b & 0xffff0000));
}

/* Products are taken in halves of 16 bits, which more CPUs multiply at full speed than 32. */
EK_INLINE VecWide vec_products(vs16 a, vs16 b)
{
  const vs16 low = (vs16)((vu16)a * (vu16)b), high = vec_mulhi_s16(a, b);
  return (VecWide){(vs32)vec_mix_lanes(low, (vs16)((vu32)high << 16)),
                   (vs32)vec_mix_lanes((vs16)((vu32)low >> 16), high)};
}

EK_INLINE vs32 vec_madd(vs16 a, vs16 b)
{
  const VecWide products = vec_products(a, b);
  return (vs32)((vu32)products.even + (vu32)products.odd);
}

EK_INLINE VecWide vec_dot(vs16 a, vs16 ka, vs16 b, vs16 kb)
{
  const VecWide x = vec_products(a, ka), y = vec_products(b, kb);
  return (VecWide){(vs32)((vu32)x.even + (vu32)y.even), (vs32)((vu32)x.odd + (vu32)y.odd)};
}

EK_INLINE vs32 vec_sqrt_s32(vs32 a)
{
  return VEC_OF(vs32, (int32_t)(sqrtf((float)(a[i] & INT32_MAX)) + 0.5F));
}

/* Two shifts against zeros, since not every CPU can shift one vector into another. */
#define VEC_FROM(a, b, n)                                                                          \
  VEC_SHUFFLE(a, b, (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7, (n) + 8,   \
              (n) + 9, (n) + 10, (n) + 11, (n) + 12, (n) + 13, (n) + 14, (n) + 15)
#define vec_shift_in(a, b, bytes) (VEC_FROM(a, (vu8){0}, bytes) | VEC_FROM((vu8){0}, b, bytes))

#define vec_hold(v) (v)

typedef struct {
  vs16 low, high;
} VecBins;

/* Each byte in both halves of a lane, so that either kind of shift widens it. */
EK_INLINE VecBins vec_doubled(VecBytes16 v)
{
  return (VecBins){
      (vs16)VEC_SHUFFLE(v, v, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7),
      (vs16)VEC_SHUFFLE(v, v, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15)};
}

EK_INLINE VecBins vec_bins_add(VecBins bins, VecBytes16 bytes)
{
  const VecBins doubled = vec_doubled(bytes);
  return (VecBins){bins.low + (doubled.low & 255), bins.high + (doubled.high & 255)};
}

EK_INLINE VecBins vec_bins_add_signed(VecBins bins, VecBytes16 bytes)
{
  const VecBins doubled = vec_doubled(bytes);
  return (VecBins){bins.low + (doubled.low >> 8), bins.high + (doubled.high >> 8)};
}

EK_INLINE unsigned vec_bins_at_most(VecBins bins, int limit)
{
  const vu64 counts = (vu64)(-(bins.low <= (int16_t)limit) - (bins.high <= (int16_t)limit));
  return (unsigned)((counts[0] + counts[1]) * 0x0001000100010001 >> 48);
}
