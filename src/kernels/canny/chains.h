/* Links edge points into chains, and simplifies those to polygons. Both run on the host, for any
 * back end: a point never leaves its pixel, so the points also tell which pixels are edges. */
#pragma once

#include "core/context.h"

typedef struct EkChainPoint {
  float x, y;
} EkChainPoint;

/* Each array has room for as many entries as there are edge points. */
typedef struct EkChains {
  EkContour *chains;
  EkChainPoint *points;
  size_t n_chains, n_points;
} EkChains;

static inline void ek_reverse_points(EkChainPoint *first, EkChainPoint *end)
{
  for (; first < --end; first++) {
    const EkChainPoint point = *first;
    *first = *end;
    *end = point;
  }
}

/* Adds the chains of `count` points, which are in row order and lie within `region`. It takes
 * EK_SCRATCH_FRAME. */
EkStatus ek_link_points(EkContext *context, EkChains *to, const EkEdgePoint *points, size_t count,
                        EkRect region);

/* Keeps only some points of each chain, so that the others lie within `tolerance` of the polygon.
 * A long chain whose ends nearly meet becomes closed. Unless `work` is NULL, it gets the number of
 * distances that were measured. It takes EK_SCRATCH_FRAME. */
EkStatus ek_simplify_chains(EkContext *context, EkChains *chains, double tolerance, uint64_t *work);
