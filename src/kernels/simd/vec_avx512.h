/* AVX-512 as Ice Lake and Zen 4 have it. vec.h lists the operations; those that others share are in
 * vec_x86.h. */
#pragma once

#include <immintrin.h>

#define VEC_SYMBOL(name) name##_avx512
#define VEC_HAS_LOOKUP 1
#define VEC_HAS_HALVES 1
#define VEC_HAS_QUADS 1
#define VEC_SPECIALISES 1
#define VEC_LARGE_KERNELS 1

#define VEC_X86(name) _mm512_##name
typedef __m512i VecNative;

/* Masks ======================================================================================== */

/* In a struct, so that no operator takes it. */
typedef struct {
  __mmask64 bits;
} VecMask;

#define vec_mask_u8 vec_mask_u8
EK_INLINE VecMask vec_mask_u8(vu8 lanes)
{
  return (VecMask){_mm512_movepi8_mask((__m512i)lanes)};
}

#define vec_equal_u8 vec_equal_u8
EK_INLINE VecMask vec_equal_u8(vu8 a, vu8 b)
{
  return (VecMask){_mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b)};
}

#define vec_at_least_u8 vec_at_least_u8
EK_INLINE VecMask vec_at_least_u8(vu8 a, vu8 b)
{
  return (VecMask){_mm512_cmpge_epu8_mask((__m512i)a, (__m512i)b)};
}

EK_INLINE vu8 vec_select_u8(VecMask mask, vu8 a, vu8 b)
{
  return (vu8)_mm512_mask_blend_epi8(mask.bits, (__m512i)b, (__m512i)a);
}

EK_INLINE bool vec_any(VecMask mask)
{
  return mask.bits != 0;
}

EK_INLINE VecBits vec_bits(VecMask mask)
{
  return mask.bits;
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return _mm512_testn_epi64_mask((__m512i)v, (__m512i)v);
}

#define vec_if_at_least_s16 vec_if_at_least_s16
EK_INLINE vs16 vec_if_at_least_s16(vs16 x, vs16 y, vs16 a, vs16 b)
{
  return (vs16)_mm512_mask_mov_epi16((__m512i)b, _mm512_cmpge_epi16_mask((__m512i)x, (__m512i)y),
                                     (__m512i)a);
}

#define vec_if_clear_s32 vec_if_clear_s32
EK_INLINE vs32 vec_if_clear_s32(vs32 v, int bit, vs32 a, vs32 b)
{
  const __mmask16 clear = _mm512_testn_epi32_mask((__m512i)v, (__m512i)((vu32){0} + (1U << bit)));
  return (vs32)_mm512_mask_mov_epi32((__m512i)b, clear, (__m512i)a);
}

/* A bit for each lane. */
EK_INLINE uint32_t vec_greater_lanes(vu8 a, vu8 b, int size)
{
  return size == 2 ? _mm512_cmpgt_epi16_mask((__m512i)a, (__m512i)b)
                   : _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
}

#define vec_any_greater vec_any_greater
EK_INLINE bool vec_any_greater(vu8 a, vu8 b, int size)
{
  return vec_greater_lanes(a, b, size) != 0;
}

#define vec_greater_bits vec_greater_bits
EK_INLINE VecBits vec_greater_bits(const vu8 *a, const vu8 *b, int size)
{
  const uint64_t first_of_each_lane = size == 2 ? 0x5555555555555555 : 0x1111111111111111;
  VecBits bits = 0;
  UNROLLED
  for (int k = 0; k < size; k++)
    bits |= _pdep_u64(vec_greater_lanes(a[k], b[k], size), first_of_each_lane << k);
  return bits;
}

EK_INLINE vs16 vec_flip_sign(vs16 a, vs16 by)
{
  const __m512i zero = _mm512_setzero_si512();
  return (vs16)_mm512_mask_sub_epi16((__m512i)a, _mm512_cmpgt_epi16_mask(zero, (__m512i)by), zero,
                                     (__m512i)a);
}

EK_INLINE vs16 vec_mix_lanes(vs16 a, vs16 b)
{
  return (vs16)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)a, (__m512i)b);
}

