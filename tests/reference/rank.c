#include <stdlib.h>

#include "reference.h"

static bool covers(const EkRankParams *params, int dx, int dy)
{
  if (params->mask)
    return params
        ->mask[(dy + params->mask_height / 2) * params->mask_width + dx + params->mask_width / 2];
  const int side = 2 * params->radius + 1;
  if (params->pattern == EK_PATTERN_CROSS)
    return dx == 0 || dy == 0;
  return params->pattern == EK_PATTERN_BOX || 4 * (dx * dx + dy * dy) <= side * side;
}

static int compare(const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}

static int rank_at(const EkImage *src, int c, int x, int y, const EkRankParams *params)
{
  const int rx = params->mask ? params->mask_width / 2 : params->radius;
  const int ry = params->mask ? params->mask_height / 2 : params->radius;
  int samples[EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE], n = 0;

  for (int dy = -ry; dy <= ry; dy++)
    for (int dx = -rx; dx <= rx; dx++) {
      if (!covers(params, dx, dy))
        continue;
      const int sx = ref_border_index(x + dx, ref_width(src, c), params->border_mode);
      const int sy = ref_border_index(y + dy, ref_height(src, c), params->border_mode);
      samples[n++] = sx < 0 || sy < 0 ? (int)ref_color(&src->format, &params->border_color, c)
                                      : (int)ref_get(src, c, sx, sy);
    }
  qsort(samples, n, sizeof *samples, compare);
  const int rank = (int)(n * params->percentile / 100);
  return samples[rank < n ? rank : n - 1];
}

void ref_rank_filter(const EkImage *dst, const EkImage *src, const EkRankParams *params)
{
  for (int c = 0; c < src->format.n_components; c++)
    for (int y = 0; y < ref_height(src, c); y++)
      for (int x = 0; x < ref_width(src, c); x++)
        ref_set(dst, c, x, y,
                params->components >> c & 1 ? (uint64_t)rank_at(src, c, x, y, params)
                                            : ref_get(src, c, x, y));
}
