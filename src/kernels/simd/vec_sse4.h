/* SSE4.1. vec.h lists the operations; those that others share are in vec_x86*.h. */
#pragma once

#include <smmintrin.h>

#define VEC_SYMBOL(name) name##_sse4
#define VEC_HAS_LOOKUP 1
#define VEC_HAS_HALVES 0
#define VEC_HAS_QUADS 0
#define VEC_SPECIALISES 1
#define VEC_LARGE_KERNELS 0

#define VEC_X86(name) _mm_##name
typedef __m128i VecNative;

EK_INLINE vs32 vec_widen_u8(const void *from)
{
  int bytes;
  memcpy(&bytes, from, sizeof bytes);
  return (vs32)_mm_cvtepu8_epi32(_mm_cvtsi32_si128(bytes));
}

EK_INLINE vs32 vec_widen_u16(const void *from)
{
  return (vs32)_mm_cvtepu16_epi32(_mm_loadl_epi64(from));
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (unsigned)_mm_movemask_pd((__m128d)(v == 0));
}

typedef struct {
  __m128i low, high;
} VecBins;

EK_INLINE VecBins vec_bins_add(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){
      _mm_add_epi16(bins.low, _mm_cvtepu8_epi16((__m128i)bytes)),
      _mm_add_epi16(bins.high, _mm_unpackhi_epi8((__m128i)bytes, _mm_setzero_si128()))};
}

EK_INLINE VecBins vec_bins_add_signed(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){_mm_add_epi16(bins.low, _mm_cvtepi8_epi16((__m128i)bytes)),
                   _mm_add_epi16(bins.high, _mm_cvtepi8_epi16(_mm_srli_si128((__m128i)bytes, 8)))};
}

EK_INLINE unsigned vec_bins_at_most(VecBins bins, int limit)
{
  const __m128i most = _mm_set1_epi16((short)limit);
  return __builtin_ctz(_mm_movemask_epi8(
      _mm_packs_epi16(_mm_cmpgt_epi16(bins.low, most), _mm_cmpgt_epi16(bins.high, most))));
}

#include "vec_x86_narrow.h"
