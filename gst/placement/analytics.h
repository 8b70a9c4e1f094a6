/* GstAnalyticsRelationMeta, of which a build without gstreamer-analytics-1.0 knows only the name.
 */
#pragma once

#include <gst/gst.h>

#include "edgekit.h"

gboolean gst_ek_is_analytics(const GstMeta *meta);

typedef struct {
  EkRect box;
  guint id;
  GQuark label;
} GstEkDetection;

/* The detections of such a meta, in order; NULL if this build cannot read them. */
GArray *gst_ek_detections(GstMeta *meta);

/* Gives a detection a new box, on GStreamer 1.28. */
void gst_ek_move_detection(GstBuffer *buffer, GstMeta *meta, const GstEkDetection *detection,
                           EkRect to);
