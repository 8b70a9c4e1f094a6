/* What rows.c and rows_vec.c share: kernels for one row, and how they become span kernels. */
#pragma once

#include <string.h>

#include "rows.h"

/* The kernels in plain C, which also finish what is too short for a vector. */

EK_INLINE void ek_copy_units(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  memcpy(dst, src, size);
}

EK_INLINE void ek_mirror_units(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  for (size_t x = 0; x < size; x += unit)
    memcpy(dst + x, src + size - unit - x, unit);
}

EK_INLINE void ek_spread_unit(uint8_t *restrict dst, const uint8_t *restrict src, size_t size,
                              size_t unit)
{
  for (size_t x = 0; x < size; x += unit)
    memcpy(dst + x, src, unit);
}

EK_INLINE void ek_merge_bytes(uint8_t *dst, const uint8_t *src, size_t size, int parity)
{
  for (size_t x = parity; x < size; x += 2)
    dst[x] = src[x];
}

EK_INLINE void ek_mirror_422(uint8_t *dst, const uint8_t *chroma, const uint8_t *luma, size_t size,
                             int parity)
{
  ek_mirror_units(dst, chroma, size, 4);
  for (size_t x = 0; x < size; x += 2)
    dst[x + parity] = luma[size - 2 - x + parity];
}

EK_INLINE void ek_first_pair_422(uint8_t *pair, const uint8_t *chroma, const uint8_t *luma,
                                 int parity)
{
  for (int b = 0; b < 4; b++)
    pair[b] = b % 2 == parity ? luma[parity] : chroma[b];
}

/* Defines the function that fills a table, from kernels for one row. A span kernel's last argument
 * is a constant, the unit's size or the byte to merge, and it is compiled for each of its values.
 */
#define EK_DEFINE_BORDER_ROWS(table, copy, mirror, spread, merge, mirror_422)                      \
  EK_DEFINE_SPAN(copy, 1)                                                                          \
  EK_EACH_UNIT(EK_DEFINE_SPAN, mirror)                                                             \
  EK_EACH_UNIT(EK_DEFINE_SPAN, spread)                                                             \
  EK_DEFINE_SPAN(merge, 0)                                                                         \
  EK_DEFINE_SPAN(merge, 1)                                                                         \
  static void mirror_422##_rows(EkPlane dst, EkPlane chroma, EkPlane luma, size_t size,            \
                                int parity, int rows)                                              \
  {                                                                                                \
    for (int y = 0; y < rows; y++)                                                                 \
      mirror_422(ek_row(&dst, y), ek_row(&chroma, y), ek_row(&luma, y), size, parity);             \
  }                                                                                                \
  static void spread##_422_rows(EkPlane dst, EkPlane chroma, EkPlane luma, size_t size,            \
                                int parity, int rows)                                              \
  {                                                                                                \
    for (int y = 0; y < rows; y++) {                                                               \
      uint8_t pair[4];                                                                             \
      ek_first_pair_422(pair, ek_row(&chroma, y), ek_row(&luma, y), parity);                       \
      spread(ek_row(&dst, y), pair, size, sizeof pair);                                            \
    }                                                                                              \
  }                                                                                                \
  void table(EkBorderRows *rows)                                                                   \
  {                                                                                                \
    *rows = (EkBorderRows){copy##_1,                                                               \
                           {EK_EACH_UNIT(EK_LIST_SPAN, mirror)},                                   \
                           {EK_EACH_UNIT(EK_LIST_SPAN, spread)},                                   \
                           {merge##_0, merge##_1},                                                 \
                           mirror_422##_rows,                                                      \
                           spread##_422_rows};                                                     \
  }

#define EK_EACH_UNIT(X, kernel)                                                                    \
  X(kernel, 1)                                                                                     \
  X(kernel, 2) X(kernel, 3) X(kernel, 4) X(kernel, 6) X(kernel, 8) X(kernel, 12) X(kernel, 16)

#define EK_DEFINE_SPAN(kernel, constant)                                                           \
  static void kernel##_##constant(EkPlane dst, EkPlane src, size_t size, int rows)                 \
  {                                                                                                \
    for (int y = 0; y < rows; y++)                                                                 \
      kernel(ek_row(&dst, y), ek_row(&src, y), size, constant);                                    \
  }

#define EK_LIST_SPAN(kernel, constant) [constant] = kernel##_##constant,
