/* For the tests alone: vec_avx512.h as it is, on a CPU that has only AVX2. SIMDe stands in for the
 * instructions, and plain C for those that its release 0.7.4 lacks. */
#pragma once

#include <math.h>

#define SIMDE_NO_INLINE /* or the networks take minutes to compile */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* A vector whose lane i is `value`. */
#define VEC_OF(Type, value)                                                                        \
  __extension__({                                                                                  \
    Type lanes_;                                                                                   \
    for (unsigned i = 0; i < sizeof lanes_ / sizeof lanes_[0]; i++)                                \
      lanes_[i] = value;                                                                           \
    lanes_;                                                                                        \
  })

#define VEC_STAND_IN static __attribute__((noinline, unused))

VEC_STAND_IN __m512i plain_alignr_epi8(__m512i a, __m512i b, unsigned n)
{
  return (__m512i)VEC_OF(vu8, i % 16 + n < 16 ? ((vu8)b)[i + n] : ((vu8)a)[i + n - 16]);
}

VEC_STAND_IN __m512i plain_mulhi_epu16(__m512i a, __m512i b)
{
  return (__m512i)VEC_OF(vu16, (uint32_t)((vu16)a)[i] * ((vu16)b)[i] >> 16);
}

VEC_STAND_IN __m512i plain_cvtps_epi32(vf32 a)
{
  return (__m512i)VEC_OF(vs32, (int32_t)lrintf(a[i]));
}

VEC_STAND_IN __m512i plain_maskz_compress_epi8(uint64_t mask, __m512i a)
{
  vu8 kept = {0};
  for (int i = 0; mask; i++, mask &= mask - 1)
    kept[i] = ((vu8)a)[__builtin_ctzll(mask)];
  return (__m512i)kept;
}

VEC_STAND_IN __m512i plain_cvtepu8_epi16(__m256i a)
{
  typedef uint8_t Samples __attribute__((vector_size(32)));
  return (__m512i)VEC_OF(vu16, ((Samples)a)[i]);
}

VEC_STAND_IN __m512i plain_cvtepu8_epi32(__m128i a)
{
  return (__m512i)VEC_OF(vs32, ((VecBytes16)a)[i]);
}

VEC_STAND_IN __m512i plain_cvtepu16_epi32(__m256i a)
{
  typedef uint16_t Samples __attribute__((vector_size(32)));
  return (__m512i)VEC_OF(vs32, ((Samples)a)[i]);
}

VEC_STAND_IN __m256i plain_cvtps_ph(vf32 a)
{
  __m256 halves[2];
  memcpy(halves, &a, sizeof halves);
  return _mm256_set_m128i(_mm256_cvtps_ph(halves[1], _MM_FROUND_TO_NEAREST_INT),
                          _mm256_cvtps_ph(halves[0], _MM_FROUND_TO_NEAREST_INT));
}

/* Like the instructions, these touch only the bytes of the mask. */
VEC_STAND_IN __m512i plain_mask_i32gather_epi32(__m512i v, uint16_t mask, __m512i places,
                                                const int32_t *from, int size)
{
  return (__m512i)VEC_OF(vs32, mask >> i & 1 ? from[((vs32)places)[i]] : ((vs32)v)[i]);
}

VEC_STAND_IN __m512i plain_maskz_loadu_epi8(uint64_t mask, const void *from)
{
  return (__m512i)VEC_OF(vu8, mask >> i & 1 ? ((const uint8_t *)from)[i] : 0);
}

VEC_STAND_IN void plain_mask_storeu_epi8(void *to, uint64_t mask, __m512i v)
{
  for (int i = 0; i < VEC_SIZE; i++)
    if (mask >> i & 1)
      ((uint8_t *)to)[i] = ((vu8)v)[i];
}

/* Later releases of SIMDe have some of these, and so do the compiler's headers. */
#undef _mm512_alignr_epi8
#undef _mm512_cmpgt_epi16_mask
#undef _mm512_cvtepi32_ps
#undef _mm512_cvtepu16_epi32
#undef _mm512_cvtepu8_epi16
#undef _mm512_cvtepu8_epi32
#undef _mm512_cvtps_epi32
#undef _mm512_cvtps_ph
#undef _mm512_madd_epi16
#undef _mm512_mask_i32gather_epi32
#undef _mm512_mask_storeu_epi8
#undef _mm512_mask_sub_epi16
#undef _mm512_maskz_compress_epi8
#undef _mm512_maskz_loadu_epi8
#undef _mm512_mulhi_epu16
#undef _mm512_testn_epi32_mask

#define _mm512_alignr_epi8 plain_alignr_epi8
#define _mm512_cmpgt_epi16_mask(a, b) ((uint32_t)~_mm512_cmpge_epi16_mask(b, a))
#define _mm512_cvtepi32_ps(a) __builtin_convertvector((vs32)(a), vf32)
#define _mm512_cvtepu16_epi32 plain_cvtepu16_epi32
#define _mm512_cvtepu8_epi16 plain_cvtepu8_epi16
#define _mm512_cvtepu8_epi32 plain_cvtepu8_epi32
#define _mm512_cvtps_epi32 plain_cvtps_epi32
#define _mm512_cvtps_ph(a, to_nearest) plain_cvtps_ph(a)
#define _mm512_madd_epi16 simde_mm512_madd_epi16 /* its own alias is wrong */
#define _mm512_mask_i32gather_epi32 plain_mask_i32gather_epi32
#define _mm512_mask_storeu_epi8 plain_mask_storeu_epi8
#define _mm512_mask_sub_epi16(v, mask, a, b) _mm512_mask_mov_epi16(v, mask, _mm512_sub_epi16(a, b))
#define _mm512_maskz_compress_epi8 plain_maskz_compress_epi8
#define _mm512_maskz_loadu_epi8 plain_maskz_loadu_epi8
#define _mm512_mulhi_epu16 plain_mulhi_epu16
#define _mm512_testn_epi32_mask(a, b) ((uint16_t)~_mm512_test_epi32_mask(a, b))

/* No register holds such a vector. */
#define vec_hold(v) (v)

#include "vec_avx512.h"

#undef VEC_SYMBOL
#define VEC_SYMBOL(name) name##_avx512_simde
