/* AVX2. vec.h lists the operations; those that others share are in vec_x86*.h. */
#pragma once

#include <immintrin.h>

#define VEC_SYMBOL(name) name##_avx2
#define VEC_HAS_LOOKUP 1
#define VEC_HAS_HALVES 1
#define VEC_HAS_QUADS 0
#define VEC_SPECIALISES 1
#define VEC_LARGE_KERNELS 1

#define VEC_X86(name) _mm256_##name
typedef __m256i VecNative;

EK_INLINE vu8 vec_load_table(const void *from)
{
  return (vu8)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

EK_INLINE vu8 vec_load_parts(const uint8_t *const from[VEC_PARTS])
{
  return (vu8)_mm256_loadu2_m128i((const void *)from[1], (const void *)from[0]);
}

EK_INLINE void vec_store_parts(uint8_t *const to[VEC_PARTS], vu8 v)
{
  _mm256_storeu2_m128i((void *)to[1], (void *)to[0], (__m256i)v);
}

EK_INLINE vs32 vec_widen_u8(const void *from)
{
  return (vs32)_mm256_cvtepu8_epi32(_mm_loadl_epi64(from));
}

EK_INLINE vs32 vec_widen_u16(const void *from)
{
  return (vs32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

EK_INLINE vu8 vec_in_order(vu8 clipped)
{
  return (vu8)_mm256_permute4x64_epi64((__m256i)clipped, 0xd8);
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (unsigned)_mm256_movemask_pd((__m256d)(v == 0));
}

EK_INLINE vu8 vec_staggered(vu8 a, vu8 b, int parts)
{
  return (vu8)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x21);
}

EK_INLINE void vec_store_halves(void *to, vf32 a, vf32 b)
{
  _mm_storeu_si128(to, _mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
  _mm_storeu_si128((__m128i *)to + 1, _mm256_cvtps_ph(b, _MM_FROUND_TO_NEAREST_INT));
}

#include "vec_x86_narrow.h"

/* A shuffle stays within its part, so the other part's bytes come from a swapped copy. */
EK_INLINE vu8 vec_permute(vu8 v, vu8 indices)
{
  const VecMask same_part = (vu8)(((indices ^ vec_lane_numbers()) & 16) == 0);
  return vec_select_u8(same_part, vec_lookup(v, indices & 15),
                       vec_lookup(vec_staggered(v, v, 1), indices & 15));
}