/* A shuffle with a mask does the work of a shift and a blend. */
#define vec_zip_even vec_zip_even
EK_INLINE vs16 vec_zip_even(vs16 a, vs16 b)
{
  return (vs16)_mm512_mask_shuffle_epi8((__m512i)a, 0xcccccccccccccccc, (__m512i)b,
                                        (__m512i)(vec_lane_numbers() ^ 2));
}

EK_INLINE vs16 vec_zip_odd(vs16 a, vs16 b)
{
  return (vs16)_mm512_mask_shuffle_epi8((__m512i)b, 0x3333333333333333, (__m512i)a,
                                        (__m512i)(vec_lane_numbers() ^ 2));
}

/* Products ===================================================================================== */

#define vec_add_pairs vec_add_pairs
EK_INLINE vs32 vec_add_pairs(vs32 sums, vs16 a, vs16 b)
{
  return (vs32)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
}

EK_INLINE vs32 vec_add_quads(vs32 sums, vu8 a, vu8 b)
{
  return (vs32)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
}

/* Sorting ====================================================================================== */

/* On Intel's cores, only one of the two ports for these vectors takes a minimum or a maximum. Logic
 * and comparisons can go to the other. */
#define vec_other_u8(a, b, least)                                                                  \
  ((vu8)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(least), 0x96))
#define vec_other_u16(a, b, least) ((vu16)vec_other_u8(a, b, least))

#define vec_clamp_u8 vec_clamp_u8
EK_INLINE vu8 vec_clamp_u8(vu8 v, vu8 low, vu8 high)
{
  const __mmask64 reaches = _mm512_cmpge_epu8_mask((__m512i)v, (__m512i)low);
  return (vu8)_mm512_mask_min_epu8((__m512i)low, reaches, (__m512i)v, (__m512i)high);
}

EK_INLINE vu16 vec_clamp_u16(vu16 v, vu16 low, vu16 high)
{
  const __mmask32 reaches = _mm512_cmpge_epu16_mask((__m512i)v, (__m512i)low);
  return (vu16)_mm512_mask_min_epu16((__m512i)low, reaches, (__m512i)v, (__m512i)high);
}

#define vec_count_down_u8 vec_count_down_u8
EK_INLINE vu8 vec_count_down_u8(vu8 n, vu8 a, vu8 b)
{
  const __mmask64 greater = _mm512_cmpgt_epi8_mask((__m512i)a, (__m512i)b);
  return (vu8)_mm512_mask_sub_epi8((__m512i)n, greater, (__m512i)n, _mm512_set1_epi8(1));
}

EK_INLINE vu16 vec_count_down_u16(vu16 n, vu16 a, vu16 b)
{
  const __mmask32 greater = _mm512_cmpgt_epi16_mask((__m512i)a, (__m512i)b);
  return (vu16)_mm512_mask_sub_epi16((__m512i)n, greater, (__m512i)n, _mm512_set1_epi16(1));
}

/* Across parts ================================================================================= */

EK_INLINE vu8 vec_permute(vu8 v, vu8 indices)
{
  return (vu8)_mm512_permutexvar_epi8((__m512i)indices, (__m512i)v);
}

/* Indices from 64 to 127 take b's bytes. */
EK_INLINE vu8 vec_permute_two(vu8 a, vu8 b, vu8 indices)
{
  return (vu8)_mm512_permutex2var_epi8((__m512i)a, (__m512i)indices, (__m512i)b);
}

EK_INLINE vu8 vec_staggered(vu8 a, vu8 b, int parts)
{
  const vu64 words = {0, 1, 2, 3, 4, 5, 6, 7};
  return (vu8)_mm512_permutex2var_epi64((__m512i)a, (__m512i)(words + 2 * (uint64_t)parts),
                                        (__m512i)b);
}

EK_INLINE vu8 vec_in_order(vu8 clipped)
{
  const vu64 words = {0, 2, 4, 6, 1, 3, 5, 7};
  return (vu8)_mm512_permutexvar_epi64((__m512i)words, (__m512i)clipped);
}

