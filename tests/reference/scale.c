/* Conversion, scaling and placing, each on whole planes of doubles. */
#include <math.h>
#include <stdlib.h>

#include "reference.h"

enum {
  SPLINE = EK_FILTER_OPENCV_LINEAR + 1,
};

typedef struct {
  int width, height;
  double *at;
} Plane;

#define AT(plane, x, y) (plane).at[(size_t)(y) * (plane).width + (x)]
#define FOR_PIXELS(plane)                                                                          \
  for (int y = 0; y < (plane)->height; y++)                                                        \
    for (int x = 0; x < (plane)->width; x++)

static Plane plane_new(int width, int height)
{
  const Plane plane = {width, height, calloc((size_t)width * height, sizeof(double))};
  if (!plane.at)
    abort();
  return plane;
}

static double clamp(double value, double low, double high)
{
  return fmin(fmax(value, low), high);
}

static int shrunk(int size, int shift)
{
  return ((size - 1) >> shift) + 1;
}

/* Conversion =================================================================================== */

static bool has_alpha(const EkImage *image)
{
  return image->format.n_components == 4 && image->meaning.alpha != EK_ALPHA_NONE;
}

static bool is_one_field(const EkImage *image)
{
  return image->meaning.fields == EK_FIELDS_TOP || image->meaning.fields == EK_FIELDS_BOTTOM;
}

static bool is_converted(const EkPicture *picture, const EkImage *dst)
{
  const EkFormat *from = &picture->source->format, *to = &dst->format;
  bool same = from->type == to->type && from->rgb == to->rgb && ref_depth(from) == ref_depth(to) &&
              from->n_components == to->n_components &&
              has_alpha(picture->source) == has_alpha(dst);

  for (int c = 0; same && c < to->n_components; c++) {
    const EkComponent a = from->components[c], b = to->components[c];
    same = a.plane == b.plane && a.offset == b.offset && a.step == b.step &&
           a.shift_x == b.shift_x && a.shift_y == b.shift_y;
  }
  return !same;
}

static int sample_at(const EkImage *src, int c, int x, int y)
{
  const EkComponent *component = &src->format.components[c];
  const uint64_t bits = ref_get(src, c, x >> component->shift_x, y >> component->shift_y);
  return (int)fmin((double)(bits >> src->format.shift), (1 << ref_depth(&src->format)) - 1);
}

static int as_level(int sample, int black, int white)
{
  return (int)clamp(floor((sample - black) * 255.0 / (white - black) + 0.5), 0, 255);
}

static int level_at(const EkImage *src, int c, int x, int y)
{
  return as_level(sample_at(src, c, x, y), 0, (1 << ref_depth(&src->format)) - 1);
}

/* Deep samples are taken as 15 bits, with weights of 13. */
static int from_yuv(const EkPicture *picture, int c, int y, int u, int v)
{
  static const double reds[] = {0.299, 0.2126, 0.2627, 0.212, 0.30};
  static const double blues[] = {0.114, 0.0722, 0.0593, 0.087, 0.11};
  const EkMeaning *meaning = &picture->source->meaning;
  const bool full = meaning->range == EK_YUV_FULL;
  const double kr = reds[meaning->matrix], kb = blues[meaning->matrix], kg = 1 - kr - kb;
  const int depth = ref_depth(&picture->source->format);
  const double whole = ldexp(255, depth - 8) / ((1 << depth) - 1), unit = depth > 8 ? 128 : 1;
  const double red = 2 * (1 - kr) * (full ? whole : 255.0 / 224);
  const double blue = 2 * (1 - kb) * (full ? whole : 255.0 / 224),
               luma = full ? whole : 255.0 / 219;
  const double exact[3][3] = {
      {luma, 0, red}, {luma, -blue * kb / kg, -red * kr / kg}, {luma, blue, 0}};
  const double opencv[3][3] = {
      {1220542, 0, 1673527}, {1220542, -409993, -852492}, {1220542, 2116026, 0}};
  const int given[3] = {!full && depth == 8 && y < 16 ? 16 : y, u, v},
            zeros[3] = {full ? 0 : 16, 128, 128};
  const bool is_opencvs = depth == 8 && !full && kr == 0.299 && kb == 0.114;
  double sum = 1 << 19;

  for (int i = 0; i < 3; i++)
    sum += (floor(ldexp(given[i], 8 - depth) * unit) - zeros[i] * unit) *
           (is_opencvs ? opencv[c][i] : rint(exact[c][i] * (1 << 20) / unit));
  return (int)clamp(floor(sum / (1 << 20)), 0, 255);
}

