/* Patterns and masks as rows of bits. */
#include "filter.h"

static EkWindow counted(EkWindow window, double percentile)
{
  for (int y = 0; y < ek_window_height(&window); y++)
    for (uint64_t row = window.rows[y]; row; window.runs++)
      window.cells += ek_take_run(&row).length;
  window.rank = ek_min(window.cells - 1, (int)(window.cells * percentile / 100));
  return window;
}

static bool pattern_covers(EkPattern pattern, int side, int dx, int dy)
{
  if (pattern == EK_PATTERN_CROSS)
    return dx == 0 || dy == 0;
  return pattern == EK_PATTERN_BOX || 4 * (dx * dx + dy * dy) <= side * side;
}

EkWindow ek_window_of_pattern(EkPattern pattern, int radius, double percentile)
{
  const int side = 2 * radius + 1;
  EkWindow window = {.radius_x = radius, .radius_y = radius};
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      window.rows[y] |= (uint64_t)pattern_covers(pattern, side, x - radius, y - radius) << x;
  return counted(window, percentile);
}

EkWindow ek_window_of_mask(const uint8_t *mask, int width, int height, double percentile)
{
  EkWindow window = {.radius_x = width / 2, .radius_y = height / 2};
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      window.rows[y] |= (uint64_t)(mask[y * width + x] != 0) << x;
  return counted(window, percentile);
}
