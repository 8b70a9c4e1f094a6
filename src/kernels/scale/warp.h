/* Sampling a source along any direction, as an oriented crop needs, for the CPU and for CUDA. */
#pragma once

#include "pixels/turn.h"

enum {
  EK_POSITION_BITS = 32, /* below the point */
  EK_LERP_BITS = 6,      /* the same, of an 8-bit sample between the two axes */
};

/* Among a source's samples, the first of which lies at 0. */
typedef struct EkPosition {
  int64_t x, y;
} EkPosition;

/* Where a layer's results lie in its source. */
typedef struct EkWarp {
  EkPosition first;        /* of those that are shown */
  EkPosition across, down; /* from one to the next */
  int32_t border_mode;
  uint16_t outside[4]; /* each input's sample in a constant border */
} EkWarp;

EK_SHARED EkPosition ek_advance(EkPosition position, EkPosition step, int count)
{
  const EkPosition moved = {position.x + count * step.x, position.y + count * step.y};
  return moved;
}

/* The top 15 bits of the fraction. */
EK_SHARED int ek_lerp_weight(int64_t position)
{
  return (int)((uint32_t)position >> (EK_POSITION_BITS - 15));
}

/* As a signed 16-bit multiplier does it, for values of EK_LERP_BITS more than a byte. */
EK_SHARED int ek_lerp(int a, int b, int weight)
{
  return a + (2 * (b - a) * weight >> 16);
}

/* The corners are the upper two, and then the lower two. */
EK_SHARED int ek_bilinear(const int corners[4], EkPosition at)
{
  const int across = ek_lerp_weight(at.x);
  const int upper = ek_lerp(corners[0] << EK_LERP_BITS, corners[1] << EK_LERP_BITS, across);
  const int lower = ek_lerp(corners[2] << EK_LERP_BITS, corners[3] << EK_LERP_BITS, across);

  return (ek_lerp(upper, lower, ek_lerp_weight(at.y)) + (1 << (EK_LERP_BITS - 1))) >> EK_LERP_BITS;
}

/* Weights of 22 bits keep both steps within 64. */
EK_SHARED int ek_deep_bilinear(const int corners[4], EkPosition at)
{
  const int64_t one = 1 << 22, across = (uint32_t)at.x >> 10, down = (uint32_t)at.y >> 10;
  const int64_t upper = corners[0] * (one - across) + corners[1] * across;
  const int64_t lower = corners[2] * (one - across) + corners[3] * across;

  return (int)((upper * (one - down) + lower * down + one * one / 2) >> 44);
}

#ifndef __CUDACC__
/* For a component of a picture that has an angle. `start` is its first result that is shown. */
EkWarp ek_warp_of(const EkPicture *picture, int component, EkPoint start);

/* The part of its source that such a picture reads. It starts on the source's grid. */
EkRect ek_warped_part(const EkPicture *picture, EkBorderMode mode);
#endif
