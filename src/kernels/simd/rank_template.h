/* What the tables of row kernels for 8 and 16 bits have in common. Define RANK_BITS first. */
#pragma once

#include "rank_bisect.h"
#include "rank_extremes.h"
#include "rank_networks.h"

#define NETWORK_ENTRY(name, ...) name,
#define RANK_KERNELS                                                                               \
  .lanes = sizeof(Lanes) / sizeof(Sample), .networks = {EK_NETWORKS(NETWORK_ENTRY)},               \
  .min = {min_of_taps, min_of_stacks}, .max = {max_of_taps, max_of_stacks}, .bisect = bisect
