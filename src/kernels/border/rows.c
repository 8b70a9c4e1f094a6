#include "spans.h"

EK_DEFINE_BORDER_ROWS(ek_border_rows_scalar, ek_copy_units, ek_mirror_units, ek_spread_unit,
                      ek_merge_bytes, ek_mirror_422)
