/* Conversion, one sample at a time. */
#include <math.h>

#include "reference.h"

static const double reds[] = {0.299, 0.2126, 0.2627, 0.212, 0.30};
static const double blues[] = {0.114, 0.0722, 0.0593, 0.087, 0.11};

static double clamp(double value, double low, double high)
{
  return value < low ? low : value > high ? high : value;
}

bool ref_has_alpha(const EkImage *image)
{
  return image->format.n_components == 4 && image->meaning.alpha != EK_ALPHA_NONE;
}

bool ref_is_grey(const EkImage *image)
{
  return image->format.n_components < 3 && !image->meaning.bayer;
}

static bool is_yuv(const EkImage *image)
{
  return image->format.n_components > 2 && !image->format.rgb;
}

static bool is_limited(const EkImage *image)
{
  return is_yuv(image) ? image->meaning.range != EK_YUV_FULL
                       : image->format.rgb && image->meaning.range == EK_RGB_LIMITED;
}

static int largest(const EkImage *image)
{
  return (1 << ref_depth(&image->format)) - 1;
}

static EkRange range_of(const EkImage *image)
{
  const int step = (largest(image) + 1) / 256;
  return is_limited(image) ? (EkRange){16 * step, 235 * step} : (EkRange){0, largest(image)};
}

static bool is_converted(const EkPicture *picture, const EkImage *dst)
{
  const EkFormat *from = &picture->source->format, *to = &dst->format;
  bool same = from->type == to->type && from->rgb == to->rgb && ref_depth(from) == ref_depth(to) &&
              from->n_components == to->n_components &&
              ref_has_alpha(picture->source) == ref_has_alpha(dst) && !picture->range.high &&
              picture->source->meaning.bayer == dst->meaning.bayer &&
              picture->source->meaning.transfer == dst->meaning.transfer;

  for (int c = 0; same && c < to->n_components; c++) {
    const EkComponent a = from->components[c], b = to->components[c];
    same = a.plane == b.plane && a.offset == b.offset && a.step == b.step &&
           a.shift_x == b.shift_x && a.shift_y == b.shift_y;
  }
  return !same;
}

/* Samples ====================================================================================== */

static int stored_at(const EkImage *src, int c, int x, int y)
{
  const EkComponent *component = &src->format.components[c];
  return (int)ref_get(src, c, x >> component->shift_x, y >> component->shift_y);
}

/* The mean of the nearest samples of that colour. */
static int demosaiced(const EkImage *src, int c, int x, int y)
{
  static const char *const patterns[] = {"", "bggr", "rggb", "grbg", "gbrg"};
  int sum = 0, count = 0;

  x = (int)clamp(x, 1, src->width - 2);
  y = (int)clamp(y, 1, src->height - 2);
  for (int reach = 0; !count; reach++)
    for (int row = y - reach; row <= y + reach; row++)
      for (int column = x - reach; column <= x + reach; column++)
        if (patterns[src->meaning.bayer][row % 2 * 2 + column % 2] == "rgb"[c]) {
          sum += stored_at(src, 0, column, row) >> src->format.shift;
          count++;
        }
  return (sum + count / 2) / count;
}

/* Grey has one sample for all three colours. Bits above the depth stay. */
static int sample_at(const EkImage *src, int c, int x, int y)
{
  if (src->meaning.bayer)
    return demosaiced(src, c, x, y);
  return stored_at(src, src->format.n_components < 3 ? 0 : c, x, y) >> src->format.shift;
}

static int as_level(int sample, EkRange range)
{
  return (int)clamp(floor((sample - range.low) * 255.0 / (range.high - range.low) + 0.5), 0, 255);
}

/* Through real numbers ========================================================================= */

static double chroma_span(const EkImage *image)
{
  return is_limited(image) ? 224.0 * (largest(image) + 1) / 256 : largest(image);
}

/* From samples to R', G' and B' of 0 to 1, in place. With `grey`, each is luma. */
static void decode(double values[3], const EkImage *image, bool grey)
{
  const double kr = reds[image->meaning.matrix], kb = blues[image->meaning.matrix];
  const double middle = (largest(image) + 1) / 2.0;
  const double u = grey ? 0 : (values[1] - middle) / chroma_span(image);
  const double v = grey ? 0 : (values[2] - middle) / chroma_span(image);
  const EkRange range = range_of(image);

  for (int c = 0; c < 3; c++)
    values[c] = (values[c] - range.low) / (range.high - range.low);
  if (is_yuv(image)) {
    const double luma = values[0];
    values[0] = luma + 2 * (1 - kr) * v;
    values[2] = luma + 2 * (1 - kb) * u;
    values[1] = (luma - kr * values[0] - kb * values[2]) / (1 - kr - kb);
  } else if (grey) {
    values[0] = values[1] = values[2] = 0.299 * values[0] + 0.587 * values[1] + 0.114 * values[2];
  }
}

