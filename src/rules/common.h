/* The rules say what the elements' properties mean: how large a canvas is, what a colour's name
 * stands for, and so on. The plugin and the Python package share them, so they use no GLib. */
#pragma once

#include "edgekit.h"

#define GST_EK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GST_EK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GST_EK_CLAMP(x, low, high) GST_EK_MIN(GST_EK_MAX(x, low), high)

/* Why a rule has refused its settings. It may quote text that is not valid UTF-8. */
typedef struct {
  char text[400];
} GstEkReason;

/* Writes the reason, and returns false. */
__attribute__((format(printf, 2, 3))) bool gst_ek_refuse(GstEkReason *reason, const char *format,
                                                         ...);