static int converted_sample(const EkPicture *picture, const EkImage *dst, int c, int x, int y)
{
  const EkFormat *to = &dst->format;
  const EkImage *src = picture->source;
  const int n = src->format.n_components;

  if (c == 3)
    return has_alpha(src) && has_alpha(dst) ? level_at(src, 3, x, y) : 255;
  if (n < 3)
    return level_at(src, 0, x, y);
  if (src->format.rgb)
    return to->rgb ? level_at(src, c, x, y)
                   : (9798 * level_at(src, 0, x, y) + 19235 * level_at(src, 1, x, y) +
                      3735 * level_at(src, 2, x, y) + 16384) >>
                         15;

  const int luma = sample_at(src, 0, x, y), extra_bits = ref_depth(&src->format) - 8;
  if (to->rgb)
    return from_yuv(picture, c, luma, sample_at(src, 1, x, y), sample_at(src, 2, x, y));
  if (extra_bits == 0)
    return from_yuv(picture, 0, luma, 128, 128);
  return src->meaning.range == EK_YUV_FULL ? level_at(src, 0, x, y)
                                           : as_level(luma, 16 << extra_bits, 235 << extra_bits);
}

/* A component of `from` in the format of `dst`, with its bits as they are stored. */
static Plane read_component(const EkPicture *picture, const EkImage *dst, int c)
{
  const EkFormat *to = &dst->format;
  const EkRect from = picture->from;
  const int across = to->components[c].shift_x, down = to->components[c].shift_y;
  const Plane plane = plane_new(shrunk(from.width, across), shrunk(from.height, down));

  FOR_PIXELS (&plane)
    AT(plane, x, y) =
        is_converted(picture, dst)
            ? converted_sample(picture, dst, c, from.x + x, from.y + y)
            : (double)ref_get(picture->source, c, (from.x >> across) + x, (from.y >> down) + y);
  return plane;
}

/* Scaling ====================================================================================== */

typedef struct {
  int filter;
  bool deep;
  bool across;
  double lead; /* times (1 - s) */
} Pass;