static double encode(const double rgb[3], const EkImage *image, int c)
{
  const double kr = reds[image->meaning.matrix], kb = blues[image->meaning.matrix];
  const double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
  const EkRange range = range_of(image);

  if (!is_yuv(image) || c == 0)
    return range.low + (is_yuv(image) ? luma : rgb[c]) * (range.high - range.low);
  return (largest(image) + 1) / 2.0 +
         chroma_span(image) *
             (c == 1 ? (rgb[2] - luma) / (2 - 2 * kb) : (rgb[0] - luma) / (2 - 2 * kr));
}

/* Component c of `dst` as the library rounds it: a sum of floats, whose weights are found here by
 * trying each sample alone. */
static int mixed(const EkImage *src, const EkImage *dst, bool grey, int c, const int samples[3])
{
  double results[4];
  float sum = 0;

  for (int i = 0; i < 4; i++) {
    double values[3] = {65536 * (i == 0), 65536 * (i == 1), 65536 * (i == 2)};
    decode(values, src, grey);
    results[i] = encode(values, dst, c);
  }
  for (int i = 0; i < 3; i++) {
    const float term = (float)((results[i] - results[3]) / 65536) * (float)samples[i];
    sum += term;
  }
  sum += (float)(results[3] + 0.5);
  return (int)clamp(sum, 0, largest(dst));
}

/* Tone mapping ================================================================================= */

static float light_of(int code, EkTransfer transfer)
{
  const double signal = code / 4095.0, root = pow(signal, 1 / 78.84375);

  if (transfer == EK_TRANSFER_PQ)
    return (
        float)(10000.0 / 203 *
               pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125));
  return (float)(signal <= 0.5 ? signal * signal / 3
                               : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12);
}

static float dot(const float weights[3], const float values[3])
{
  const float terms[3] = {weights[0] * values[0], weights[1] * values[1], weights[2] * values[2]};
  const float two = terms[0] + terms[1];
  return two + terms[2];
}

/* Luminance counts with 8 significant bits. */
static float hlg_gain(const float scene[3])
{
  int exponent;
  const double mantissa =
      frexp(fmax(dot((const float[]){0.2627F, 0.678F, 0.0593F}, scene), 0x1p-24), &exponent);
  return (float)(1000.0 / 203 * pow(ldexp((floor(mantissa * 256) + 0.5) / 256, exponent), 0.2));
}

