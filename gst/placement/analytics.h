/* Reads and moves the entries of a GstAnalyticsRelationMeta: detections, and the classes, tracks
 * and masks that go with them. A build without gstreamer-analytics-1.0 can do neither. */
#pragma once

#include "mapping.h"

typedef struct {
  EkRect box; /* upright, around an oriented one */
  guint id;
  GQuark label;
} GstEkDetection;

/* The detections of such a meta, in order; NULL if this build cannot read them. */
GArray *gst_ek_detections(GstMeta *meta);

/* The number of entries that a frame has. */
gsize gst_ek_analytics_count(GstBuffer *frame);

/* For an output that has none yet. The meta holds a matrix of all pairs of entries, which it would
 * otherwise copy again for every few that are added. */
void gst_ek_analytics_reserve(GstBuffer *output, gsize count);

/* Adds all entries and their relations to the output's meta. A detection is cut to the bounds, or
 * becomes empty outside them, so that the others keep their ids. FALSE if this build cannot. */
gboolean gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                   const GstEkMove *move);

/* The same for one detection. `with_details` adds the entries that it points to, other than
 * detections, which takes a look at every entry. */
void gst_ek_analytics_move_one(GstBuffer *output, GstMeta *meta, GstBuffer *input, guint id,
                               gboolean with_details, const GstEkMove *move);
