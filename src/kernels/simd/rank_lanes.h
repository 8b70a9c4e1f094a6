/* A vector of samples of RANK_BITS. With no instruction set it is one sample, in plain C. */
#pragma once

#include <string.h>

#include "../common.h"

#if RANK_BITS == 8
typedef uint8_t Sample;
typedef int8_t SignedSample;
#define FOR_BITS(name) name##_u8
#else
typedef uint16_t Sample;
typedef int16_t SignedSample;
#define FOR_BITS(name) name##_u16
#endif

#if defined(VEC_AVX2) || defined(VEC_SSE4) || defined(VEC_NEON)
#include "vec.h"

typedef Sample Lanes __attribute__((vector_size(VEC_SIZE)));
typedef SignedSample SignedLanes __attribute__((vector_size(VEC_SIZE)));
#define lanes_min FOR_BITS(vec_min)
#define lanes_max FOR_BITS(vec_max)

/* All ones where a > b as signed numbers. */
EK_INLINE Lanes lanes_greater(Lanes a, Lanes b)
{
  return (Lanes)((SignedLanes)a > (SignedLanes)b);
}

/* The bits that are set in any lane. */
EK_INLINE unsigned lanes_any_bits(Lanes lanes)
{
  uint64_t bits = 0;
  for (int i = 0; i < VEC_SIZE / 8; i++)
    bits |= ((vu64)lanes)[i];
  for (int shift = 32; shift >= RANK_BITS; shift /= 2)
    bits |= bits >> shift;
  return (Sample)bits;
}

#else

#define VEC_SYMBOL(name) name##_scalar

typedef Sample Lanes;
#define lanes_min(a, b) ((a) < (b) ? (a) : (b))
#define lanes_max(a, b) ((a) < (b) ? (b) : (a))
#define lanes_greater(a, b) ((Lanes) - ((SignedSample)(a) > (SignedSample)(b)))
#define lanes_any_bits(lanes) ((Lanes)(lanes))

#endif

EK_INLINE Lanes lanes_load(const uint8_t *from)
{
  Lanes lanes;
  memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

EK_INLINE void lanes_store(uint8_t *to, Lanes lanes)
{
  memcpy(to, &lanes, sizeof lanes);
}

EK_INLINE Lanes lanes_splat(unsigned value)
{
  return (Lanes){0} + (Sample)value;
}
