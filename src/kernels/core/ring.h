/* The last few padded rows of a stage. Stages that are chained row by row each have one, so that no
 * image of a stage ever exists. */
#pragma once

#include "scratch.h"

typedef struct EkRing {
  uint8_t *rows;
  ptrdiff_t pitch;
  int depth, newest;
} EkRing;

static inline EkRing ek_carve_ring(EkCarver *carver, int depth, size_t row_size)
{
  return (EkRing){ek_carve_rows(carver, depth, row_size), ek_padded_pitch(row_size), depth, 0};
}

/* Age 0 is the newest. */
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

/* A ring can instead be addressed by row number, for a reader that goes back as well as on. Any
 * `depth` consecutive rows have places of their own. */
static inline uint8_t *ek_ring_place(const EkRing *ring, int y)
{
  return ring->rows + y % ring->depth * ring->pitch;
}
