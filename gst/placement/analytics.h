/* Reads and moves the entries of a GstAnalyticsRelationMeta: detections, and the classes, tracks
 * and masks that go with them. A build without gstreamer-analytics-1.0 can do neither. */
#pragma once

#include "mapping.h"

typedef struct {
  EkRect box; /* upright, around an oriented one */
  GQuark label;
} GstEkDetection;

/* The frame's meta. NULL if it has none, or this build cannot read it. */
GstMeta *gst_ek_analytics_of(GstBuffer *frame);

/* Entries have ids from 0. FALSE if there is none of that id, or it is no detection. */
gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection);

/* The number of entries that a frame has. */
gsize gst_ek_analytics_count(GstBuffer *frame);

/* For an output that has none yet. The meta holds a matrix of all pairs of entries, which it would
 * otherwise copy again for every few that are added. */
void gst_ek_analytics_reserve(GstBuffer *output, gsize count);

/* Adds all entries and their relations to the output's meta. A detection is clipped to the bounds,
 * or becomes empty outside them, so that the others keep their ids. It returns each entry's new id,
 * to be freed, or NULL. */
guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move);

/* The same for one detection, whose new id it returns. `with_details` adds the entries that it
 * points to or that point to it, other than detections, which takes a look at every entry. */
guint gst_ek_analytics_move_one(GstBuffer *output, GstMeta *meta, GstBuffer *input, guint id,
                                gboolean with_details, const GstEkMove *move);
