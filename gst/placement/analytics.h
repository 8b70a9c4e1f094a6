/* Reads and moves the entries of a GstAnalyticsRelationMeta: detections, and the classes, tracks
 * and masks that go with them, which are called details here. Entries have ids from 0. A build
 * without gstreamer-analytics-1.0 finds no such meta. */
#pragma once

#include "box.h"

#define GST_EK_NO_ENTRY G_MAXUINT

typedef struct {
  GstEkBox box;
  GQuark label;
  float confidence;
} GstEkDetection;

typedef struct {
  guint from, to, types;
} GstEkRelation;

/* An entry, and its copy in another meta. */
typedef struct {
  guint old_id, new_id;
} GstEkMovedEntry;

/* Reading ====================================================================================== */

/* The frame's meta. NULL if it has none, or this build cannot read it. */
GstMeta *gst_ek_analytics_of(GstBuffer *frame);

/* The number of entries; 0 for NULL. */
guint gst_ek_analytics_length(GstMeta *meta);

static inline gsize gst_ek_analytics_count(GstBuffer *frame)
{
  return gst_ek_analytics_length(gst_ek_analytics_of(frame));
}

/* FALSE if there is no entry of that id, or it is no detection. */
gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection);

/* Where a mask lies. FALSE for any other entry. */
gboolean gst_ek_analytics_mask(GstMeta *meta, guint id, EkRect *place);

/* The number of the track that is related to an entry. It takes a look at every entry. */
gboolean gst_ek_analytics_track(GstMeta *meta, guint id, guint64 *track);

/* Whether two entries say the same, apart from where they lie and when they were last seen. */
gboolean gst_ek_analytics_are_alike(GstMeta *meta, guint id, GstMeta *other, guint other_id);

/* An array of GstEkRelation. It takes a look at every pair of entries. */
GArray *gst_ek_analytics_relations(GstMeta *meta);

/* Writing ====================================================================================== */

/* For an output that has no entries yet. The meta holds a matrix of all pairs of entries, which it
 * would otherwise copy again for every few that are added. */
void gst_ek_analytics_reserve(GstBuffer *output, gsize count);

/* These return the new id. */
guint gst_ek_analytics_add_detection(GstMeta *meta, const GstEkDetection *detection);

/* From `meta` of `input` to `to` of `output`. A detection is clipped to the bounds, or becomes
 * empty outside them. An entry that cannot move gives GST_EK_NO_ENTRY. */
guint gst_ek_analytics_move_entry(GstBuffer *output, GstMeta *to, GstBuffer *input, GstMeta *meta,
                                  guint id, const GstEkMove *move);

/* Adds to the types that the two have. Either may be GST_EK_NO_ENTRY. */
void gst_ek_analytics_relate(GstMeta *meta, GstEkRelation relation);
void gst_ek_analytics_set_parent(GstMeta *meta, guint id, guint parent);

/* Whether the types make `from` the parent of `to`, or its child. */
gboolean gst_ek_relation_contains(GstEkRelation relation);
gboolean gst_ek_relation_is_part(GstEkRelation relation);

/* Moves all entries and their relations. It returns each entry's new id, to be freed, or NULL. */
guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move);

/* The same for the detections in `entries`, an array of GstEkMovedEntry, which get their new ids.
 * `with_details` appends the details that they are related to, which takes a look at every entry.
 */
void gst_ek_analytics_move_some(GstBuffer *output, GstMeta *meta, GstBuffer *input, GArray *entries,
                                gboolean with_details, const GstEkMove *move);
