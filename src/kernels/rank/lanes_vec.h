/* A vector of samples of RANK_BITS. With no instruction set it is one sample, in plain C. */
#pragma once

#include "core/common.h"

#if RANK_BITS == 8
typedef uint8_t Sample;
typedef int8_t SignedSample;
#define FOR_BITS(name) name##_u8
#else
typedef uint16_t Sample;
typedef int16_t SignedSample;
#define FOR_BITS(name) name##_u16
#endif

#ifdef VEC_SIZE
#include "simd/vec.h"

typedef Sample Lanes __attribute__((vector_size(VEC_SIZE)));
typedef SignedSample SignedLanes __attribute__((vector_size(VEC_SIZE)));
#define lanes_min FOR_BITS(vec_min)
#define lanes_max FOR_BITS(vec_max)
#define lanes_other FOR_BITS(vec_other)
#define lanes_clamp FOR_BITS(vec_clamp)
#define lanes_count_down FOR_BITS(vec_count_down)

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

#define lanes_shift(lanes, beyond, bytes)                                                          \
  ((Lanes)vec_shift_down((vu8)(lanes), (vu8)(beyond), bytes))
#define lanes_hold(lanes) vec_hold((Lanes)(lanes))
#define lanes_equal(a, b) ((Lanes)((a) == (b)))
#define lanes_select vec_select

/* From vectors that follow each other, the one that starts `n` parts after the first. */
EK_INLINE Lanes lanes_staggered(const Lanes *vectors, int n)
{
#if VEC_PARTS > 1
  if (n % VEC_PARTS)
    return (Lanes)vec_staggered((vu8)vectors[n / VEC_PARTS], (vu8)vectors[n / VEC_PARTS + 1],
                                n % VEC_PARTS);
#endif
  return vectors[n / VEC_PARTS];
}

#else

#define VEC_SYMBOL(name) name##_scalar
#define VEC_SPECIALISES 0
#define VEC_LARGE_KERNELS 0

typedef Sample Lanes;
#define lanes_min(a, b) ((Lanes)ek_min(a, b))
#define lanes_max(a, b) ((Lanes)ek_max(a, b))
#define lanes_other(a, b, least) lanes_max(a, b)
#define lanes_clamp(v, low, high) lanes_max(lanes_min(v, high), low)
#define lanes_greater(a, b) ((Lanes) - ((SignedSample)(a) > (SignedSample)(b)))
#define lanes_count_down(count, a, b) lanes_add(count, lanes_greater(a, b))
#define lanes_any_bits(lanes) ((Lanes)(lanes))
#define lanes_hold(lanes) (lanes)
#define lanes_equal(a, b) ((Lanes) - ((a) == (b)))
#define lanes_select(mask, a, b) ((Lanes)((mask) ? (a) : (b)))

#endif

enum {
  SAMPLE_MAX = (1 << RANK_BITS) - 1,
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

#define lanes_add(a, b) ((Lanes)((a) + (b)))
#define lanes_lacks(lanes, bit) lanes_equal((lanes)&lanes_splat(bit), lanes_splat(0))
