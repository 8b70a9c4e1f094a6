/* What SSE4.1 and AVX2 do alike, having no mask registers and no shuffle of bytes across parts. */
#pragma once

EK_INLINE vs16 vec_flip_sign(vs16 a, vs16 by)
{
  return (vs16)VEC_X86(sign_epi16)((VecNative)a, (VecNative)(by | 1));
}

EK_INLINE vs16 vec_mix_lanes(vs16 a, vs16 b)
{
  return (vs16)VEC_X86(blend_epi16)((VecNative)a, (VecNative)b, 0xaa);
}

#include "vec_x86.h"

typedef vu8 VecMask;

EK_INLINE vu8 vec_select_u8(VecMask mask, vu8 a, vu8 b)
{
  return (vu8)VEC_X86(blendv_epi8)((VecNative)b, (VecNative)a, (VecNative)mask);
}

#define vec_if_clear_s32 vec_if_clear_s32
EK_INLINE vs32 vec_if_clear_s32(vs32 v, int bit, vs32 a, vs32 b)
{
  return (vs32)VEC_X86(blendv_ps)((vf32)a, (vf32)b, (vf32)((vu32)v << (31 - bit)));
}

EK_INLINE bool vec_any(VecMask mask)
{
  return VEC_X86(movemask_epi8)((VecNative)mask) != 0;
}

EK_INLINE VecBits vec_bits(VecMask mask)
{
  return (unsigned)VEC_X86(movemask_epi8)((VecNative)mask);
}

/* The even bytes of a and b, then the odd ones, within each 128 bits. */
EK_INLINE void vec_unzip(vu8 a, vu8 b, vu8 *even, vu8 *odd)
{
  *even = (vu8)VEC_X86(packus_epi16)((VecNative)((vu16)a & 255), (VecNative)((vu16)b & 255));
  *odd = (vu8)VEC_X86(packus_epi16)((VecNative)((vu16)a >> 8), (VecNative)((vu16)b >> 8));
}

/* Every third byte, from byte `first`, 0 to 2, on. */
EK_INLINE VecMask vec_thirds(int first)
{
  static const uint8_t thirds[18] = {255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255};
  return vec_load_table(thirds + (3 - first) % 3);
}

/* 16 is 1 modulo 3, so a channel's bytes lie in different places in each of three vectors: two
 * blends gather them and one shuffle orders them. */
EK_INLINE void vec_unzip_three(const vu8 in[3], vu8 out[3])
{
  static const uint8_t order[16] = {0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14, 1, 4, 7, 10, 13};
  UNROLLED
  for (int c = 0; c < 3; c++) {
    const vu8 rest = vec_select_u8(vec_thirds((c + 2) % 3), in[1], in[2]);
    const vu8 all = vec_select_u8(vec_thirds(c), in[0], rest);
    out[c] = vec_lookup(all, (vec_load_table(order) + (uint8_t)c) & 15);
  }
}

EK_INLINE void vec_load_split(const uint8_t *from, int n, vu8 out[4])
{
  vu8 in[4];
  UNROLLED
  for (ptrdiff_t i = 0; i < n; i++)
    in[i] = vec_load_strided(from + 16 * i, 16 * n);

  if (n == 2) {
    vec_unzip(in[0], in[1], &out[0], &out[1]);
  } else if (n == 3) {
    vec_unzip_three(in, out);
  } else {
    vec_unzip(in[0], in[1], &in[0], &in[1]);
    vec_unzip(in[2], in[3], &in[2], &in[3]);
    vec_unzip(in[0], in[2], &out[0], &out[2]);
    vec_unzip(in[1], in[3], &out[1], &out[3]);
  }
}

/* Byte i of a channel goes to place 3 i + c, modulo 16, and 11 is the inverse of 3 there. */
EK_INLINE void vec_zip_three(const vu8 in[3], vu8 out[3])
{
  static const uint8_t order[16] = {0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5};
  vu8 placed[3];
  UNROLLED
  for (int c = 0; c < 3; c++)
    placed[c] = vec_lookup(in[c], (vec_load_table(order) - (uint8_t)(11 * c)) & 15);
  UNROLLED
  for (int i = 0; i < 3; i++)
    out[i] = vec_select_u8(vec_thirds((3 - i) % 3), placed[0],
                           vec_select_u8(vec_thirds((4 - i) % 3), placed[1], placed[2]));
}

EK_INLINE void vec_store_merged(uint8_t *to, int n, const vu8 in[4])
{
  vu8 out[4];
  if (n == 2) {
    out[0] = vec_zip_low_u8(in[0], in[1]);
    out[1] = vec_zip_high_u8(in[0], in[1]);
  } else if (n == 3) {
    vec_zip_three(in, out);
  } else {
    const vu8 even[2] = {vec_zip_low_u8(in[0], in[2]), vec_zip_high_u8(in[0], in[2])};
    const vu8 odd[2] = {vec_zip_low_u8(in[1], in[3]), vec_zip_high_u8(in[1], in[3])};
    UNROLLED
    for (int i = 0; i < 4; i++)
      out[i] = i % 2 ? vec_zip_high_u8(even[i / 2], odd[i / 2])
                     : vec_zip_low_u8(even[i / 2], odd[i / 2]);
  }
  UNROLLED
  for (ptrdiff_t i = 0; i < n; i++)
    vec_store_strided(to + 16 * i, 16 * n, out[i]);
}

#define vec_store_quads vec_store_quads
EK_INLINE void vec_store_quads(void *to, vf32 a, vf32 b, vf32 c, vf32 d)
{
  const vf32 ac[2] = {VEC_X86(unpacklo_ps)(a, c), VEC_X86(unpackhi_ps)(a, c)};
  const vf32 bd[2] = {VEC_X86(unpacklo_ps)(b, d), VEC_X86(unpackhi_ps)(b, d)};
  UNROLLED
  for (ptrdiff_t i = 0; i < 4; i++)
    vec_store_strided((uint8_t *)to + 16 * i, 16 * 4,
                      (vu8)(i % 2 ? VEC_X86(unpackhi_ps)(ac[i / 2], bd[i / 2])
                                  : VEC_X86(unpacklo_ps)(ac[i / 2], bd[i / 2])));
}

/* With at most two parts, vec_in_order() is its own inverse. */
EK_INLINE void vec_store_zip_u16(uint16_t *to, vu16 a, vu16 b)
{
  const VecNative x = (VecNative)vec_in_order((vu8)a), y = (VecNative)vec_in_order((vu8)b);
  vec_store_u8(to, (vu8)VEC_X86(unpacklo_epi16)(x, y));
  vec_store_u8(to + VEC_SIZE / 2, (vu8)VEC_X86(unpackhi_epi16)(x, y));
}
