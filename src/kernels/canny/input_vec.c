/* From the source's samples to rows of 8-bit grey. */
#include <stdlib.h>

#include "columns_vec.h"

/* A row's last vector overlaps the one before. */
EK_INLINE ptrdiff_t within_row(ptrdiff_t x, ptrdiff_t count)
{
  return x < count - VEC_SIZE ? x : count - VEC_SIZE;
}

EK_INLINE void split_by(uint8_t *const to[4], const uint8_t *from, int step, int width)
{
  uint8_t *const rows[4] = {to[0], to[1], to[2], to[3]};
  for (ptrdiff_t next = 0; next < width; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, width);
    vu8 channels[4];
    vec_load_split(from + x * step, step, channels);
    UNROLLED
    for (int c = 0; c < step; c++)
      if (rows[c])
        vec_store(rows[c] + x, channels[c]);
  }
}

static void split(uint8_t *const to[4], const uint8_t *from, int step, int width)
{
  if (width < VEC_SIZE)
    ek_input_rows(EK_ISA_SCALAR).split(to, from, step, width);
  else if (step == 2)
    split_by(to, from, 2, width);
  else if (step == 3)
    split_by(to, from, 3, width);
  else
    split_by(to, from, 4, width);
}

static void narrow(uint8_t *to, const uint8_t *from, int shift, bool swapped, int count)
{
  if (count < VEC_SIZE) {
    ek_input_rows(EK_ISA_SCALAR).narrow(to, from, shift, swapped, count);
    return;
  }
  for (ptrdiff_t next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, count);
    vu16 first = (vu16)vec_load(from + 2 * x), second = (vu16)vec_load(from + 2 * x + VEC_SIZE);
    if (swapped) {
      first = vec_swap_bytes(first);
      second = vec_swap_bytes(second);
    }
    vec_store(to + x, vec_pack_u8(first >> shift, second >> shift));
  }
}

/* The dividend is below 2^24, and a quotient lies at least 2^-16 under the next integer, so floats
 * are exact. Saturating the results stands for the clamp. */
EK_INLINE void stretch_as(EkSampleType type, uint8_t *to, const uint8_t *from, int shift,
                          EkRange range, int count)
{
  const int span = range.high - range.low, bias = span / 2 - 255 * range.low;

  for (ptrdiff_t next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, count);
    vs32 levels[4];
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
      const ptrdiff_t at = x + i * (VEC_SIZE / 4);
      vs32 v = type == EK_SAMPLE_U8 ? vec_widen_u8(from + at) : vec_widen_u16(from + 2 * at);
      v = (type == EK_SAMPLE_U16_SWAPPED ? (vs32)vec_swap_bytes((vu16)v) : v) >> shift;
      levels[i] = __builtin_convertvector(
          __builtin_convertvector(v * 255 + bias, vf32) / (float)span, vs32);
    }
    const vu8 first = vec_in_order((vu8)vec_clip_s16(levels[0], levels[1]));
    const vu8 second = vec_in_order((vu8)vec_clip_s16(levels[2], levels[3]));
    vec_store(to + x, vec_in_order(vec_clip_u8((vs16)first, (vs16)second)));
  }
}

static void stretch(uint8_t *to, const uint8_t *from, const EkFormat *format, EkRange range,
                    int count)
{
  if (count < VEC_SIZE)
    ek_input_rows(EK_ISA_SCALAR).stretch(to, from, format, range, count);
  else if (format->type == EK_SAMPLE_U8)
    stretch_as(EK_SAMPLE_U8, to, from, 0, range, count);
  else if (format->type == EK_SAMPLE_U16)
    stretch_as(EK_SAMPLE_U16, to, from, format->shift, range, count);
  else
    stretch_as(EK_SAMPLE_U16_SWAPPED, to, from, format->shift, range, count);
}

/* The weights sum to 2^15, so grey is G plus the weighted differences of R and B from it. */
EK_INLINE vu16 grey_lanes(vu16 r, vu16 g, vu16 b)
{
  const VecWide sum = weigh(r - g, 2 * EK_GREY_R, b - g, 2 * EK_GREY_B);
  return g + (vu16)vec_mix_lanes((vs16)((sum.even + (1 << 15)) >> 16), (vs16)(sum.odd + (1 << 15)));
}

