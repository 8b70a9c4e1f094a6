/* Colours as samples of a stream. */
#pragma once

#include <rules/argb.h>

#include "format.h"

/* gst_ek_argb_parse(), with a GError. */
gboolean gst_ek_color_parse(guint32 *argb, const char *text, GError **error);

/* 0xAARRGGBB by the stream's matrix, range and depth; with no matrix it is BT.601. 0xRRGGBB is
 * opaque unless it is 0, and so is the x of RGBx. On HDR, white is reference white. */
EkColor gst_ek_color_from_argb(const GstVideoInfo *info, guint32 argb);

/* Raw samples, at least one for each colour component. Alpha that is left out is opaque. */
EkColor gst_ek_color_from_samples(const GstVideoInfo *info, const int *samples, int count);

/* 1 or 3: the components that are not alpha. */
int gst_ek_color_component_count(const GstVideoInfo *info);
