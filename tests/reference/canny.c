#include <math.h>
#include <stdlib.h>

#include "reference.h"

enum {
  MAYBE = 127,
  EDGE = 255
};

/* By size / 2. */
static const int gauss[4][7] = {{1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}};
static const int smooth[4][7] = {{0}, {1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
static const int derive[4][7] = {{0}, {-1, 0, 1}, {-1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};

#define FOR_PIXELS(image)                                                                          \
  for (int y = 0; y < (image)->height; y++)                                                        \
    for (int x = 0; x < (image)->width; x++)

static void *allocate(size_t count, size_t size)
{
  void *memory = calloc(count, size);
  if (!memory)
    abort();
  return memory;
}

static EkImage plane_like(const EkImage *image, EkSampleType type)
{
  const ptrdiff_t stride = (ptrdiff_t)image->width * ref_sample_size(type);
  return (EkImage){.format = {.type = type, .n_components = 1, .components = {{.step = 1}}},
                   .width = image->width,
                   .height = image->height,
                   .planes = {{allocate(image->height, stride), stride}}};
}

static void plane_free(const EkImage *image)
{
  free(image->planes[0].data);
}

static uint64_t get_or_zero(const EkImage *image, int x, int y)
{
  return x >= 0 && y >= 0 && x < image->width && y < image->height ? ref_get(image, 0, x, y) : 0;
}

static int64_t get_signed(const EkImage *image, int x, int y)
{
  const uint64_t bits = ref_get(image, 0, x, y);
  return image->format.type == EK_SAMPLE_S16 ? (int16_t)bits : (int32_t)bits;
}

static int top_bits(const EkImage *src, int c, int x, int y)
{
  const uint64_t top = ref_get(src, c, x, y) >> (src->format.shift + ref_depth(&src->format) - 8);
  return top > 255 ? 255 : (int)top;
}

static int grey(const EkImage *src, int x, int y)
{
  return (9798 * top_bits(src, 0, x, y) + 19235 * top_bits(src, 1, x, y) +
          3735 * top_bits(src, 2, x, y) + 16384) >>
         15;
}

typedef struct {
  const int *across, *down;
  int radius;
  EkBorderMode mode;
  int constant;
} Filter;

static int correlate(const EkImage *plane, Filter filter, int x, int y)
{
  const uint8_t *samples = plane->planes[0].data;
  int sum = 0;
  for (int j = 0; j <= 2 * filter.radius; j++) {
    const int sy = ref_border_index(y + j - filter.radius, plane->height, filter.mode);
    for (int i = 0; i <= 2 * filter.radius; i++) {
      const int sx = ref_border_index(x + i - filter.radius, plane->width, filter.mode);
      sum += filter.across[i] * filter.down[j] *
             (sx < 0 || sy < 0 ? filter.constant : samples[sy * plane->planes[0].stride + sx]);
    }
  }
  return sum;
}

/* What the gradient is taken of: one component or grey, in 8 bits, blurred. */
static EkImage channel(const EkImage *src, int c, const EkCannyParams *params)
{
  static const int scales[] = {1, 16, 256, 4096};
  const int radius = params->blur / 2, scale = scales[radius];
  const Filter blur = {gauss[radius], gauss[radius], radius, EK_BORDER_REFLECT101, 0};
  const EkImage sharp = plane_like(src, EK_SAMPLE_U8), blurred = plane_like(src, EK_SAMPLE_U8);

  FOR_PIXELS (src)
    ref_set(&sharp, 0, x, y,
            src->format.rgb && !params->color ? grey(src, x, y) : top_bits(src, c, x, y));
  FOR_PIXELS (src)
    ref_set(&blurred, 0, x, y, (correlate(&sharp, blur, x, y) + scale / 2) / scale);
  plane_free(&sharp);
  return blurred;
}

static int sobel(const EkImage *plane, bool along_x, int x, int y, const EkCannyParams *params)
{
  const int r = params->aperture / 2;
  const Filter filter = {along_x ? derive[r] : smooth[r], along_x ? smooth[r] : derive[r], r,
                         params->border_mode, params->border_value};
  const int sum = correlate(plane, filter, x, y);
  return params->aperture == 7 ? (int)nearbyint(sum / 16.0) : sum;
}

static uint64_t norm_of(int64_t gx, int64_t gy, EkNorm norm)
{
  return norm == EK_NORM_L2 ? (uint64_t)(gx * gx) + (uint64_t)(gy * gy)
                            : (uint64_t)(llabs(gx) + llabs(gy));
}

void ref_canny_gradients(const EkImage *gx, const EkImage *gy, const EkImage *src,
                         const EkCannyParams *params)
{
  const int first = params->color ? 2 : 0;
  for (int c = first; c >= 0; c--) {
    const EkImage plane = channel(src, c, params);
    FOR_PIXELS (src) {
      const int dx = sobel(&plane, true, x, y, params), dy = sobel(&plane, false, x, y, params);
      if (c == first || norm_of(dx, dy, params->norm) >
                            norm_of(get_signed(gx, x, y), get_signed(gy, x, y), params->norm)) {
        ref_set(gx, 0, x, y, (uint64_t)dx);
        ref_set(gy, 0, x, y, (uint64_t)dy);
      }
    }
    plane_free(&plane);
  }
}

static int direction_of(int64_t gx, int64_t gy)
{
  if ((gx == 0 && gy == 0) || 32768 * llabs(gy) < 13573 * llabs(gx))
    return 0;
  if (32768 * llabs(gy) > 79109 * llabs(gx))
    return 90;
  return (gx < 0) == (gy < 0) ? 45 : 135;
}

void ref_canny_polar(const EkImage *magnitude, const EkImage *direction, const EkImage *gx,
                     const EkImage *gy, EkNorm norm)
{
  FOR_PIXELS (gx) {
    ref_set(magnitude, 0, x, y, norm_of(get_signed(gx, x, y), get_signed(gy, x, y), norm));
    ref_set(direction, 0, x, y, direction_of(get_signed(gx, x, y), get_signed(gy, x, y)));
  }
}

static bool is_peak(const EkImage *magnitude, uint64_t direction, int x, int y)
{
  const uint64_t m = ref_get(magnitude, 0, x, y);
  switch (direction) {
  case 0:
    return m > get_or_zero(magnitude, x - 1, y) && m >= get_or_zero(magnitude, x + 1, y);
  case 90:
    return m > get_or_zero(magnitude, x, y - 1) && m >= get_or_zero(magnitude, x, y + 1);
  case 45:
    return m > get_or_zero(magnitude, x - 1, y - 1) && m > get_or_zero(magnitude, x + 1, y + 1);
  default:
    return m > get_or_zero(magnitude, x + 1, y - 1) && m > get_or_zero(magnitude, x - 1, y + 1);
  }
}

void ref_canny_suppress(const EkImage *candidates, const EkImage *magnitude,
                        const EkImage *direction, uint64_t low, uint64_t high)
{
  FOR_PIXELS (magnitude) {
    const uint64_t m = ref_get(magnitude, 0, x, y);
    const bool peak = is_peak(magnitude, ref_get(direction, 0, x, y), x, y);
    ref_set(candidates, 0, x, y, peak && m > high ? EDGE : peak && m > low ? MAYBE : 0);
  }
}

void ref_canny_trace(const EkImage *edges, const EkImage *candidates)
{
  const int width = edges->width;
  int *stack = allocate((size_t)width * edges->height, sizeof *stack), depth = 0;

  FOR_PIXELS (edges) {
    const bool strong = ref_get(candidates, 0, x, y) == EDGE;
    ref_set(edges, 0, x, y, strong ? EDGE : 0);
    if (strong)
      stack[depth++] = y * width + x;
  }
  while (depth > 0) {
    const int at = stack[--depth];
    for (int y = at / width - 1; y <= at / width + 1; y++)
      for (int x = at % width - 1; x <= at % width + 1; x++)
        if (get_or_zero(candidates, x, y) == MAYBE && !ref_get(edges, 0, x, y)) {
          ref_set(edges, 0, x, y, EDGE);
          stack[depth++] = y * width + x;
        }
  }
  free(stack);
}

static int compare(const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}

static int larger(int a, int b)
{
  return a > b ? a : b;
}

/* From the L1 magnitudes on up to 32 evenly spaced rows. */
static void choose_thresholds(const EkImage *src, const EkCannyParams *params, EkCannyStats *stats)
{
  static const int floors[] = {0, 16, 192, 160};
  const EkImage gx = plane_like(src, EK_SAMPLE_S16), gy = plane_like(src, EK_SAMPLE_S16);
  EkCannyParams l1 = *params;
  l1.norm = EK_NORM_L1;
  ref_canny_gradients(&gx, &gy, src, &l1);

  const int rows = src->height < 32 ? src->height : 32, grain = params->aperture == 3 ? 2 : 24;
  int *samples = allocate((size_t)rows * src->width, sizeof *samples), n = 0;
  for (int row = 0; row < rows; row++)
    for (int x = 0, y = (2 * row + 1) * src->height / (2 * rows); x < src->width; x++)
      samples[n++] =
          (int)norm_of(get_signed(&gx, x, y), get_signed(&gy, x, y), EK_NORM_L1) / grain * grain;
  qsort(samples, n, sizeof *samples, compare);

  int high = larger(samples[n * 9 / 10], 3 * samples[n / 2]);
  high = larger(params->norm == EK_NORM_L2 ? high * 4 / 5 : high, floors[params->aperture / 2]);
  const int low = high * 2 / 5, unit = params->aperture == 7 ? 16 : 1;
  stats->low = low * unit;
  stats->high = high * unit;
  free(samples);
  plane_free(&gx);
  plane_free(&gy);
}

static uint64_t in_magnitude_units(double threshold, const EkCannyParams *params)
{
  threshold = fmin(threshold / (params->aperture == 7 ? 16 : 1), 32767);
  return (uint64_t)(params->norm == EK_NORM_L2 ? threshold * threshold : threshold);
}

static bool covers_edge(const EkImage *edges, const EkComponent *component, int x, int y)
{
  for (int j = y << component->shift_y; j < (y + 1) << component->shift_y; j++)
    for (int i = x << component->shift_x; i < (x + 1) << component->shift_x; i++)
      if (get_or_zero(edges, i, j))
        return true;
  return false;
}

static uint64_t painted(const EkImage *dst, const EkImage *src, bool edge, int c, int x, int y,
                        const EkCannyParams *params)
{
  if ((params->output == EK_CANNY_OVERLAY && !edge) ||
      (params->output == EK_CANNY_MASK && (edge || c == 3)))
    return ref_get(src, c, x, y);
  return ref_color(&dst->format, edge ? &params->foreground : &params->background, c);
}

static uint64_t shaded(const EkFormat *format, uint32_t level, int c, const EkCannyParams *params)
{
  if (format->n_components == 1)
    return ref_color(format, &(EkColor){.u = {level}}, 0);
  const uint32_t weight = level > 255 ? 255 : level;
  const uint32_t white = ref_color(format, &params->foreground, c) >> format->shift;
  const uint32_t black = ref_color(format, &params->background, c) >> format->shift;
  return (white * weight + black * (255 - weight) + 127) / 255 << format->shift;
}

/* `result` is the edges, or the levels that the output shows. */
static void write_output(const EkImage *dst, const EkImage *src, const EkImage *result,
                         const EkCannyParams *params)
{
  const bool root = params->output == EK_CANNY_MAGNITUDE && params->norm == EK_NORM_L2;
  for (int c = 0; c < dst->format.n_components; c++)
    for (int y = 0; y < ref_height(dst, c); y++)
      for (int x = 0; x < ref_width(dst, c); x++) {
        const double level = (double)ref_get(result, 0, x, y);
        const bool edge = covers_edge(result, &dst->format.components[c], x, y);
        ref_set(
            dst, c, x, y,
            params->output <= EK_CANNY_MASK
                ? painted(dst, src, edge, c, x, y, params)
                : shaded(&dst->format, (uint32_t)lround(root ? sqrt(level) : level), c, params));
      }
}

EkCannyStats ref_canny(const EkImage *dst, const EkImage *src, const EkCannyParams *params)
{
  EkCannyStats stats = {0, fmin(params->low, params->high), fmax(params->low, params->high)};
  if (params->automatic)
    choose_thresholds(src, params, &stats);

  const EkImage gx = plane_like(src, EK_SAMPLE_S16), gy = plane_like(src, EK_SAMPLE_S16);
  const EkImage magnitude = plane_like(src, EK_SAMPLE_U32),
                direction = plane_like(src, EK_SAMPLE_U8);
  const EkImage candidates = plane_like(src, EK_SAMPLE_U8), edges = plane_like(src, EK_SAMPLE_U8);
  ref_canny_gradients(&gx, &gy, src, params);
  ref_canny_polar(&magnitude, &direction, &gx, &gy, params->norm);
  ref_canny_suppress(&candidates, &magnitude, &direction, in_magnitude_units(stats.low, params),
                     in_magnitude_units(stats.high, params));
  ref_canny_trace(&edges, &candidates);
  FOR_PIXELS (&edges)
    stats.edge_pixels += ref_get(&edges, 0, x, y) != 0;

  const EkImage *by_output[] = {&edges, &edges, &edges, &candidates, &magnitude, &direction};
  write_output(dst, src, by_output[params->output], params);

  const EkImage *planes[] = {&gx, &gy, &magnitude, &direction, &candidates, &edges, NULL};
  for (const EkImage **plane = planes; *plane; plane++)
    plane_free(*plane);
  return stats;
}
