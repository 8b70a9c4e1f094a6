/* A filter's taps, laid out so that it can filter across a row as it lies. A quad has four taps of
 * each of 16 results. One permutation brings each result's four samples together, and a product of
 * bytes weighs them. For grey that shrinks to a half:
 *
 *   row       a b c d e f g h ...
 *   permuted  a b c d | c d e f | e f g h | ...   */
#pragma once

#include "taps.h"

enum {
  EK_QUAD_WINDOW = 64, /* bytes that one permutation reaches */
  EK_QUAD_MOST_WINDOWS = 4,
  EK_QUAD_RESULTS = EK_QUAD_WINDOW / 4,
  EK_QUAD_DIGITS = 3,
  EK_QUAD_ROWS = 8, /* that are filtered at once, to share the loads of a quad */
};

typedef struct EkQuad {
  uint8_t places[EK_QUAD_WINDOW]; /* from the quad's start */
  /* The weights to the base of 256, from the lowest digit up. */
  int8_t digits[EK_QUAD_DIGITS][EK_QUAD_WINDOW];
} EkQuad;

/* A group is EK_QUAD_RESULTS bytes of the result. */
typedef struct EkQuads {
  int n_groups, per_group;
  int n_windows; /* that each quad reads, all within the row; 0 if quads do not suit this filter */
  EkQuad *quads;
  int32_t *starts; /* of each quad's windows */
} EkQuads;

/* Where the samples of a line's channels lie in a row. */
typedef struct EkLineLayout {
  int origin; /* the pixel that the row starts with */
  int step, size, offsets[4];
} EkLineLayout;

/* For `count` results of `channels` each, which stay interleaved. It fills the table unless the
 * carver is measuring. */
EkQuads ek_carve_quads(EkCarver *carver, const EkTaps *taps, int count, int channels,
                       const EkLineLayout *layout);
