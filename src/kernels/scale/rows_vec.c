/* Picking, conversion and OpenCV's filter. */
#include "arithmetic.h"
#include "rows.h"
#include "simd/vec.h"

EK_INLINE void pick_by(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks,
                       int n_steps)
{
  const EkPickStep *steps = picks->steps;

  for (const uint8_t *end = out + picks->count; out < end; out += EK_PICK_BLOCK, steps += n_steps) {
    UNROLLED
    for (int half = 0; half < EK_PICK_BLOCK / VEC_SIZE; half++) {
      vu8 picked = {0};
      for (int i = 0; i < n_steps; i++) {
        const EkPickStep *step = &steps[i];
        const vu8 windows = vec_load_parts(row + step->windows[half], row + step->windows[1]);
        picked |= vec_lookup_or_zero(windows, vec_load(step->places + half * VEC_SIZE));
      }
      vec_store(out + half * VEC_SIZE, picked);
    }
    ek_prefetch((uintptr_t)row + ahead + steps->windows[0]);
    if (n_steps > 2)
      ek_prefetch((uintptr_t)row + ahead + steps->windows[1]);
  }
}

static void pick(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks)
{
  if (!picks->steps)
    ek_pick_bytes(out, row, ahead, picks);
  else if (picks->n_steps == 1)
    pick_by(out, row, ahead, picks, 1);
  else if (picks->n_steps == 2)
    pick_by(out, row, ahead, picks, 2);
  else if (picks->n_steps == 3)
    pick_by(out, row, ahead, picks, 3);
  else
    pick_by(out, row, ahead, picks, picks->n_steps);
}

EK_INLINE void merge_n(uint8_t *out, uint8_t *const given[4], int n, int count)
{
  const uint8_t *const in[4] = {given[0], given[1], given[2], given[3]};

  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    vu8 channels[4];
    UNROLLED
    for (int c = 0; c < n; c++)
      channels[c] = vec_load(in[c] + x);
    vec_store_merged(out + x * n, n, channels);
  }
}

static void merge(uint8_t *out, uint8_t *const in[4], int n, int count)
{
  if (n == 2)
    merge_n(out, in, 2, count);
  else if (n == 3)
    merge_n(out, in, 3, count);
  else
    merge_n(out, in, 4, count);
}

/* Conversion =================================================================================== */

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

static void to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3], const EkMatrix *matrix,
                   int count)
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
    UNROLLED
    for (int half = 0; half < 2; half++) {
      vs32 sums[3][2];
      UNROLLED
      for (int i = 0; i < 2; i++) {
        const vs16 blue = spread(u, 128, 2 * half + i), red = spread(v, 128, 2 * half + i);
        const vs32 luma = vec_madd(spread(y, 0, 2 * half + i), k[0]) + (1 << (EK_MATRIX_BITS - 1));
        sums[0][i] = luma + vec_madd(red, k[1]);
        sums[1][i] = luma + vec_madd(blue, k[2]) + vec_madd(red, k[3]);
        sums[2][i] = luma + vec_madd(blue, k[4]);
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

static void to_grey(uint8_t *grey, const uint8_t *const rows[3], const EkMatrix *matrix, int count)
{
  const uint8_t *const in[3] = {rows[0], rows[1], rows[2]};
  const vu8 black = (vu8){0} + (uint8_t)matrix->black;
  const vs16 k[3] = {split_weight(matrix->weights[0]), split_weight(matrix->weights[1]),
                     split_weight(matrix->weights[2])};

  for (int x = 0; x < count; x += VEC_SIZE) {
    const vu8 a = above_black(in[0] + x, black), b = vec_load(in[1] + x), c = vec_load(in[2] + x);
    vs32 sums[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
      sums[i] = vec_madd(spread(a, 0, i), k[0]) + vec_madd(spread(b, 0, i), k[1]) +
                vec_madd(spread(c, 0, i), k[2]) + (1 << (EK_MATRIX_BITS - 1));
    vec_store(grey + x, vec_clip_u8(cut_sums(sums), cut_sums(sums + 2)));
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

/* For red, green and blue: the high half of the term with its rounding, and the largest low half
 * that adds to it with no carry. That is offset, since signed comparisons are the quick ones. */
static void chroma_terms(uint8_t *terms, const uint8_t *u, const uint8_t *v, const EkMatrix *given,
                         int count)
{
  const EkMatrix matrix = *given;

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
                     const EkMatrix *matrix, int count)
{
  uint8_t *const out[3] = {rgb[0], rgb[1], rgb[2]};
  const vu8 black = (vu8){0} + (uint8_t)matrix->black;
  const int32_t weight = matrix->weights[0];

  for (int x = 0; x < count; x += VEC_SIZE) {
    const vu16 pairs = (vu16)above_black(y + x, black);
    const Halves luma[2] = {product((vs16)(pairs & 255), weight),
                            product((vs16)(pairs >> 8), weight)};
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

/* OpenCV's filter ============================================================================== */

/* (16 H + L) >> 4 is H + (L >> 4), and H is at most 255 * 128. Past `count` the sum may wrap. */
static void blend_across(int16_t *out, const uint8_t *pairs, const uint8_t *high,
                         const uint8_t *low, int count)
{
  for (ptrdiff_t i = 0; i < 2 * count; i += VEC_SIZE) {
    const vu8 both = vec_load(pairs + i);
    vec_store(out + i / 2, (vu16)vec_madd_bytes(both, vec_load(high + i)) +
                               (vu16)(vec_madd_bytes(both, vec_load(low + i)) >> 4));
  }
}

static void blend_down(uint8_t *out, const int16_t *a, const int16_t *b, int a_weight, int b_weight,
                       int count)
{
  const vs16 ka = vec_splat_s16(a_weight), kb = vec_splat_s16(b_weight);

  for (int x = 0; x < count; x += VEC_SIZE) {
    vs16 sums[2];
    UNROLLED
    for (int i = 0; i < 2; i++) {
      const int at = x + i * VEC_SIZE / 2;
      sums[i] =
          vec_mulhi_s16((vs16)vec_load(a + at), ka) + vec_mulhi_s16((vs16)vec_load(b + at), kb);
    }
    vec_store(out + x, vec_in_order(vec_clip_u8((sums[0] + 2) >> 2, (sums[1] + 2) >> 2)));
  }
}

static void average(uint8_t *out, const uint8_t *a, const uint8_t *b, int count)
{
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    vs16 sums[2];
    UNROLLED
    for (int i = 0; i < 2; i++)
      sums[i] = vec_pair_sums(vec_load(a + 2 * x + i * VEC_SIZE)) +
                vec_pair_sums(vec_load(b + 2 * x + i * VEC_SIZE));
    vec_store(out + x, vec_in_order(vec_clip_u8((sums[0] + 2) >> 2, (sums[1] + 2) >> 2)));
  }
}

void VEC_SYMBOL(ek_scale_rows)(EkScaleRows *rows)
{
  if (VEC_HAS_LOOKUP)
    rows->pick = pick;
  rows->merge = merge;
  rows->to_rgb = to_rgb;
  rows->to_grey = to_grey;
  rows->chroma_terms = chroma_terms;
  rows->add_luma = add_luma;
  rows->average = average;
  rows->blend_across = blend_across;
  rows->blend_down = blend_down;
  VEC_SYMBOL(ek_scale_filters)(rows);
}
