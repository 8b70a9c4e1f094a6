/* What the host passes to Canny's kernels.
 *
 * Tracing works on cells of 2x2 pixels, since all candidates in one touch each other. A cell is a
 * byte: its low four bits are its candidates (top left, top right, bottom left, bottom right), and
 * CELL_STRONG says that they are known to be edges. The other cells with candidates are nodes of a
 * union-find forest, in which node 0 stands for all that is strong and cell i is node i + 1. */
#pragma once

#include "automatic.h"

enum {
  CANNY_THREADS = 256,
  CELL_STRONG = 16,

  /* One block finds and traces a tile. */
  TILE_WIDTH = 128,
  TILE_HEIGHT = 32,
  TILE_COLUMNS = TILE_WIDTH / 2, /* of cells */
  TILE_ROWS = TILE_HEIGHT / 2,

  /* One warp paints this many pixels of a row of cells. */
  PAINT_WIDTH = 256,

  /* One thread reads or blurs four pixels, and blurs this many rows of them. */
  BLUR_ROWS = 8,

  /* One thread sums the squared gradients of this many rows. */
  ENERGY_ROWS = 8,
};

/* Whole tiles of cells. */
typedef struct CannyCells {
  uint8_t *cells;
  uint32_t *parents; /* by node */
  int pitch;
} CannyCells;

/* Planes of 8-bit samples: grey, or B, G and R. Rows start at multiples of 4. */
typedef struct CannyPlanes {
  EkPlane planes[3];
  int count, width, height;
} CannyPlanes;

typedef struct CannyState {
  EkCannyResult result;
  uint32_t histogram[EK_BINS];
} CannyState;

typedef struct CannySurveyArgs {
  EkSource source;
  EkPieces pieces;
  EkAdaptation adaptation;
  int most;
  CannyState *state;
} CannySurveyArgs;

typedef struct CannyReadArgs {
  CannyPlanes to;
  EkSource source;
  EkRange range;
  const CannyState *state; /* if it holds the range */
} CannyReadArgs;

typedef struct CannyBlurArgs {
  CannyPlanes to, from;
} CannyBlurArgs;

typedef struct CannyDetectArgs {
  CannyPlanes from;
  EkBorderMode border_mode;
  int border_value, aperture;
  bool l2, automatic;
  EkThresholds thresholds;
  CannyState *state;
  CannyCells cells; /* NULL if nothing is traced */
  EkCannyOutput output;
  uint16_t *levels; /* for the outputs that are levels: rows of the image's width */
} CannyDetectArgs;

typedef struct CannyChooseArgs {
  CannyDetectArgs detect;
  EkPieces pieces;
  EkAdaptation adaptation;
} CannyChooseArgs;

/* The traced edges of a region, a bit per pixel. It covers whole tiles. */
typedef struct CannyBits {
  uint32_t *words;
  int pitch;
  EkRect region;
  int radius; /* of the dilation with which they are drawn */
} CannyBits;

typedef struct CannyResolveArgs {
  CannyCells cells;
  CannyBits bits;
  CannyState *state;    /* to count the edges in, or NULL */
  uint32_t *row_counts; /* likewise */
} CannyResolveArgs;

typedef struct CannyPointsArgs {
  CannyDetectArgs detect;
  CannyBits bits;
  const uint32_t *row_counts;
  EkEdgePoint *points;
  int left, top;
} CannyPointsArgs;

/* How edges become a plane's 32-bit words. It repeats after `period` words, which cover `pixels`.
 */
typedef struct CannyStroke {
  uint16_t covered[4]; /* by each byte: bits from the period's first pixel */
  uint32_t on, keep_on, off, keep_off;
} CannyStroke;

typedef struct CannyPaintPlane {
  EkPlane to, source;      /* `source` is NULL if no stroke keeps anything */
  int row_size, span_size; /* bytes of a row, and of PAINT_WIDTH pixels */
  int rows, shift_y, period, pixels;
  int spare_luma; /* the byte of the last word that repeats the one two before it, or 0 */
  bool is_plain;  /* a byte for each pixel, no source, and rows of whole aligned eights */
  CannyStroke strokes[3];
} CannyPaintPlane;

typedef struct CannyPaintArgs {
  CannyCells cells; /* the edges are these, or if they are NULL, the bits */
  CannyBits bits;
  CannyState *state; /* to count the edges in, or NULL */
  int n_planes;
  int opacity, shift;
  EkSampleType type;
  CannyPaintPlane planes[4];
} CannyPaintArgs;

typedef struct CannyShadeArgs {
  EkImage to;
  const uint16_t *levels;
  EkRect region;
  EkColor black, white; /* a lone component's are 0 and its largest value */
  int width;            /* of component 0, with the spare luma of packed 4:2:2 */
} CannyShadeArgs;

typedef struct CannyPolarArgs {
  EkPlane magnitude, direction, gx, gy;
  int width, height;
  bool wide, l2;
} CannyPolarArgs;

typedef struct CannySuppressArgs {
  EkPlane candidates, magnitude, direction;
  int width, height;
  bool wide;
  uint64_t low, high;
} CannySuppressArgs;

typedef struct CannyMapArgs {
  EkPlane map;
  int width, height;
  CannyCells cells;
} CannyMapArgs;
