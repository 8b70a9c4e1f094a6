/* The row kernels of tensors. They read and write the caller's rows, so they stay within `count`.
 */
#pragma once

#include "core/common.h"
#include "core/isa.h"

enum {
  /* Whole vectors of floats, in pairs for halves, and whole pixels. */
  EK_TENSOR_BLOCK = 2 * 3 * EK_MAX_VECTOR_SIZE / (int)sizeof(float),
};

/* For the samples of a row. Those that are a multiple of 3 apart have the same numbers. */
typedef struct EkNormaliser {
  float mean[EK_TENSOR_BLOCK], std[EK_TENSOR_BLOCK];
  float divisor;
  float inverse[2];  /* x * inverse[0] + x * inverse[1] */
  bool multiplies;   /* that is x / divisor, for every x */
  bool only_divides; /* each mean is 0 and each std is 1 */
  bool deep;         /* samples have 16 bits */
  bool halves;
} EkNormaliser;

typedef struct EkTensorRows {
  /* Takes 2 to 4 channels apart; those with no row are dropped. */
  void (*split)(uint8_t *const out[4], const uint8_t *in, int n, int count);
  void (*merge)(uint8_t *out, const uint8_t *const in[3], int count);

  /* Unless all samples have the same numbers, `count` is a multiple of 3. */
  void (*normalise)(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count);
} EkTensorRows;

/* The vector kernels need a count of EK_TENSOR_BLOCK or more. */
EK_DECLARE_ROWS(EkTensorRows, ek_tensor_rows)
