/* GstCannyEdgeMeta: a frame's edges as points. */
#pragma once

#include "common/format.h"

typedef struct {
  EkEdgePoint *points;
  gsize count;
} GstCannyEdgePoints;

void gst_canny_edge_meta_register(void);

/* For EkCannyParams.reserve_points, with a GstCannyEdgePoints. */
EkEdgePoint *gst_canny_edge_points_reserve(void *user, size_t count);

/* Takes over the points' memory, and replaces any points that the buffer has. */
void gst_canny_edge_meta_attach(GstBuffer *buffer, GstCannyEdgePoints found);
