/* The last few rows of a strip's source, with their rims. */
#pragma once

#include "strip.h"

/* The last `depth` rows of some stage. */
typedef struct EkRing {
  uint8_t *rows;
  size_t pitch;
  int depth, newest;
} EkRing;

static inline uint8_t *ek_ring_row(const EkRing *ring, int age)
{
  return ring->rows + (ring->newest - age + (age > ring->newest ? ring->depth : 0)) * ring->pitch;
}

/* Drops the oldest row, and returns the place of a new one. */
static inline uint8_t *ek_ring_push(EkRing *ring)
{
  ring->newest = ring->newest + 1 == ring->depth ? 0 : ring->newest + 1;
  return ek_ring_row(ring, 0);
}

enum {
  EK_MAX_SOURCE_DEPTH = EK_MAX_MASK_SIDE + EK_MAX_BLOCK_ROWS - 1,
  EK_MAX_SPANS = 3,
};

/* A stretch of a row of results, in bytes; at least a vector. */
typedef struct EkSpan {
  size_t start, size;
} EkSpan;

/* Rows are padded: they start at the left rim. They are copied whole into the ring, and make one
 * span; or only their ends are, and the span between those is borrowed from the image. */
typedef struct EkSource {
  const EkStrip *strip;
  EkRing ring;
  int n_spans;
  EkSpan spans[EK_MAX_SPANS];
  /* Where each span starts in each slot of the ring. The slots are listed twice over, so that any
   * stretch of rows lies in order. */
  const uint8_t *starts[EK_MAX_SPANS][2 * EK_MAX_SOURCE_DEPTH];
} EkSource;

size_t ek_source_size(const EkStrip *strip, int depth);

/* Borrowing saves a copy and costs calls, so it pays for the quickest kernels. */
void ek_source_open(EkSource *source, const EkStrip *strip, uint8_t *memory, int depth,
                    bool may_borrow);

/* Any y will do. */
void ek_source_push(EkSource *source, int y);

/* Where a span's windows start in each of the last `count` rows, from the top. */
static inline const uint8_t *const *ek_source_rows(const EkSource *source, int count, int span)
{
  return &source->starts[span][source->ring.newest + source->ring.depth + 1 - count];
}
