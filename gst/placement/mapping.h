/* How the coordinates of a source frame map to those of the frame that shows it. */
#pragma once

#include "edgekit.h"
#include "placement/geometry.h"

typedef struct {
  EdgekitSize source;
  EkRect picture; /* where all of the source lies; it is scaled if the sizes differ */
} EdgekitMapping;

gboolean edgekit_mapping_scales(const EdgekitMapping *mapping);

/* Edges are rounded to nearest, so rectangles that touch go on touching. */
EkRect edgekit_map_rect(const EdgekitMapping *mapping, EkRect rect);

void edgekit_unmap_point(const EdgekitMapping *mapping, gdouble *x, gdouble *y);
