/* Two samples in a word, so that one instruction compares both. */
#pragma once

#include "cuda_args.h"

#define DEVICE static __device__ __forceinline__

typedef uint32_t Lanes;

DEVICE Lanes lanes_splat(int value)
{
  return (uint16_t)value * 0x10001U;
}

/* The bits of `a` where the mask has ones, and those of `b` elsewhere. */
DEVICE Lanes lanes_select(Lanes mask, Lanes a, Lanes b)
{
  return (a & mask) | (b & ~mask);
}

DEVICE uint8_t *row_of(const EkPlane &plane, int y)
{
  return (uint8_t *)plane.data + y * plane.stride;
}
