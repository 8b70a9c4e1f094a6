/* The rank filter's row kernels: a table per instruction set and sample size.
 *
 * Sizes are in bytes and at least a vector. A last vector overlaps the one before it, so nothing
 * past `size` is written. A tap is a row, shifted by its cell's place in the window. */
#pragma once

#include "../common.h"
#include "../cpu.h"
#include "networks.h"

enum {
  EK_MAX_VECTOR_SIZE = 32,
  EK_MAX_STEP_ROWS = 4, /* the most that a network writes at once */
  EK_MAX_STEP_INPUTS = 8,
  EK_MAX_STEP_MEMORY = 5,
  EK_BINS = 16,
};

/* The rows of one step of a sorting network; see networks.py. */
typedef struct EkNetworkRows {
  const uint8_t *inputs[EK_MAX_STEP_INPUTS]; /* padded rows, the lowest first */
  uint8_t *outputs[EK_MAX_STEP_ROWS];
  uint8_t *kept[1 + EK_MAX_STEP_MEMORY]; /* by age; aligned; a vector per slot and vector of row */
  size_t pixel_size;
} EkNetworkRows;

/* How many samples of a column are at most each of 16 values. A column has at most 63. */
typedef uint8_t EkColumnBins __attribute__((vector_size(EK_BINS)));

/* One channel's histograms of `count` columns of 8-bit samples. */
typedef struct EkColumns {
  EkColumnBins *coarse; /* of the high four bits */
  EkColumnBins *fine;   /* of the low four: `count` for each value of the high four */
  int count;
  int step; /* from a sample to the next, in the rows */
} EkColumns;

typedef void EkExtremeKernel(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size);

typedef struct EkRankRows {
  int lanes;
  void (*networks[EK_NETWORK_NONE])(const EkNetworkRows *rows, size_t size);
  EkExtremeKernel *min, *max;

  /* `work` is aligned, and holds n_taps + 3 vectors. */
  void (*bisect)(uint8_t *dst, const uint8_t *const *taps, int n_taps, int rank, size_t size,
                 void *work);

  /* Only in the vector tables for 8 bits. `leaving` may be NULL. Selecting writes `width` samples,
   * each from `side` columns, and needs that many of `work`. */
  void (*update_columns)(const EkColumns *columns, const uint8_t *entering, const uint8_t *leaving);
  void (*select_from_columns)(uint8_t *dst, const EkColumns *columns, int width, int side, int rank,
                              uint16_t *work);
} EkRankRows;

EK_DECLARE_ROWS(EkRankRows, ek_rank_rows8);
EK_DECLARE_ROWS(EkRankRows, ek_rank_rows16);
