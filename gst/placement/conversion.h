/* What the property `format` does to caps. */
#pragma once

#include "placement.h"

/* `input` as it is placed: in the placement's format, and then full range. */
GstVideoInfo gst_ek_converted_info(const GstEkPlacement *placement, const GstVideoInfo *input);

/* The same for fixed caps, whose info is `input`. It returns new caps. */
GstCaps *gst_ek_converted_caps(const GstEkPlacement *placement, const GstCaps *caps,
                               const GstVideoInfo *input);

/* Removes the fields that a conversion changes. */
void gst_ek_forget_format(GstStructure *structure);

/* FALSE, with the reason, for a format that GStreamer cannot keep in the memory of `features`. */
gboolean gst_ek_can_convert_in(const GstEkPlacement *placement, const GstCapsFeatures *features,
                               GError **error);

/* For a caps query with a filter: takes such memory out, so that a decoder does not choose it. If
 * upstream has no other, it stays, so that the pipeline links and gets the reason. */
void gst_ek_avoid_unfit_memory(const GstEkPlacement *placement, GstCaps **caps);
