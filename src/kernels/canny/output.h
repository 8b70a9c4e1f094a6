/* Writes Canny's results in the destination's format. */
#pragma once

#include "paint.h"
#include "pixels/rows.h"
#include "trace.h"

typedef struct EkOutput {
  const EkImage *dst, *src; /* src is NULL unless the output shows it */
  EkPixelRows rows;
  EkRect region; /* where the bits and levels belong */
  int radius, opacity;
  bool as_found;
  EkShowing showing; /* its span is 0 unless the source is shown through a range */
  int n_planes;
  struct {
    EkPlaneLayout layout;
    int row_size, rows;
    unsigned shown; /* a bit for each sample of a unit that is shown through the range */
    EkPaint edges, maybes;
  } planes[4];
  uint16_t shades[4][256]; /* as stored, by component and level; for several components only */
} EkOutput;

/* A band's rows, as wide as the destination. */
typedef struct EkOutputRoom {
  uint64_t *drawn[2], *gathered, *thickened;
  uint16_t *levels;
  uint8_t *ink, *shown;
} EkOutputRoom;

/* `range` is the one in use, which may be automatic. */
void ek_output_init(EkOutput *output, const EkCannyJob *job, EkRange range, EkIsa isa);

/* The room must be zeroed once. One plane of edges, drawn as they are found, needs none. */
EkOutputRoom ek_output_carve(const EkOutput *output, EkCarver *carver);

/* One band of the edges, overlay or mask. */
void ek_output_paint(const EkOutput *output, const EkOutputRoom *room, const EkBitPlanes *bits,
                     int band, int n_bands);

/* The rows of these two count from the region's top. The candidates, before any tracing: */
void ek_output_candidates(const EkOutput *output, const EkOutputRoom *room, const EkBitPlanes *bits,
                          int y);

/* The magnitude or direction. */
void ek_output_levels(const EkOutput *output, const EkOutputRoom *room, const uint16_t *levels,
                      int y);

/* For any output of levels: the rows above and below the region, from a room that is still zero. */
void ek_output_blank_rows(const EkOutput *output, const EkOutputRoom *room);
