/* Vectors of 64 bytes in plain C, for the tests alone (-Dwide_vectors=true). They show that kernels
 * and drivers assume neither a width nor what a mask is made of. This is also the plainest
 * statement of each operation that vec.h lists. */
#pragma once

#include <math.h>

#define VEC_SYMBOL(name) name##_wide
#define VEC_HAS_LOOKUP 1
#define VEC_HAS_HALVES 0
#define VEC_SPECIALISES 1
#define VEC_LARGE_KERNELS 0

/* Inlined, the loops would take many minutes to compile. */
#define VEC_CALLED static __attribute__((noinline, unused))

/* Defines a function whose result has `value` in lane i. */
#define VEC_LANEWISE(Type, declarator, value)                                                      \
  VEC_CALLED Type declarator                                                                       \
  {                                                                                                \
    Type result;                                                                                   \
    for (int i = 0; i < (int)(sizeof result / sizeof result[0]); i++)                              \
      result[i] = value;                                                                           \
    return result;                                                                                 \
  }

/* A bit per byte, in a struct so that no operator takes it. */
typedef struct {
  uint64_t bits;
} VecMask;

#define vec_mask_u8 vec_mask_u8
VEC_CALLED VecMask vec_mask_u8(vu8 lanes)
{
  VecMask mask = {0};
  for (int i = 0; i < VEC_SIZE; i++)
    mask.bits |= (uint64_t)(lanes[i] >> 7) << i;
  return mask;
}

EK_INLINE bool vec_any(VecMask mask)
{
  return mask.bits != 0;
}

EK_INLINE VecBits vec_bits(VecMask mask)
{
  return mask.bits;
}

VEC_CALLED unsigned vec_zero_words(vu64 v)
{
  unsigned bits = 0;
  for (int i = 0; i < VEC_SIZE / 8; i++)
    bits |= (v[i] == 0) << i;
  return bits;
}

VEC_LANEWISE(vu8, vec_select_u8(VecMask mask, vu8 a, vu8 b), (mask.bits >> i) & 1 ? a[i] : b[i])

/* Arithmetic =================================================================================== */

VEC_LANEWISE(vu8, vec_min_u8(vu8 a, vu8 b), ek_min(a[i], b[i]))
VEC_LANEWISE(vu8, vec_max_u8(vu8 a, vu8 b), ek_max(a[i], b[i]))
VEC_LANEWISE(vu16, vec_min_u16(vu16 a, vu16 b), ek_min(a[i], b[i]))
VEC_LANEWISE(vu16, vec_max_u16(vu16 a, vu16 b), ek_max(a[i], b[i]))
VEC_LANEWISE(vs16, vec_max_s16(vs16 a, vs16 b), ek_max(a[i], b[i]))
VEC_LANEWISE(vs32, vec_max_s32(vs32 a, vs32 b), ek_max(a[i], b[i]))
VEC_LANEWISE(vs16, vec_flip_sign(vs16 a, vs16 by), by[i] < 0 ? -a[i] : a[i])
VEC_LANEWISE(vs16, vec_abs_s16(vs16 a), a[i] < 0 ? -a[i] : a[i])
VEC_LANEWISE(vs16, vec_mulhi_s16(vs16 a, vs16 b), (a[i] * b[i]) >> 16)
VEC_LANEWISE(vs16, vec_mulhi_u15(vs16 a, int k), (a[i] * k) >> 16)
VEC_LANEWISE(vs16, vec_pair_sums(vu8 bytes), bytes[2 * i] + bytes[2 * i + 1])
VEC_LANEWISE(vs16, vec_madd_bytes(vu8 a, vu8 b),
             a[2 * i] * (int8_t)b[2 * i] + a[2 * i + 1] * (int8_t)b[2 * i + 1])
VEC_LANEWISE(vs32, vec_madd(vs16 a, vs16 b),
             (int64_t)a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1])
VEC_LANEWISE(vs32, vec_sqrt_s32(vs32 a), (int32_t)lrintf(sqrtf((float)(a[i] & INT32_MAX))))

VEC_CALLED VecWide vec_dot(vs16 a, vs16 ka, vs16 b, vs16 kb)
{
  VecWide sums = {0};
  for (int i = 0; i < VEC_SIZE / 2; i++)
    (*(i % 2 ? &sums.odd : &sums.even))[i / 2] = (int32_t)((int64_t)a[i] * ka[i] + b[i] * kb[i]);
  return sums;
}

/* Within each part ============================================================================= */

/* The first lane of the part that has lane i, where a part has n lanes. */
#define VEC_PART_OF(i, n) ((i) / (n) * (n))

VEC_LANEWISE(vu8, vec_lookup(vu8 table, vu8 indices), table[VEC_PART_OF(i, 16) + indices[i] % 16])
VEC_LANEWISE(vu8, vec_lookup_or_zero(vu8 table, vu8 indices),
             indices[i] < 128 ? table[VEC_PART_OF(i, 16) + indices[i] % 16] : 0)
