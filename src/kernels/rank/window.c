/* Patterns and masks as rows of bits. */
#include "job.h"

#define SHAPE(name, ...) {__VA_ARGS__},
const EkNetworkShape ek_network_shapes[] = {EK_NETWORKS(SHAPE)};

static uint64_t pattern_row(EkPattern pattern, int radius, int y)
{
  const int side = 2 * radius + 1, dy = y - radius;
  int reach = pattern == EK_PATTERN_CROSS && dy ? 0 : radius;
  while (pattern == EK_PATTERN_DISK && 4 * (reach * reach + dy * dy) > side * side)
    reach--;
  return ((UINT64_C(2) << 2 * reach) - 1) << (radius - reach);
}

static bool has_shape(const EkWindow *window, const EkNetworkShape *shape)
{
  bool same = window->radius_x == shape->radius && window->radius_y == shape->radius &&
              window->rank == ek_rank_of(window->cells, shape->percentile) &&
              window->holes == shape->holes;
  for (int y = 0; same && y < ek_window_height(window); y++)
    same = window->rows[y] == pattern_row(shape->pattern, shape->radius, y);
  return same;
}

EkWindow ek_window_for(EkWindow window, double percentile, bool holes)
{
  window.rank = ek_rank_of(window.cells, percentile);
  window.holes = holes;

  /* With holes, percentiles that agree on a whole window part ways on others. */
  window.network = holes && percentile != 50 ? EK_NETWORK_NONE : 0;
  while (window.network < EK_NETWORK_NONE &&
         !has_shape(&window, &ek_network_shapes[window.network]))
    window.network++;
  return window;
}

static EkWindow completed(EkWindow window, double percentile)
{
  for (int y = 0; y < ek_window_height(&window); y++)
    for (uint64_t row = window.rows[y]; row; window.runs++)
      window.cells += ek_take_run(&row).length;
  return ek_window_for(window, percentile, false);
}

EkWindow ek_window_of_pattern(EkPattern pattern, int radius, double percentile)
{
  EkWindow window = {.radius_x = radius, .radius_y = radius};
  for (int y = 0; y < ek_window_height(&window); y++)
    window.rows[y] = pattern_row(pattern, radius, y);
  return completed(window, percentile);
}

EkWindow ek_window_of_mask(const uint8_t *mask, int width, int height, double percentile)
{
  EkWindow window = {.radius_x = width / 2, .radius_y = height / 2};
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      window.rows[y] |= (uint64_t)(mask[y * width + x] != 0) << x;
  return completed(window, percentile);
}

EkWindow ek_window_turned(const EkWindow *window)
{
  const int width = ek_window_width(window), height = ek_window_height(window);
  EkWindow turned = *window;

  for (int y = 0; y < height; y++) {
    turned.rows[y] = 0;
    for (int x = 0; x < width; x++)
      turned.rows[y] |= (window->rows[height - 1 - y] >> (width - 1 - x) & 1) << x;
  }
  return turned;
}
