/* Cuts one block of scratch memory into arrays. The code that does so runs twice: first with no
 * block, to learn the size, and then for real. */
#pragma once

#include "rows.h"

typedef struct EkCarver {
  uint8_t *block;
  size_t used;
} EkCarver;

static inline void *ek_carve(EkCarver *carver, size_t size)
{
  const size_t start = carver->used;
  carver->used += ek_round_up(size, EK_ALIGN);
  return carver->block ? carver->block + start : NULL;
}

/* The first of `count` padded rows, which may also serve as one row of wider values. */
static inline void *ek_carve_rows(EkCarver *carver, int count, int width)
{
  uint8_t *rows = ek_carve(carver, (size_t)count * ek_padded_pitch(width));
  return rows ? rows + EK_ROW_MARGIN : NULL;
}
