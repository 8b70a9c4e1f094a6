/* Tracing, on two planes of a bit per pixel: the candidates, and those of them that are edges.
 *
 * A sweep down and a sweep up find nearly all edges, a vector at a time. A flood then follows what
 * is left from word to word. Each band does all three within its own rows; one more flood, from the
 * rows where bands meet, joins them. */
#pragma once

#include <string.h>

#include "core/bands.h"
#include "rows.h"

/* Pixel x is bit x % 64 of word x / 64. Each row has its own zero words on both sides, so that
 * kernels read a word's neighbours with no test and never reach another band's rows. */
typedef struct EkBitPlanes {
  EkBitRows rows;
  int height, words, pitch; /* `words` fill whole blocks */
  uint64_t *candidates, *edges;
  const uint64_t *zeros; /* a row */
} EkBitPlanes;

/* Pixels of a word that touch an edge. */
typedef struct EkLead {
  uint64_t pixels;
  ptrdiff_t word;
} EkLead;

typedef struct EkTracer {
  const EkBitPlanes *planes;
  int top, bottom; /* the rows that it may touch, `bottom` not included */
  uint64_t *seeds;
  uint16_t *list;
  EkLead *leads;
  int capacity;
} EkTracer;

/* Rows start with any contents. */
EkStatus ek_bit_planes_init(EkBitPlanes *planes, EkContext *context, int width, int height);

static inline uint64_t *ek_candidate_row(const EkBitPlanes *planes, int y)
{
  return planes->candidates + (ptrdiff_t)y * planes->pitch;
}

static inline uint64_t *ek_edge_row(const EkBitPlanes *planes, int y)
{
  return planes->edges + (ptrdiff_t)y * planes->pitch;
}

static inline bool ek_row_has_edges(const EkBitPlanes *planes, int y)
{
  return memcmp(ek_edge_row(planes, y), planes->zeros, planes->words * sizeof(uint64_t)) != 0;
}

void ek_bit_planes_clear_row(const EkBitPlanes *planes, int y);
uint64_t ek_count_edges(const EkBitPlanes *planes, int top, int bottom);

void ek_tracer_init(EkTracer *tracer, EkCarver *carver, const EkBitPlanes *planes, int band,
                    int n_bands);

/* Call it for each row of the band from the top down, while the row is in cache; then finish. */
void ek_tracer_add_row(const EkTracer *tracer, int y);
void ek_tracer_finish(const EkTracer *tracer);

/* Once all bands have finished, with any band's tracer. */
void ek_tracer_join_bands(const EkTracer *tracer, int n_bands);
