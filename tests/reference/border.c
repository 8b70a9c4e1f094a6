#include "reference.h"

static int modulo(int64_t i, int n)
{
  return (int)((i % n + n) % n);
}

static int smaller(int a, int b)
{
  return a < b ? a : b;
}

int ref_border_index(int64_t i, int n, EkBorderMode mode)
{
  if (i >= 0 && i < n)
    return (int)i;
  switch (mode) {
  case EK_BORDER_REPLICATE:
    return i < 0 ? 0 : n - 1;
  case EK_BORDER_REFLECT:
    return smaller(modulo(i, 2 * n), 2 * n - 1 - modulo(i, 2 * n));
  case EK_BORDER_WRAP:
    return modulo(i, n);
  case EK_BORDER_REFLECT101:
    return n == 1 ? 0 : smaller(modulo(i, 2 * n - 2), 2 * n - 2 - modulo(i, 2 * n - 2));
  default:
    return -1;
  }
}

void ref_copy_with_border(const EkImage *dst, const EkImage *src, int left, int top,
                          const EkBorderParams *params)
{
  for (int c = 0; c < dst->format.n_components; c++) {
    const int64_t x0 = left >> dst->format.components[c].shift_x;
    const int64_t y0 = top >> dst->format.components[c].shift_y;
    for (int y = 0; y < ref_height(dst, c); y++)
      for (int x = 0; x < ref_width(dst, c); x++) {
        const int sx = src ? ref_border_index(x - x0, ref_width(src, c), params->mode) : -1;
        const int sy = src ? ref_border_index(y - y0, ref_height(src, c), params->mode) : -1;
        ref_set(dst, c, x, y,
                sx < 0 || sy < 0 ? ref_color(&dst->format, &params->color, c)
                                 : ref_get(src, c, sx, sy));
      }
  }
}
