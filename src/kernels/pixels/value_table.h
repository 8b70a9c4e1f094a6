/* A tensor's value for every byte, which spares a GPU its divisions. */
#pragma once

#include "core/common.h"

typedef struct EkValueKey {
  int32_t type, zero_point;
  float divisor, mean[3], std[3], quant_scale;
} EkValueKey;

/* For each of the tensor's channels, as ek_sample_bits() gives them. */
typedef struct __attribute__((aligned(16))) EkValueBits {
  uint32_t of[3][256];
} EkValueBits;

typedef struct EkValueTable {
  EkValueKey key;
  EkValueBits bits;
} EkValueTable;

#ifndef __CUDACC__
#include "core/context.h"

/* One of the context's tables, which holds an EkValueTable. NULL, as from ek_table(). */
const EkTable *ek_value_table(EkContext *context, const EkTensorParams *params, int n_channels);
#endif
