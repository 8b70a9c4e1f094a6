#define RANK_BITS 16
#include "template_vec.h"

void VEC_SYMBOL(ek_rank_rows16)(EkRankRows *rows)
{
  fill_rows(rows);
}
