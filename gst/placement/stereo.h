/* Frames that hold two views, and what placing them does to that label. */
#pragma once

#include "mapping.h"

/* Whether the two views of a stereo frame stay where `info` says, on a canvas of that size. */
gboolean gst_ek_keeps_views(const GstVideoInfo *info, const GstEkMapping *mapping,
                            GstEkSize canvas);

/* Takes the fields about stereo views out of a caps structure. */
void gst_ek_forget_views(GstStructure *structure);

/* Labels a frame that packed several views as a single picture. */
void gst_ek_merge_views(GstStructure *structure, const GstVideoInfo *info);
