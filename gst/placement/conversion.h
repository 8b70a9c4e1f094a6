/* What the property `format` does to caps. Here an unknown format stands for no conversion. */
#pragma once

#include "placement.h"

/* `input` in that format. A conversion gives full range, and sRGB in place of HDR. */
GstVideoInfo gst_ek_converted_info(GstVideoFormat format, const GstVideoInfo *input);

/* The same for fixed caps, whose info is `input`. It returns new caps. */
GstCaps *gst_ek_converted_caps(GstVideoFormat format, const GstCaps *caps,
                               const GstVideoInfo *input);

/* Whether samples that are labelled as `from` have to change to be labelled as `to`. */
gboolean gst_ek_colors_differ(const GstVideoInfo *from, const GstVideoInfo *to);

/* Removes the fields that a conversion changes. */
void gst_ek_forget_format(GstStructure *structure);

/* FALSE, with the reason, for a format that GStreamer cannot keep in the memory of `features`. */
gboolean gst_ek_can_convert_in(GstVideoFormat format, const GstCapsFeatures *features,
                               GError **error);

/* For a caps query with a filter: takes such memory out, so that a decoder does not choose it. If
 * upstream has no other, it stays, so that the pipeline links and gets the reason. */
void gst_ek_avoid_unfit_memory(const GstEkPlacement *placement, GstCaps **caps);

/* Takes mosaics out of what is offered on `sinkpad` if upstream has other video. A camera's own
 * conversion knows its white balance, and v4l2src ignores the order of the offers. */
void gst_ek_avoid_mosaics(GstPad *sinkpad, GstCaps **offered);
