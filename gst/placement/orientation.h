/* What caps and tags say about how a picture is to be seen, and placing it would make false. */
#pragma once

#include "mapping.h"

/* The image-orientation of a tag event, interned; NULL if it has none. */
const char *gst_ek_event_orientation(GstEvent *event);

/* Warns, once for each pad, if the picture is still to be turned or mirrored. */
void gst_ek_check_orientation(GstElement *element, GstPad *pad, const char *orientation);

/* Whether the two views of a stereo frame stay where `info` says, on a canvas of that size. */
gboolean gst_ek_keeps_views(const GstVideoInfo *info, const GstEkMapping *mapping,
                            GstEkSize canvas);

/* Takes the fields about stereo views out of a caps structure. */
void gst_ek_forget_views(GstStructure *structure);

/* Labels a frame that packed several views as a single picture. */
void gst_ek_merge_views(GstStructure *structure, const GstVideoInfo *info);
