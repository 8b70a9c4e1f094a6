/* The vectors that row kernels are written in. For each instruction set, the build defines
 * VEC_SIZE, the bytes in a vector, and VEC_HEADER. A vector is VEC_PARTS parts of 16 bytes, and a
 * kernel must work for any number of them. All vectors are little-endian.
 *
 * Sums, shifts, logic and comparisons are the compiler's own operators, and casts between the types
 * are free. What compilers translate badly is a function of each instruction set's header:
 *
 *   vec_min_u8, vec_max_u8, vec_min_u16, vec_max_u16, vec_max_s16, vec_max_s32, vec_abs_s16
 *   vec_other_u8(a, b, least)     the greater of a and b, given the lesser; also _u16
 *   vec_clamp_u8(v, low, high)    for low <= high; also _u16
 *   vec_clamp_f32(v, low, high)   the same of floats, none of which is NaN
 *   vec_count_down_u8(n, a, b)    n, less 1 where a > b as signed numbers; also _u16
 *   vec_zero_words(v)             a bit per 64-bit lane that is zero
 *   vec_nth_bit(word, n)          where set bit number n of a uint64_t lies
 *   vec_pack_u8(a, b)             a's lanes, then b's, saturated
 *   vec_pair_sums(bytes)          each even byte plus the odd one after it
 *   vec_mulhi_u15(a, k)           (a * k) >> 16, for a below 2^15 and even k below 2^16
 *   vec_mulhi_s16(a, b)           (a * b) >> 16
 *   vec_madd(a, b)                each even product plus the odd one after it, in 32 bits
 *   vec_madd_bytes(a, b)          the same of unsigned and signed bytes; it must fit 16 bits
 *   vec_add_pairs(sums, a, b)     sums + vec_madd(a, b)
 *   vec_add_quads(sums, a, b)     sums + each four products of unsigned and signed bytes; only with
 *                                 VEC_HAS_QUADS
 *   vec_dot(a, ka, b, kb)         a * ka + b * kb in 32 bits
 *   vec_flip_sign(a, by)          -a where `by` is negative, otherwise a
 *   vec_sqrt_s32(a)               the root, within 1 of the nearest integer
 *   vec_mix_lanes(a, b)           the even lanes of a with the odd lanes of b
 *   vec_zip_even(a, b)            a0 b0 a2 b2 and so on, in 16 bits; vec_zip_odd has a1 b1 a3 b3
 *   vec_permute(v, indices)       the bytes of v at those indices, modulo VEC_SIZE
 *   vec_staggered(a, b, n)        the vector that starts n parts into a, and goes on in b; n is a
 *                                 constant above 0 and below VEC_PARTS
 *   vec_hold(v)                   v, kept in a register where the compiler would load it again
 *
 * A VecMask is a flag for each byte. It may be a vector or bits, so only these touch it:
 *
 *   vec_mask_u8(v)                from bytes that are all ones or zero, as comparisons give them
 *   vec_equal_u8(a, b)            set where a == b
 *   vec_at_least_u8(a, b)         set where a >= b
 *   vec_select_u8(mask, a, b)     a where it is set, otherwise b
 *   vec_any(mask)                 whether any is set
 *   vec_bits(mask)                the flags as VecBits, from bit 0 on
 *
 * These test wider lanes, with no mask in between. `size` is a lane's bytes, a constant of 2 or 4:
 *
 *   vec_if_at_least_s16(x, y, a, b)  a where x >= y, otherwise b
 *   vec_if_clear_s32(v, bit, a, b)   a where that bit of v is 0, otherwise b
 *   vec_any_greater(a, b, size)      whether a > b in any lane, as signed numbers
 *   vec_greater_bits(a, b, size)     the same of `size` pairs of vectors, as VecBits: lane i of
 *                                    pair k gives bit size * i + k
 *
 * Loads and stores take any alignment:
 *
 *   vec_load_partial(p, size)     fewer bytes than a vector, and then zeros
 *   vec_store_partial(p, v, size) the reverse
 *   vec_load_table(p)             the same 16 bytes in each part
 *   vec_load_parts(pointers)      each part from a place of its own
 *   vec_store_parts(pointers, v)  the reverse
 *   vec_load_split(p, n, out)     n vectors of n interleaved channels, n from 2 to 4
 *   vec_store_merged(p, n, in)    the reverse
 *   vec_store_zip_u16(p, a, b)    a0 b0 a1 b1 and so on: two vectors
 *   vec_store_quads(p, a, b, c, d)  a0 b0 c0 d0 a1 and so on, of floats: four vectors
 *   vec_store_halves(p, a, b)     a's floats, then b's, in 16 bits; only with VEC_HAS_HALVES
 *   vec_store_bit_places(p, word, first)  `first` plus the place of each set bit of a uint64_t,
 *                                 in 16 bits, and up to 64 values in all; only with VEC_HAS_QUADS
 *   vec_try_gather(lanes, p)      replaces each lane i of a vs32 in memory by p[i], if this CPU
 *                                 has a quick instruction for that; returns whether it did
 *   vec_widen_u8(p), _u16(p)      as many samples as there are 32-bit lanes
 *
 * These work on each part alone, so what one of them zips, another packs back into order:
 *
 *   vec_lookup(table, indices)    the part's bytes at those indices, which are below 16
 *   vec_lookup_or_zero(table, i)  the same, where an index of 128 gives 0
 *   vec_shift_in(a, b, bytes)     see vec_shift_down() below; `bytes` is a literal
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
 *   VEC_HAS_QUADS      it has vec_add_quads(), vec_store_bit_places() and a quick vec_permute()
 *   VEC_SPECIALISES    copies of a loop for the common cases are worth their time to compile
 *   VEC_LARGE_KERNELS  so are the largest kernels, on the instruction sets that most machines have
 */
