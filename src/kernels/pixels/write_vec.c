/* From rows of channels to pixels or tensor values. A row's last step overlaps the one before it.
 */
#include "rows.h"
#include "simd/vec.h"
#include "values.h"

enum {
  LANES = VEC_SIZE / (int)sizeof(float),
  STEP = 2 * 3 * LANES,
};

EK_INLINE void merge_vector(uint8_t *out, const uint8_t *const in[4], int n, ptrdiff_t x)
{
  vu8 channels[4];
  UNROLLED
  for (int c = 0; c < n; c++)
    channels[c] = vec_load(in[c] + x);
  vec_store_merged(out + x * n, n, channels);
}

EK_INLINE void merge_n(uint8_t *out, const uint8_t *const given[4], int n, int count)
{
  const uint8_t *const in[4] = {given[0], given[1], given[2], given[3]};

  for (ptrdiff_t x = 0; x < count - VEC_SIZE; x += VEC_SIZE)
    merge_vector(out, in, n, x);
  merge_vector(out, in, n, count - VEC_SIZE);
}

static void merge(uint8_t *out, const uint8_t *const in[4], int n, int count)
{
  if (count < VEC_SIZE)
    ek_merge_bytes(out, in, n, count);
  else if (n == 2)
    merge_n(out, in, 2, count);
  else if (n == 3)
    merge_n(out, in, 3, count);
  else
    merge_n(out, in, 4, count);
}

#if !VEC_HAS_HALVES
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

/* ek_quantise(), less the type's least value. Positive floats are in the order of their bits, so
 * a value that is too large to round still saturates. */
EK_INLINE vs32 quanta(vf32 value, float scale, int zero_point)
{
  const vs32 rounded = (vs32)(value / scale + EK_ROUNDER);
  return vec_max_s32(rounded, (vs32){0}) - ((vs32)((vf32){0} + EK_ROUNDER) - zero_point);
}

/* Half a vector of bytes. */
EK_INLINE void store_quanta(uint8_t *to, const vf32 values[2], float scale, int zero_point,
                            int least)
{
  const vs16 words = (vs16)vec_in_order((vu8)vec_clip_s16(
      quanta(values[0], scale, zero_point - least), quanta(values[1], scale, zero_point - least)));
  const vu8 bytes = vec_in_order(vec_clip_u8(words, words)) + (uint8_t)least;
  memcpy(to, &bytes, VEC_SIZE / 2);
}

/* `size` is that of a value. */
EK_INLINE void normalise_as(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count,
                            EkSampleType type, bool multiplies, bool only_divides, int size)
{
  const float divisor = how->divisor, high = how->inverse[0], low = how->inverse[1];
  const float scale = how->quant_scale;
  const int zero_point = how->zero_point, least = ek_least_quantum(how->values);

  for (int next = 0; next < count; next += STEP) {
    const int start = ek_min(next, count - STEP);
    UNROLLED
    for (int pair = 0; pair < STEP; pair += 2 * LANES) {
      vf32 values[2];
      UNROLLED
      for (int i = 0; i < 2; i++) {
        const ptrdiff_t place = pair + i * LANES, x = start + place;
        vs32 samples = type == EK_SAMPLE_U8 ? vec_widen_u8(in + x) : vec_widen_u16(in + 2 * x);

        if (type == EK_SAMPLE_U16_SWAPPED)
          samples = (vs32)vec_swap_bytes((vu16)samples);
        values[i] = __builtin_convertvector(samples, vf32);
        values[i] = multiplies ? values[i] * high + values[i] * low : values[i] / divisor;
        if (!only_divides)
          values[i] =
              (values[i] - (vf32)vec_load(how->mean + place)) / (vf32)vec_load(how->std + place);
        if (size == 4)
          vec_store(out + 4 * x, values[i]);
      }
      if (size == 1)
        store_quanta(out + start + pair, values, scale, zero_point, least);
      if (size == 2)
        vec_store_halves(out + 2 * (ptrdiff_t)(start + pair), values[0], values[1]);
    }
  }
}

EK_INLINE void normalise_to(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count,
                            int size)
{
  if (how->samples == EK_SAMPLE_U16)
    normalise_as(out, in, how, count, EK_SAMPLE_U16, false, false, size);
  else if (how->samples == EK_SAMPLE_U16_SWAPPED)
    normalise_as(out, in, how, count, EK_SAMPLE_U16_SWAPPED, false, false, size);
  else if (!how->multiplies)
    normalise_as(out, in, how, count, EK_SAMPLE_U8, false, false, size);
  else if (how->only_divides)
    normalise_as(out, in, how, count, EK_SAMPLE_U8, true, true, size);
  else
    normalise_as(out, in, how, count, EK_SAMPLE_U8, true, false, size);
}

static void normalise(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count)
{
  if (count < STEP)
    ek_normalise_samples(out, in, how, count);
  else if (how->values == EK_SAMPLE_F32)
    normalise_to(out, in, how, count, 4);
  else if (how->values == EK_SAMPLE_F16)
    normalise_to(out, in, how, count, 2);
  else
    normalise_to(out, in, how, count, 1);
}

void VEC_SYMBOL(ek_pixel_writes)(EkPixelRows *rows)
{
  rows->merge = merge;
  rows->normalise = normalise;
}
