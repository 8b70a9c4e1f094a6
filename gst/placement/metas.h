/* Moves the metas that describe positions along with their picture. */
#pragma once

#include "mapping.h"

/* If `meta` of `input` describes positions, adds it to `output` in its new place and returns TRUE.
 * Regions of interest, detections and overlays always move; other metas from GStreamer 1.28 on. One
 * that cannot move is left out, and so is GstPadBorderMeta: see picturemeta.h. */
gboolean gst_ek_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                          const GstEkMove *move);

/* Warns, once for each pad, of a crop meta that is neither followed nor passed on. */
void gst_ek_check_crop(GstElement *element, GstPad *pad, const GstVideoInfo *info,
                       GstBuffer *input);
