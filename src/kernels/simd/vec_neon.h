/* NEON on AArch64. vec.h lists the operations. */
#pragma once

#include <arm_neon.h>

#define VEC_SYMBOL(name) name##_neon
#define VEC_HAS_LOOKUP 1
#define VEC_HAS_HALVES 1
#define VEC_HAS_QUADS 0
#define VEC_SPECIALISES 1
#define VEC_LARGE_KERNELS 1

#define VEC_BINARY(Type, name, instruction, Native)                                                \
  EK_INLINE Type name(Type a, Type b)                                                              \
  {                                                                                                \
    return (Type)instruction((Native)a, (Native)b);                                                \
  }

VEC_BINARY(vu8, vec_min_u8, vminq_u8, uint8x16_t)
VEC_BINARY(vu8, vec_max_u8, vmaxq_u8, uint8x16_t)
VEC_BINARY(vu16, vec_min_u16, vminq_u16, uint16x8_t)
VEC_BINARY(vu16, vec_max_u16, vmaxq_u16, uint16x8_t)
VEC_BINARY(vs16, vec_max_s16, vmaxq_s16, int16x8_t)
VEC_BINARY(vs32, vec_max_s32, vmaxq_s32, int32x4_t)
VEC_BINARY(vu8, vec_lookup, vqtbl1q_u8, uint8x16_t)
VEC_BINARY(vu8, vec_lookup_or_zero, vqtbl1q_u8, uint8x16_t)
VEC_BINARY(vu8, vec_zip_low_u8, vzip1q_u8, uint8x16_t)
VEC_BINARY(vu8, vec_zip_high_u8, vzip2q_u8, uint8x16_t)
VEC_BINARY(vs16, vec_zip_low_s16, vzip1q_s16, int16x8_t)
VEC_BINARY(vs16, vec_zip_high_s16, vzip2q_s16, int16x8_t)

EK_INLINE vs16 vec_abs_s16(vs16 a)
{
  return (vs16)vabsq_s16((int16x8_t)a);
}

EK_INLINE void vec_store_halves(void *to, vf32 a, vf32 b)
{
  vec_store_u8(to, (vu8)vcvt_high_f16_f32(vcvt_f16_f32((float32x4_t)a), (float32x4_t)b));
}

EK_INLINE vs32 vec_widen_u8(const void *from)
{
  uint32_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  return (vs32)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes))));
}

EK_INLINE vs32 vec_widen_u16(const void *from)
{
  return (vs32)vmovl_u16((uint16x4_t)vld1_u8(from));
}

typedef vu8 VecMask;

EK_INLINE vu8 vec_select_u8(VecMask mask, vu8 a, vu8 b)
{
  return (vu8)vbslq_u8((uint8x16_t)mask, (uint8x16_t)a, (uint8x16_t)b);
}

/* A narrowing shift leaves four bits of each byte, and is quicker than a maximum across lanes. */
EK_INLINE bool vec_any(VecMask mask)
{
  return vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)mask, 4), 0) != 0;
}

/* There is no movemask: each byte keeps its own bit, and three pairwise sums gather them. */
EK_INLINE VecBits vec_bits(VecMask mask)
{
  const vu8 weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  uint8x16_t sums = (uint8x16_t)(mask & weights);
  sums = vpaddq_u8(sums, sums);
  sums = vpaddq_u8(sums, sums);
  sums = vpaddq_u8(sums, sums);
  return vgetq_lane_u16((uint16x8_t)sums, 0);
}

EK_INLINE unsigned vec_zero_words(vu64 v)
{
  return (unsigned)vaddvq_u64((uint64x2_t)((vu64)(v == 0) & (vu64){1, 2}));
}

EK_INLINE void vec_load_split(const uint8_t *from, int n, vu8 out[4])
{
  if (n == 2) {
    const uint8x16x2_t in = vld2q_u8(from);
    out[0] = in.val[0], out[1] = in.val[1];
  } else if (n == 3) {
    const uint8x16x3_t in = vld3q_u8(from);
    out[0] = in.val[0], out[1] = in.val[1], out[2] = in.val[2];
  } else {
    const uint8x16x4_t in = vld4q_u8(from);
    out[0] = in.val[0], out[1] = in.val[1], out[2] = in.val[2], out[3] = in.val[3];
  }
}

