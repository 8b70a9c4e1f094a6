/* Canny's row kernels.
 *
 * Of rows that are not padded (core/scratch.h), not a byte outside them is touched. */
#pragma once

#include "arithmetic.h"
#include "core/scratch.h"

enum {
  EK_MAX_WINDOW = 7,
  EK_LINE_END_BLOCKS = 2,
  EK_PAINT_UNITS = EK_MIN_BLOCK_SIZE,   /* in a period, unless it needs more to fill a block */
  EK_PAINT_PERIOD = EK_PAINT_UNITS * 8, /* the most bytes, for four 16-bit channels */
};

/* A padded row of 8-bit samples with its borders filled in. Where the source has those very
 * samples, only EK_LINE_END_BLOCKS at each end are copied to it, and `inner` is the source's row.
 */
typedef struct EkLine {
  const uint8_t *ends, *inner;
} EkLine;

/* The blur before the gradient. */
typedef struct EkInputRows {
  bool reads_inner; /* whether the blur and the gradient do; otherwise `ends` must be whole */
  /* The blur's two steps, which are overridden together: sums across take two padded rows, in an
   * order that only these know. */
  void (*blur_across)(uint8_t *sums, EkLine line, int size, int width);
  void (*blur_down)(uint8_t *to, const uint8_t *const *sums, int size, int width);
} EkInputRows;

/* One row's gradients. Only the kernels know the order within each array. */
typedef struct EkGradients {
  uint8_t *magnitude; /* two padded rows for L1, four for L2; zero outside the image */
  int16_t *parts;     /* four padded rows, for what tells the direction */
  uint16_t *busy;     /* where blocks start that exceed the low threshold somewhere */
  int n_busy;
} EkGradients;

/* The source rows that are read next. Fetching them during the gradient hides the wait. */
typedef struct EkUpcoming {
  const uint8_t *row;
  ptrdiff_t stride, pixel_size;
} EkUpcoming;

typedef struct EkGradientSetup {
  int width, aperture;
  bool l2;
  EkThresholds thresholds;
  uint8_t *work; /* six padded rows */
  EkUpcoming upcoming;
} EkGradientSetup;

/* These share the layout of EkGradients, so an instruction set replaces the whole table. */
typedef struct EkGradientRows {
  /* `window` is `aperture` lines. */
  void (*gradient)(EkGradients *to, const EkLine *window, const EkGradientSetup *setup);
  /* Two rows at aperture 3 and L1, which share a third of their sums. It may be NULL. */
  void (*two_gradients)(EkGradients to[2], const EkLine *window, const EkGradientSetup *setup);
  /* Takes `other` where its magnitude is greater. */
  void (*keep_stronger)(EkGradients *to, const EkGradients *other, const EkGradientSetup *setup);
  /* Sets bits in two zeroed rows. `above` and `below` are magnitudes. */
  void (*suppress)(uint64_t *candidates, uint64_t *edges, const uint8_t *above,
                   const EkGradients *row, const uint8_t *below, const EkGradientSetup *setup);
  /* As outputs show them, into a padded row. */
  void (*magnitudes)(uint16_t *to, const EkGradients *row, const EkGradientSetup *setup);
  void (*directions)(uint16_t *to, const EkGradients *row, const EkGradientSetup *setup);
  /* The sum of gx^2 + gy^2. */
  uint64_t (*energy)(const EkGradients *row, const EkGradientSetup *setup);
  /* Signed gradients, for points. With `merge`, only those stronger than what `to` holds. */
  void (*pairs)(uint8_t *to, const EkLine *window, bool merge, const EkGradientSetup *setup);
} EkGradientRows;

/* A row of pairs is four padded rows, with pixel x in row x % 4. Each has gx and then gy in 16
 * bits. Outside the image they are zero. */
static inline int ek_pair_place(int x, int pitch)
{
  return (x & 3) * pitch + (x & ~3);
}

/* One row's edge pixels, as points. */
typedef struct EkPointRow {
  const uint64_t *edges;
  const uint8_t *above, *here, *below; /* of three rows of pairs that lie end to end */
  int width, left, y;                  /* `left` and `y` only count toward the positions */
  bool l2;
  size_t room;       /* points that may be written; those after the row's own hold anything */
  uint16_t *columns; /* two padded rows to work in */
} EkPointRow;

/* How bits become the bytes of a plane. It repeats after whole blocks. Byte i is an edge if
 * byte index[i] of the period's bits has any of bits[i]; then it is on[i] | (source & keep_on[i]),
 * and otherwise the same with off. */
typedef struct EkPaint {
  int period, advance; /* the period in bytes of the plane, and in bytes of bits */
  uint8_t index[EK_PAINT_PERIOD], bits[EK_PAINT_PERIOD];
  uint8_t on[EK_PAINT_PERIOD], keep_on[EK_PAINT_PERIOD];
  uint8_t off[EK_PAINT_PERIOD], keep_off[EK_PAINT_PERIOD];
} EkPaint;

/* Rows of a bit per pixel; trace.h has their layout. */
typedef struct EkBitRows {
  /* From a map of 0, 127 and 255, into two zeroed rows. */
  void (*pack)(uint64_t *candidates, uint64_t *edges, const uint8_t *map, int width);
  /* Adds candidates that touch the edges of a neighbouring row, and some that touch those. */
  void (*sweep)(uint64_t *edges, const uint64_t *candidates, const uint64_t *neighbour, int words);
  /* Finds candidates that touch an edge and are not yet one, given three rows of edges. Writes them
   * to `seeds`, lists the words that have any, and returns how many do. */
  int (*find_seeds)(uint64_t *seeds, uint16_t *list, const uint64_t *candidates,
                    const uint64_t *const edges[3], int words);
  uint64_t (*count)(const uint64_t *bits, size_t words);
  /* `source` may be `to`, or NULL if the paint keeps nothing. */
  void (*paint)(uint8_t *to, const uint8_t *source, const uint64_t *bits, const EkPaint *paint,
                int size);
  /* ek_blend() of each sample of `source` toward that of `ink`, into `ink`. */
  void (*blend)(uint8_t *ink, const uint8_t *source, const EkFormat *format, int opacity, int size);
  /* ek_shown_sample() of each sample. */
  void (*show)(uint8_t *to, const uint8_t *source, const EkFormat *format, const EkShowing *showing,
               int size);
  /* Sets the bits within `radius` columns of a set one. */
  void (*thicken)(uint64_t *to, const uint64_t *from, int radius, int words);
} EkBitRows;

typedef struct EkPointRows {
  /* Returns how many it wrote. */
  int (*locate)(EkEdgePoint *to, const EkPointRow *row);
} EkPointRows;

EK_DECLARE_ROWS(EkInputRows, ek_input_rows)
EK_DECLARE_ROWS(EkGradientRows, ek_gradient_rows)
EK_DECLARE_ROWS(EkBitRows, ek_bit_rows)
EK_DECLARE_ROWS(EkPointRows, ek_point_rows)
