/* Moves the metas that describe positions along with their picture. */
#pragma once

#include "placement/mapping.h"

typedef struct {
  const GstVideoInfo *in_info, *out_info;
  EdgekitMapping mapping; /* to the coordinates of the whole output frame */
  EkRect bounds;          /* regions of interest are cut to this, and dropped if outside it */
} EdgekitMove;

/* If `meta` of `input` describes positions, adds it to `output` in its new place and returns TRUE.
 * Regions of interest and overlays always move; other metas, such as analytics, from GStreamer 1.28
 * on. One that cannot move is left out, and so is GstPadBorderMeta: see picturemeta.h. */
gboolean edgekit_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                           const EdgekitMove *move);
