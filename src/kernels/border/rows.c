#include "rows.h"

static void copy(uint8_t *dst, const uint8_t *src, size_t size)
{
  memcpy(dst, src, size);
}

EK_DEFINE_BORDER_ROWS(ek_border_rows_scalar, copy, ek_mirror_units, ek_spread_unit, ek_merge_bytes);
