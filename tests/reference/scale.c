/* Turning, scaling and placing, each on whole planes of doubles. */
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

/* Reading ====================================================================================== */

static bool is_one_field(const EkImage *image)
{
  return image->meaning.fields == EK_FIELDS_TOP || image->meaning.fields == EK_FIELDS_BOTTOM;
}

static bool turns_a_quarter(const EkImage *image)
{
  const EkOrientation turn = image->meaning.orientation;
  return turn == EK_ORIENTATION_ROTATE_90 || turn == EK_ORIENTATION_ROTATE_270 ||
         turn == EK_ORIENTATION_TRANSPOSE || turn == EK_ORIENTATION_TRANSVERSE;
}

static EkFields upright_fields(const EkImage *image)
{
  const EkOrientation turn = image->meaning.orientation;

  if (!is_one_field(image) || turns_a_quarter(image))
    return EK_FIELDS_NONE;
  if (turn == EK_ORIENTATION_FLIP || turn == EK_ORIENTATION_ROTATE_180)
    return image->meaning.fields == EK_FIELDS_TOP ? EK_FIELDS_BOTTOM : EK_FIELDS_TOP;
  return image->meaning.fields;
}

/* Frees `in`. */
static Plane turned(Plane in, const EkImage *source)
{
  const Plane out =
      turns_a_quarter(source) ? plane_new(in.height, in.width) : plane_new(in.width, in.height);

  FOR_PIXELS (&in) {
    const int right = in.width - 1 - x, below = in.height - 1 - y;
    const int places[][2] = {[EK_ORIENTATION_UPRIGHT] = {x, y},
                             [EK_ORIENTATION_ROTATE_90] = {below, x},
                             [EK_ORIENTATION_ROTATE_180] = {right, below},
                             [EK_ORIENTATION_ROTATE_270] = {y, right},
                             [EK_ORIENTATION_MIRROR] = {right, y},
                             [EK_ORIENTATION_FLIP] = {x, below},
                             [EK_ORIENTATION_TRANSPOSE] = {y, x},
                             [EK_ORIENTATION_TRANSVERSE] = {below, right}};
    const int *to = places[source->meaning.orientation];

    AT(out, to[0], to[1]) = AT(in, x, y);
  }
  free(in.at);
  return out;
}

/* A picture, and what it is drawn with. */
typedef struct {
  EkPicture picture;
  int filter;
  const EkColor *ground;
  EkBorderMode mode;
} Drawing;

/* A component of `from` in the format of `dst`, not yet turned, with its bits as they are stored.
 */
static Plane read_component(const Drawing *drawing, const EkImage *dst, int c)
{
  const EkRect from = drawing->picture.from;
  const int across = dst->format.components[c].shift_x, down = dst->format.components[c].shift_y;
  const Plane plane = plane_new(shrunk(from.width, across), shrunk(from.height, down));

  FOR_PIXELS (&plane)
    AT(plane, x, y) = ref_converted(&drawing->picture, dst, drawing->ground, c,
                                    from.x + (x << across), from.y + (y << down));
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
  const EkFields field = upright_fields(picture->source);
  Pass across = {filter, format->type != EK_SAMPLE_U8, true, 0}, down = across;

  down.across = false;
  if (site == EK_CHROMA_LEFT || site == EK_CHROMA_TOP_LEFT)
    across.lead = 0.5 - 0.5 / (1 << shift_x);
  if ((site == EK_CHROMA_TOP || site == EK_CHROMA_TOP_LEFT) && shift_y)
    down.lead = field ? 0.125 : 0.25;
  if (field)
    down.lead += field == EK_FIELDS_TOP ? 0.25 : -0.25;
  return across.deep ? resize_axis(resize_axis(in, height, &down), width, &across)
                     : resize_axis(resize_axis(in, width, &across), height, &down);
}

/* For each sample of a component, the largest alpha of its pixels. */
static Plane read_alpha(const Drawing *drawing, const EkImage *dst, int c)
{
  const EkFormat *format = &dst->format;
  const int across = format->components[c].shift_x, down = format->components[c].shift_y;
  const Plane all = read_component(drawing, dst, 3);
  const Plane alpha = plane_new(shrunk(all.width, across), shrunk(all.height, down));

  FOR_PIXELS (&all) {
    double *largest = &AT(alpha, x >> across, y >> down);
    *largest = fmax(*largest, floor(AT(all, x, y) / (1 << format->shift)));
  }
  free(all.at);
  return turned(alpha, drawing->picture.source);
}

