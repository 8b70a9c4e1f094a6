/* The row kernels of the border operations. Sizes are in bytes, and multiples of `unit`. */
#pragma once

#include "../common.h"
#include "../cpu.h"

typedef void (*EkSpanKernel)(uint8_t *dst, const uint8_t *src, size_t size, size_t unit);

typedef struct EkBorderRows {
  EkSpanKernel copy;
  EkSpanKernel mirror; /* src's units in reverse order */
  EkSpanKernel spread; /* src's first unit, over and over */

  /* Of each two bytes, copies the one at `parity`. It may write the other back as it was. */
  void (*merge)(uint8_t *dst, const uint8_t *src, size_t size, int parity);
} EkBorderRows;

EK_DECLARE_ROWS(EkBorderRows, ek_border_rows);
