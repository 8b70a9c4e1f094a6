/* A vector of samples of RANK_BITS. With no instruction set it is one sample, in plain C. */
#pragma once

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

/* Moves each 16 bytes of a vector down on their own, by a constant. They take in bytes from the
 * same place of `beyond`, which starts 16 bytes later in the row. */
#ifdef VEC_NEON
#define lanes_shift(lanes, beyond, bytes)                                                          \
  ((Lanes)vextq_u8((uint8x16_t)(lanes), (uint8x16_t)(beyond), bytes))
#else
#define lanes_shift(lanes, beyond, bytes)                                                          \
  ((Lanes)VEC_X86(alignr_epi8)((VecNative)(beyond), (VecNative)(lanes), bytes))
#endif

/* From vectors that follow each other, the one that starts `n` times 16 bytes after the first. */
EK_INLINE Lanes lanes_staggered(const Lanes *vectors, int n)
{
#ifdef VEC_AVX2
  if (n % 2)
    return (Lanes)_mm256_permute2x128_si256((__m256i)vectors[n / 2], (__m256i)vectors[n / 2 + 1],
                                            0x21);
#endif
  return vectors[n * 16 / VEC_SIZE];
}

#else

#define VEC_SYMBOL(name) name##_scalar

typedef Sample Lanes;
#define lanes_min(a, b) ((Lanes)ek_min(a, b))
#define lanes_max(a, b) ((Lanes)ek_max(a, b))
#define lanes_greater(a, b) ((Lanes) - ((SignedSample)(a) > (SignedSample)(b)))
#define lanes_any_bits(lanes) ((Lanes)(lanes))

#endif

enum {
  UNROLL = 4, /* vectors in flight, where a loop would otherwise wait for each */
};

/* The place of the vector that starts at x, if it may not pass the end of the row. */
EK_INLINE size_t within(size_t x, size_t size)
{
  return x + sizeof(Lanes) <= size ? x : size - sizeof(Lanes);
}

/* With memcpy() instead, sanitizers take several times as long to compile the networks. */
typedef Lanes UnalignedLanes __attribute__((aligned(1), may_alias));
#define lanes_load(from) (*(const UnalignedLanes *)(from))
#define lanes_store(to, lanes) (*(UnalignedLanes *)(to) = (lanes))

EK_INLINE Lanes lanes_splat(unsigned value)
{
  return (Lanes){0} + (Sample)value;
}

/* Keeps a loaded value in a register. On x86, GCC would load it again for each use. */
EK_INLINE Lanes lanes_hold(Lanes lanes)
{
#if defined(VEC_AVX2) || defined(VEC_SSE4)
  __asm__("" : "+x"(lanes));
#endif
  return lanes;
}
