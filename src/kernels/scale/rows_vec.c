/* OpenCV's filter. */
#include "arithmetic.h"
#include "rows.h"
#include "simd/vec.h"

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
  rows->average = average;
  rows->blend_across = blend_across;
  rows->blend_down = blend_down;
  VEC_SYMBOL(ek_scale_filters)(rows);
  VEC_SYMBOL(ek_scale_warps)(rows);
}
