/* The colours of Canny's outputs, for both back ends. */
#pragma once

#include "job.h"
#include "rows.h"

/* What a sample becomes on an edge and elsewhere: a colour, or the source's if that is NULL. */
typedef struct EkBrush {
  const EkColor *on, *off;
  bool keep_alpha;
} EkBrush;

/* For the edges, overlay or mask. */
EkBrush ek_edge_brush(const EkCannyParams *params);

/* For the row kernels of that instruction set. */
void ek_paint_init(EkPaint *paint, const EkFormat *format, int plane, EkBrush brush, EkIsa isa);

/* How a level shows, clamped to the format's depth. */
EkColor ek_level_color(const EkFormat *format, const EkCannyParams *params, uint32_t level);
