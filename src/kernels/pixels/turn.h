/* Where a pixel of the upright picture is stored, for plain C and CUDA. */
#pragma once

#include "core/common.h"

typedef struct EkPoint {
  int32_t x, y;
} EkPoint;

/* Zero leaves each pixel where it is. */
typedef struct EkTurn {
  int32_t transposes; /* the upright picture's rows are stored as columns */
  /* Unless 0, the stored columns or rows run backwards from this one. */
  int32_t last_column, last_row;
} EkTurn;

EK_SHARED bool ek_is_turned(EkTurn turn)
{
  return turn.transposes || turn.last_column || turn.last_row;
}

EK_SHARED int ek_counted_from(int last, int position)
{
  return last ? last - position : position;
}

EK_SHARED EkPoint ek_stored_point(EkTurn turn, int x, int y)
{
  const EkPoint point = {ek_counted_from(turn.last_column, turn.transposes ? y : x),
                         ek_counted_from(turn.last_row, turn.transposes ? x : y)};
  return point;
}

#ifndef __CUDACC__
/* For a picture that is stored at that size. */
static inline EkTurn ek_turn(EkOrientation orientation, int width, int height)
{
  static const struct {
    bool transposes, mirrors, flips;
  } steps[] = {
      [EK_ORIENTATION_ROTATE_90] = {true, false, true},
      [EK_ORIENTATION_ROTATE_180] = {false, true, true},
      [EK_ORIENTATION_ROTATE_270] = {true, true, false},
      [EK_ORIENTATION_MIRROR] = {false, true, false},
      [EK_ORIENTATION_FLIP] = {false, false, true},
      [EK_ORIENTATION_TRANSPOSE] = {true, false, false},
      [EK_ORIENTATION_TRANSVERSE] = {true, true, true},
  };
  return (EkTurn){steps[orientation].transposes, steps[orientation].mirrors ? width - 1 : 0,
                  steps[orientation].flips ? height - 1 : 0};
}

static inline bool ek_transposes(EkOrientation orientation)
{
  return ek_turn(orientation, 1, 1).transposes;
}

/* Whether the stored rows are the upright ones, from the bottom up. */
static inline bool ek_flips(EkOrientation orientation)
{
  return orientation == EK_ORIENTATION_FLIP || orientation == EK_ORIENTATION_ROTATE_180;
}

static inline EkSize ek_upright_size(EkOrientation orientation, int width, int height)
{
  return ek_transposes(orientation) ? (EkSize){height, width} : (EkSize){width, height};
}
#endif
