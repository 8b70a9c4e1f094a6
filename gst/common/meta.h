/* Registers our metas, and copies those that GStreamer does not copy whole. */
#pragma once

#include <gst/video/video.h>

/* A custom meta about positions. An application that has registered the name first keeps its own
 * definition. */
const GstMetaInfo *gst_ek_custom_meta_register(const char *name,
                                               GstCustomMetaTransformFunction transform);

/* A transform for a meta that holds only for the pixels that it was made for. */
gboolean gst_ek_custom_meta_keep_if_unmoved(GstBuffer *output, GstCustomMeta *meta,
                                            GstBuffer *input, GQuark type, gpointer data,
                                            gpointer user_data);

/* By its name, so a build without gstreamer-analytics-1.0 knows it too. */
gboolean gst_ek_is_analytics(const GstMeta *meta);

/* GStreamer 1.28.0 to 1.28.2 lose detections in a plain copy, and these two do not. `output` has no
 * detections yet. */
void gst_ek_copy_analytics(GstBuffer *output, GstMeta *meta, GstBuffer *input);
GstBuffer *gst_ek_buffer_copy_deep(GstBuffer *buffer);
