/* How the coordinates of a source frame map to those of the frame that shows it. */
#pragma once

#include "edgekit.h"
#include "geometry.h"
#include "matrix.h"

typedef struct {
  GstEkSize source;
  EkRect picture; /* where all of the source lies; it is scaled if the sizes differ */
} GstEkMapping;

gboolean gst_ek_mapping_scales(const GstEkMapping *mapping);

/* Edges are rounded to nearest, so rectangles that touch go on touching. */
EkRect gst_ek_map_rect(const GstEkMapping *mapping, EkRect rect);

void gst_ek_unmap_point(const GstEkMapping *mapping, double *x, double *y);

/* How positions on an input frame move onto an output frame. */
typedef struct {
  const GstVideoInfo *in_info, *out_info;
  GstEkMapping mapping; /* to the coordinates of the whole output frame */
  EkRect bounds;        /* regions of interest and detections are cut to this */
  EkRect from;          /* the part of the input that is mapped starts here */
} GstEkMove;

/* Not cut to the bounds. */
EkRect gst_ek_move_rect(const GstEkMove *move, EkRect rect);

/* For a rectangle that has been moved. FALSE if it lies outside; it is then empty, and at the
 * nearest place inside. A point on the edge is inside. */
gboolean gst_ek_cut_rect(EkRect *rect, EkRect bounds);

/* The move as GStreamer 1.28 hands it to a meta. */
GstVideoMetaTransformMatrix gst_ek_move_matrix(const GstEkMove *move);
