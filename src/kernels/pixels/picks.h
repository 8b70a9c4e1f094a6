/* Picking gathers any bytes of a row, in any order. It takes pixels apart, widens chroma and finds
 * a filter's taps, for every layout and ratio, by one kernel and a table.
 *
 * The result is cut into pieces that are as wide as a shuffle reaches. Each comes from a few
 * windows of that width in the row, a step each:
 *
 *   row      . a b . . . . c d . . . . e f . | . . . g h . . .
 *   window 0   a b c d e f 0 0
 *   window 1   0 0 0 0 0 0 g h                                   */
#pragma once

#include "core/isa.h"
#include "core/scratch.h"

enum {
  EK_NARROW_WINDOW = 16,
  EK_WIDE_WINDOW = 64,
  EK_PICK_NOTHING = 128,
};

/* The bytes of the result that go through their steps together: one wide piece, or two narrow ones.
 */
#define EK_PICK_BLOCK(window) EK_BLOCK_SIZE((int)(window))

typedef struct EkPicks {
  int count;
  int32_t *offsets; /* for each byte of the result */
  bool is_run;      /* they follow each other */

  int window;       /* 0 for a run, and for a row that is shorter than any */
  int n_steps;      /* for each block */
  uint8_t *places;  /* for each block, step and byte: within the window, or EK_PICK_NOTHING */
  int32_t *windows; /* for each block, step and piece: where the window starts */
} EkPicks;

/* Room for at most `count` bytes from a row of that size, for a kernel that takes windows up to
 * `widest`. */
EkPicks ek_carve_picks(EkCarver *carver, int count, int row_size, int widest);

/* Finds the windows, once `count` and `offsets` are set. None reaches outside the row. */
void ek_picks_finish(EkPicks *picks, int row_size);
