#include <math.h>
#include <stdlib.h>

#include "canny.h"

enum {
  MAYBE = 127,
  EDGE = 255
};

/* By size / 2. */
static const int gauss[4][7] = {{1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}};
static const int smooth[4][7] = {{0}, {1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
static const int derive[4][7] = {{0}, {-1, 0, 1}, {-1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};

static uint64_t get_or_zero(const EkImage *image, int x, int y)
{
  return x >= 0 && y >= 0 && x < image->width && y < image->height ? ref_get(image, 0, x, y) : 0;
}

static int64_t get_signed(const EkImage *image, int x, int y)
{
  const uint64_t bits = ref_get(image, 0, x, y);
  return image->format.type == EK_SAMPLE_S16 ? (int16_t)bits : (int32_t)bits;
}

static int level_of(const EkImage *src, int c, int x, int y, EkRange range)
{
  const int sample = (int)(ref_get(src, c, x, y) >> src->format.shift);
  if (range.high == 0)
    return ref_clamp(sample >> (ref_depth(&src->format) - 8), 0, 255);
  return ((ref_clamp(sample, range.low, range.high) - range.low) * 255 +
          (range.high - range.low) / 2) /
         (range.high - range.low);
}

static int grey(const EkImage *src, int x, int y, EkRange range)
{
  return (9798 * level_of(src, 0, x, y, range) + 19235 * level_of(src, 1, x, y, range) +
          3735 * level_of(src, 2, x, y, range) + 16384) >>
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
            src->format.rgb && !params->color ? grey(src, x, y, params->range)
                                              : level_of(src, c, x, y, params->range));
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

/* The source as an overlay or a mask shows it. */
static uint32_t shown_sample(const EkImage *src, int c, int x, int y, EkRange range)
{
  const EkFormat *format = &src->format;
  const uint32_t stored = (uint32_t)ref_get(src, c, x, y);
  if (!range.high || c >= (format->rgb ? 3 : 1))
    return stored;

  const bool limited = format->rgb ? src->meaning.range == EK_RGB_LIMITED
                                   : format->n_components > 2 && src->meaning.range != EK_YUV_FULL;
  const int depth = ref_depth(format), black = limited ? 16 << (depth - 8) : 0;
  const int white = limited ? 235 << (depth - 8) : (1 << depth) - 1;
  const float gain = (float)(white - black) / (float)(range.high - range.low);
  const int count = ref_clamp(stored >> format->shift, range.low, range.high) - range.low;
  const float shade = (float)count * gain, rounded = shade + 0.5F;
  return (uint32_t)(black + (int)rounded) << format->shift;
}

static uint64_t painted(const EkImage *dst, const EkImage *src, bool edge, int c, int x, int y,
                        const EkCannyParams *params)
{
  const uint32_t ink = ref_color(&dst->format, edge ? &params->foreground : &params->background, c);
  if (params->output == EK_CANNY_EDGES || (params->output == EK_CANNY_MASK && !edge && c != 3))
    return ink;

  const uint32_t under = shown_sample(src, c, x, y, params->range);
  const double opacity = round(params->opacity * 32768) / 32768;
  if (params->output == EK_CANNY_MASK || !edge)
    return under;
  if (opacity == 1)
    return ink;
  const int shift = dst->format.shift, gap = (int)(ink >> shift) - (int)(under >> shift);
  return under + (int64_t)floor(gap * opacity + 0.5) * (1 << shift);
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
  for (int c = 0; c < dst->format.n_components; c++)
    for (int y = 0; y < ref_height(dst, c); y++)
      for (int x = 0; x < ref_width(dst, c); x++) {
        const bool edge = covers_edge(result, &dst->format.components[c], x, y);
        ref_set(dst, c, x, y,
                params->output <= EK_CANNY_MASK
                    ? painted(dst, src, edge, c, x, y, params)
                    : shaded(&dst->format, (uint32_t)ref_get(result, 0, x, y), c, params));
      }
}

static float strength(const Stages *s, int x, int y)
{
  const int width = s->edges.width;
  return x >= 0 && y >= 0 && x < width && y < s->edges.height ? s->strength[y * width + x] : 0;
}

static void write_points(EkEdgePoint *to, const Stages *s, EkRect region)
{
  FOR_PIXELS (&s->edges) {
    const uint64_t direction = ref_get(&s->direction, 0, x, y);
    const int dx = direction < 90 ? 1 : direction == 90 ? 0 : -1, dy = direction > 0;
    if (!ref_get(&s->edges, 0, x, y))
      continue;

    const float peak = strength(s, x, y);
    const float rise = peak - strength(s, x - dx, y - dy);
    const float fall = peak - strength(s, x + dx, y + dy);
    const float lean = rise - fall, bend = rise + fall, top = bend > 0 ? lean / bend / 2 : 0;
    const float offset = fmaxf(fminf(top, 255.F / 512), -255.F / 512);
    const float across = 0.5F + offset * (float)dx, down = 0.5F + offset * (float)dy;
    *to++ = (EkEdgePoint){(float)(region.x + x) + across, (float)(region.y + y) + down,
                          s->gx[y * region.width + x], s->gy[y * region.width + x]};
  }
}

/* A copy of the components that are read, so that it can start anywhere. */
static EkImage cut_out(const EkImage *src, EkRect region)
{
  EkImage part = {.format = src->format, .width = region.width, .height = region.height};
  part.format.n_components = src->format.rgb ? 3 : 1;
  for (int c = 0; c < part.format.n_components; c++) {
    part.format.components[c] = (EkComponent){.plane = (uint8_t)c, .step = 1};
    part.planes[c] = plane_like(&part, src->format.type).planes[0];
    FOR_PIXELS (&part)
      ref_set(&part, c, x, y, ref_get(src, c, region.x + x, region.y + y));
  }
  return part;
}

static EkRect region_of(const EkImage *src, EkRect asked)
{
  if (!asked.width || !asked.height)
    return (EkRect){0, 0, src->width, src->height};
  const int x = ref_clamp(asked.x, 0, src->width), y = ref_clamp(asked.y, 0, src->height);
  return (EkRect){x, y, ref_clamp((int64_t)asked.x + asked.width, 0, src->width) - x,
                  ref_clamp((int64_t)asked.y + asked.height, 0, src->height) - y};
}

/* Fills all but the edges, in OpenCV's arithmetic. It settles automatic thresholds on the way. */
static void opencv_stages(Stages *s, EkCannyStats *stats, const EkImage *src,
                          const EkCannyParams *params, const EkCannyHistory *before,
                          EkCannyHistory *after)
{
  const EkImage gx = plane_like(src, EK_SAMPLE_S16), gy = plane_like(src, EK_SAMPLE_S16);
  const bool l2 = params->norm == EK_NORM_L2;
  uint64_t energy = 0;

  if (params->automatic)
    *stats = ref_choose_thresholds(src, params, before, after);
  ref_canny_gradients(&gx, &gy, src, params);
  ref_canny_polar(&s->magnitude, &s->direction, &gx, &gy, params->norm);
  ref_canny_suppress(&s->candidates, &s->magnitude, &s->direction,
                     in_magnitude_units(stats->low, params),
                     in_magnitude_units(stats->high, params));
  FOR_PIXELS (src) {
    const double magnitude = (double)ref_get(&s->magnitude, 0, x, y);
    const int i = y * src->width + x;

    energy += norm_of(get_signed(&gx, x, y), get_signed(&gy, x, y), EK_NORM_L2);
    s->gx[i] = (float)get_signed(&gx, x, y);
    s->gy[i] = (float)get_signed(&gy, x, y);
    s->strength[i] = l2 ? sqrtf((float)magnitude) : (float)magnitude;
    ref_set(&s->magnitude, 0, x, y, lround(l2 ? sqrt(magnitude) : magnitude));
  }
  s->energy = (double)energy;
  plane_free(&gx);
  plane_free(&gy);
}

/* Settles the range and the thresholds, and finds the candidates. With no pixels, automatic values
 * are none. */
static EkCannyStats find_candidates(Stages *s, const EkImage *part, EkCannyParams *params)
{
  const EkCannyHistory before = params->history ? *params->history : (EkCannyHistory){{0}};
  const bool empty = !part->width || !part->height;
  const bool precise = params->precision == EK_PRECISION_FULL || params->sigma != 0;
  EkCannyHistory after = {{0}};
  EkCannyStats stats = {0};

  if (params->automatic_range)
    params->range = empty ? (EkRange){0, 0} : ref_choose_range(part, params, &before, &after);
  if (!params->automatic)
    stats = (EkCannyStats){0, fmin(params->low, params->high), fmax(params->low, params->high)};
  if (!empty)
    (precise ? ref_precise_stages : opencv_stages)(s, &stats, part, params, &before, &after);
  if (params->history)
    *params->history = after;
  if (params->range_used)
    *params->range_used =
        params->range.high ? params->range : (EkRange){0, (1 << ref_depth(&part->format)) - 1};
  return stats;
}

/* Each group is flooded from its first pixel, and is marked as seen meanwhile. */
static void remove_short_groups(const EkImage *edges, int least)
{
  const int width = edges->width, seen = 1;
  int *group = allocate((size_t)width * edges->height, sizeof *group);
  uint8_t *pixels = edges->planes[0].data;

  for (int first = 0; first < width * edges->height; first++) {
    int size = 0;

    if (pixels[first] == EDGE)
      pixels[group[size++] = first] = seen;
    for (int i = 0; i < size; i++)
      for (int y = group[i] / width - 1; y <= group[i] / width + 1; y++)
        for (int x = group[i] % width - 1; x <= group[i] % width + 1; x++)
          if (get_or_zero(edges, x, y) == EDGE)
            pixels[group[size++] = y * width + x] = seen;
    for (int i = 0; size < least && i < size; i++)
      pixels[group[i]] = 0;
  }
  FOR_PIXELS (edges)
    pixels[y * width + x] = pixels[y * width + x] ? EDGE : 0;
  free(group);
}

static void draw(const EkImage *dst, const EkImage *src, const Stages *s, EkRect region,
                 const EkCannyParams *params)
{
  const EkImage *by_output[] = {&s->edges,      &s->edges,     &s->edges,
                                &s->candidates, &s->magnitude, &s->direction};
  const EkImage *shown = by_output[params->output], whole = plane_like(dst, shown->format.type);
  const int reach = shown == &s->edges ? params->edge_width / 2 : 0;

  FOR_PIXELS (shown) {
    const uint64_t value = ref_get(shown, 0, x, y);
    for (int j = y - reach; value && j <= y + reach; j++)
      for (int i = x - reach; i <= x + reach; i++)
        if (i >= 0 && j >= 0 && i < region.width && j < region.height)
          ref_set(&whole, 0, region.x + i, region.y + j, value);
  }
  write_output(dst, src, &whole, params);
  plane_free(&whole);
}

EkCannyStats ref_canny(const EkImage *dst, const EkImage *src, const EkCannyParams *given)
{
  EkCannyParams params = *given;
  const EkRect region = region_of(src, params.region);
  const EkImage part = cut_out(src, region);
  const size_t count = (size_t)part.width * part.height;
  float *floats = allocate(3 * count, sizeof *floats);
  Stages s = {.magnitude = plane_like(&part, EK_SAMPLE_U32),
              .direction = plane_like(&part, EK_SAMPLE_U8),
              .candidates = plane_like(&part, EK_SAMPLE_U8),
              .edges = plane_like(&part, EK_SAMPLE_U8),
              .gx = floats,
              .gy = floats + count,
              .strength = floats + 2 * count};
  EkCannyStats stats = find_candidates(&s, &part, &params);

  ref_canny_trace(&s.edges, &s.candidates);
  if (params.min_length)
    remove_short_groups(&s.edges, params.min_length);
  FOR_PIXELS (&part)
    stats.edge_pixels += ref_get(&s.edges, 0, x, y) != 0;
  if (params.sharpness)
    *params.sharpness = count ? s.energy / (double)count : 0;
  if (params.reserve_points && stats.edge_pixels)
    write_points(params.reserve_points(params.user, stats.edge_pixels), &s, region);
  draw(dst, src, &s, region, &params);

  const EkImage *planes[] = {&s.magnitude, &s.direction, &s.candidates, &s.edges, NULL};
  free(floats);
  for (const EkImage **plane = planes; *plane; plane++)
    plane_free(*plane);
  for (int c = 0; c < part.format.n_components; c++)
    free(part.planes[c].data);
  return stats;
}
