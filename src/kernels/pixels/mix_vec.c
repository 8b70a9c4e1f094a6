/* The conversions that mix samples: of three inputs, of a colour and its ground, or of neighbours
 * in a mosaic. */
#include "rows.h"
#include "simd/vec.h"
#include "tone.h"

enum {
  LANES = VEC_SIZE / 4, /* of 32 bits */
};

/* Mixes ======================================================================================== */

/* The shift is unsigned, since GCC 12 for 32-bit Arm drops a signed one here. */
EK_INLINE vf32 load_floats(const uint8_t *row, ptrdiff_t x, EkDepth depth)
{
  vs32 v = depth.size == 1 ? vec_widen_u8(row + x) : vec_widen_u16(row + 2 * x);

  if (depth.size == 2)
    v = (vs32)((depth.swapped ? vec_swap_bytes((vu16)v) : (vu16)v) >> depth.shift);
  return __builtin_convertvector(v, vf32);
}

/* ek_mix() of two vectors' worth. Saturating around the middle stands for the lower clamp. */
EK_INLINE vu16 mixed(const float weights[4], vf32 in[2][3], vu16 largest)
{
  vs32 sums[2];
  UNROLLED
  for (int i = 0; i < 2; i++) {
    const vf32 sum = weights[0] * in[i][0] + weights[1] * in[i][1] + weights[2] * in[i][2];
    sums[i] = __builtin_convertvector(sum + weights[3], vs32) - 0x8000;
  }
  return vec_min_u16((vu16)vec_in_order((vu8)vec_clip_s16(sums[0], sums[1])) ^ 0x8000, largest);
}

static void mix(uint8_t *const out[], int n_out, EkDepth out_depth, const uint8_t *const in[3],
                EkDepth depth, const EkMix *given, int count)
{
  const EkMix how = *given;
  const vu16 largest = (vu16)vec_splat_s16((1 << out_depth.bits) - 1);

  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    vf32 samples[2][2][3];
    UNROLLED
    for (int i = 0; i < 12; i++)
      samples[i / 6][i / 3 % 2][i % 3] = load_floats(in[i % 3], x + i / 3 * LANES, depth);

    for (int c = 0; c < n_out; c++) {
      const vu16 halves[2] = {mixed(how.weights[c], samples[0], largest) << out_depth.shift,
                              mixed(how.weights[c], samples[1], largest) << out_depth.shift};
      if (out_depth.size == 1) {
        vec_store(out[c] + x, vec_pack_u8(halves[0], halves[1]));
        continue;
      }
      UNROLLED
      for (ptrdiff_t i = 0; i < 2; i++)
        vec_store(out[c] + 2 * x + i * VEC_SIZE,
                  out_depth.swapped ? vec_swap_bytes(halves[i]) : halves[i]);
    }
  }
}

/* Tone mapping ================================================================================= */

/* Floats that are not negative are in the order of their bits, and the others lie below them. */
EK_INLINE vf32 larger(vf32 a, vf32 not_negative)
{
  return (vf32)vec_max_s32((vs32)a, (vs32)not_negative);
}

/* Tables are read one value at a time, which beats gathering them into vectors. So that those loads
 * never wait for a vector's store, each step of ek_tone_map() runs over a stretch of pixels. */
enum {
  STRETCH = 256
};

typedef struct {
  _Alignas(VEC_SIZE) float light[3][STRETCH];
  float gains[STRETCH];
  int32_t indices[3][STRETCH];
} Stretch;

/* Such a loop stores through a volatile pointer. Otherwise compilers assemble vectors from its
 * loads, which takes longer. */
#define TABLE_LOOP _Pragma("GCC unroll 8")

EK_INLINE void load_light(vf32 rgb[3], const Stretch *stretch, int x)
{
  UNROLLED
  for (int c = 0; c < 3; c++)
    rgb[c] = (vf32)vec_load(stretch->light[c] + x);
}

EK_INLINE void find_hlg_gains(Stretch *stretch, int count)
{
  for (int x = 0; x < count; x += LANES) {
    vf32 in[3];
    load_light(in, stretch, x);
    const vs32 index = ((vs32)EK_LUMINANCE(in[0], in[1], in[2]) >> EK_GAIN_SHIFT) - EK_FIRST_GAIN;
    vec_store(stretch->indices[0] + x, vec_max_s32(index, (vs32){0}));
  }
  TABLE_LOOP
  for (ptrdiff_t x = 0; x < count; x++)
    ((volatile float *)stretch->gains)[x] = ek_tone_tables.hlg_gain[stretch->indices[0][x]];
}

EK_INLINE void compress_light(Stretch *stretch, bool hlg, int count)
{
  for (int x = 0; x < count; x += LANES) {
    const vf32 gain = hlg ? (vf32)vec_load(stretch->gains + x) : (vf32){0} + 1;
    vf32 in[3];

    load_light(in, stretch, x);
    const vf32 light[3] = {larger(EK_BT709_RED(in[0], in[1], in[2]) * gain, (vf32){0}),
                           larger(EK_BT709_GREEN(in[0], in[1], in[2]) * gain, (vf32){0}),
                           larger(EK_BT709_BLUE(in[0], in[1], in[2]) * gain, (vf32){0})};
    const vf32 inverse = 1 / larger(larger(light[0], light[1]), larger(light[2], (vf32){0} + 0.5F));
    const vf32 factor = EK_ROLL_OFF(inverse);
    UNROLLED
    for (int c = 0; c < 3; c++)
      vec_store(stretch->indices[c] + x, __builtin_convertvector(light[c] * factor + 0.5F, vs32));
  }
}

