/* The blur before the gradient. */
#include <stdlib.h>

#include "columns_vec.h"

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
  rows->blur_across = blur_across;
  rows->blur_down = blur_down;
}
