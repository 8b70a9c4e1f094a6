/* Writes Canny's results in the destination's format. */
#pragma once

#include "paint.h"
#include "trace.h"

typedef struct EkOutput {
  const EkImage *dst, *src; /* src is NULL unless the output shows it */
  EkInputRows rows;
  int n_planes;
  struct {
    EkPlaneLayout layout;
    int row_size, rows;
    EkPaint edges, maybes;
  } planes[4];
  uint16_t shades[4][256]; /* as stored, by component and level; for several components only */
} EkOutput;

void ek_output_init(EkOutput *output, const EkCannyJob *job, EkIsa isa);

/* One band of the edges, overlay or mask. */
void ek_output_paint(const EkOutput *output, const EkBitPlanes *bits, int band, int n_bands);

/* Row y of the candidates, before any tracing. */
void ek_output_candidates(const EkOutput *output, const EkBitPlanes *bits, int y);

/* Row y of the magnitude or direction. */
void ek_output_levels(const EkOutput *output, const uint16_t *levels, int y);
