/* The steps that networks.py writes, on pairs of 16-bit lanes. A Step has `halves`, input() and
 * output(), and `kept` if its network keeps values. */
#pragma once

#include "lanes.cuh"
#include "networks.h"

/* Ampere and Ada compare pairs of halves in one instruction, and pairs of integers in several.
 * Bytes are denormal halves, which have their order. */
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900
#define HAS_QUICK_HALVES 1
#else
#define HAS_QUICK_HALVES 0
#endif

template <bool HALVES> DEVICE Lanes pair_min(Lanes a, Lanes b)
{
#if HAS_QUICK_HALVES
  if (HALVES) {
    asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
#endif
  return __vminu2(a, b);
}

template <bool HALVES> DEVICE Lanes pair_max(Lanes a, Lanes b)
{
#if HAS_QUICK_HALVES
  if (HALVES) {
    asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
#endif
  return __vmaxu2(a, b);
}

/* All ones in the lanes that have the bit. */
DEVICE Lanes lanes_have(Lanes lanes, unsigned bit)
{
  return (lanes / bit & lanes_splat(1)) * UINT16_MAX;
}

/* The steps only count with `equal` and `add`. A lane may borrow from the other on the way, since
 * no count ends below 0. */
#define lanes_equal(a, b) (__vminu2((a) ^ (b), lanes_splat(1)) - lanes_splat(1))
#define lanes_add(a, b) ((a) + (b))
#define lanes_lacks(lanes, bit) (~lanes_have(lanes, bit))
#define lanes_min pair_min<Step::halves>
#define lanes_max pair_max<Step::halves>
#define lanes_other(a, b, least) lanes_max(a, b)
#define lanes_clamp(v, low, high) lanes_max(lanes_min(v, high), low)

#define STEP_FUNCTION template <typename Step> DEVICE
#define step_input(step, age, column) (step)->input(age, column)
#define step_output(step, row, value) (step)->output(row, value)
#define step_recall(step, age, slot) (step)->kept[age][slot]
#define step_keep(step, slot, value) (step_recall(step, 0, slot) = (value))
#define step_has_kept(step)
#define WITH_HOLED
#include "rank_network_steps.h"
