/* Moves edge points and contours along with their picture, and cuts them where that is cut. */
#pragma once

#include "boxtree.h"
#include "edges.h"

/* Points that follow each other, in short runs whose extents are known. */
typedef struct {
  GArray *runs;
  GstEkBoxTree *tree; /* of those, or NULL */
} GstEkEdgeRuns;

/* The edges of an input. */
typedef struct {
  GstEkEdges edges;
  GstEkEdgeRuns of_points, of_contours;
} GstEkEdgeSource;

/* If several pictures will be cut from it, it is indexed, so that each costs only what it shows. */
GstEkEdgeSource gst_ek_edge_source_of(GstBuffer *input, int n_pictures);
void gst_ek_edge_source_clear(GstEkEdgeSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstEkEdgeSource, gst_ek_edge_source_clear)

/* The edges of an output, which may show several pictures. Zeroed, it is empty. */
typedef struct {
  GArray *points, *contour_points, *contours;
  guint seqnum;
} GstEkMovedEdges;

/* Adds what lies within `from` and lands within `to`. A gradient turns with the picture and keeps
 * its length. A contour that is cut ends on the cut, and one that is mirrored is reversed, so that
 * it goes round the same way. */
void gst_ek_moved_edges_add(GstEkMovedEdges *moved, const GstEkEdgeSource *source, EkRect from,
                            GstEkAffine map, EkRect to);

/* The same for the picture of a move. */
void gst_ek_moved_edges_follow(GstEkMovedEdges *moved, const GstEkEdgeSource *source, EkRect from,
                               const GstEkMove *move);

/* As gst_ek_edges_attach(). It leaves `moved` empty. */
void gst_ek_moved_edges_attach(GstEkMovedEdges *moved, GstBuffer *output);
