/* AVX2. vec.h lists the operations; those that stay within 128 bits are in vec_x86.h. */
#pragma once

#include <immintrin.h>

#define VEC_SYMBOL(name) name##_avx2
#define VEC_X86(name) _mm256_##name
typedef __m256i VecNative;

EK_INLINE vu8 vec_load_table(const void *from)
{
  return (vu8)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

/* The two halves come from `apart` bytes apart, so that no shuffle has to cross between them. */
EK_INLINE VecNative vec_load_halves(const uint8_t *from, ptrdiff_t apart)
{
  return _mm256_loadu2_m128i((const void *)(from + apart), (const void *)from);
}

/* Brings the low halves of what two 128-bit lanes packed together, then the high ones. */
EK_INLINE VecNative vec_join_halves(VecNative v)
{
  return _mm256_permute4x64_epi64(v, 0xd8);
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (unsigned)_mm256_movemask_pd((__m256d)(v == 0));
}

#include "vec_x86.h"
