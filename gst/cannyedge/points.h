/* Puts the points and contours that the kernel layer finds into GstCannyEdgeMeta. */
#pragma once

#include "common/format.h"

typedef struct {
  EkEdgePoint *points;
  gsize count;
} GstCannyEdgePoints;

void gst_canny_edge_meta_register(void);

/* For EkCannyParams.reserve_points, with a GstCannyEdgePoints. */
EkEdgePoint *gst_canny_edge_points_reserve(void *user, size_t count);

/* Either may be NULL. This takes over the points' memory, and replaces any such meta that the
 * buffer has. */
void gst_canny_edge_meta_attach(GstBuffer *buffer, const GstCannyEdgePoints *points,
                                const EkContours *contours);
