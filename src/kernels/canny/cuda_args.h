/* What the host passes to Canny's kernels.
 *
 * Tracing works on cells of 2x2 pixels, since all candidates in one touch each other. A cell is a
 * byte: its low four bits are its candidates (top left, top right, bottom left, bottom right), and
 * CELL_STRONG says that they are known to be edges. The other cells with candidates are nodes of a
 * union-find forest, in which node 0 stands for all that is strong and cell i is node i + 1. */
#pragma once

#include "automatic.h"

/* Tiles of 16 rows take more instructions, but the slowest of them ends sooner. */
#ifndef EK_CANNY_TILE_HEIGHT
#define EK_CANNY_TILE_HEIGHT 32
#endif

enum {
  CANNY_THREADS = 256,
  CELL_STRONG = 16,

  /* One block finds and traces a tile. */
  TILE_WIDTH = 128,
  TILE_HEIGHT = EK_CANNY_TILE_HEIGHT,
  TILE_COLUMNS = TILE_WIDTH / 2, /* of cells */
  TILE_ROWS = TILE_HEIGHT / 2,

  /* One warp paints this many pixels of a row of cells. */
  PAINT_WIDTH = 256,

  /* One thread reads or blurs four pixels, and blurs this many rows of them. */
  BLUR_ROWS = 8,

  /* At full precision, one block blurs 32 columns of so many rows. */
  BLUR_TILE_HEIGHT = BLUR_ROWS * CANNY_THREADS / 32,

  /* Planes of counts cover whole tiles either way, and have so many more on each side. The nearest
   * hold the border. */
  COUNT_MARGIN = 8,
  COUNT_BORDER = 3,
};

/* Whole tiles of cells. */
typedef struct CannyCells {
  uint8_t *cells;
  uint32_t *parents; /* by node */
  int pitch;
} CannyCells;

/* Grey, or B, G and R. They hold 8-bit samples, whose rows start at multiples of 4, or at full
 * precision the floats that precise.h calls counts. */
typedef struct CannyPlanes {
  EkPlane planes[3];
  int count, width, height;
} CannyPlanes;

typedef struct CannyState {
  EkCannyResult result;
  uint32_t histogram[EK_BINS];
} CannyState;

/* The range that samples are seen through. */
typedef struct CannyRange {
  EkRange given;
  const CannyState *state; /* holds it instead, or is NULL */
  int most;                /* of a sample */
} CannyRange;

/* The history of a call that does not wait stays on the device. */
typedef struct CannyAdaptation {
  EkAdaptation how;
  const EkCannyMemory *before; /* in place of how.memory, or NULL */
  EkCannyMemory *after;        /* or NULL */
} CannyAdaptation;

typedef struct CannySurveyArgs {
  EkSource source;
  EkPieces pieces;
  CannyAdaptation adaptation;
  int most;
  CannyState *state;
  EkRange *kept_range; /* or NULL */
} CannySurveyArgs;

typedef struct CannyReadArgs {
  CannyPlanes to;
  EkSource source;
  CannyRange range;
} CannyReadArgs;

typedef struct CannyBlurArgs {
  CannyPlanes to, from;
} CannyBlurArgs;

/* `to` is `from` mirrored about its diagonal. */
typedef struct CannyBlurCountsArgs {
  CannyPlanes to, from;
  EkBlur blur;
} CannyBlurCountsArgs;

typedef struct CannyDetectArgs {
  CannyPlanes from;
  EkBorderMode border_mode;
  int border_value, aperture;
  bool l2, automatic, precise, sums_energy;
  EkThresholds thresholds;
  EkPreciseThresholds precise_thresholds;
  CannyRange range;
  CannyState *state;
  CannyCells cells; /* NULL if nothing is traced */
  EkCannyOutput output;
  uint16_t *levels; /* for the outputs that are levels: rows of the image's width */
} CannyDetectArgs;

typedef struct CannyChooseArgs {
  CannyDetectArgs detect;
  EkPieces pieces;
  CannyAdaptation adaptation;
  EkBlur blur;
} CannyChooseArgs;

/* The edges of `traced` become the candidates of `groups`, none of them strong. */
typedef struct CannyGroupArgs {
  CannyCells traced, groups;
  uint32_t *sizes; /* by node */
  uint32_t min_length;
} CannyGroupArgs;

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
  int rows, shift_x, shift_y, period, pixels;
  int spare_luma; /* the byte of the last word that repeats the one two before it, or 0 */
  CannyStroke strokes[3];
} CannyPaintPlane;

typedef struct CannyPaintArgs {
  CannyCells cells; /* the edges are these, or if they are NULL, the bits */
  CannyBits bits;
  CannyState *state; /* to count the edges in, or NULL */
  int n_planes;
  int n_plain; /* in so many first planes, eight pixels are eight aligned bytes, and none blends */
  int opacity, shift;
  EkSampleType type;
  CannyPaintPlane planes[4];
} CannyPaintArgs;

typedef struct CannyShowArgs {
  EkImage to, from;
  CannyRange range;
  EkRange black_and_white;
  int n_shown; /* so many first components go through the range, and the others are copied */
} CannyShowArgs;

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