static void tone_map(uint8_t *const rgb[3], const uint8_t *const signal[3], bool hlg, int count)
{
  const float *light = hlg ? ek_tone_tables.hlg_light : ek_tone_tables.pq_light;
  Stretch stretch;

  for (int start = 0; start < count; start += STRETCH) {
    const int n = ek_min((int)ek_round_up(count - start, LANES), STRETCH);

    for (int c = 0; c < 3; c++) {
      const uint16_t *codes = (const uint16_t *)signal[c] + start;
      TABLE_LOOP
      for (ptrdiff_t x = 0; x < n; x++)
        ((volatile float *)stretch.light[c])[x] = light[codes[x]];
    }
    if (hlg)
      find_hlg_gains(&stretch, n);
    compress_light(&stretch, hlg, n);
    for (int c = 0; c < 3; c++) {
      volatile uint8_t *levels = rgb[c] + start;
      TABLE_LOOP
      for (ptrdiff_t x = 0; x < n; x++)
        levels[x] = ek_tone_tables.levels[stretch.indices[c][x]];
    }
  }
}

/* Alpha ======================================================================================== */

/* (product + 127) / 255, for a product of two bytes. */
EK_INLINE vu16 divided(vu16 product)
{
  return (product + 128 + ((product + 128) >> 8)) >> 8;
}

EK_INLINE vu16 laid_over(vu16 color, vu16 alpha, uint16_t ground, bool premultiplied)
{
  const vu16 shown = (255 - alpha) * ground;
  return premultiplied ? vec_min_u16(color + divided(shown), (vu16){0} + 255)
                       : divided(color * alpha + shown);
}

static void lay_over(uint8_t *colors, const uint8_t *alphas, int ground, bool premultiplied,
                     int count)
{
  for (ptrdiff_t x = 0; x < count; x += VEC_SIZE) {
    const vu16 color = (vu16)vec_load(colors + x), alpha = (vu16)vec_load(alphas + x);
    vec_store(colors + x, laid_over(color & 255, alpha & 255, ground, premultiplied) |
                              laid_over(color >> 8, alpha >> 8, ground, premultiplied) << 8);
  }
}

/* Mosaics ====================================================================================== */

/* Every other sample from `at` on, each in the room of two, so that four can be added. */
EK_INLINE vu32 alternate_samples(const uint8_t *at, EkDepth depth, uint32_t mask)
{
  const vu16 stored = (vu16)vec_load(at);
  return ((vu32)(depth.swapped ? vec_swap_bytes(stored) : stored) & mask) >> depth.shift;
}

/* A lane takes the pixels R and G here, with samples from the four columns:
 *
 *   above   b g b g
 *   row     g R G r
 *   below   b g b g   */
EK_INLINE void demosaic_as(uint8_t *const rgb[3], const uint8_t *const in[3], EkDepth depth,
                           int count)
{
  const uint8_t *const rows[3] = {in[0], in[1], in[2]};
  uint8_t *const red = rgb[0], *const green = rgb[1], *const blue = rgb[2];
  const ptrdiff_t size = depth.size;
  const uint32_t one = size == 1 ? 0x10001 : 1, mask = size == 1 ? 0xff00ff : 0xffff;
  const int odd = 8 * depth.size;

  for (ptrdiff_t x = 0; x < count * size; x += VEC_SIZE) {
    vu32 row[4], down[3];
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
      const ptrdiff_t at = x + (i - 1) * size;
      row[i] = alternate_samples(rows[1] + at, depth, mask);
      if (i < 3)
        down[i] = alternate_samples(rows[0] + at, depth, mask) +
                  alternate_samples(rows[2] + at, depth, mask);
    }
    vec_store(red + x, row[1] | ((row[1] + row[3] + one) >> 1 & mask) << odd);
    vec_store(green + x, ((row[0] + row[2] + down[1] + 2 * one) >> 2 & mask) | row[2] << odd);
    vec_store(blue + x, ((down[0] + down[2] + 2 * one) >> 2 & mask) | ((down[2] + one) >> 1 & mask)
                                                                          << odd);
  }
}

static void demosaic(uint8_t *const rgb[3], const uint8_t *const in[3], EkDepth depth, int count)
{
  if (depth.size == 1)
    demosaic_as(rgb, in, (EkDepth){.size = 1}, count);
  else
    demosaic_as(rgb, in, (EkDepth){2, depth.bits, depth.shift, depth.swapped}, count);
}

void VEC_SYMBOL(ek_pixel_mixes)(EkPixelRows *rows)
{
  rows->mix = mix;
  rows->tone_map = tone_map;
  rows->lay_over = lay_over;
  rows->demosaic = demosaic;
}
