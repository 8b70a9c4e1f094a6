#define RANK_BITS 16
#include "rank_template.h"

const EkRankRows VEC_SYMBOL(ek_rank_rows16) = {RANK_KERNELS};
