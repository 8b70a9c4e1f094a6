/* The row kernels of the border operations. Sizes are in bytes, and hold whole units. */
#pragma once

#include "core/image.h"

enum {
  EK_MAX_UNIT = 16
};

/* A border is often so narrow that a call would cost more than its row, so a call takes several. */
typedef void (*EkSpanKernel)(EkPlane dst, EkPlane src, size_t size, int rows);

/* Packed 4:2:2 in one pass: the bytes at `parity` come from the pixels of `luma`, and the others
 * from the pairs of `chroma`. */
typedef void (*EkPackedKernel)(EkPlane dst, EkPlane chroma, EkPlane luma, size_t size, int parity,
                               int rows);

typedef struct EkBorderRows {
  EkSpanKernel copy;

  /* By the size of a unit. */
  EkSpanKernel mirror[EK_MAX_UNIT + 1]; /* src's units in reverse order */
  EkSpanKernel spread[EK_MAX_UNIT + 1]; /* src's first unit, over and over */

  /* Of each two bytes, copies the first or the second. It may write the other back as it was. */
  EkSpanKernel merge[2];

  EkPackedKernel mirror_422, spread_422;
} EkBorderRows;

EK_DECLARE_ROWS(EkBorderRows, ek_border_rows)
