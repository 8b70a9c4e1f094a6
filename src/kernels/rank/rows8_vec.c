#define RANK_BITS 8
#include "template_vec.h"

#ifdef VEC_SIZE
#include "columns_vec.h"
#endif

void VEC_SYMBOL(ek_rank_rows8)(EkRankRows *rows)
{
  fill_rows(rows);
#ifdef VEC_SIZE
  rows->update_columns = update_columns;
  rows->select_from_columns = select_from_columns;
#endif
}