static void grey(uint8_t *to, uint8_t *const rgb[3], int width)
{
  const uint8_t *reds = rgb[0], *greens = rgb[1], *blues = rgb[2];
  for (ptrdiff_t x = 0; x < width; x += VEC_SIZE) {
    const vu16 r = (vu16)vec_load(reds + x), g = (vu16)vec_load(greens + x);
    const vu16 b = (vu16)vec_load(blues + x);
    vec_store(to + x, grey_lanes(r & 255, g & 255, b & 255) | grey_lanes(r >> 8, g >> 8, b >> 8)
                                                                  << 8);
  }
}

/* The blur's weights of the pixels k and k + 1 after the middle, for a pair of bytes. */
EK_INLINE vu8 pair_weights(int radius, int k)
{
  static const uint8_t gauss[][5] = {{1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}};
  return (vu8)vec_splat_s16(gauss[radius][abs(k)] | gauss[radius][abs(k + 1)] << 8);
}

/* Both phases weigh the same pairs of pixels, one place apart. */
EK_INLINE void blur_across_by(uint8_t *restrict sums, EkLine line, int radius, int width)
{
  const ptrdiff_t pitch = ek_padded_pitch(width);

  for (int index = 0; index < 3; index++) {
    const Part part = line_part(index, width, width);
    const uint8_t *row = line_row(line, part) - radius;
    for (ptrdiff_t x = part.start; x < part.end; x += VEC_SIZE) {
      vs16 even = {0}, odd = {0};
      UNROLLED
      for (int k = 0; k <= 2 * radius; k += 2) {
        const vu8 pairs = vec_load(row + x + k);
        even += vec_madd_bytes(pairs, pair_weights(radius, k - radius));
        odd += vec_madd_bytes(pairs, pair_weights(radius, k - radius - 1));
      }
      vec_store(sums + x, even);
      vec_store(sums + pitch + x, odd);
    }
  }
}

/* The result in each lane's high byte. Sizes 3 and 5 sum to at most 255 * 256, which fits with its
 * rounding; size 7 needs 20 bits. */
EK_INLINE vu16 blur_lanes(const uint8_t *const *sums, int radius, ptrdiff_t at)
{
  vu16 values[EK_MAX_WINDOW];
  UNROLLED
  for (int k = 0; k <= 2 * radius; k++)
    values[k] = (vu16)vec_load(sums[k] + at);

  const Folded folded = fold(values, radius);
  const vu16 *s = folded.sum;
  if (radius < 3)
    return (binomial(&folded, radius) << (8 - 4 * radius)) + 128;
  const VecWide inner = weigh(s[0], 18, s[1], 14), outer = weigh(s[2], 7, s[3], 2);
  return (vu16)vec_narrow(
      (VecWide){(inner.even + outer.even + 2048) >> 4, (inner.odd + outer.odd + 2048) >> 4});
}

EK_INLINE void blur_down_by(uint8_t *restrict to, const uint8_t *const *sums, int radius, int width)
{
  const ptrdiff_t pitch = ek_padded_pitch(width);
  for (ptrdiff_t x = 0; x < width; x += VEC_SIZE)
    vec_store(to + x, vec_select(vec_splat_s16(255), blur_lanes(sums, radius, x) >> 8,
                                 blur_lanes(sums, radius, pitch + x)));
}

static void blur_across(uint8_t *sums, EkLine line, int size, int width)
{
  if (size == 3)
    blur_across_by(sums, line, 1, width);
  else if (size == 5)
    blur_across_by(sums, line, 2, width);
  else
    blur_across_by(sums, line, 3, width);
}

static void blur_down(uint8_t *to, const uint8_t *const *sums, int size, int width)
{
  if (size == 3)
    blur_down_by(to, sums, 1, width);
  else if (size == 5)
    blur_down_by(to, sums, 2, width);
  else
    blur_down_by(to, sums, 3, width);
}

void VEC_SYMBOL(ek_input_rows)(EkInputRows *rows)
{
  rows->reads_inner = true;
  rows->split = split;
  rows->narrow = narrow;
  rows->stretch = stretch;
  rows->grey = grey;
  rows->blur_across = blur_across;
  rows->blur_down = blur_down;
}