void ref_tone_map(int rgb[3], EkTransfer transfer)
{
  static const float primaries[3][3] = {
      {1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}};
  const float wide[3] = {light_of(rgb[0], transfer), light_of(rgb[1], transfer),
                         light_of(rgb[2], transfer)};
  const float gain = transfer == EK_TRANSFER_HLG ? hlg_gain(wide) : 1;
  float light[3], peak = 0.5F;

  for (int c = 0; c < 3; c++) {
    light[c] = fmaxf(dot(primaries[c], wide) * gain, 0);
    peak = fmaxf(peak, light[c]);
  }
  const float inverse = 1 / peak, top = 1 - inverse / 4, share = top * inverse;
  const float factor = share * 8191;
  for (int c = 0; c < 3; c++) {
    const float scaled = light[c] * factor;
    const double linear = floorf(scaled + 0.5F) / 8191.0;
    rgb[c] = (int)rint(
        255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
  }
}

static int tone_mapped(const EkImage *src, bool grey, int c, const int samples[3])
{
  static const EkImage signal = {.format = {EK_SAMPLE_U16, .depth = 12, .rgb = true}};
  int rgb[3];

  for (int i = 0; i < 3; i++)
    rgb[i] = mixed(src, &signal, grey, i, samples);
  ref_tone_map(rgb, src->meaning.transfer);
  return rgb[grey || ref_is_grey(src) ? 1 : c];
}

/* To 8 bits ==================================================================================== */

/* Deep samples are taken as 15 bits, with weights of 13. `has_levels` says that Y is a level. */
static int from_yuv(const EkMeaning *meaning, int depth, bool has_levels, int c, const int yuv[3])
{
  const bool full = meaning->range == EK_YUV_FULL;
  const double kr = reds[meaning->matrix], kb = blues[meaning->matrix], kg = 1 - kr - kb;
  const double whole = ldexp(255, depth - 8) / ((1 << depth) - 1), unit = depth > 8 ? 128 : 1;
  const double red = 2 * (1 - kr) * (full ? whole : 255.0 / 224);
  const double blue = 2 * (1 - kb) * (full ? whole : 255.0 / 224),
               luma = full ? whole : 255.0 / 219;
  const double exact[3][3] = {
      {luma, 0, red}, {luma, -blue * kb / kg, -red * kr / kg}, {luma, blue, 0}};
  const double opencv[3][3] = {
      {1220542, 0, 1673527}, {1220542, -409993, -852492}, {1220542, 2116026, 0}};
  const int given[3] = {!full && depth == 8 && yuv[0] < 16 ? 16 : yuv[0], yuv[1], yuv[2]},
            zeros[3] = {full ? 0 : 16, 128, 128};
  const bool is_opencvs = depth == 8 && !full && kr == 0.299 && kb == 0.114;
  double sum = (1 << 19) + (has_levels ? yuv[0] << 20 : 0);

  for (int i = has_levels; i < 3; i++)
    sum += (floor(ldexp(given[i], 8 - depth) * unit) - zeros[i] * unit) *
           (is_opencvs ? opencv[c][i] : rint(exact[c][i] * (1 << 20) / unit));
  return (int)clamp(floor(sum / (1 << 20)), 0, 255);
}

static int level_from_yuv(const EkPicture *picture, bool grey, int c, const int samples[3])
{
  const EkImage *src = picture->source;
  const int depth = ref_depth(&src->format), most = largest(src);
  const EkRange chroma = {0, 255 << (depth - 8)};

  if (grey && (picture->range.high || depth > 8))
    return as_level(samples[0], picture->range.high ? picture->range : range_of(src));
  if (grey)
    return from_yuv(&src->meaning, 8, false, 0, (const int[]){samples[0], 128, 128});
  if (picture->range.high)
    return from_yuv(&src->meaning, 8, true, c,
                    (const int[]){as_level(samples[0], picture->range),
                                  as_level(samples[1], chroma), as_level(samples[2], chroma)});
  return from_yuv(&src->meaning, depth, false, c,
                  (const int[]){(int)fmin(samples[0], most), (int)fmin(samples[1], most),
                                (int)fmin(samples[2], most)});
}

static int level_of(const EkPicture *picture, const EkImage *dst, int c, const int samples[3])
{
  const EkImage *src = picture->source;
  const EkRange range = picture->range.high ? picture->range : range_of(src);
  const bool grey = !dst->format.rgb;

  if (src->meaning.transfer != dst->meaning.transfer && !picture->range.high)
    return tone_mapped(src, grey, c, samples);
  if (is_yuv(src))
    return level_from_yuv(picture, grey, c, samples);
  if (!grey)
    return as_level(samples[c], range);
  return (9798 * as_level(samples[0], range) + 19235 * as_level(samples[1], range) +
          3735 * as_level(samples[2], range) + 16384) >>
         15;
}

int ref_converted(const EkPicture *picture, const EkImage *dst, const EkColor *ground,
                  int component, int x, int y)
{
  const EkImage *src = picture->source;
  const bool converts = is_converted(picture, dst);
  const bool has_other_colors = is_limited(src) != is_limited(dst) ||
                                (is_yuv(src) && src->meaning.matrix != dst->meaning.matrix);

  if (!converts && (!has_other_colors || component == 3))
    return stored_at(src, component, x, y);
  const int samples[3] = {sample_at(src, 0, x, y), sample_at(src, 1, x, y),
                          sample_at(src, 2, x, y)};
  if (!converts)
    return mixed(src, dst, false, component, samples) << dst->format.shift;

  const int alpha =
      ref_has_alpha(src) ? as_level(sample_at(src, 3, x, y), (EkRange){0, largest(src)}) : 255;
  if (component == 3)
    return ref_has_alpha(dst) ? alpha : 255;
  const int level = level_of(picture, dst, component, samples);
  if (ref_has_alpha(dst))
    return level;
  const int shown = (int)ref_color(&dst->format, ground, component) * (255 - alpha);
  if (src->meaning.alpha == EK_ALPHA_PREMULTIPLIED)
    return (int)fmin(level + round(shown / 255.0), 255);
  return (level * alpha + shown + 127) / 255;
}
