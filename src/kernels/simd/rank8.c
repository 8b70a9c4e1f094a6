#define RANK_BITS 8
#include "rank_template.h"

#ifdef VEC_SIZE
#include "rank_columns.h"
#endif

const EkRankRows VEC_SYMBOL(ek_rank_rows8) = {
    RANK_KERNELS,
#ifdef VEC_SIZE
    .update_columns = update_columns,
    .select_from_columns = select_from_columns,
#endif
};
