/* The border kernel's arguments and the shape of its grid.
 *
 * A thread writes one aligned chunk in each of a few rows. The grid's x runs along the rows, its y
 * down all planes one after the other, and its z through the slots. */
#pragma once

#include "source.h"

/* tests/cuda/bench/variants.txt tries others for these two. */
#ifndef EK_BORDER_THREAD_ROWS
#define EK_BORDER_THREAD_ROWS 4
#endif
#ifndef EK_BORDER_INLINE_SOURCES
#define EK_BORDER_INLINE_SOURCES 64 /* about as many as a kernel's arguments can hold */
#endif

enum {
  EK_BORDER_CHUNK = 16,      /* bytes */
  EK_BORDER_BLOCK_WIDTH = 8, /* a cache line: few warps meet the border, which is slower */
  EK_BORDER_BLOCK_HEIGHT = 16,

  /* Rows this far apart have the same alignment, whatever the stride. */
  EK_BORDER_ROW_STEP = EK_BORDER_CHUNK,
  EK_BORDER_TILE_ROWS = EK_BORDER_ROW_STEP * EK_BORDER_THREAD_ROWS,

  EK_BORDER_UNITS_LCM = 48, /* every size of a unit divides it */
};

typedef struct EkBorderPlane {
  EkPlane dst;
  int row_size, rows; /* of a slot */
  int unit;
  int first_block; /* in the grid's y; past its end for a plane that the format lacks */
  uint32_t color[(EK_BORDER_UNITS_LCM + EK_BORDER_CHUNK) / 4]; /* the start of a constant row */
} EkBorderPlane;

typedef struct EkBorderArguments {
  EkBorderMode mode;
  int width;
  int luma_parity; /* which bytes of packed 4:2:2 are luma; -1 for other formats */
  int n_planes;
  EkBorderPlane planes[4];

  /* For each slot, one for each plane. Those that fit come inline, which saves a copy. */
  const EkBorderSource *uploaded_sources;
  EkBorderSource sources[EK_BORDER_INLINE_SOURCES];
} EkBorderArguments;
