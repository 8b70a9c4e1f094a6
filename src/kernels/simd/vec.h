/* The vectors that row kernels are written in. For each instruction set, the build defines
 * VEC_SIZE, the bytes in a vector, and VEC_HEADER.
 *
 * Sums, shifts, logic and comparisons are the compiler's own operators, and casts between the types
 * are free. What compilers translate badly is a function of each instruction set's header:
 *
 *   vec_min_u8, vec_max_u8, vec_min_u16, vec_max_u16, vec_max_s16, vec_max_s32, vec_abs_s16
 *   vec_select_u8(mask, a, b)     a where the mask's byte is all ones, b where it is zero
 *   vec_select_s32(signs, a, b)   a where the sign is set, otherwise b
 *   vec_any(mask)                 whether any byte of such a mask is set
 *   vec_bits(mask)                a bit per byte of it
 *   vec_zero_words(v)             a bit per 64-bit lane that is zero
 *   vec_nth_bit(word, n)          where set bit number n of a uint64_t lies
 *   vec_load_table(p)             16 bytes, for vec_lookup(table, indices below 16)
 *   vec_load_split(p, n, out)     n vectors of n interleaved channels, n from 2 to 4
 *   vec_store_zip_u16(p, a, b)    a0 b0 a1 b1 and so on: two vectors
 *   vec_pack_u8(a, b)             a's lanes, then b's, saturated
 *   vec_pair_sums(bytes)          each even byte plus the odd one after it
 *   vec_mulhi_u15(a, k)           (a * k) >> 16, for a below 2^15 and even k below 2^16
 *   vec_flip_sign(a, by)          -a where `by` is negative, otherwise a
 *   vec_mix_lanes(a, b)           the even lanes of a with the odd lanes of b
 *   vec_dot(a, ka, b, kb)         a * ka + b * kb in 32 bits
 *   vec_sqrt_s32(a)               the root, within 1 of the nearest integer
 *   vec_shift_in(a, b, bytes)     see vec_shift_down() below; `bytes` is a literal
 *   vec_staggered(a, b)           the vector that starts 16 bytes into a, and goes on in b
 *   vec_hold(v)                   v, kept in a register where the compiler would load it again
 *   vec_mulhi_s16(a, b)           (a * b) >> 16
 *   vec_madd(a, b)                each even product plus the odd one after it, in 32 bits
 *   vec_madd_bytes(a, b)          the same of unsigned and signed bytes; it must fit 16 bits
 *   vec_store_merged(p, n, in)    the reverse of vec_load_split()
 *   vec_store_quads(p, a, b, c, d)  a0 b0 c0 d0 a1 and so on, of floats: four vectors
 *   vec_gather(p, places)         a 32-bit lane from each of those places, in bytes from p
 *   vec_store_halves(p, a, b)     a's floats, then b's, in 16 bits; only with VEC_HAS_HALVES
 *   vec_widen_u8(p), _u16(p)      as many samples as there are 32-bit lanes
 *
 * These work on each 16 bytes alone, so what one of them zips, another packs back into order:
 *
 *   vec_load_parts(a, b)          16 bytes from a and, if there is room, 16 from b
 *   vec_store_parts(a, b, v)      the reverse
 *   vec_lookup_or_zero(table, i)  vec_lookup(), where an index of 128 gives 0
 *   vec_zip_low_u8(a, b)          a0 b0 a1 b1 up to a7 b7; vec_zip_high_u8 goes on from a8
 *   vec_zip_low_s16(a, b)         the same up to a3 b3; vec_zip_high_s16 goes on from a4
 *   vec_clip_s16(a, b)            a's lanes, then b's, saturated from 32 bits
 *   vec_clip_u8(a, b)             the same from signed 16 bits
 *   vec_in_order(clipped)         all of a's lanes, then b's, for those that were never zipped
 *
 * A VecBins is 16 counts of 16 bits that never fall from one to the next:
 *
 *   vec_bins_add(bins, bytes)         adds 16 bytes of 0 to 255
 *   vec_bins_add_signed(bins, bytes)  adds 16 bytes of -128 to 127
 *   vec_bins_at_most(bins, limit)     how many are `limit` or less; the last must be more
 *
 * A kernel never asks for an instruction set by name. Each header answers these, with 0 or 1:
 *
 *   VEC_HAS_LOOKUP     vec_lookup() is quick; byte by byte, a kernel made of it loses to plain C
 *   VEC_HAS_HALVES     it has vec_store_halves()
 *   VEC_SPECIALISES    it is worth the time to compile a loop again for each common case
 *   VEC_LARGE_KERNELS  it is worth the time to compile the largest kernels; each CPU family's best
 * is
 *
 * All of them are little-endian. */
#pragma once

#include <string.h>

#include "core/common.h"
#include "core/isa.h"

