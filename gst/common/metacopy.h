/* Copies that keep a frame's detections. GStreamer 1.28.0 to 1.28.2 lose them in a plain copy of
 * a GstAnalyticsRelationMeta. */
#pragma once

#include <gst/video/video.h>

/* By its name, so a build without gstreamer-analytics-1.0 knows it too. */
gboolean gst_ek_is_analytics(const GstMeta *meta);

/* `output` has no detections yet. */
void gst_ek_copy_analytics(GstBuffer *output, GstMeta *meta, GstBuffer *input);

GstBuffer *gst_ek_buffer_copy_deep(GstBuffer *buffer);