/* Two vectors trade halves: a0 a1 and b0 b1 become a0 b0 and a1 b1. */
EK_INLINE void vec_trade_halves(vu8 *a, vu8 *b)
{
  const __m512i x = (__m512i)*a, y = (__m512i)*b;
  *a = (vu8)_mm512_shuffle_i32x4(x, y, 0x44);
  *b = (vu8)_mm512_shuffle_i32x4(x, y, 0xee);
}

/* Loads and stores ============================================================================= */

/* A masked access does not touch the bytes that it leaves out, even if their page is missing. */
#define vec_load_partial vec_load_partial
EK_INLINE vu8 vec_load_partial(const void *from, size_t size)
{
  return (vu8)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, size), from);
}

#define vec_store_partial vec_store_partial
EK_INLINE void vec_store_partial(void *to, vu8 v, size_t size)
{
  _mm512_mask_storeu_epi8(to, _bzhi_u64(UINT64_MAX, size), (__m512i)v);
}

EK_INLINE vu8 vec_load_table(const void *from)
{
  return (vu8)_mm512_broadcast_i32x4(_mm_loadu_si128(from));
}

EK_INLINE vu8 vec_load_parts(const uint8_t *const from[VEC_PARTS])
{
  __m512i v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from[0]));
  v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[1]), 1);
  v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[2]), 2);
  return (vu8)_mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[3]), 3);
}

EK_INLINE void vec_store_parts(uint8_t *const to[VEC_PARTS], vu8 v)
{
  _mm_storeu_si128((void *)to[0], _mm512_castsi512_si128((__m512i)v));
  _mm_storeu_si128((void *)to[1], _mm512_extracti32x4_epi32((__m512i)v, 1));
  _mm_storeu_si128((void *)to[2], _mm512_extracti32x4_epi32((__m512i)v, 2));
  _mm_storeu_si128((void *)to[3], _mm512_extracti32x4_epi32((__m512i)v, 3));
}

EK_INLINE vs32 vec_widen_u8(const void *from)
{
  return (vs32)_mm512_cvtepu8_epi32(_mm_loadu_si128(from));
}

EK_INLINE vs32 vec_widen_u16(const void *from)
{
  return (vs32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from));
}

/* Mended microcode has made gathers slow on Ice Lake, Tiger Lake and Rocket Lake. Those are just
 * the CPUs here that lack BF16. */
#define vec_try_gather vec_try_gather
EK_INLINE bool vec_try_gather(vs32 *lanes, const int32_t *from)
{
  if (!__builtin_expect(__builtin_cpu_supports("avx512bf16"), true))
    return false;

  /* Given a mask that it knows to be full, GCC lets a gather wait for its register's last value. */
  __mmask16 all = 0xffff;
  __asm__("" : "+r"(all));
  *lanes = (vs32)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), all, (__m512i)*lanes, from,
                                             sizeof *from);
  return true;
}

/* Few words have more than 32 bits set, so the second store is seldom needed. */
EK_INLINE void vec_store_bit_places(uint16_t *to, uint64_t word, vu16 first)
{
  const __m512i places = _mm512_maskz_compress_epi8(word, (__m512i)vec_lane_numbers());

  vec_store_u8(to, (vu8)(first + (vu16)_mm512_cvtepu8_epi16(_mm512_castsi512_si256(places))));
  if (__builtin_expect(__builtin_popcountll(word) > 32, false))
    vec_store_u8(to + 32,
                 (vu8)(first + (vu16)_mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(places, 1))));
}