static double sinc(double x)
{
  return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double kernel(int filter, double x)
{
  switch (filter) {
  case EK_FILTER_LINEAR:
    return fmax(1 - x, 0);
  case EK_FILTER_CUBIC:
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
  case EK_FILTER_LANCZOS:
    return x < 3 ? sinc(x) * sinc(x / 3) : 0;
  default:
    return x < 1 ? (3 * x - 6) * x * x + 4 : x < 2 ? (2 - x) * (2 - x) * (2 - x) : 0;
  }
}

typedef struct {
  int first, end;
  double *weights; /* by sample */
} Taps;

/* Those of result i of m, from n samples. */
static void find_taps(Taps *taps, int n, int m, int i, const Pass *pass)
{
  const int filter = pass->filter;
  const double s = (double)n / m, stretch = fmax(s, 1),
               centre = (i + 0.5) * s + pass->lead * (1 - s);
  const double reach = stretch * (filter == EK_FILTER_LINEAR    ? 1
                                  : filter == EK_FILTER_LANCZOS ? 3
                                                                : 2);
  double total = 0;

  taps->first = (int)fmax(centre - reach + 0.5, 0);
  taps->end = (int)fmin(centre + reach + 0.5, n);
  for (int k = taps->first; k < taps->end; k++)
    total += taps->weights[k] = kernel(filter, fabs((k - centre + 0.5) * (1 / stretch)));
  for (int k = taps->first; k < taps->end; k++) {
    const double weight = taps->weights[k] / total;
    taps->weights[k] = pass->deep ? weight : round(weight * (1 << 22));
  }
}

/* From samples that lie `step` apart. */
static double smooth(const double *samples, size_t step, const Taps *taps, const Pass *pass)
{
  double sum = 0;
  for (int k = taps->first; k < taps->end; k++)
    sum += taps->weights[k] * samples[k * step];
  return pass->deep ? sum : clamp(floor(sum / (1 << 22) + 0.5), 0, 255);
}

static double blend(const double *samples, size_t step, int n, int m, int i, const Pass *pass)
{
  const double exact = (i + 0.5) * (1 / ((double)m / n)) - 0.5 + pass->lead * (1 - (double)n / m);
  const double centre = pass->deep ? clamp(exact, 0, n - 1) : (float)exact, first = floor(centre);
  const double a = samples[(size_t)clamp(first, 0, n - 1) * step];
  const double b = samples[(size_t)clamp(first + 1, 0, n - 1) * step];

  if (pass->deep)
    return (1 - (centre - first)) * a + (centre - first) * b;
  const float part =
      pass->across && (first < 0 || first >= n - 1) ? 0 : (float)centre - (float)first;
  const double ka = rintf((1 - part) * 2048), kb = rintf(part * 2048);
  if (pass->across)
    return floor((a * ka + b * kb) / 16);
  return floor((floor(a * ka / 65536) + floor(b * kb / 65536) + 2) / 4);
}

/* Frees `in`. */
static Plane resize_axis(Plane in, int m, const Pass *pass)
{
  const int n = pass->across ? in.width : in.height;
  const size_t step = pass->across ? 1 : in.width;
  const Plane out = plane_new(pass->across ? m : in.width, pass->across ? in.height : m);
  const double s = (double)n / m;
  double centre = s / 2 + pass->lead * (1 - s);
  Taps taps = {.weights = plane_new(n, 1).at};

  for (int i = 0; i < m; i++) {
    find_taps(&taps, n, m, i, pass);
    for (int other = 0; other < (pass->across ? in.height : in.width); other++) {
      const double *samples = pass->across ? &AT(in, 0, other) : &AT(in, other, 0);
      double *result = pass->across ? &AT(out, i, other) : &AT(out, other, i);

      if (pass->filter == EK_FILTER_NEAREST)
        *result = samples[(size_t)clamp(centre, 0, n - 1) * step];
      else if (pass->filter == EK_FILTER_OPENCV_NEAREST)
        *result = samples[(size_t)fmin(i * (1 / ((double)m / n)), n - 1) * step];
      else if (pass->filter == EK_FILTER_OPENCV_LINEAR)
        *result = blend(samples, step, n, m, i, pass);
      else
        *result = m == n ? samples[i * step] : smooth(samples, step, &taps, pass);
    }
    centre += s;
  }
  free(taps.weights);
  free(in.at);
  return out;
}

/* Frees `in`. Deep samples go down first, which shows only in a double's last bits. */
static Plane resize(Plane in, const EkPicture *picture, const EkFormat *format, int c, int filter)
{
  const int shift_x = format->components[c].shift_x, shift_y = format->components[c].shift_y;
  const int width = shrunk(picture->to.width, shift_x),
            height = shrunk(picture->to.height, shift_y);
  const EkChromaSite site = picture->source->meaning.chroma_site;
  const bool is_field = is_one_field(picture->source);
  Pass across = {filter, format->type != EK_SAMPLE_U8, true, 0}, down = across;

  down.across = false;
  if (site == EK_CHROMA_LEFT || site == EK_CHROMA_TOP_LEFT)
    across.lead = 0.5 - 0.5 / (1 << shift_x);
  if ((site == EK_CHROMA_TOP || site == EK_CHROMA_TOP_LEFT) && shift_y)
    down.lead = is_field ? 0.125 : 0.25;
  if (is_field)
    down.lead += picture->source->meaning.fields == EK_FIELDS_TOP ? 0.25 : -0.25;
  return across.deep ? resize_axis(resize_axis(in, height, &down), width, &across)
                     : resize_axis(resize_axis(in, width, &across), height, &down);
}

/* For each sample of a component, the largest alpha of its pixels. */
static Plane read_alpha(const EkPicture *picture, const EkImage *dst, int c)
{
  const EkFormat *format = &dst->format;
  const int across = format->components[c].shift_x, down = format->components[c].shift_y;
  const Plane all = read_component(picture, dst, 3);
  const Plane alpha = plane_new(shrunk(all.width, across), shrunk(all.height, down));

  FOR_PIXELS (&all) {
    double *largest = &AT(alpha, x >> across, y >> down);
    *largest = fmax(*largest, floor(AT(all, x, y) / (1 << format->shift)));
  }
  free(all.at);
  return alpha;
}

/* Frees `plane`. */
static Plane resize_by_alpha(Plane plane, const EkPicture *picture, const EkImage *dst, int c,
                             int filter)
{
  const EkFormat *format = &dst->format;
  const bool deep = format->type != EK_SAMPLE_U8;
  const double neutral = format->rgb || c == 0 ? 0 : 1 << (ref_depth(format) - 1);
  Plane alpha = read_alpha(picture, dst, c);

  FOR_PIXELS (&plane) {
    const double product = (AT(plane, x, y) - neutral) * AT(alpha, x, y);
    AT(plane, x, y) = deep ? product : neutral + round(product / 255);
  }
  plane = resize(plane, picture, format, c, filter);
  alpha = resize(alpha, picture, format, c, filter);
  FOR_PIXELS (&plane) {
    const double value = AT(plane, x, y), weight = AT(alpha, x, y);
    if (deep)
      AT(plane, x, y) = neutral + (weight >= 0.5 ? value / weight : 0);
    else if (weight > 0)
      AT(plane, x, y) = neutral + trunc((value - neutral) * 255 / weight);
  }
  free(alpha.at);
  return plane;
}

static Plane scaled_component(const EkPicture *picture, const EkImage *dst, int c, int filter)
{
  const EkFormat *format = &dst->format;
  Plane plane = read_component(picture, dst, c);
  const bool weighted = has_alpha(dst) && c < 3 && filter != EK_FILTER_OPENCV_LINEAR &&
                        picture->source->meaning.alpha == EK_ALPHA_STRAIGHT;

  if (plane.width == shrunk(picture->to.width, format->components[c].shift_x) &&
      plane.height == shrunk(picture->to.height, format->components[c].shift_y))
    return plane;
  if (filter == EK_FILTER_NEAREST || filter == EK_FILTER_OPENCV_NEAREST)
    return resize(plane, picture, format, c, filter);

  FOR_PIXELS (&plane)
    AT(plane, x, y) = floor(AT(plane, x, y) / (1 << format->shift));
  plane = weighted ? resize_by_alpha(plane, picture, dst, c, filter)
                   : resize(plane, picture, format, c, filter);
  FOR_PIXELS (&plane)
    AT(plane, x, y) =
        floor(clamp(AT(plane, x, y), 0, (1 << ref_depth(format)) - 1) + 0.5) * (1 << format->shift);
  return plane;
}

/* Placing ====================================================================================== */

/* Which of a component's samples count on one axis, and where the first of them lies. */
typedef struct {
  int skipped, count, place;
} Part;

static Part part_of(int start, int size, int window_start, int window_size, int shift)
{
  const int first = window_size ? (int)fmax(start, window_start) : start;
  const int end = window_size ? (int)fmin(start + size, window_start + window_size) : start + size;

  return (Part){(first >> shift) - (start >> shift), end > first ? shrunk(end - first, shift) : 0,
                first >> shift};
}

/* With no `border`, only the picture is written. */
static void place(const EkImage *dst, const EkPicture *picture, int filter,
                  const EkScaleParams *border)
{
  const EkRect to = picture->to, window = picture->window;

  for (int c = 0; c < dst->format.n_components; c++) {
    const EkComponent *own = &dst->format.components[c];
    const Plane plane = scaled_component(picture, dst, c, filter);
    const Plane canvas = {ref_width(dst, c), ref_height(dst, c), NULL};
    const Part across = part_of(to.x, to.width, window.x, window.width, own->shift_x);
    const Part down = part_of(to.y, to.height, window.y, window.height, own->shift_y);
    const EkBorderMode mode =
        border && across.count && down.count ? border->border_mode : EK_BORDER_CONSTANT;

    FOR_PIXELS (&canvas) {
      const int column = ref_border_index(x - across.place, across.count, mode);
      const int row = ref_border_index(y - down.place, down.count, mode);

      if (column >= 0 && row >= 0)
        ref_set(dst, c, x, y, (uint64_t)AT(plane, across.skipped + column, down.skipped + row));
      else if (border)
        ref_set(dst, c, x, y, ref_color(&dst->format, &border->border_color, c));
    }
    free(plane.at);
  }
}

static int cells_on(int side, int longer, int shift)
{
  return (int)ceil(32.0 * side / longer / (1 << shift)) << shift;
}

static void place_backdrop(const EkImage *dst, EkPicture picture)
{
  const EkComponent *chroma = &dst->format.components[dst->format.n_components > 1];
  const int rows = is_one_field(picture.source) ? 2 * dst->height : dst->height;
  const int longer = rows > dst->width ? rows : dst->width;
  const int64_t wide = (int64_t)dst->width * picture.to.height;
  const int64_t tall = (int64_t)dst->height * picture.to.width;
  const EkRect from = picture.from;
  uint16_t memory[4][32][4 * 32];
  EkImage cells = {dst->format, cells_on(dst->width, longer, chroma->shift_x),
                   cells_on(rows, longer, chroma->shift_y), .meaning = picture.source->meaning};

  if (!has_alpha(dst) || !has_alpha(picture.source))
    cells.meaning.alpha = dst->meaning.alpha;
  for (int p = 0; p < 4; p++)
    cells.planes[p] = (EkPlane){memory[p], sizeof memory[p][0]};
  picture.from.width = (int)clamp(floor((double)(from.width * wide) / tall), 1, from.width);
  picture.from.height = (int)clamp(floor((double)(from.height * tall) / wide), 1, from.height);
  picture.from.x += (from.width - picture.from.width) / 2 >> chroma->shift_x << chroma->shift_x;
  picture.from.y += (from.height - picture.from.height) / 2 >> chroma->shift_y << chroma->shift_y;
  picture.to = (EkRect){0, 0, cells.width, cells.height};
  picture.window = (EkRect){0};
  place(&cells, &picture, EK_FILTER_LINEAR, NULL);

  const EkPicture blurred = {&cells, picture.to, .to = {0, 0, dst->width, dst->height}};
  place(dst, &blurred, SPLINE, NULL);
}

void ref_scale(const EkImage *dst, const EkPicture *picture, const EkScaleParams *params)
{
  if (!picture->source) {
    ref_copy_with_border(dst, NULL, 0, 0,
                         &(EkBorderParams){params->border_mode, params->border_color});
    return;
  }
  if (params->backdrop)
    place_backdrop(dst, *picture);
  place(dst, picture, (int)params->filter, params->backdrop ? NULL : params);
}