EK_INLINE void vec_store_merged(uint8_t *to, int n, const vu8 in[4])
{
  if (n == 2)
    vst2q_u8(to, ((uint8x16x2_t){{in[0], in[1]}}));
  else if (n == 3)
    vst3q_u8(to, ((uint8x16x3_t){{in[0], in[1], in[2]}}));
  else
    vst4q_u8(to, ((uint8x16x4_t){{in[0], in[1], in[2], in[3]}}));
}

EK_INLINE vs16 vec_mulhi_s16(vs16 a, vs16 b)
{
  return vuzp2q_s16((int16x8_t)vmull_s16(vget_low_s16(a), vget_low_s16(b)),
                    (int16x8_t)vmull_high_s16(a, b));
}

EK_INLINE vs32 vec_madd(vs16 a, vs16 b)
{
  return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

EK_INLINE vs16 vec_madd_bytes(vu8 a, vu8 b)
{
  return (vs16)(((vu16)a & 255) * (vu16)((vs16)((vu16)b << 8) >> 8) +
                ((vu16)a >> 8) * (vu16)((vs16)b >> 8));
}

EK_INLINE vs16 vec_clip_s16(vs32 a, vs32 b)
{
  return vqmovn_high_s32(vqmovn_s32(a), b);
}

EK_INLINE vu8 vec_clip_u8(vs16 a, vs16 b)
{
  return vqmovun_high_s16(vqmovun_s16(a), b);
}

EK_INLINE void vec_store_zip_u16(uint16_t *to, vu16 a, vu16 b)
{
  vst2q_u16(to, ((uint16x8x2_t){{(uint16x8_t)a, (uint16x8_t)b}}));
}

EK_INLINE vu8 vec_pack_u8(vu16 a, vu16 b)
{
  return (vu8)vqmovn_high_u16(vqmovn_u16((uint16x8_t)a), (uint16x8_t)b);
}

EK_INLINE vs16 vec_pair_sums(vu8 bytes)
{
  return (vs16)vpaddlq_u8((uint8x16_t)bytes);
}

/* The instruction doubles its product. */
EK_INLINE vs16 vec_mulhi_u15(vs16 a, int k)
{
  return (vs16)vqdmulhq_n_s16((int16x8_t)a, (int16_t)(k / 2));
}

EK_INLINE vs16 vec_flip_sign(vs16 a, vs16 by)
{
  return a * (by >> 15 | 1);
}

EK_INLINE vs16 vec_mix_lanes(vs16 a, vs16 b)
{
  return (vs16)vbslq_s16((uint16x8_t)vdupq_n_u32(0xffff), (int16x8_t)a, (int16x8_t)b);
}

EK_INLINE VecWide vec_dot(vs16 a, vs16 ka, vs16 b, vs16 kb)
{
  const int32x4_t low =
      vmlal_s16(vmull_s16(vget_low_s16(a), vget_low_s16(ka)), vget_low_s16(b), vget_low_s16(kb));
  const int32x4_t high = vmlal_high_s16(vmull_high_s16(a, ka), b, kb);
  return (VecWide){vuzp1q_s32(low, high), vuzp2q_s32(low, high)};
}

EK_INLINE vs32 vec_sqrt_s32(vs32 a)
{
  return (vs32)vcvtnq_s32_f32(vsqrtq_f32(vcvtq_f32_s32((int32x4_t)a)));
}

#define vec_shift_in(a, b, bytes) ((vu8)vextq_u8((uint8x16_t)(a), (uint8x16_t)(b), bytes))

#define vec_hold(v) (v)

typedef struct {
  uint16x8_t low, high;
} VecBins;

EK_INLINE VecBins vec_bins_add(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){vaddw_u8(bins.low, vget_low_u8((uint8x16_t)bytes)),
                   vaddw_high_u8(bins.high, (uint8x16_t)bytes)};
}

EK_INLINE VecBins vec_bins_add_signed(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){(uint16x8_t)vaddw_s8((int16x8_t)bins.low, vget_low_s8((int8x16_t)bytes)),
                   (uint16x8_t)vaddw_high_s8((int16x8_t)bins.high, (int8x16_t)bytes)};
}

EK_INLINE unsigned vec_bins_at_most(VecBins bins, int limit)
{
  const uint16x8_t most = vdupq_n_u16((uint16_t)limit);
  return (uint16_t)-vaddvq_u16(vaddq_u16(vcleq_u16(bins.low, most), vcleq_u16(bins.high, most)));
}
