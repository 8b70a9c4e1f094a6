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

/* What sorting would put at `rank`: the greatest value with at most that many samples below it. */
static int sorted_at(const int *samples, int n, int rank)
{
  int value = 0;
  for (int bit = 1 << 15; bit; bit /= 2) {
    int below = 0;
    for (int i = 0; i < n; i++)
      below += samples[i] < value + bit;
    value += below <= rank ? bit : 0;
  }
  return value;
}

/* As stored; -1 for none. */
static int invalid_of(const EkImage *src, const EkRankParams *params)
{
  const int value = params->invalid_value;
  return value >= 0 && value < 1 << ref_depth(&src->format) ? value << src->format.shift : -1;
}

/* `turn` is 1, or -1 for the mask turned by half a circle. */
static int rank_at(const EkImage *src, int c, int x, int y, const EkRankParams *params, int turn)
{
  const int rx = params->mask ? params->mask_width / 2 : params->radius;
  const int ry = params->mask ? params->mask_height / 2 : params->radius;
  int samples[EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE], n = 0;

  for (int dy = -ry; dy <= ry; dy++)
    for (int dx = -rx; dx <= rx; dx++) {
      if (!covers(params, turn * dx, turn * dy))
        continue;
      const int sx = ref_border_index(x + dx, ref_width(src, c), params->border_mode);
      const int sy = ref_border_index(y + dy, ref_height(src, c), params->border_mode);
      samples[n++] = sx < 0 || sy < 0 ? (int)ref_color(&src->format, &params->border_color, c)
                                      : (int)ref_get(src, c, sx, sy);
      n -= samples[n - 1] == invalid_of(src, params);
    }
  if (n == 0)
    return invalid_of(src, params);
  const int rank = (int)(n * params->percentile / 100);
  return sorted_at(samples, n, rank < n ? rank : n - 1);
}

#define FOR_SAMPLES(image)                                                                         \
  for (int c = 0; c < (image)->format.n_components; c++)                                           \
    for (int y = 0; y < ref_height(image, c); y++)                                                 \
      for (int x = 0; x < ref_width(image, c); x++)

/* A new image, with a plane for each component. */
static EkImage ranked(const EkImage *src, const EkRankParams *given, double percentile, int turn)
{
  EkRankParams params = *given;
  EkImage result = *src;

  params.percentile = percentile;
  for (int c = 0; c < src->format.n_components; c++) {
    EkComponent *component = &result.format.components[c];
    *component = (EkComponent){(uint8_t)c, 0, 1, component->shift_x, component->shift_y};
    result.planes[c] =
        (EkPlane){calloc(src->height, (size_t)2 * src->width), (ptrdiff_t)2 * src->width};
    if (!result.planes[c].data)
      abort();
  }
  FOR_SAMPLES (src)
    if (params.components >> c & 1)
      ref_set(&result, c, x, y, rank_at(src, c, x, y, &params, turn));
  return result;
}

static int finished(int result, int first, int original, int invalid, const EkImage *src,
                    const EkRankParams *params)
{
  const int other = params->morphology == EK_MORPHOLOGY_GRADIENT ? first : original;
  const int difference =
      params->morphology == EK_MORPHOLOGY_TOPHAT ? other - result : result - other;
  const uint32_t most = (1U << ref_depth(&src->format)) - 1;
  const int threshold = (int)(params->threshold < most ? params->threshold : most)
                        << src->format.shift;

  if (params->morphology < EK_MORPHOLOGY_GRADIENT)
    return original == invalid || abs(result - original) > threshold ? result : original;
  if (result == invalid)
    return invalid;

  const int counted = other != invalid && difference > threshold ? difference : 0;
  const int64_t raised = counted + ((int64_t)params->black << src->format.shift);
  const int top = (int)most << src->format.shift;
  return params->black && raised > top ? top : (int)raised;
}

void ref_rank_filter(const EkImage *dst, const EkImage *src, const EkRankParams *params)
{
  const EkMorphology kind = params->morphology;
  const double first_percentile =
      kind == EK_MORPHOLOGY_CLOSE || kind == EK_MORPHOLOGY_BLACKHAT ? 100 : 0;
  const EkImage first = ranked(src, params, kind ? first_percentile : params->percentile, 1);
  const EkImage last = kind
                           ? ranked(kind == EK_MORPHOLOGY_GRADIENT ? src : &first, params,
                                    100 - first_percentile, kind == EK_MORPHOLOGY_GRADIENT ? 1 : -1)
                           : first;

  FOR_SAMPLES (src) {
    const int original = (int)ref_get(src, c, x, y);
    ref_set(dst, c, x, y,
            params->neutral >> c & 1 ? 1 << (ref_depth(&src->format) - 1 + src->format.shift)
            : params->components >> c & 1
                ? finished((int)ref_get(&last, c, x, y), (int)ref_get(&first, c, x, y), original,
                           invalid_of(src, params), src, params)
                : original);
  }
  for (int c = 0; c < src->format.n_components; c++) {
    free(first.planes[c].data);
    if (kind)
      free(last.planes[c].data);
  }
}
