/* Padding without a copy. Upstream is offered buffers that lie within whole output frames, with a
 * video meta that points at the picture's place in them. Only the rim is left to write. */
#pragma once

#include "edgekit.h"

#include <gst/video/video.h>

/* Whether a video meta can describe `picture` inside a frame of `output`. */
gboolean gst_ek_rim_pool_can_hold(const GstVideoInfo *output, EkRect picture);

/* Adds such a pool to an allocation query. It is a plain video pool for a user that does not enable
 * video metas, or that wants an alignment of its own. */
void gst_ek_rim_pool_propose(GstQuery *query, const GstVideoInfo *output, EkRect picture);

/* A new buffer that is the frame around `input`, and holds `input` while it lives. NULL
 * if `input` is from another pool or geometry, or if anybody else can see its memory. */
GstBuffer *gst_ek_rim_pool_reveal(GstBuffer *input, const GstVideoInfo *output, EkRect picture);
