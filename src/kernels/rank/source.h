/* The last few rows of a strip's source, with their rims. */
#pragma once

#include "strip.h"

enum {
  EK_MAX_SOURCE_DEPTH = EK_MAX_MASK_SIDE + EK_MAX_BLOCK_ROWS - 1,
};

/* The middle goes first, since loads would wait for the copies of the ends. */
enum {
  EK_STRETCH_MIDDLE,
  EK_STRETCH_HEAD,
  EK_STRETCH_TAIL,
  EK_MAX_STRETCHES,
};

/* A stretch of a row of results, in bytes; at least a block. */
typedef struct EkStretch {
  size_t start, size;
} EkStretch;

/* Rows start at the left rim. They are copied whole into the ring, and make one stretch. Or only
 * their ends are, and the stretch between those is borrowed from the image:
 *
 *   results        | head |      middle      | tail |
 *   ring      | rim  head  rim |        | rim  tail  rim |
 *   image            | rim       middle       rim |         */
typedef struct EkSource {
  const EkStrip *strip;
  EkRing ring;
  int n_stretches;
  EkStretch stretches[EK_MAX_STRETCHES];
  /* Where each stretch starts in each slot of the ring. The slots are listed twice over, so that
   * any stretch of rows lies in order. */
  const uint8_t *starts[EK_MAX_STRETCHES][2 * EK_MAX_SOURCE_DEPTH];
} EkSource;

/* Borrowing saves a copy and costs calls, so it pays for the quickest kernels. */
void ek_source_open(EkSource *source, const EkStrip *strip, EkCarver *carver, int depth,
                    bool may_borrow);

/* Any y will do. */
void ek_source_push(EkSource *source, int y);

/* Where a stretch's windows start in each of the last `count` rows, from the top. */
static inline const uint8_t *const *ek_source_rows(const EkSource *source, int count, int stretch)
{
  return &source->starts[stretch][source->ring.newest + source->ring.depth + 1 - count];
}

static inline bool ek_source_borrows(const EkSource *source, int stretch)
{
  return source->n_stretches > 1 && stretch == EK_STRETCH_MIDDLE;
}
