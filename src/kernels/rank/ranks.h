#pragma once

#include "core/common.h"

/* Which of so many sorted samples is the percentile; of none, 0. */
EK_SHARED int ek_rank_of(int samples, double percentile)
{
  return ek_max(ek_min(samples - 1, (int)(samples * percentile / 100)), 0);
}

/* How a difference d is written: as `black` if it is at most `threshold`, and otherwise as
 * black + min(d, most). All are as samples are stored. */
typedef struct EkLevels {
  int threshold, black, most;
} EkLevels;
