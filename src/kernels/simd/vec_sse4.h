/* SSE4.1. vec.h lists the operations; those that AVX2 shares are in vec_x86.h. */
#pragma once

#include <smmintrin.h>

#define VEC_SYMBOL(name) name##_sse4
#define VEC_X86(name) _mm_##name
typedef __m128i VecNative;

EK_INLINE vu8 vec_load_table(const void *from)
{
  return vec_load(from);
}

EK_INLINE VecNative vec_load_halves(const uint8_t *from, ptrdiff_t apart)
{
  return (VecNative)vec_load(from);
}

EK_INLINE VecNative vec_join_halves(VecNative v)
{
  return v;
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (unsigned)_mm_movemask_pd((__m128d)(v == 0));
}

#include "vec_x86.h"
