/* The text of nonlinearfilter's `mask` property. */
#pragma once

#include <gst/gst.h>
#include <rules/mask.h>

/* gst_ek_mask_read(), with a GError. */
gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error);

/* For a valid text that is one row of 9, 25 or 49 cells with no / after it, the same cells as the
 * rows of a square. Otherwise NULL. */
char *gst_ek_mask_as_square(const char *text);
