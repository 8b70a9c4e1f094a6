/* The border operations' row kernels. */
#include "simd/vec.h"
#include "spans.h"

enum {
  PAIR_SIZE = 2 * VEC_SIZE,
  FETCH_AHEAD = 1024,
  TABLE_SIZE = 16, /* bytes that vec_lookup() can reach */
};

/* For rows, this beats the string instruction that memcpy() picks. */
EK_INLINE void copy(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  if (size < VEC_SIZE) {
    ek_copy_units(dst, src, size, unit);
    return;
  }

  size_t x = VEC_SIZE - (uintptr_t)dst % VEC_SIZE;
  vec_store(dst, vec_load(src));
  for (; x + PAIR_SIZE <= size; x += PAIR_SIZE) {
    for (size_t line = 0; line < PAIR_SIZE; line += EK_ALIGN)
      __builtin_prefetch(dst + x + line + FETCH_AHEAD, 1);
    const vu8 first = vec_load(src + x), second = vec_load(src + x + VEC_SIZE);
    vec_store(dst + x, first);
    vec_store(dst + x + VEC_SIZE, second);
  }
  if (x + VEC_SIZE < size)
    vec_store(dst + x, vec_load(src + x));
  vec_store(dst + size - VEC_SIZE, vec_load(src + size - VEC_SIZE));
}

/* Reverses the whole units at the end of a table. For units of 3 bytes:
 *
 *   table   . a0 a1 a2 b0 b1 b2 ... e0 e1 e2
 *   result  e0 e1 e2 ... b0 b1 b2 a0 a1 a2 .   */
EK_INLINE vu8 mirror_indices(uint8_t unit)
{
  return ((uint8_t)(TABLE_SIZE - unit) - vec_lane_numbers() + 2 * (vec_lane_numbers() % unit)) %
         TABLE_SIZE;
}

/* The vector before `end`, mirrored, for a unit that divides a table. Its parts are loaded last
 * first. */
EK_INLINE vu8 load_mirrored(const uint8_t *end, uint8_t unit)
{
  return vec_lookup(vec_load_strided(end - TABLE_SIZE, -TABLE_SIZE), mirror_indices(unit));
}

/* Where units fill a table, a vector takes as many tables as it holds. Otherwise a step moves one
 * table's whole units, and the next overwrites what it stored past them. */
EK_INLINE void mirror(uint8_t *dst, const uint8_t *src, size_t size, uint8_t unit)
{
  const size_t step = TABLE_SIZE - TABLE_SIZE % unit;

  if (step == TABLE_SIZE && VEC_HAS_LOOKUP && size >= VEC_SIZE) {
    for (size_t x = 0; x + VEC_SIZE < size; x += VEC_SIZE)
      vec_store(dst + x, load_mirrored(src + size - x, unit));
    vec_store(dst + size - VEC_SIZE, load_mirrored(src + VEC_SIZE, unit));
    return;
  }
  for (; VEC_HAS_LOOKUP && size >= TABLE_SIZE; dst += step, size -= step) {
    const vu8 reversed = vec_lookup(vec_load_table(src + size - TABLE_SIZE), mirror_indices(unit));
    memcpy(dst, &reversed, TABLE_SIZE);
  }
  ek_mirror_units(dst, src, size, unit);
}

EK_INLINE void spread(uint8_t *dst, const uint8_t *src, size_t size, uint8_t unit)
{
  uint64_t word = 0;
  if (!VEC_HAS_LOOKUP || size < VEC_SIZE || unit > sizeof word) {
    ek_spread_unit(dst, src, size, unit);
    return;
  }

  for (int b = 0; b < unit; b++)
    word |= (uint64_t)src[b] << 8 * b;
  const vu8 table = (vu8)((vu64){0} + word);
  const uint8_t spare = VEC_SIZE % unit;

  for (size_t x = 0; x + VEC_SIZE < size; x += VEC_SIZE - spare)
    vec_store(dst + x, vec_lookup(table, vec_lane_numbers() % unit));
  vec_store(dst + size - VEC_SIZE,
            vec_lookup(table, (vec_lane_numbers() + (uint8_t)(unit - spare)) % unit));
}

EK_INLINE void merge(uint8_t *dst, const uint8_t *src, size_t size, int parity)
{
  if (size < VEC_SIZE) {
    ek_merge_bytes(dst, src, size, parity);
    return;
  }

  const VecMask taken = vec_mask(vec_lane_numbers() % 2 == (uint8_t)parity);
  for (size_t next = 0; next < size; next += VEC_SIZE) {
    const size_t x = next < size - VEC_SIZE ? next : size - VEC_SIZE;
    vec_store(dst + x, vec_select_u8(taken, vec_load(src + x), vec_load(dst + x)));
  }
}

EK_INLINE vu8 load_mirrored_422(const uint8_t *chroma, const uint8_t *luma, size_t end, int parity)
{
  const vu8 is_luma = (vu8)(vec_lane_numbers() % 2 == (uint8_t)parity);
  return vec_select(is_luma, load_mirrored(luma + end, 2), load_mirrored(chroma + end, 4));
}

EK_INLINE void mirror_422(uint8_t *dst, const uint8_t *chroma, const uint8_t *luma, size_t size,
                          int parity)
{
  if (!VEC_HAS_LOOKUP || size < VEC_SIZE) {
    ek_mirror_422(dst, chroma, luma, size, parity);
    return;
  }

  for (size_t x = 0; x + VEC_SIZE < size; x += VEC_SIZE)
    vec_store(dst + x, load_mirrored_422(chroma, luma, size - x, parity));
  vec_store(dst + size - VEC_SIZE, load_mirrored_422(chroma, luma, VEC_SIZE, parity));
}

EK_DEFINE_BORDER_ROWS(VEC_SYMBOL(ek_border_rows), copy, mirror, spread, merge, mirror_422)
