/* video/x-bayer, which GStreamer's video library does not know. It gets a GstVideoInfo of grey with
 * a format of our own, which has the mosaic's name and takes colours as RGB. */
#pragma once

#include <gst/video/video.h>

#include "edgekit.h"

GstCaps *gst_ek_bayer_template_caps(void);

gboolean gst_ek_structure_is_bayer(const GstStructure *structure);
gboolean gst_ek_is_bayer(const GstVideoInfo *info);
EkBayer gst_ek_bayer_pattern(const GstVideoInfo *info);

/* For an info that has been parsed from these fields as far as GStreamer can. */
gboolean gst_ek_bayer_parse(GstVideoInfo *info, const GstStructure *fields);

/* Nothing but a buffer's size tells how far apart a camera has put its rows, so this sets the
 * stride from that. FALSE if the size is no whole number of rows. */
gboolean gst_ek_bayer_fit_rows(GstVideoInfo *info, gsize size);

/* Whether each site has a sample in every row of its parity, and there is one of each. */
gboolean gst_ek_bayer_check_size(int width, int height, GError **error);
