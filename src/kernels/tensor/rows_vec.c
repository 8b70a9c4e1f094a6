/* A row's last step overlaps the one before it. */
#include "arithmetic.h"
#include "rows.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / (int)sizeof(float),
  STEP = 2 * 3 * LANES,
};

EK_INLINE void split_n(uint8_t *const given[4], const uint8_t *in, int n, int count)
{
  uint8_t *const out[4] = {given[0], given[1], given[2], given[3]};

  for (int next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = ek_min(next, count - VEC_SIZE);
    vu8 channels[4];
    vec_load_split(in + x * n, n, channels);
    UNROLLED
    for (int c = 0; c < n; c++)
      if (out[c])
        vec_store(out[c] + x, channels[c]);
  }
}

static void split(uint8_t *const out[4], const uint8_t *in, int n, int count)
{
  if (n == 2)
    split_n(out, in, 2, count);
  else if (n == 3)
    split_n(out, in, 3, count);
  else
    split_n(out, in, 4, count);
}

static void merge(uint8_t *out, const uint8_t *const given[3], int count)
{
  const uint8_t *const in[3] = {given[0], given[1], given[2]};

  for (int next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = ek_min(next, count - VEC_SIZE);
    const vu8 channels[4] = {vec_load(in[0] + x), vec_load(in[1] + x), vec_load(in[2] + x)};
    vec_store_merged(out + 3 * x, 3, channels);
  }
}

#ifndef VEC_HAS_HALVES
/* ek_half_bits(), with the sign extended so that a saturating pack keeps it. */
EK_INLINE vs32 half_bits(vf32 value)
{
  const vs32 bits = (vs32)value, whole = bits & INT32_MAX;
  const vs32 size = -vec_max_s32(-whole, (vs32){0} - (int)EK_PAST_ALL_HALVES);
  const vs32 small = (vs32)((vf32)whole + 0.5F) - (int)EK_BITS_OF_A_HALF;
  const vs32 normal = (size + (0xfff - (int)EK_HALF_REBIAS) + (size >> 13 & 1)) >> 13;

  return vec_select(size < (int)EK_LEAST_NORMAL_HALF, small, normal) | (bits >> 16 & -0x8000);
}

EK_INLINE void vec_store_halves(void *to, vf32 a, vf32 b)
{
  vec_store(to, vec_in_order((vu8)vec_clip_s16(half_bits(a), half_bits(b))));
}
#endif

EK_INLINE void normalise_as(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count,
                            bool deep, bool multiplies, bool only_divides, bool halves)
{
  const float divisor = how->divisor, high = how->inverse[0], low = how->inverse[1];

  for (int next = 0; next < count; next += STEP) {
    const int start = ek_min(next, count - STEP);
    UNROLLED
    for (int pair = 0; pair < STEP; pair += 2 * LANES) {
      vf32 values[2];
      UNROLLED
      for (int i = 0; i < 2; i++) {
        const ptrdiff_t place = pair + i * LANES, x = start + place;
        const vs32 samples = deep ? vec_widen_u16(in + 2 * x) : vec_widen_u8(in + x);

        values[i] = __builtin_convertvector(samples, vf32);
        values[i] = multiplies ? values[i] * high + values[i] * low : values[i] / divisor;
        if (!only_divides)
          values[i] =
              (values[i] - (vf32)vec_load(how->mean + place)) / (vf32)vec_load(how->std + place);
        if (!halves)
          vec_store(out + 4 * x, values[i]);
      }
      if (halves)
        vec_store_halves(out + 2 * (ptrdiff_t)(start + pair), values[0], values[1]);
    }
  }
}

EK_INLINE void normalise_to(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count,
                            bool halves)
{
  if (how->deep)
    normalise_as(out, in, how, count, true, false, false, halves);
  else if (!how->multiplies)
    normalise_as(out, in, how, count, false, false, false, halves);
  else if (how->only_divides)
    normalise_as(out, in, how, count, false, true, true, halves);
  else
    normalise_as(out, in, how, count, false, true, false, halves);
}

static void normalise(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count)
{
  if (how->halves)
    normalise_to(out, in, how, count, true);
  else
    normalise_to(out, in, how, count, false);
}

void VEC_SYMBOL(ek_tensor_rows)(EkTensorRows *rows)
{
  *rows = (EkTensorRows){split, merge, normalise};
}
