/* Moves the metas that describe positions along with their picture. */
#pragma once

#include "mapping.h"

/* If `meta` of `input` describes positions, adds it to `output` in its new place and returns TRUE.
 * Regions of interest, detections, edges and overlays always move; other metas in a build on
 * GStreamer 1.28 or later. One that cannot move is left out, and so is GstPadBorderMeta: see
 * picturemeta.h. */
gboolean gst_ek_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                          const GstEkMove *move);

/* The same for all metas of one of several inputs, except for edges. Detections get new ids, and so
 * do their twins. Unless `entries` is NULL, it gets a GstEkMovedEntry for each. */
void gst_ek_merge_metas(GstBuffer *output, GstBuffer *input, const GstEkMove *move,
                        GArray *entries);

/* NULL if gst_ek_move_box() leaves it out. */
GstVideoRegionOfInterestMeta *gst_ek_move_region(GstBuffer *output,
                                                 const GstVideoRegionOfInterestMeta *region,
                                                 const GstEkMove *move);
