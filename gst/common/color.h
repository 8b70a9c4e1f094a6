/* Colours as samples of a stream. */
#pragma once

#include "format.h"

#define GST_EK_BLACK 0xff000000U
#define GST_EK_WHITE 0xffffffffU

/* 0xAARRGGBB by the stream's matrix, range and depth. The x of RGBx is opaque. */
EkColor gst_ek_color_from_argb(const GstVideoInfo *info, guint32 argb);

/* Raw samples, at least one for each colour component. Alpha that is left out is opaque. */
EkColor gst_ek_color_from_samples(const GstVideoInfo *info, const int *samples, int count);

/* 1 or 3: the components that are not alpha. */
int gst_ek_color_component_count(const GstVideoInfo *info);
