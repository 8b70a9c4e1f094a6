/* Canny's stages at full precision, in floats. The order of each sum is part of the result. */
#include <math.h>
#include <string.h>

#include "canny.h"

/* From the middle outward. */
typedef struct {
  int radius;
  float taps[4 * EK_MAX_SIGMA + 1];
  bool odd; /* the taps before the middle are negative */
} Filter;

typedef struct {
  int width, height;
  float *values;
} Plane;

typedef struct {
  EkRange range;
  float per_level; /* sample values */
  float to_counts; /* from a gradient in levels */
} Scale;

static Plane plane_new(const EkImage *like)
{
  return (Plane){like->width, like->height,
                 allocate((size_t)like->width * like->height, sizeof(float))};
}

static Filter blur_of(const EkCannyParams *params)
{
  static const Filter fixed[] = {{0, {1}, false},
                                 {1, {0.5F, 0.25F}, false},
                                 {2, {0.375F, 0.25F, 0.0625F}, false},
                                 {3, {0.28125F, 0.21875F, 0.109375F, 0.03125F}, false}};
  const double sigma = params->sigma;
  Filter bell = {.radius = (int)(4 * sigma + 0.5)};
  double sum = 0;

  if (!bell.radius)
    return fixed[sigma ? 0 : params->blur / 2];
  for (int k = -bell.radius; k <= bell.radius; k++)
    sum += exp(-k * k / (2 * sigma * sigma));
  for (int k = 0; k <= bell.radius; k++)
    bell.taps[k] = (float)ldexp(round(ldexp(exp(-k * k / (2 * sigma * sigma)) / sum, 24)), -24);
  return bell;
}

/* A plane with a border of `radius` all round. */
static Plane surround(Plane plane, int radius, EkBorderMode mode, float constant)
{
  const Plane wide =
      plane_new(&(EkImage){.width = plane.width + 2 * radius, .height = plane.height + 2 * radius});

  FOR_PIXELS (&wide) {
    const int i = ref_border_index(x - radius, plane.width, mode);
    const int j = ref_border_index(y - radius, plane.height, mode);
    wide.values[y * wide.width + x] = i < 0 || j < 0 ? constant : plane.values[j * plane.width + i];
  }
  return wide;
}

/* Along the rows or down the columns. The result is shorter that way by twice the radius. */
static Plane filter_along(Plane plane, const Filter *filter, bool down)
{
  const int r = filter->radius, step = down ? plane.width : 1;
  const Plane result = plane_new(&(EkImage){.width = plane.width - (down ? 0 : 2 * r),
                                            .height = plane.height - (down ? 2 * r : 0)});

  FOR_PIXELS (&result) {
    const int middle = y * plane.width + x + r * step;
    /* To add to -0 changes nothing, not even the sign of a zero. */
    float sum = filter->odd ? -0.0F : filter->taps[0] * plane.values[middle];
    for (int k = 1; k <= r; k++) {
      const float after = plane.values[middle + k * step], before = plane.values[middle - k * step];
      sum += filter->taps[k] * (filter->odd ? after - before : after + before);
    }
    result.values[y * result.width + x] = sum;
  }
  return result;
}

static Plane separable(Plane plane, const Filter *down, const Filter *across, EkBorderMode mode,
                       float constant)
{
  const Plane wide = surround(plane, down->radius, mode, constant);
  const Plane columns = filter_along(wide, down, true),
              result = filter_along(columns, across, false);

  free(wide.values);
  free(columns.values);
  return result;
}

static float count_of(const EkImage *src, int c, int x, int y, EkRange range)
{
  return (float)(ref_clamp(ref_get(src, c, x, y) >> src->format.shift, range.low, range.high) -
                 range.low);
}

/* One component or grey, blurred. */
static Plane channel(const EkImage *src, int c, EkRange range, const EkCannyParams *params)
{
  const Filter blur = blur_of(params);
  const Plane sharp = plane_new(src);

  FOR_PIXELS (src)
    sharp.values[y * src->width + x] = src->format.rgb && !params->color
                                           ? 9798.F / 32768 * count_of(src, 0, x, y, range) +
                                                 19235.F / 32768 * count_of(src, 1, x, y, range) +
                                                 3735.F / 32768 * count_of(src, 2, x, y, range)
                                           : count_of(src, c, x, y, range);

  const Plane blurred = separable(sharp, &blur, &blur, EK_BORDER_REFLECT101, 0);
  free(sharp.values);
  return blurred;
}

