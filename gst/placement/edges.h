/* GstCannyEdgeMeta, a GstCustomMeta: a frame's edges as points and contours. */
#pragma once

#include "mapping.h"

#define GST_EK_EDGE_META "GstCannyEdgeMeta"

/* The meta's fields. Those that it lacks are NULL. */
typedef struct {
  GBytes *points;         /* EkEdgePoint */
  GBytes *contour_points; /* x and y, as floats */
  GBytes *contours;       /* EkContour */
  guint seqnum;           /* from when the edges were found */
} GstEkEdges;

/* All NULL if the buffer has no such meta. */
GstEkEdges gst_ek_edges_of(GstBuffer *buffer);
void gst_ek_edges_clear(GstEkEdges *edges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstEkEdges, gst_ek_edges_clear)

static inline gboolean gst_ek_edges_exist(const GstEkEdges *edges)
{
  return edges->points || edges->contours;
}

/* Replaces any such meta that the buffer has, unless the edges do not exist. */
void gst_ek_edges_attach(const GstEkEdges *edges, GstBuffer *buffer);

gboolean gst_ek_is_edge_meta(const GstMeta *meta);
