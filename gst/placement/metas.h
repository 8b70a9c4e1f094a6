/* Moves the metas that describe positions along with their picture. */
#pragma once

#include "mapping.h"

typedef struct {
  const GstVideoInfo *in_info, *out_info;
  GstEkMapping mapping; /* to the coordinates of the whole output frame */
  EkRect bounds;        /* regions of interest and detections are cut to this */
  EkRect from;          /* for regions, the part of the input that is mapped starts here */
} GstEkMove;

/* If `meta` of `input` describes positions, adds it to `output` in its new place and returns TRUE.
 * Regions of interest and overlays always move; other metas, such as analytics, from GStreamer 1.28
 * on. One that cannot move is left out, and so is GstPadBorderMeta: see picturemeta.h. */
gboolean gst_ek_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                          const GstEkMove *move);

/* Warns, once for each pad, of a crop meta that is neither followed nor passed on. */
void gst_ek_check_crop(GstElement *element, GstPad *pad, const GstVideoInfo *info,
                       GstBuffer *input);
