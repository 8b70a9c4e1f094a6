#include "weights.h"

#include <math.h>

#include "core/image.h"

/* The shares of red and blue in luma. */
static const struct {
  double kr, kb;
} matrices[] = {
    [EK_MATRIX_BT601] = {0.299, 0.114},    [EK_MATRIX_BT709] = {0.2126, 0.0722},
    [EK_MATRIX_BT2020] = {0.2627, 0.0593}, [EK_MATRIX_SMPTE240M] = {0.212, 0.087},
    [EK_MATRIX_FCC] = {0.3, 0.11},
};

EkYuvWeights ek_yuv_weights(const EkMeaning *meaning, int depth)
{
  const bool full_range = meaning->range == EK_YUV_FULL;
  const double kr = matrices[meaning->matrix].kr, kb = matrices[meaning->matrix].kb;
  const double kg = 1 - kr - kb;
  const int extra_bits = depth > 8 ? EK_DEEP_BITS - 8 : 0;
  const double full = 255.0 * (1 << (depth - 8)) / ((1 << depth) - 1);
  const double luma = full_range ? full : 255.0 / 219, chroma = full_range ? full : 255.0 / 224;
  const double red = 2 * (1 - kr) * chroma, blue = 2 * (1 - kb) * chroma;
  const double weights[] = {luma, red, -blue * kb / kg, -red * kr / kg, blue};
  EkYuvWeights matrix = {.black = full_range ? 0 : 16 << extra_bits};

  if (depth == 8 && !full_range &&
      meaning->matrix == EK_MATRIX_BT601) /* OpenCV's, from three decimals */
    return (EkYuvWeights){16, {1220542, 1673527, -409993, -852492, 2116026}};
  for (int i = 0; i < EK_COUNT(weights); i++)
    matrix.weights[i] = (int32_t)lrint(weights[i] * (1 << (EK_MATRIX_BITS - extra_bits)));
  return matrix;
}

EkRange ek_black_and_white(const EkImage *image)
{
  const int depth = ek_format_depth(&image->format);
  const bool is_limited = ek_is_yuv(&image->format)
                              ? image->meaning.range != EK_YUV_FULL
                              : image->format.rgb && image->meaning.range == EK_RGB_LIMITED;

  return is_limited ? (EkRange){16 << (depth - 8), 235 << (depth - 8)}
                    : (EkRange){0, (1 << depth) - 1};
}

/* Mixes ======================================================================================== */

/* Three weights and a constant for each of three results. */
typedef struct {
  double rows[3][4];
} Affine;

static const Affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static Affine compose(Affine first, Affine then)
{
  Affine both = {0};

  for (int i = 0; i < 3; i++) {
    both.rows[i][3] = then.rows[i][3];
    for (int j = 0; j < 4; j++)
      for (int k = 0; k < 3; k++)
        both.rows[i][j] += then.rows[i][k] * first.rows[k][j];
  }
  return both;
}

/* From real numbers to samples, or back. Real chroma runs from -0.5 to 0.5, and the rest from 0 to
 * 1. */
static Affine quantisation(const EkImage *image, bool back)
{
  const EkRange range = ek_black_and_white(image);
  const int depth = ek_format_depth(&image->format);
  Affine map = {0};

  for (int c = 0; c < 3; c++) {
    const bool is_chroma = c > 0 && ek_is_yuv(&image->format);
    const double zero = is_chroma ? 1 << (depth - 1) : range.low;
    const double span = is_chroma && range.low ? 224 << (depth - 8) : range.high - range.low;

    map.rows[c][c] = back ? 1 / span : span;
    map.rows[c][3] = back ? -zero / span : zero;
  }
  return map;
}

/* From real R', G' and B' to Y, U and V, or back. */
static Affine yuv_matrix(EkMatrix matrix, bool back)
{
  const double kr = matrices[matrix].kr, kb = matrices[matrix].kb, kg = 1 - kr - kb;
  const double red = 2 * (1 - kr), blue = 2 * (1 - kb);

  if (back)
    return (Affine){{{1, 0, red}, {1, -blue * kb / kg, -red * kr / kg}, {1, blue, 0}}};
  return (Affine){{{kr, kg, kb}, {-kr / blue, -kg / blue, 0.5}, {0.5, -kg / red, -kb / red}}};
}

static Affine color_model(const EkImage *image, bool back)
{
  return ek_is_yuv(&image->format) ? yuv_matrix(image->meaning.matrix, back) : identity;
}

static Affine decoding(const EkImage *image)
{
  return compose(quantisation(image, true), color_model(image, true));
}

static EkMix rounding_mix(Affine map, double scale)
{
  EkMix mix;

  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 4; j++)
      mix.weights[i][j] = (float)(map.rows[i][j] * scale + (j == 3 ? 0.5 : 0));
  return mix;
}

EkMix ek_mix_to_signal(const EkImage *image, bool grey, int white)
{
  static const Affine first_of_three = {{{1}, {1}, {1}}};

  if (!grey)
    return rounding_mix(decoding(image), white);
  const Affine to_yuv = ek_is_yuv(&image->format) ? identity : yuv_matrix(EK_MATRIX_BT601, false);
  return rounding_mix(compose(compose(quantisation(image, true), to_yuv), first_of_three), white);
}

EkMix ek_mix_between(const EkImage *to, const EkImage *from)
{
  return rounding_mix(
      compose(compose(decoding(from), color_model(to, false)), quantisation(to, false)), 1);
}
