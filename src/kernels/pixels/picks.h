/* Picking gathers any bytes of a row, in any order. It takes pixels apart, widens chroma and finds
 * a filter's taps, for every layout and ratio, by one kernel and a table.
 *
 * Each 16 bytes of the result come from a few windows of 16 bytes, a shuffle each:
 *
 *   row      . a b . . . . c d . . . . e f . | . . . g h . . .
 *   window 0   a b c d e f 0 0
 *   window 1   0 0 0 0 0 0 g h                                   */
#pragma once

#include "core/scratch.h"

enum {
  EK_PICK_WINDOW = 16,
  EK_PICK_BLOCK = 2 * EK_PICK_WINDOW,
};
_Static_assert((int)EK_PICK_BLOCK == (int)EK_MIN_BLOCK_SIZE, "kernels take whole steps");

/* A window for each half of a block. */
typedef struct EkPickStep {
  uint8_t places[EK_PICK_BLOCK]; /* within the window, or 128 */
  int32_t windows[2];
} EkPickStep;

typedef struct EkPicks {
  int count;
  int32_t *offsets;  /* for each byte of the result */
  bool is_run;       /* they follow each other */
  int n_steps;       /* for each block */
  EkPickStep *steps; /* NULL if the row is shorter than a window */
} EkPicks;

/* Room for at most `count` bytes. */
EkPicks ek_carve_picks(EkCarver *carver, int count);

/* Finds the windows, once `count` and `offsets` are set. None reaches outside the row. */
void ek_picks_finish(EkPicks *picks, int row_size);
