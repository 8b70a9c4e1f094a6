/* How the coordinates of a source frame map to those of the frame that shows it. */
#pragma once

#include "edgekit.h"
#include "geometry.h"

typedef struct {
  GstEkSize source;
  EkRect picture; /* where all of the source lies; it is scaled if the sizes differ */
} GstEkMapping;

gboolean gst_ek_mapping_scales(const GstEkMapping *mapping);

/* Edges are rounded to nearest, so rectangles that touch go on touching. */
EkRect gst_ek_map_rect(const GstEkMapping *mapping, EkRect rect);

void gst_ek_unmap_point(const GstEkMapping *mapping, double *x, double *y);
