/* What a frame says is in it: its regions of interest and its detections, as one list. */
#pragma once

#include "analytics.h"

/* DL Streamer attaches each object twice, as a region and as a detection with the same id. Such
 * twins are one object, with the region's box. */
typedef struct {
  GstEkBox box;
  GQuark label;
  double confidence;                    /* NAN if it gives none */
  GstVideoRegionOfInterestMeta *region; /* or NULL */
  guint entry;                          /* the detection's id, or GST_EK_NO_ENTRY */
} GstEkObject;

/* An array of GstEkObject, valid while the frame's metas are: the regions in order, and then the
 * other detections. */
GArray *gst_ek_objects_of(GstBuffer *frame);

static inline int gst_ek_object_id(const GstEkObject *object)
{
  return object->region ? object->region->id : (int)object->entry;
}

/* FALSE if no tracker has given one. `analytics` is the frame's, or NULL. */
gboolean gst_ek_object_track(const GstEkObject *object, GstMeta *analytics, guint64 *track);

/* Whether `analytics`, which may be NULL, has the region's twin. */
gboolean gst_ek_region_has_twin(const GstVideoRegionOfInterestMeta *region, GstMeta *analytics);

/* A region is oriented by its parameter `rotation`. */
GstEkBox gst_ek_region_box(const GstVideoRegionOfInterestMeta *region);

/* Adds a region like `model` at `box`. GStreamer's own transforms lose the parameters. */
GstVideoRegionOfInterestMeta *
gst_ek_region_add(GstBuffer *buffer, const GstVideoRegionOfInterestMeta *model, GstEkBox box);

/* Gives `region` those parameters of `other` whose names it lacks, but for the rotation. */
void gst_ek_region_adopt_params(GstVideoRegionOfInterestMeta *region,
                                const GstVideoRegionOfInterestMeta *other);
