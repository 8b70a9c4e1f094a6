/* The row kernels of the border operations. Sizes are in bytes, and hold whole units. */
#pragma once

#include <string.h>

#include "../common.h"
#include "../cpu.h"

enum {
  EK_MAX_UNIT = 16
};

typedef void (*EkSpanKernel)(uint8_t *dst, const uint8_t *src, size_t size);

typedef struct EkBorderRows {
  EkSpanKernel copy;

  /* By the size of a unit. */
  EkSpanKernel mirror[EK_MAX_UNIT + 1]; /* src's units in reverse order */
  EkSpanKernel spread[EK_MAX_UNIT + 1]; /* src's first unit, over and over */

  /* Of each two bytes, copies the one at `parity`. It may write the other back as it was. */
  void (*merge)(uint8_t *dst, const uint8_t *src, size_t size, int parity);
} EkBorderRows;

EK_DECLARE_ROWS(EkBorderRows, ek_border_rows);

/* The kernels in plain C, which also finish what is too short for a vector. */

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

/* Defines a table. `mirror` and `spread` take the unit's size last, and are compiled for each. */
#define EK_DEFINE_BORDER_ROWS(table, copy, mirror, spread, merge)                                  \
  EK_EACH_UNIT(EK_DEFINE_FOR_UNIT, mirror)                                                         \
  EK_EACH_UNIT(EK_DEFINE_FOR_UNIT, spread)                                                         \
  const EkBorderRows table = {copy,                                                                \
                              {EK_EACH_UNIT(EK_LIST_FOR_UNIT, mirror)},                            \
                              {EK_EACH_UNIT(EK_LIST_FOR_UNIT, spread)},                            \
                              merge}

#define EK_EACH_UNIT(X, kernel)                                                                    \
  X(kernel, 1)                                                                                     \
  X(kernel, 2) X(kernel, 3) X(kernel, 4) X(kernel, 6) X(kernel, 8) X(kernel, 12) X(kernel, 16)

#define EK_DEFINE_FOR_UNIT(kernel, unit)                                                           \
  static void kernel##_##unit(uint8_t *dst, const uint8_t *src, size_t size)                       \
  {                                                                                                \
    kernel(dst, src, size, unit);                                                                  \
  }

#define EK_LIST_FOR_UNIT(kernel, unit) [unit] = kernel##_##unit,