EK_INLINE void vec_store_halves(void *to, vf32 a, vf32 b)
{
  _mm256_storeu_si256(to, _mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
  _mm256_storeu_si256((__m256i *)to + 1, _mm512_cvtps_ph(b, _MM_FROUND_TO_NEAREST_INT));
}

#include "vec_x86.h"

/* Channels ===================================================================================== */

/* Every third byte from a, from byte `first` modulo 3 on. Those after them from b, the rest from c.
 */
EK_INLINE vu8 vec_braid(int first, vu8 a, vu8 b, vu8 c)
{
  const uint64_t thirds = 0x9249249249249249;
  return vec_select_u8((VecMask){thirds << first % 3}, a,
                       vec_select_u8((VecMask){thirds << (first + 1) % 3}, b, c));
}

/* 64 is 1 modulo 3, so each of three channels lies in other places in each of three vectors: two
 * blends gather it and one permutation orders it. Four channels are first split within each half
 * of the pixels. */
EK_INLINE void vec_load_split(const uint8_t *from, int n, vu8 out[4])
{
  const vu8 i = vec_lane_numbers();
  vu8 in[4];
  UNROLLED
  for (ptrdiff_t k = 0; k < n; k++)
    in[k] = vec_hold(vec_load(from + k * VEC_SIZE));

  UNROLLED
  for (int c = 0; c < n; c++) {
    if (n == 2)
      out[c] = vec_permute_two(in[0], in[1], 2 * i + (uint8_t)c);
    else if (n == 3)
      out[c] = vec_permute(vec_braid(c, in[0], in[2], in[1]), 3 * i + (uint8_t)c);
    else
      out[c] = vec_permute_two(in[c % 2 * 2], in[c % 2 * 2 + 1],
                               4 * (i % 32) + i / 32 + (uint8_t)(c & 2));
  }
  if (n == 4) {
    vec_trade_halves(&out[0], &out[1]);
    vec_trade_halves(&out[2], &out[3]);
  }
}

/* The same steps backward. 43 is the inverse of 3, modulo 64. */
EK_INLINE void vec_store_merged(uint8_t *to, int n, const vu8 in[4])
{
  const vu8 i = vec_lane_numbers();
  vu8 placed[4];
  UNROLLED
  for (int c = 0; c < n; c++)
    placed[c] = n == 3 ? vec_permute(in[c], 43 * (i - (uint8_t)c)) : in[c];
  if (n == 4) {
    vec_trade_halves(&placed[0], &placed[1]);
    vec_trade_halves(&placed[2], &placed[3]);
  }

  UNROLLED
  for (ptrdiff_t k = 0; k < n; k++) {
    vu8 out;
    if (n == 2)
      out = vec_permute_two(placed[0], placed[1], i % 2 * 64 + i / 2 + (uint8_t)(32 * k));
    else if (n == 3)
      out = vec_braid(3 - (int)k, placed[0], placed[1], placed[2]);
    else
      out = vec_permute_two(placed[k / 2], placed[k / 2 + 2],
                            i % 4 * 32 + i / 4 + (uint8_t)(k % 2 * 16));
    vec_store_u8(to + k * VEC_SIZE, out);
  }
}

/* The lower or the upper halves of a and b, interleaved in lanes of `size` bytes. */
EK_INLINE vu8 vec_zip_halves(vu8 a, vu8 b, uint8_t size, int upper)
{
  const vu8 lane = vec_lane_numbers() / size;
  const vu8 picks = lane / 2 + lane % 2 * (uint8_t)(64 / size) + (uint8_t)(upper * 32 / size);
  return (vu8)(size == 2 ? _mm512_permutex2var_epi16((__m512i)a, (__m512i)picks, (__m512i)b)
                         : _mm512_permutex2var_epi32((__m512i)a, (__m512i)picks, (__m512i)b));
}

EK_INLINE void vec_store_zip_u16(uint16_t *to, vu16 a, vu16 b)
{
  vec_store_u8(to, vec_zip_halves((vu8)a, (vu8)b, 2, 0));
  vec_store_u8(to + VEC_SIZE / 2, vec_zip_halves((vu8)a, (vu8)b, 2, 1));
}

#define vec_store_quads vec_store_quads
EK_INLINE void vec_store_quads(void *to, vf32 a, vf32 b, vf32 c, vf32 d)
{
  UNROLLED
  for (int k = 0; k < 4; k++)
    vec_store_u8((uint8_t *)to + (ptrdiff_t)k * VEC_SIZE,
                 vec_zip_halves(vec_zip_halves((vu8)a, (vu8)c, 4, k / 2),
                                vec_zip_halves((vu8)b, (vu8)d, 4, k / 2), 4, k % 2));
}