VEC_LANEWISE(vu8, vec_shift_in(vu8 a, vu8 b, int bytes),
             i % 16 + bytes < 16 ? a[i + bytes] : b[i + bytes - 16])
VEC_LANEWISE(vs16, vec_mix_lanes(vs16 a, vs16 b), i % 2 ? b[i] : a[i])

#define VEC_ZIPPED(n, half) (i % 2 ? b : a)[VEC_PART_OF(i, n) + ((half) * (n) + i % (n)) / 2]
VEC_LANEWISE(vu8, vec_zip_low_u8(vu8 a, vu8 b), VEC_ZIPPED(16, 0))
VEC_LANEWISE(vu8, vec_zip_high_u8(vu8 a, vu8 b), VEC_ZIPPED(16, 1))
VEC_LANEWISE(vs16, vec_zip_low_s16(vs16 a, vs16 b), VEC_ZIPPED(8, 0))
VEC_LANEWISE(vs16, vec_zip_high_s16(vs16 a, vs16 b), VEC_ZIPPED(8, 1))

#define VEC_PACKED(n) (i % (n) < (n) / 2 ? a : b)[VEC_PART_OF(i, n) / 2 + i % ((n) / 2)]
VEC_LANEWISE(vs16, vec_clip_s16(vs32 a, vs32 b), ek_clamp(VEC_PACKED(8), INT16_MIN, INT16_MAX))
VEC_LANEWISE(vu8, vec_clip_u8(vs16 a, vs16 b), ek_clamp(VEC_PACKED(16), 0, UINT8_MAX))

/* Across parts ================================================================================= */

VEC_LANEWISE(vu8, vec_permute(vu8 v, vu8 indices), v[indices[i] % VEC_SIZE])
VEC_LANEWISE(vu8, vec_staggered(vu8 a, vu8 b, int parts),
             i + 16 * parts < VEC_SIZE ? a[i + 16 * parts] : b[i + 16 * parts - VEC_SIZE])
VEC_LANEWISE(vu8, vec_in_order(vu8 clipped),
             clipped[i % (VEC_SIZE / 2) / 8 * 16 + i / (VEC_SIZE / 2) * 8 + i % 8])
VEC_LANEWISE(vu8, vec_pack_u8(vu16 a, vu16 b),
             ek_min(i < VEC_SIZE / 2 ? a[i] : b[i - VEC_SIZE / 2], UINT8_MAX))

/* Loads and stores ============================================================================= */

VEC_LANEWISE(vu8, vec_load_table(const void *from), ((const uint8_t *)from)[i % 16])
VEC_LANEWISE(vu8, vec_load_parts(const uint8_t *const from[VEC_PARTS]), from[i / 16][i % 16])
VEC_LANEWISE(vs32, vec_widen_u8(const void *from), ((const uint8_t *)from)[i])
VEC_LANEWISE(vs32, vec_widen_u16(const void *from),
             ((const uint8_t *)from)[2 * i] | ((const uint8_t *)from)[2 * i + 1] << 8)

VEC_CALLED void vec_store_parts(uint8_t *const to[VEC_PARTS], vu8 v)
{
  for (int i = 0; i < VEC_SIZE; i++)
    to[i / 16][i % 16] = v[i];
}

VEC_CALLED void vec_load_split(const uint8_t *from, int n, vu8 out[4])
{
  for (int c = 0; c < n; c++)
    for (int i = 0; i < VEC_SIZE; i++)
      out[c][i] = from[i * n + c];
}

VEC_CALLED void vec_store_merged(uint8_t *to, int n, const vu8 in[4])
{
  for (int c = 0; c < n; c++)
    for (int i = 0; i < VEC_SIZE; i++)
      to[i * n + c] = in[c][i];
}

VEC_CALLED void vec_store_zip_u16(uint16_t *to, vu16 a, vu16 b)
{
  for (int i = 0; i < VEC_SIZE; i++)
    to[i] = (i % 2 ? b : a)[i / 2];
}

#define vec_hold(v) (v)

/* Bins ========================================================================================= */

typedef struct {
  uint16_t counts[16];
} VecBins;

EK_INLINE VecBins vec_bins_add(VecBins bins, VecBytes16 bytes)
{
  for (int i = 0; i < 16; i++)
    bins.counts[i] += bytes[i];
  return bins;
}

EK_INLINE VecBins vec_bins_add_signed(VecBins bins, VecBytes16 bytes)
{
  for (int i = 0; i < 16; i++)
    bins.counts[i] += (int8_t)bytes[i];
  return bins;
}

EK_INLINE unsigned vec_bins_at_most(VecBins bins, int limit)
{
  unsigned count = 0;
  for (int i = 0; i < 16; i++)
    count += bins.counts[i] <= limit;
  return count;
}
