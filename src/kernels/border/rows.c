/* The row kernels in plain C. */
#include "rows.h"

#include <string.h>

static void copy(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  memcpy(dst, src, size);
}

static void mirror(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  for (size_t x = 0; x < size; x += unit)
    memcpy(dst + x, src + size - unit - x, unit);
}

static void spread(uint8_t *dst, const uint8_t *src, size_t size, size_t unit)
{
  memcpy(dst, src, unit);
  for (size_t done = unit; done < size; done *= 2)
    memcpy(dst + done, dst, done < size - done ? done : size - done);
}

static void merge(uint8_t *dst, const uint8_t *src, size_t size, int parity)
{
  for (size_t x = parity; x < size; x += 2)
    dst[x] = src[x];
}

const EkBorderRows ek_border_rows_scalar = {copy, mirror, spread, merge};
