/* From rows of inputs to grey or RGB. */
#include "rows.h"
#include "simd/vec.h"

/* The weights sum to 2^15, so grey is G plus the weighted differences of R and B from it. */
EK_INLINE vu16 grey_lanes(vu16 r, vu16 g, vu16 b)
{
  const VecWide sum = vec_dot((vs16)(r - g), vec_splat_s16(2 * EK_GREY_R), (vs16)(b - g),
                              vec_splat_s16(2 * EK_GREY_B));
  return g + (vu16)vec_mix_lanes((vs16)((sum.even + (1 << 15)) >> 16), (vs16)(sum.odd + (1 << 15)));
}

static void rgb_to_grey(uint8_t *to, const uint8_t *const rgb[3], int count)
{
  const uint8_t *reds = rgb[0], *greens = rgb[1], *blues = rgb[2];
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    const vu16 r = (vu16)vec_load(reds + x), g = (vu16)vec_load(greens + x);
    const vu16 b = (vu16)vec_load(blues + x);
    vec_store(to + x, grey_lanes(r & 255, g & 255, b & 255) | grey_lanes(r >> 8, g >> 8, b >> 8)
                                                                  << 8);
  }
}

/* A sample x times a weight of up to 22 bits is one vec_madd():
 *
 *   lanes    x           x << 7
 *   weight   k & 127     k >> 7     */
EK_INLINE vs16 split_weight(int32_t k)
{
  return (vs16)((vu32){0} + ((k & 127) | (uint32_t)(k >> 7) << 16));
}

/* Such lanes for a quarter of `bytes`, less `zero`. */
EK_INLINE vs16 spread(vu8 bytes, int zero, int quarter)
{
  const vu8 words =
      quarter < 2 ? vec_zip_low_u8(bytes, (vu8){0}) : vec_zip_high_u8(bytes, (vu8){0});
  const vs16 x = (vs16)words - (int16_t)zero, shifted = (vs16)((vu16)x << 7);
  return quarter % 2 ? vec_zip_high_s16(x, shifted) : vec_zip_low_s16(x, shifted);
}

EK_INLINE vu8 above_black(const uint8_t *luma, vu8 black)
{
  return vec_max_u8(vec_load(luma), black) - black;
}

EK_INLINE vs16 cut_sums(const vs32 sums[2])
{
  return vec_clip_s16(sums[0] >> EK_MATRIX_BITS, sums[1] >> EK_MATRIX_BITS);
}

EK_INLINE void fetch_at(ptrdiff_t x, EkFetches *fetches)
{
  if (x % EK_FETCH_STEP == 0)
    ek_fetch_share(fetches);
}

static void yuv_to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3],
                       const EkYuvWeights *matrix, int count, EkFetches *fetches)
{
  const uint8_t *const in[3] = {yuv[0], yuv[1], yuv[2]};
  uint8_t *const out[3] = {rgb[0], rgb[1], rgb[2]};
  const vu8 black = (vu8){0} + (uint8_t)matrix->black;
  vs16 k[EK_COUNT(matrix->weights)];

  for (int i = 0; i < EK_COUNT(k); i++)
    k[i] = split_weight(matrix->weights[i]);
  for (int x = 0; x < count; x += VEC_SIZE) {
    const vu8 y = above_black(in[0] + x, black), u = vec_load(in[1] + x), v = vec_load(in[2] + x);
    vs16 halves[3][2];

    fetch_at(x, fetches);
    UNROLLED
    for (int half = 0; half < 2; half++) {
      vs32 sums[3][2];
      UNROLLED
      for (int i = 0; i < 2; i++) {
        const vs16 blue = spread(u, 128, 2 * half + i), red = spread(v, 128, 2 * half + i);
        const vs32 luma = vec_add_pairs((vs32){0} + (1 << (EK_MATRIX_BITS - 1)),
                                        spread(y, 0, 2 * half + i), k[0]);
        sums[0][i] = vec_add_pairs(luma, red, k[1]);
        sums[1][i] = vec_add_pairs(vec_add_pairs(luma, blue, k[2]), red, k[3]);
        sums[2][i] = vec_add_pairs(luma, blue, k[4]);
      }
      UNROLLED
      for (int c = 0; c < 3; c++)
        halves[c][half] = cut_sums(sums[c]);
    }
    UNROLLED
    for (int c = 0; c < 3; c++)
      vec_store(out[c] + x, vec_clip_u8(halves[c][0], halves[c][1]));
  }
}