#ifndef VEC_SIZE
#error "this file is compiled once per instruction set"
#endif
_Static_assert(EK_MAX_VECTOR_SIZE % VEC_SIZE == 0, "margins and strips are too narrow");

/* For a short loop whose count is a constant once its template is inlined. Given a count, Clang
 * would unroll it before that, and keep a loop for the remainder. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

typedef uint8_t vu8 __attribute__((vector_size(VEC_SIZE)));
typedef uint16_t vu16 __attribute__((vector_size(VEC_SIZE)));
typedef int16_t vs16 __attribute__((vector_size(VEC_SIZE)));
typedef uint32_t vu32 __attribute__((vector_size(VEC_SIZE)));
typedef int32_t vs32 __attribute__((vector_size(VEC_SIZE)));
typedef float vf32 __attribute__((vector_size(VEC_SIZE)));
typedef uint64_t vu64 __attribute__((vector_size(VEC_SIZE)));

typedef uint8_t VecBytes16 __attribute__((vector_size(16)));

/* The even and the odd lanes of a vs16, in 32 bits. */
typedef struct {
  vs32 even, odd;
} VecWide;

/* Any alignment. */
EK_INLINE vu8 vec_load(const void *from)
{
  vu8 v;
  memcpy(&v, from, sizeof v);
  return v;
}

EK_INLINE void vec_store_u8(void *to, vu8 v)
{
  memcpy(to, &v, sizeof v);
}

#if VEC_SIZE == 16
EK_INLINE vu8 vec_load_table(const void *from)
{
  return vec_load(from);
}

EK_INLINE vu8 vec_load_parts(const void *a, const void *b)
{
  return vec_load(a);
}

EK_INLINE void vec_store_parts(void *a, void *b, vu8 v)
{
  vec_store_u8(a, v);
}

EK_INLINE vu8 vec_in_order(vu8 clipped)
{
  return clipped;
}

EK_INLINE vu8 vec_staggered(vu8 a, vu8 b)
{
  return b;
}

EK_INLINE vs32 vec_gather(const uint8_t *from, const int32_t *places)
{
  int32_t lanes[4];
  UNROLLED
  for (int i = 0; i < 4; i++)
    memcpy(&lanes[i], from + places[i], sizeof *lanes);
  return (vs32){lanes[0], lanes[1], lanes[2], lanes[3]};
}

EK_INLINE int vec_nth_bit(uint64_t word, int n)
{
  for (; n > 0; n--)
    word &= word - 1;
  return __builtin_ctzll(word);
}
#endif

#include VEC_HEADER

/* These take vectors of any type. */
#define vec_store(to, v) vec_store_u8(to, (vu8)(v))
#define vec_select(mask, a, b) ((__typeof__(a))vec_select_u8((vu8)(mask), (vu8)(a), (vu8)(b)))

/* For the headers that have no better way. */
#ifndef vec_select_s32
EK_INLINE vs32 vec_select_s32(vs32 signs, vs32 a, vs32 b)
{
  return vec_select(signs >> 31, a, b);
}
#endif

#ifndef vec_store_quads
EK_INLINE void vec_store_quads(void *to, vf32 a, vf32 b, vf32 c, vf32 d)
{
  UNROLLED
  for (int i = 0; i < 4; i++)
    vec_store((uint8_t *)to + i * sizeof a, ((vf32){a[i], b[i], c[i], d[i]}));
}
#endif

EK_INLINE void vec_store_bits(void *to, unsigned bits)
{
  memcpy(to, &bits, VEC_SIZE / 8);
}

/* 0, 1, 2 and so on. Masks and indices computed from it fold into constants. */
EK_INLINE vu8 vec_lane_numbers(void)
{
  static const uint8_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  _Static_assert(sizeof numbers == EK_MAX_VECTOR_SIZE, "a number for each lane");
  return vec_load(numbers);
}

EK_INLINE vs16 vec_splat_s16(int value)
{
  return (vs16){0} + (int16_t)value;
}

/* Keeps the low 16 bits of each value. */
EK_INLINE vs16 vec_narrow(VecWide v)
{
  return vec_mix_lanes((vs16)v.even, (vs16)((vu32)v.odd << 16));
}

EK_INLINE vu16 vec_swap_bytes(vu16 v)
{
  return v << 8 | v >> 8;
}

/* Moves each 16 bytes down on their own, by a constant of 0 to 16. They take in bytes from the same
 * place of `beyond`. For 3 bytes:
 *
 *   a       a0 a1 a2 a3 ... a15
 *   beyond                       b0 b1 b2 ...
 *   result           a3 ... a15  b0 b1 b2      */
#define vec_shift_down(a, beyond, bytes)                                                           \
  ((bytes) == 16 ? (beyond) : vec_shift_in(a, beyond, (bytes) % 16))
