/* What SSE4.1, AVX2 and AVX-512 do with the same instructions. */
#pragma once

#define VEC_CHANGE(Result, name, Type, instruction)                                                \
  EK_INLINE Result name(Type a, Type b)                                                            \
  {                                                                                                \
    return (Result)VEC_X86(instruction)((VecNative)a, (VecNative)b);                               \
  }
#define VEC_BINARY(Type, name, instruction) VEC_CHANGE(Type, name, Type, instruction)

VEC_BINARY(vu8, vec_min_u8, min_epu8)
VEC_BINARY(vu8, vec_max_u8, max_epu8)
VEC_BINARY(vu16, vec_min_u16, min_epu16)
VEC_BINARY(vu16, vec_max_u16, max_epu16)
VEC_BINARY(vs16, vec_max_s16, max_epi16)
VEC_BINARY(vs32, vec_max_s32, max_epi32)
VEC_BINARY(vu8, vec_lookup, shuffle_epi8)
VEC_BINARY(vu8, vec_lookup_or_zero, shuffle_epi8)
VEC_BINARY(vs16, vec_mulhi_s16, mulhi_epi16)
VEC_BINARY(vu8, vec_zip_low_u8, unpacklo_epi8)
VEC_BINARY(vu8, vec_zip_high_u8, unpackhi_epi8)
VEC_BINARY(vs16, vec_zip_low_s16, unpacklo_epi16)
VEC_BINARY(vs16, vec_zip_high_s16, unpackhi_epi16)
VEC_CHANGE(vs32, vec_madd, vs16, madd_epi16)
VEC_CHANGE(vs16, vec_madd_bytes, vu8, maddubs_epi16)
VEC_CHANGE(vs16, vec_clip_s16, vs32, packs_epi32)
VEC_CHANGE(vu8, vec_clip_u8, vs16, packus_epi16)

EK_INLINE vs16 vec_abs_s16(vs16 a)
{
  return (vs16)VEC_X86(abs_epi16)((VecNative)a);
}

EK_INLINE vu8 vec_pack_u8(vu16 a, vu16 b)
{
  const vu16 most = (vu16){0} + 255;
  return vec_in_order(vec_clip_u8((vs16)vec_min_u16(a, most), (vs16)vec_min_u16(b, most)));
}

EK_INLINE vs16 vec_pair_sums(vu8 bytes)
{
  return (vs16)VEC_X86(maddubs_epi16)((VecNative)bytes, VEC_X86(set1_epi8)(1));
}

EK_INLINE vs16 vec_mulhi_u15(vs16 a, int k)
{
  return (vs16)VEC_X86(mulhi_epu16)((VecNative)a, VEC_X86(set1_epi16)((short)k));
}

EK_INLINE VecWide vec_dot(vs16 a, vs16 ka, vs16 b, vs16 kb)
{
  const vs16 even = vec_mix_lanes(a, (vs16)((vu32)b << 16));
  const vs16 k_even = vec_mix_lanes(ka, (vs16)((vu32)kb << 16));
  const vs16 odd = vec_mix_lanes((vs16)((vu32)a >> 16), b);
  const vs16 k_odd = vec_mix_lanes((vs16)((vu32)ka >> 16), kb);
  return (VecWide){(vs32)VEC_X86(madd_epi16)((VecNative)even, (VecNative)k_even),
                   (vs32)VEC_X86(madd_epi16)((VecNative)odd, (VecNative)k_odd)};
}

#define vec_clamp_f32 vec_clamp_f32
EK_INLINE vf32 vec_clamp_f32(vf32 v, vf32 low, vf32 high)
{
  return (vf32)VEC_X86(max_ps)(VEC_X86(min_ps)(v, high), low);
}

EK_INLINE vs32 vec_sqrt_s32(vs32 a)
{
  return (vs32)VEC_X86(cvtps_epi32)(VEC_X86(sqrt_ps)(VEC_X86(cvtepi32_ps)((VecNative)a)));
}

#define vec_shift_in(a, b, bytes) ((vu8)VEC_X86(alignr_epi8)((VecNative)(b), (VecNative)(a), bytes))

/* A macro, since casts around it would cost the networks registers. */
#ifndef vec_hold
#define vec_hold(v)                                                                                \
  __extension__({                                                                                  \
    __auto_type held_ = (v);                                                                       \
    __asm__("" : "+v"(held_));                                                                     \
    held_;                                                                                         \
  })
#endif

/* From AVX2 on. */
#if VEC_SIZE > 16
#define vec_nth_bit vec_nth_bit
EK_INLINE int vec_nth_bit(uint64_t word, int n)
{
  return __builtin_ctzll(_pdep_u64(UINT64_C(1) << n, word));
}

typedef struct {
  __m256i all;
} VecBins;

EK_INLINE VecBins vec_bins_add(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){_mm256_add_epi16(bins.all, _mm256_cvtepu8_epi16((__m128i)bytes))};
}

EK_INLINE VecBins vec_bins_add_signed(VecBins bins, VecBytes16 bytes)
{
  return (VecBins){_mm256_add_epi16(bins.all, _mm256_cvtepi8_epi16((__m128i)bytes))};
}

EK_INLINE unsigned vec_bins_at_most(VecBins bins, int limit)
{
  const __m256i above = _mm256_cmpgt_epi16(bins.all, _mm256_set1_epi16((short)limit));
  return (unsigned)__builtin_ctz(_mm256_movemask_epi8(above)) / 2;
}
#endif