#pragma once

#include <string.h>

#include "core/common.h"
#include "core/isa.h"

#ifndef VEC_SIZE
#error "this file is compiled once per instruction set"
#endif
_Static_assert(EK_MAX_VECTOR_SIZE % VEC_SIZE == 0, "margins and tables are too narrow");

#define VEC_PARTS (VEC_SIZE / 16)

/* ek_isa_block_size() of this instruction set. A better one that keeps a kernel has a multiple. */
#define VEC_BLOCK_SIZE EK_BLOCK_SIZE(VEC_SIZE)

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

#if VEC_SIZE > 32
typedef uint64_t VecBits;
#else
typedef uint32_t VecBits;
#endif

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

/* 0, 1, 2 and so on. Masks and indices computed from it fold into constants. */
EK_INLINE vu8 vec_lane_numbers(void)
{
#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
  static const uint8_t numbers[] = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16), EIGHT_FROM(24),
                                    EIGHT_FROM(32), EIGHT_FROM(40), EIGHT_FROM(48), EIGHT_FROM(56)};
#undef EIGHT_FROM
  _Static_assert(sizeof numbers >= VEC_SIZE, "a number for each lane");
  return vec_load(numbers);
}

/* With a single part, nothing crosses parts. */
#if VEC_PARTS == 1
EK_INLINE vu8 vec_load_table(const void *from)
{
  return vec_load(from);
}

EK_INLINE vu8 vec_load_parts(const uint8_t *const from[VEC_PARTS])
{
  return vec_load(from[0]);
}

EK_INLINE void vec_store_parts(uint8_t *const to[VEC_PARTS], vu8 v)
{
  vec_store_u8(to[0], v);
}

EK_INLINE vu8 vec_in_order(vu8 clipped)
{
  return clipped;
}
#endif

/* vec_load_parts() of parts that lie `stride` bytes apart, and the reverse. */
EK_INLINE vu8 vec_load_strided(const uint8_t *from, ptrdiff_t stride);
EK_INLINE void vec_store_strided(uint8_t *to, ptrdiff_t stride, vu8 v);

#include VEC_HEADER

/* Defaults, for a header that does not define a macro of the same name ========================= */

#ifndef vec_mask_u8
EK_INLINE VecMask vec_mask_u8(vu8 lanes)
{
  return lanes;
}
#endif

/* These take vectors of any type. vec_select() takes what a comparison gives. */
#define vec_store(to, v) vec_store_u8(to, (vu8)(v))
#define vec_mask(lanes) vec_mask_u8((vu8)(lanes))
#define vec_select(lanes, a, b) ((__typeof__(a))vec_select_u8(vec_mask(lanes), (vu8)(a), (vu8)(b)))

#ifndef vec_equal_u8
EK_INLINE VecMask vec_equal_u8(vu8 a, vu8 b)
{
  return vec_mask(a == b);
}
#endif

#ifndef vec_at_least_u8
EK_INLINE VecMask vec_at_least_u8(vu8 a, vu8 b)
{
  return vec_equal_u8(vec_max_u8(a, b), a);
}
#endif

#if VEC_PARTS == 1
EK_INLINE vu8 vec_permute(vu8 v, vu8 indices)
{
  return vec_lookup(v, indices % VEC_SIZE);
}
#endif

#ifndef vec_if_at_least_s16
EK_INLINE vs16 vec_if_at_least_s16(vs16 x, vs16 y, vs16 a, vs16 b)
{
  return vec_select(y > x, b, a);
}
#endif

#ifndef vec_if_clear_s32
EK_INLINE vs32 vec_if_clear_s32(vs32 v, int bit, vs32 a, vs32 b)
{
  return vec_select((vs32)((vu32)v << (31 - bit)) >> 31, b, a);
}
#endif

/* All ones in the lanes of `size` bytes where a > b. */
EK_INLINE vu8 vec_greater(vu8 a, vu8 b, int size)
{
  return size == 2 ? (vu8)((vs16)a > (vs16)b) : (vu8)((vs32)a > (vs32)b);
}

#ifndef vec_any_greater
EK_INLINE bool vec_any_greater(vu8 a, vu8 b, int size)
{
  return vec_any(vec_mask(vec_greater(a, b, size)));
}
#endif

