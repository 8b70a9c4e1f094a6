/* A histogram of 16 bins of 16 bits, in registers. Its counts never fall from a bin to the next.
 *
 *   bins_add(bins, column)         adds bytes of 0 to 255
 *   bins_add_signed(bins, column)  adds bytes of -128 to 127
 *   bins_at_most(bins, limit)      how many bins hold `limit` or less; the last must hold more */
#pragma once

#include "../rank/rows.h"
#include "vec.h"

#if defined(VEC_AVX2)

typedef __m256i Bins;

EK_INLINE Bins bins_zero(void)
{
  return _mm256_setzero_si256();
}

EK_INLINE Bins bins_add(Bins bins, EkColumnBins column)
{
  return _mm256_add_epi16(bins, _mm256_cvtepu8_epi16((__m128i)column));
}

EK_INLINE Bins bins_add_signed(Bins bins, EkColumnBins column)
{
  return _mm256_add_epi16(bins, _mm256_cvtepi8_epi16((__m128i)column));
}

EK_INLINE unsigned bins_at_most(Bins bins, int limit)
{
  const __m256i above = _mm256_cmpgt_epi16(bins, _mm256_set1_epi16((short)limit));
  return (unsigned)__builtin_ctz(_mm256_movemask_epi8(above)) / 2;
}

#elif defined(VEC_SSE4)

typedef struct {
  __m128i low, high;
} Bins;

EK_INLINE Bins bins_zero(void)
{
  return (Bins){_mm_setzero_si128(), _mm_setzero_si128()};
}

EK_INLINE Bins bins_add(Bins bins, EkColumnBins column)
{
  return (Bins){_mm_add_epi16(bins.low, _mm_cvtepu8_epi16((__m128i)column)),
                _mm_add_epi16(bins.high, _mm_unpackhi_epi8((__m128i)column, _mm_setzero_si128()))};
}

EK_INLINE Bins bins_add_signed(Bins bins, EkColumnBins column)
{
  return (Bins){_mm_add_epi16(bins.low, _mm_cvtepi8_epi16((__m128i)column)),
                _mm_add_epi16(bins.high, _mm_cvtepi8_epi16(_mm_srli_si128((__m128i)column, 8)))};
}

EK_INLINE unsigned bins_at_most(Bins bins, int limit)
{
  const __m128i most = _mm_set1_epi16((short)limit);
  return __builtin_ctz(_mm_movemask_epi8(
      _mm_packs_epi16(_mm_cmpgt_epi16(bins.low, most), _mm_cmpgt_epi16(bins.high, most))));
}

#elif defined(VEC_NEON)

typedef struct {
  uint16x8_t low, high;
} Bins;

EK_INLINE Bins bins_zero(void)
{
  return (Bins){vdupq_n_u16(0), vdupq_n_u16(0)};
}

EK_INLINE Bins bins_add(Bins bins, EkColumnBins column)
{
  return (Bins){vaddw_u8(bins.low, vget_low_u8((uint8x16_t)column)),
                vaddw_high_u8(bins.high, (uint8x16_t)column)};
}

EK_INLINE Bins bins_add_signed(Bins bins, EkColumnBins column)
{
  return (Bins){(uint16x8_t)vaddw_s8((int16x8_t)bins.low, vget_low_s8((int8x16_t)column)),
                (uint16x8_t)vaddw_high_s8((int16x8_t)bins.high, (int8x16_t)column)};
}

EK_INLINE unsigned bins_at_most(Bins bins, int limit)
{
  const uint16x8_t most = vdupq_n_u16((uint16_t)limit);
  return (uint16_t)-vaddvq_u16(vaddq_u16(vcleq_u16(bins.low, most), vcleq_u16(bins.high, most)));
}

#endif