/* Frees `plane`. */
static Plane resize_by_alpha(Plane plane, const Drawing *drawing, const EkImage *dst, int c)
{
  const EkPicture *picture = &drawing->picture;
  const int filter = drawing->filter;
  const EkFormat *format = &dst->format;
  const bool deep = format->type != EK_SAMPLE_U8;
  const double neutral = format->rgb || c == 0 ? 0 : 1 << (ref_depth(format) - 1);
  Plane alpha = read_alpha(drawing, dst, c);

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

/* Oriented crops =============================================================================== */

/* From the upright axes to the stored ones. */
static const double turns[][2][2] = {[EK_ORIENTATION_UPRIGHT] = {{1, 0}, {0, 1}},
                                     [EK_ORIENTATION_ROTATE_90] = {{0, 1}, {-1, 0}},
                                     [EK_ORIENTATION_ROTATE_180] = {{-1, 0}, {0, -1}},
                                     [EK_ORIENTATION_ROTATE_270] = {{0, -1}, {1, 0}},
                                     [EK_ORIENTATION_MIRROR] = {{-1, 0}, {0, 1}},
                                     [EK_ORIENTATION_FLIP] = {{1, 0}, {0, -1}},
                                     [EK_ORIENTATION_TRANSPOSE] = {{0, 1}, {1, 0}},
                                     [EK_ORIENTATION_TRANSVERSE] = {{0, -1}, {-1, 0}}};

/* Where a component's result (i, j) lies among its samples, on one axis. */
static double warped_place(const EkPicture *picture, const EkComponent *own, int axis, int i, int j)
{
  const EkMeaning *meaning = &picture->source->meaning;
  const EkRect box = picture->from;
  const bool sited[2] = {
      meaning->chroma_site == EK_CHROMA_LEFT || meaning->chroma_site == EK_CHROMA_TOP_LEFT,
      meaning->chroma_site == EK_CHROMA_TOP || meaning->chroma_site == EK_CHROMA_TOP_LEFT};
  const double sizes[2] = {1 << own->shift_x, 1 << own->shift_y};
  const double starts[2] = {sited[0] ? 0.5 : sizes[0] / 2, sited[1] ? 0.5 : sizes[1] / 2};
  const double u = (starts[0] + i * sizes[0]) / picture->to.width - 0.5;
  const double v = (starts[1] + j * sizes[1]) / picture->to.height - 0.5;
  const double(*turn)[2] = turns[meaning->orientation];
  const double dx = box.width * (turn[0][0] * u + turn[0][1] * v);
  const double dy = box.height * (turn[1][0] * u + turn[1][1] * v);
  const double place =
      axis ? box.y + box.height / 2.0 + dx * sin(picture->angle) + dy * cos(picture->angle)
           : box.x + box.width / 2.0 + dx * cos(picture->angle) - dy * sin(picture->angle);

  return (place - starts[axis]) / sizes[axis];
}

/* The same, where the first result's place and both steps are rounded to 2^-32. */
static double rounded_place(const EkPicture *picture, const EkComponent *own, int axis, int i,
                            int j)
{
  const double first = warped_place(picture, own, axis, 0, 0);
  const double across = warped_place(picture, own, axis, 1, 0) - first;
  const double down = warped_place(picture, own, axis, 0, 1) - first;

  return (rint(first * 0x1p32) + i * rint(across * 0x1p32) + j * rint(down * 0x1p32)) / 0x1p32;
}

/* Bytes take weights of 15 bits and keep 6 below the point. Deep samples take weights of 22. */
static long double lerp(long double a, long double b, double place, bool deep)
{
  const double unit = deep ? 0x1p22 : 0x1p15, weight = floor((place - floor(place)) * unit) / unit;
  return a + (deep ? (b - a) * weight : floorl((b - a) * weight * 64) / 64);
}

static Plane warped_component(const Drawing *drawing, const EkImage *dst, int c)
{
  const EkPicture *picture = &drawing->picture;
  const EkFormat *format = &dst->format;
  const EkComponent *own = &format->components[c];
  const bool deep = format->type != EK_SAMPLE_U8;
  const Plane plane =
      plane_new(shrunk(picture->to.width, own->shift_x), shrunk(picture->to.height, own->shift_y));

  FOR_PIXELS (&plane) {
    const double at[2] = {rounded_place(picture, own, 0, x, y),
                          rounded_place(picture, own, 1, x, y)};
    long double corners[4];

    for (int i = 0; i < 4; i++) {
      const int column =
          ref_border_index((int64_t)floor(at[0]) + i % 2,
                           shrunk(picture->source->width, own->shift_x), drawing->mode);
      const int row =
          ref_border_index((int64_t)floor(at[1]) + i / 2,
                           shrunk(picture->source->height, own->shift_y), drawing->mode);

      corners[i] =
          (column < 0 || row < 0 ? (int)ref_color(format, drawing->ground, c)
                                 : ref_converted(picture, dst, drawing->ground, c,
                                                 column << own->shift_x, row << own->shift_y)) >>
          format->shift;
    }
    const long double sample = lerp(lerp(corners[0], corners[1], at[0], deep),
                                    lerp(corners[2], corners[3], at[0], deep), at[1], deep);
    AT(plane, x, y) =
        fmin((double)floorl(sample + 0.5), (1 << ref_depth(format)) - 1) * (1 << format->shift);
  }
  return plane;
}

/* Components =================================================================================== */

static Plane scaled_component(const Drawing *drawing, const EkImage *dst, int c)
{
  const EkPicture *picture = &drawing->picture;
  const int filter = drawing->filter;
  const EkFormat *format = &dst->format;
  Plane plane = turned(read_component(drawing, dst, c), picture->source);
  const bool weighted = ref_has_alpha(dst) && ref_has_alpha(picture->source) && c < 3 &&
                        filter != EK_FILTER_OPENCV_LINEAR &&
                        picture->source->meaning.alpha == EK_ALPHA_STRAIGHT;

  if (plane.width == shrunk(picture->to.width, format->components[c].shift_x) &&
      plane.height == shrunk(picture->to.height, format->components[c].shift_y))
    return plane;
  if (filter == EK_FILTER_NEAREST || filter == EK_FILTER_OPENCV_NEAREST)
    return resize(plane, picture, format, c, filter);

  FOR_PIXELS (&plane)
    AT(plane, x, y) = floor(AT(plane, x, y) / (1 << format->shift));
  plane = weighted ? resize_by_alpha(plane, drawing, dst, c)
                   : resize(plane, picture, format, c, filter);
  FOR_PIXELS (&plane)
    AT(plane, x, y) =
        floor(clamp(AT(plane, x, y), 0, (1 << ref_depth(format)) - 1) + 0.5) * (1 << format->shift);
  return plane;
}

/* HLG without alpha that a filter shrinks is scaled as its signal, in 8 bits. */
static bool maps_tones_last(const Drawing *drawing, const EkImage *dst)
{
  const EkPicture *picture = &drawing->picture;

  return picture->source->meaning.transfer == EK_TRANSFER_HLG && picture->angle == 0 &&
         dst->meaning.transfer == EK_TRANSFER_SDR && !picture->range.high &&
         !ref_has_alpha(picture->source) && drawing->filter != EK_FILTER_NEAREST &&
         drawing->filter != EK_FILTER_OPENCV_NEAREST &&
         (double)picture->to.width * picture->to.height <
             (double)picture->from.width * picture->from.height;
}

static void scale_components(Plane planes[4], const Drawing *drawing, const EkImage *dst)
{
  const int n_colors = dst->format.rgb ? 3 : 1;
  const bool maps_tones = maps_tones_last(drawing, dst);
  EkImage scaled_as = *dst;

  if (maps_tones)
    scaled_as.meaning.transfer = EK_TRANSFER_HLG;
  for (int c = 0; c < dst->format.n_components; c++)
    planes[c] =
        (drawing->picture.angle != 0 ? warped_component : scaled_component)(drawing, &scaled_as, c);
  if (!maps_tones)
    return;
  if (n_colors < dst->format.n_components)
    FOR_PIXELS (&planes[3])
      AT(planes[3], x, y) = 255;
  FOR_PIXELS (planes) {
    int rgb[3];
    for (int c = 0; c < 3; c++)
      rgb[c] = (int)(AT(planes[c % n_colors], x, y) * 4095 / 255 + 0.5);
    ref_tone_map(rgb, EK_TRANSFER_HLG);
    for (int c = 0; c < n_colors; c++)
      AT(planes[c], x, y) = rgb[n_colors == 1 || ref_is_grey(drawing->picture.source) ? 1 : c];
  }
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
static void place(const EkImage *dst, const Drawing *drawing, const EkScaleParams *border)
{
  const EkRect to = drawing->picture.to, window = drawing->picture.window;
  Plane planes[4] = {0};

  scale_components(planes, drawing, dst);
  for (int c = 0; c < dst->format.n_components; c++) {
    const EkComponent *own = &dst->format.components[c];
    const Plane plane = planes[c];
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

static bool is_reversed(const EkImage *source, int stored_axis)
{
  const double *signs = turns[source->meaning.orientation][stored_axis];
  return signs[0] + signs[1] < 0;
}

static int middle_of(int spare, int shift, bool from_the_end)
{
  const int half = spare / 2 >> shift << shift;
  return from_the_end ? (spare - half) >> shift << shift : half;
}

static void place_backdrop(const EkImage *dst, EkPicture picture, const EkColor *ground)
{
  const EkComponent *chroma = &dst->format.components[dst->format.n_components > 1];
  const int rows = upright_fields(picture.source) ? 2 * dst->height : dst->height;
  const int longer = rows > dst->width ? rows : dst->width;
  const int64_t shares[2] = {(int64_t)dst->width * picture.to.height,
                             (int64_t)dst->height * picture.to.width};
  const int64_t wide = shares[turns_a_quarter(picture.source)];
  const int64_t tall = shares[!turns_a_quarter(picture.source)];
  const EkRect from = picture.from;
  uint16_t memory[4][32][4 * 32];
  EkImage cells = {dst->format, cells_on(dst->width, longer, chroma->shift_x),
                   cells_on(rows, longer, chroma->shift_y), .meaning = dst->meaning};

  cells.meaning.chroma_site = picture.source->meaning.chroma_site;
  cells.meaning.fields = upright_fields(picture.source);
  if (ref_has_alpha(dst) && ref_has_alpha(picture.source))
    cells.meaning.alpha = picture.source->meaning.alpha;
  for (int p = 0; p < 4; p++)
    cells.planes[p] = (EkPlane){memory[p], sizeof memory[p][0]};
  picture.from.width = (int)clamp(floor((double)(from.width * wide) / tall), 1, from.width);
  picture.from.height = (int)clamp(floor((double)(from.height * tall) / wide), 1, from.height);
  picture.from.x +=
      middle_of(from.width - picture.from.width, chroma->shift_x, is_reversed(picture.source, 0));
  picture.from.y +=
      middle_of(from.height - picture.from.height, chroma->shift_y, is_reversed(picture.source, 1));
  picture.to = (EkRect){0, 0, cells.width, cells.height};
  picture.window = (EkRect){0};
  place(&cells, &(Drawing){picture, EK_FILTER_LINEAR, .ground = ground}, NULL);

  const EkPicture blurred = {&cells, picture.to, .to = {0, 0, dst->width, dst->height}};
  place(dst, &(Drawing){blurred, SPLINE, .ground = ground}, NULL);
}

void ref_scale(const EkImage *dst, const EkPicture *picture, const EkScaleParams *params)
{
  if (!picture->source) {
    ref_copy_with_border(dst, NULL, 0, 0,
                         &(EkBorderParams){params->border_mode, params->border_color});
    return;
  }
  if (params->backdrop)
    place_backdrop(dst, *picture, &params->border_color);
  place(dst, &(Drawing){*picture, (int)params->filter, &params->border_color, params->border_mode},
        params->backdrop ? NULL : params);
}
