/* Oriented crops. A 32-bit lane is a pixel, whatever its channels. */
#include "rows.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / 4,
  STRETCH = 64, /* results that go through each step together, so that no load waits for a store */
};

/* Of each vector's worth of pairs, the even results' come first. */
typedef struct {
  _Alignas(VEC_SIZE) uint64_t upper[STRETCH], lower[STRETCH]; /* both pixels of a row */
  uint32_t across[STRETCH], down[STRETCH];                    /* the weight, twice */
  int32_t places[STRETCH];
} Stretch;

/* One coordinate of a vector of results. */
typedef struct {
  vu64 even, odd;
  uint64_t step;
} Track;

EK_INLINE Track start_track(int64_t first, int64_t step)
{
  const vu64 even = (uint64_t)first + ((vu64)vec_lane_numbers() & 255) / 4 * (uint64_t)step;
  return (Track){even, even + (uint64_t)step, LANES * (uint64_t)step};
}

EK_INLINE vu32 low_words(vu64 even, vu64 odd)
{
  return (vu32)((even & UINT32_MAX) | odd << 32);
}

/* Stores the weights, gives the whole numbers, and moves on. */
EK_INLINE vu32 follow(Track *track, uint32_t *weights)
{
  const vu32 whole = (vu32)(track->even >> 32 | (track->odd & ~(uint64_t)UINT32_MAX));
  const vu32 weight = low_words(track->even, track->odd) >> (EK_POSITION_BITS - 15);

  vec_store(weights, weight | weight << 16);
  track->even += track->step;
  track->odd += track->step;
  return whole;
}

/* ek_lerp() of bytes. */
EK_INLINE vs16 lerp_bytes(vu16 a, vu16 b, vs16 weight)
{
  return (vs16)(a << EK_LERP_BITS) + vec_mulhi_s16((vs16)((b - a) << (EK_LERP_BITS + 1)), weight);
}

/* ek_bilinear() of the even or the odd bytes. */
EK_INLINE vu16 bilinear(const vu16 corners[4], bool odd, vs16 across, vs16 down)
{
  vu16 own[4];
  UNROLLED
  for (int i = 0; i < 4; i++)
    own[i] = odd ? corners[i] >> 8 : corners[i] & 255;

  const vs16 upper = lerp_bytes(own[0], own[1], across), lower = lerp_bytes(own[2], own[3], across);
  const vs16 sum = upper + vec_mulhi_s16((lower - upper) * 2, down);
  return (vu16)(sum + (1 << (EK_LERP_BITS - 1))) >> EK_LERP_BITS;
}

EK_INLINE void load_corners(vu16 corners[2], const uint64_t *pairs, int step)
{
  const vu64 even = (vu64)vec_load(pairs), odd = (vu64)vec_load(pairs + LANES / 2);

  corners[0] = (vu16)low_words(even, odd);
  corners[1] = (vu16)low_words(even >> 8 * step, odd >> 8 * step);
}

EK_INLINE void read_pairs(Stretch *stretch, EkPlane source, ptrdiff_t ahead, int count)
{
  const uint8_t *upper = source.data, *lower = upper + source.stride;

  for (int x = 0; x < count; x += LANES) {
    UNROLLED
    for (int i = 0; i < LANES; i++) {
      const ptrdiff_t place = stretch->places[x + i];
      uint64_t pairs[2];

      ek_prefetch((uintptr_t)upper + place + ahead);
      memcpy(&pairs[0], upper + place, sizeof *pairs);
      memcpy(&pairs[1], lower + place, sizeof *pairs);
      stretch->upper[x + i / 2 + i % 2 * (LANES / 2)] = pairs[0];
      stretch->lower[x + i / 2 + i % 2 * (LANES / 2)] = pairs[1];
    }
  }
}

static void warp(uint8_t *out, EkPlane source, int step, EkPosition first, EkPosition across,
                 int count, ptrdiff_t ahead)
{
  Track columns = start_track(first.x, across.x), rows = start_track(first.y, across.y);
  Stretch stretch;

  for (ptrdiff_t start = 0; start < count; start += STRETCH) {
    const int n = ek_min(count - (int)start, STRETCH);

    for (int x = 0; x < n; x += LANES)
      vec_store(stretch.places + x, follow(&columns, stretch.across + x) * (uint32_t)step +
                                        follow(&rows, stretch.down + x) * (uint32_t)source.stride);
    for (int x = n; x % LANES; x++) /* results past the last may lie outside */
      stretch.places[x] = 0;
    read_pairs(&stretch, source, ahead, n);

    for (ptrdiff_t x = 0; x < n; x += LANES) {
      const vs16 weights[2] = {(vs16)vec_load(stretch.across + x),
                               (vs16)vec_load(stretch.down + x)};
      vu16 corners[4];

      load_corners(corners, stretch.upper + x, step);
      load_corners(corners + 2, stretch.lower + x, step);
      vec_store(out + 4 * (start + x), bilinear(corners, false, weights[0], weights[1]) |
                                           bilinear(corners, true, weights[0], weights[1]) << 8);
    }
  }
}

void VEC_SYMBOL(ek_scale_warps)(EkScaleRows *rows)
{
  rows->warp = warp;
}