static float norm_of(float gx, float gy, EkNorm norm)
{
  return norm == EK_NORM_L2 ? gx * gx + gy * gy : fabsf(gx) + fabsf(gy);
}

/* In sample values. */
static void find_gradients(const Stages *s, const EkImage *src, Scale scale, EkNorm norm,
                           const EkCannyParams *params)
{
  static const Filter smooth[] = {
      {1, {2, 1}, false}, {2, {6, 4, 1}, false}, {3, {20, 15, 6, 1}, false}};
  static const Filter derive[] = {{1, {0, 1}, true}, {2, {0, 2, 1}, true}, {3, {0, 5, 4, 1}, true}};
  const int first = params->color ? 2 : 0, k = params->aperture / 2 - 1;
  const float constant = (float)params->border_value * scale.per_level;

  for (int c = first; c >= 0; c--) {
    const Plane plane = channel(src, c, scale.range, params);
    const Plane gx = separable(plane, &smooth[k], &derive[k], params->border_mode, constant);
    const Plane gy = separable(plane, &derive[k], &smooth[k], params->border_mode, constant);

    for (int i = 0; i < src->width * src->height; i++)
      if (c == first ||
          norm_of(gx.values[i], gy.values[i], norm) > norm_of(s->gx[i], s->gy[i], norm)) {
        s->gx[i] = gx.values[i];
        s->gy[i] = gy.values[i];
      }
    free(plane.values);
    free(gx.values);
    free(gy.values);
  }
}

static int direction_of(float gx, float gy)
{
  if (fabsf(gy) <= 13573.F / 32768 * fabsf(gx))
    return 0;
  if (fabsf(gy) > 79109.F / 32768 * fabsf(gx))
    return 90;
  return (gx < 0) == (gy < 0) ? 45 : 135;
}

/* Floats that are not negative have the order of their bits. */
static uint32_t bits_of(float value)
{
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static uint32_t threshold_bits(double threshold, Scale scale, const EkCannyParams *params)
{
  const double level = fmin(threshold / (params->aperture == 7 ? 16 : 1), 32767);
  return bits_of(norm_of((float)level * scale.to_counts, 0, params->norm));
}

void ref_precise_stages(Stages *s, EkCannyStats *stats, const EkImage *src,
                        const EkCannyParams *params, const EkCannyHistory *before,
                        EkCannyHistory *after)
{
  const EkRange range =
      params->range.high ? params->range : (EkRange){0, (1 << ref_depth(&src->format)) - 1};
  const float per_level = (float)(range.high - range.low) / 255;
  const Scale scale = {range, per_level, per_level * (params->aperture == 7 ? 16.F : 1.F)};
  const float to_levels = 1 / scale.to_counts, units = params->aperture == 3 ? 1024 : 8;
  uint64_t energy = 0;

  if (params->automatic) {
    const Filter blur = blur_of(params);

    find_gradients(s, src, scale, EK_NORM_L1, params);
    for (int i = 0; i < src->width * src->height; i++)
      s->strength[i] = norm_of(s->gx[i], s->gy[i], EK_NORM_L1) * to_levels;
    *stats = ref_choose_precise_thresholds(src, s->strength, per_level, blur.taps[0] + blur.taps[1],
                                           params, before, after);
  }
  find_gradients(s, src, scale, params->norm, params);
  FOR_PIXELS (src) {
    const float gx = s->gx[y * src->width + x], gy = s->gy[y * src->width + x];
    ref_set(&s->magnitude, 0, x, y, bits_of(norm_of(gx, gy, params->norm)));
    ref_set(&s->direction, 0, x, y, direction_of(gx, gy));
  }
  ref_canny_suppress(&s->candidates, &s->magnitude, &s->direction,
                     threshold_bits(stats->low, scale, params),
                     threshold_bits(stats->high, scale, params));

  FOR_PIXELS (src) {
    const int i = y * src->width + x;
    const float magnitude = norm_of(s->gx[i], s->gy[i], params->norm);

    s->strength[i] = params->norm == EK_NORM_L2 ? sqrtf(magnitude) : magnitude;
    ref_set(&s->magnitude, 0, x, y, (uint64_t)(s->strength[i] * to_levels + 0.5F));
    s->gx[i] *= to_levels;
    s->gy[i] *= to_levels;
    energy += (uint64_t)(norm_of(s->gx[i], s->gy[i], EK_NORM_L2) * units + 0.5F);
  }
  s->energy = (double)energy / units;
}
