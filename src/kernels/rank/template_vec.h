/* What the tables of row kernels for 8 and 16 bits have in common. Define RANK_BITS first. */
#pragma once

#include "bisect_vec.h"
#include "extremes_vec.h"
#include "networks_vec.h"

#define NETWORK_ENTRY(name, ...) rows->networks[EK_NETWORK_##name] = name;

static void fill_rows(EkRankRows *rows)
{
  rows->lanes = sizeof(Lanes) / sizeof(Sample);
  EK_NETWORKS(NETWORK_ENTRY)
  rows->min = (EkExtremeKernels){min_of_taps, min_of_stacks};
  rows->max = (EkExtremeKernels){max_of_taps, max_of_stacks};
  rows->bisect = bisect;
}
