/* The rank filter's row kernels: a table per instruction set and sample size.
 *
 * Sizes are in bytes and at least a block (core/isa.h). A last vector overlaps the one before it,
 * so nothing past `size` is written. A tap is a row, shifted by its cell's place in the window. */
#pragma once

#include "core/common.h"
#include "core/isa.h"
#include "networks.h"
#include "ranks.h"

enum {
  EK_STACKS = 4,        /* that of_stacks() writes at once */
  EK_SPREAD_REACH = 32, /* bytes that the widest spread looks ahead */
  EK_MAX_PARTS = 7,     /* taps side by side; two passes are quicker than more */

  EK_MAX_GROUP_CELLS = 128, /* four windows of these fit the first-level cache */
  EK_MAX_BLOCK_ROWS = 128,  /* that a network writes at once */
  EK_BINS = 16,
  EK_NO_WORD = UINT8_MAX, /* of an invalid sample */
};

/* A block of rows for a sorting network, from the top. Their number is a multiple of its step, and
 * just one step if it keeps nothing. */
typedef struct EkNetworkRows {
  const uint8_t *const *inputs; /* padded */
  uint8_t *outputs[EK_MAX_BLOCK_ROWS];
  int count; /* of outputs */
  size_t pixel_size;
  ptrdiff_t input_stride, output_stride; /* to fetch the next block; 0 in scratch memory */
  int threshold;                         /* of keep_close(), or 0; see ek_network_has_threshold() */
} EkNetworkRows;

/* How many samples of a column are at most each of 16 values. A column has at most 63. */
typedef uint8_t EkColumnBins __attribute__((vector_size(EK_BINS)));

/* One channel's histograms of `count` columns of 8-bit samples. */
typedef struct EkColumnHistograms {
  EkColumnBins *coarse; /* of the high four bits */
  EkColumnBins *fine;   /* of the low four: `count` for each value of the high four */
  int count;
  int step; /* from a sample to the next, in the rows */
} EkColumnHistograms;

/* Pixel sizes and widths over which vector kernels can take an extreme within registers. Each
 * reaches at most EK_SPREAD_REACH bytes, and the widths of a size rise. */
/* clang-format off */
#define EK_SPREADS(X)                                                                              \
  X(1, 3) X(1, 5) X(1, 7) X(1, 9) X(1, 11) X(1, 13) X(1, 15)                                       \
  X(2, 3) X(2, 5) X(2, 7) X(2, 9)                                                                  \
  X(3, 3) X(3, 5) X(3, 7) X(3, 9) X(3, 11)                                                         \
  X(4, 3) X(4, 5) X(4, 7)
/* clang-format on */

#define EK_SPREAD_ID(pixel_size, width) EK_SPREAD_##pixel_size##_##width,
typedef enum EkSpread {
  EK_SPREADS(EK_SPREAD_ID) EK_SPREAD_NONE
} EkSpread;

/* Result i is the extreme of `height` rows from rows[i] on, and of the spread's pixels. */
typedef struct EkStacks {
  uint8_t *results[EK_STACKS];
  const uint8_t *const *rows;
  int height; /* at least 3 */
  EkSpread spread;

  /* A box may read rows that have no rims: they then have `row_size` bytes, outside which nothing
   * counts, and the first result's window starts at `origin`. Otherwise both are 0. */
  ptrdiff_t row_size, origin;
  /* With a sign of 1, `others` are subtracted from such a box's results. With -1, a maximum is
   * subtracted from them. */
  int sign;
  const uint8_t *others[EK_STACKS];

  /* For a cross, only the middle row is spread, from each of these offsets, of which the first is
   * 0. The rows are stacked at `stem`. */
  int n_arms, stem;
  const int *arms;
} EkStacks;

typedef struct EkExtremeKernels {
  void (*of_taps)(uint8_t *dst, const uint8_t *const *taps, int n_taps, size_t size);
  /* In rows with rims, it reads up to a block past `size`. */
  void (*of_stacks)(const EkStacks *stacks, size_t size);
} EkExtremeKernels;

/* While a method works, an invalid sample has the greatest value. For a maximum, which it would
 * win, all values are turned upside down, and the method takes the minimum. */
typedef struct EkHoles {
  int invalid; /* as stored, or -1 */
  bool upside_down;
} EkHoles;

/* One row of a tile of ordinal.c. Sets of samples have a bit for each, in the order of their
 * values. */
typedef struct EkOrdinalRow {
  const uint8_t *entering, *leaving; /* by column: the word of each sample's bit */
  const uint64_t *in_rows;           /* the set that lies in the windows' rows */
  const uint64_t *in_columns;        /* for each window, the set that lies in its columns */
  const uint32_t *sorted;            /* by bit: the value times 2^16, and more */
  const uint16_t *ranks;             /* by the number of valid samples; NULL if all are */
  struct EkCursor *cursors;          /* by window */
  int width, side, words, rank, step;
} EkOrdinalRow;

/* The word that held a window's last result, and how many of its samples lie in those below. */
typedef struct EkCursor {
  int word, below, valid;
} EkCursor;

typedef struct EkRankRows {
  int lanes; /* that a cost is divided by */

  void (*networks[EK_NETWORK_NONE])(const EkNetworkRows *rows, size_t size); /* some are NULL */
  /* These three are overridden together. */
  EkExtremeKernels min, max;
  bool needs_rims; /* in all rows of EkStacks */

  /* `work` is aligned, and holds four blocks for each tap. `ranks` is as in EkOrdinalRow, and then
   * there are at most EK_MAX_GROUP_CELLS taps. */
  void (*bisect)(uint8_t *dst, const uint8_t *const *taps, int n_taps, int rank,
                 const uint16_t *ranks, size_t size, void *work);

  /* NULL in plain C. */
  void (*select_ordinals)(uint8_t *dst, const EkOrdinalRow *row);

  void (*encode_holes)(uint8_t *row, EkHoles holes, size_t size);
  void (*decode_holes)(uint8_t *row, EkHoles holes, size_t size);
  /* As EkRankParams says. Either takes -1 for no invalid value. */
  void (*subtract)(uint8_t *row, const uint8_t *other, bool from_other, EkLevels levels,
                   int invalid, size_t size);
  void (*keep_close)(uint8_t *row, const uint8_t *original, int threshold, int invalid,
                     size_t size);

  /* NULL in plain C and for 16 bits, where that method never pays. `leaving` may be NULL. Selecting
   * writes `width` samples, each from `side` columns, and needs that many of `work`. */
  void (*update_columns)(const EkColumnHistograms *columns, const uint8_t *entering,
                         const uint8_t *leaving);
  void (*select_from_columns)(uint8_t *dst, const EkColumnHistograms *columns, int width, int side,
                              int rank, uint16_t *work);
} EkRankRows;

EK_DECLARE_ROWS(EkRankRows, ek_rank_rows8)
EK_DECLARE_ROWS(EkRankRows, ek_rank_rows16)
