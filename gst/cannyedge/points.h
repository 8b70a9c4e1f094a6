/* GstCannyEdgeMeta: a frame's edges as points. */
#pragma once

#include "common/format.h"

/* Of a frame, or of one field. */
typedef struct {
  EkEdgePoint *points;
  gsize count;
} GstCannyEdgePoints;

void gst_canny_edge_meta_register(void);

/* For EkCannyParams.reserve_points, with a GstCannyEdgePoints. */
EkEdgePoint *gst_canny_edge_points_reserve(void *user, size_t count);

/* Takes the points of one or two fields, and replaces any that the buffer has. Posts an error if it
 * returns FALSE. */
gboolean gst_canny_edge_meta_attach(GstElement *element, GstBuffer *buffer,
                                    GstCannyEdgePoints fields[2], int n_fields);
