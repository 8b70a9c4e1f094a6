/* What the tables of row kernels for 8 and 16 bits have in common. Define RANK_BITS first. */
#pragma once

#include "bisect_vec.h"
#include "extremes_vec.h"
#include "networks_vec.h"
#include "pointwise_vec.h"
#ifdef VEC_SIZE
#include "ordinals_vec.h"
#endif

/* Most CPUs start fewer operations in a cycle on vectors of 64 bytes than on those of 32. */
enum {
  MOST_EFFECTIVE_SIZE = 40
};

#define NETWORK_ENTRY(name, ...) rows->networks[EK_NETWORK_##name] = name;

static void fill_rows(EkRankRows *rows)
{
  rows->lanes = ek_min(sizeof(Lanes), MOST_EFFECTIVE_SIZE) / (int)sizeof(Sample);
  OWN_NETWORKS(NETWORK_ENTRY)
  rows->min = (EkExtremeKernels){min_of_taps, min_of_stacks};
  rows->max = (EkExtremeKernels){max_of_taps, max_of_stacks};
  rows->needs_rims = !VEC_SPECIALISES;
  rows->bisect = bisect;
  rows->encode_holes = encode_holes;
  rows->decode_holes = decode_holes;
  rows->subtract = subtract;
  rows->keep_close = keep_close;
#ifdef VEC_SIZE
  rows->select_ordinals = select_ordinals;
#endif
}