static void luma_to_grey(uint8_t *grey, const uint8_t *luma, const EkYuvWeights *matrix, int count)
{
  const vu8 black = (vu8){0} + (uint8_t)matrix->black;
  const vs16 k = split_weight(matrix->weights[0]);

  for (int x = 0; x < count; x += VEC_SIZE) {
    const vu8 y = above_black(luma + x, black);
    vs32 sums[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
      sums[i] = vec_madd(spread(y, 0, i), k) + (1 << (EK_MATRIX_BITS - 1));
    vec_store(grey + x, vec_clip_u8(cut_sums(sums), cut_sums(sums + 2)));
  }
}

/* ek_deep_sample(), less `zero`. */
EK_INLINE vs16 widened(const uint8_t *samples, EkDepth depth, int zero)
{
  const vu16 stored = (vu16)vec_load(samples), largest = (vu16)vec_splat_s16((1 << depth.bits) - 1);
  const vu16 sample =
      vec_min_u16((depth.swapped ? vec_swap_bytes(stored) : stored) >> depth.shift, largest);

  return (vs16)(sample << (16 - depth.bits) >> (16 - EK_DEEP_BITS)) - (int16_t)zero;
}

/* The odd sums stop with their levels in the high halves, which are the odd lanes. */
EK_INLINE vu16 levels_of(VecWide sums)
{
  const int half = 1 << (EK_MATRIX_BITS - 1);
  const vs16 levels = vec_mix_lanes((vs16)((sums.even + half) >> EK_MATRIX_BITS),
                                    (vs16)((sums.odd + half) >> (EK_MATRIX_BITS - 16)));
  return (vu16)vec_max_s16(levels, (vs16){0});
}

static void deep_yuv_to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3], EkDepth depth,
                            const EkYuvWeights *matrix, int count, EkFetches *fetches)
{
  const uint8_t *const in[3] = {yuv[0], yuv[1], yuv[2]};
  uint8_t *const out[3] = {rgb[0], rgb[1], rgb[2]};
  const int black = matrix->black, neutral = 1 << (EK_DEEP_BITS - 1);
  vs16 k[EK_COUNT(matrix->weights)];

  for (int i = 0; i < EK_COUNT(k); i++)
    k[i] = vec_splat_s16(matrix->weights[i]);
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    vu16 halves[3][2];

    fetch_at(x, fetches);
    UNROLLED
    for (int half = 0; half < 2; half++) {
      const ptrdiff_t at = 2 * x + half * (ptrdiff_t)VEC_SIZE;
      const vs16 y = widened(in[0] + at, depth, black);
      const vs16 blue = widened(in[1] + at, depth, neutral),
                 red = widened(in[2] + at, depth, neutral);
      const VecWide some = vec_dot(y, k[0], blue, k[2]), rest = vec_dot(y, (vs16){0}, red, k[3]);

      halves[0][half] = levels_of(vec_dot(y, k[0], red, k[1]));
      halves[1][half] = levels_of((VecWide){some.even + rest.even, some.odd + rest.odd});
      halves[2][half] = levels_of(vec_dot(y, k[0], blue, k[4]));
    }
    UNROLLED
    for (int c = 0; c < 3; c++)
      vec_store(out[c] + x, vec_pack_u8(halves[c][0], halves[c][1]));
  }
}

/* Sums of 32 bits as their halves, so that a vector has twice as many. */
typedef struct {
  vs16 high;
  vu16 low;
} Halves;

/* With k = whole * 2^16 + part, where the part is signed. */
EK_INLINE Halves product(vs16 x, int32_t k)
{
  const vs16 whole = vec_splat_s16((k + 0x8000) >> 16), part = vec_splat_s16(k);
  return (Halves){x * whole + vec_mulhi_s16(x, part), (vu16)x * (vu16)part};
}

/* Stores two vectors each for red, green and blue. The first is the high half of the chroma term,
 * with the rounding added. The second is the largest low half of luma that causes no carry, less
 * 2^15, so that add_luma() can use a signed comparison, which is the faster one. */
static void chroma_terms(uint8_t *terms, const uint8_t *u, const uint8_t *v,
                         const EkYuvWeights *given, int count)
{
  const EkYuvWeights matrix = *given;

  for (int x = 0; x < count; x += VEC_SIZE) {
    const vs16 blue = ((vs16)vec_load(u + x) & 255) - 128,
               red = ((vs16)vec_load(v + x) & 255) - 128;
    const Halves a = product(blue, matrix.weights[2]), b = product(red, matrix.weights[3]);
    const Halves sums[3] = {product(red, matrix.weights[1]),
                            {a.high + b.high - (a.low > ~b.low), a.low + b.low},
                            product(blue, matrix.weights[4])};
    UNROLLED
    for (int c = 0; c < 3; c++, terms += 2 * VEC_SIZE) {
      vec_store(terms, sums[c].high + (1 << (EK_MATRIX_BITS - 16 - 1)));
      vec_store(terms + VEC_SIZE, sums[c].low ^ 0x7fff);
    }
  }
}

static void add_luma(uint8_t *const rgb[3], const uint8_t *y, const uint8_t *terms,
                     const EkYuvWeights *matrix, int count, EkFetches *fetches)
{
  uint8_t *const out[3] = {rgb[0], rgb[1], rgb[2]};
  const vu8 black = (vu8){0} + (uint8_t)matrix->black;
  const int32_t weight = matrix->weights[0];

  for (int x = 0; x < count; x += VEC_SIZE) {
    const vu16 pairs = (vu16)above_black(y + x, black);
    const Halves luma[2] = {product((vs16)(pairs & 255), weight),
                            product((vs16)(pairs >> 8), weight)};

    fetch_at(x, fetches);
    UNROLLED
    for (int c = 0; c < 3; c++, terms += 2 * VEC_SIZE) {
      const vs16 high = (vs16)vec_load(terms), room = (vs16)vec_load(terms + VEC_SIZE);
      vs16 sums[2];
      UNROLLED
      for (int i = 0; i < 2; i++)
        sums[i] =
            (luma[i].high + high - ((vs16)(luma[i].low ^ 0x8000) > room)) >> (EK_MATRIX_BITS - 16);
      vec_store(out[c] + x,
                vec_clip_u8(vec_zip_low_s16(sums[0], sums[1]), vec_zip_high_s16(sums[0], sums[1])));
    }
  }
}

void VEC_SYMBOL(ek_pixel_conversions)(EkPixelRows *rows)
{
  rows->rgb_to_grey = rgb_to_grey;
  rows->luma_to_grey = luma_to_grey;
  rows->yuv_to_rgb = yuv_to_rgb;
  rows->deep_yuv_to_rgb = deep_yuv_to_rgb;
  rows->chroma_terms = chroma_terms;
  rows->add_luma = add_luma;
}