/* Each comparison gives one byte of a lane. For a size of 2:
 *
 *   pair 0  0 0 2 2 4 4 ...
 *   pair 1  1 1 3 3 5 5 ...
 *   merged  0 1 2 3 4 5 ...   */
#ifndef vec_greater_bits
EK_INLINE VecBits vec_greater_bits(const vu8 *a, const vu8 *b, int size)
{
  vs16 merged[2];
  UNROLLED
  for (int k = 0; k < size; k += 2)
    merged[k / 2] = (vs16)vec_select((vs16){0} + 255, vec_greater(a[k], b[k], size),
                                     vec_greater(a[k + 1], b[k + 1], size));
  return vec_bits(vec_mask(size == 2 ? merged[0] : vec_mix_lanes(merged[0], merged[1])));
}
#endif

#ifndef vec_other_u8
#define vec_other_u8(a, b, least) vec_max_u8(a, b)
#define vec_other_u16(a, b, least) vec_max_u16(a, b)
#endif

#ifndef vec_clamp_u8
#define vec_clamp_u8(v, low, high) vec_max_u8(vec_min_u8(v, high), low)
#define vec_clamp_u16(v, low, high) vec_max_u16(vec_min_u16(v, high), low)
#endif

#ifndef vec_clamp_f32
EK_INLINE vf32 vec_clamp_f32(vf32 v, vf32 low, vf32 high)
{
  v = vec_select(v < high, v, high);
  return vec_select(v > low, v, low);
}
#endif

#ifndef vec_count_down_u8
EK_INLINE vu8 vec_count_down_u8(vu8 n, vu8 a, vu8 b)
{
  typedef int8_t Signed __attribute__((vector_size(VEC_SIZE)));
  return n + (vu8)((Signed)a > (Signed)b);
}

EK_INLINE vu16 vec_count_down_u16(vu16 n, vu16 a, vu16 b)
{
  return n + (vu16)((vs16)a > (vs16)b);
}
#endif

#ifndef vec_add_pairs
EK_INLINE vs32 vec_add_pairs(vs32 sums, vs16 a, vs16 b)
{
  return sums + vec_madd(a, b);
}
#endif

#ifndef vec_load_partial
EK_INLINE vu8 vec_load_partial(const void *from, size_t size)
{
  vu8 v = {0};
  memcpy(&v, from, size);
  return v;
}
#endif

#ifndef vec_store_partial
EK_INLINE void vec_store_partial(void *to, vu8 v, size_t size)
{
  memcpy(to, &v, size);
}
#endif

#ifndef vec_store_quads
EK_INLINE void vec_store_quads(void *to, vf32 a, vf32 b, vf32 c, vf32 d)
{
  typedef float Quad __attribute__((vector_size(16)));
  UNROLLED
  for (int i = 0; i < VEC_SIZE / 4; i++) {
    const Quad quad = {a[i], b[i], c[i], d[i]};
    memcpy((uint8_t *)to + i * sizeof quad, &quad, sizeof quad);
  }
}
#endif

#ifndef vec_try_gather
#define vec_try_gather(lanes, from) false
#endif

#ifndef vec_zip_even
EK_INLINE vs16 vec_zip_even(vs16 a, vs16 b)
{
  return vec_mix_lanes(a, (vs16)((vu32)b << 16));
}

EK_INLINE vs16 vec_zip_odd(vs16 a, vs16 b)
{
  return vec_mix_lanes((vs16)((vu32)a >> 16), b);
}
#endif

#ifndef vec_nth_bit
EK_INLINE int vec_nth_bit(uint64_t word, int n)
{
  for (; n > 0; n--)
    word &= word - 1;
  return __builtin_ctzll(word);
}
#endif

/* Made of the operations above ================================================================= */

EK_INLINE vu8 vec_load_strided(const uint8_t *from, ptrdiff_t stride)
{
  const uint8_t *parts[VEC_PARTS];
  UNROLLED
  for (int i = 0; i < VEC_PARTS; i++)
    parts[i] = from + i * stride;
  return vec_load_parts(parts);
}

EK_INLINE void vec_store_strided(uint8_t *to, ptrdiff_t stride, vu8 v)
{
  uint8_t *parts[VEC_PARTS];
  UNROLLED
  for (int i = 0; i < VEC_PARTS; i++)
    parts[i] = to + i * stride;
  vec_store_parts(parts, v);
}

EK_INLINE void vec_store_bits(void *to, VecBits bits)
{
  memcpy(to, &bits, VEC_SIZE / 8);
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

/* Moves each part down on its own, by a constant of 0 to 16 bytes. It takes in bytes from the same
 * place of `beyond`. For 3 bytes:
 *
 *   a       a0 a1 a2 a3 ... a15
 *   beyond                       b0 b1 b2 ...
 *   result           a3 ... a15  b0 b1 b2      */
#define vec_shift_down(a, beyond, bytes)                                                           \
  ((bytes) == 16 ? (beyond) : vec_shift_in(a, beyond, (bytes) % 16))
