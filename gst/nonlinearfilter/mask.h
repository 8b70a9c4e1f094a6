/* The text of nonlinearfilter's `mask` property. */
#pragma once

#include <gst/gst.h>

#include "edgekit.h"

typedef struct {
  int width, height;                                 /* 0 for no mask */
  guint8 cells[EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE]; /* rows of `width`, each cell 0 or 1 */
} GstEkMask;

/* Reads rows of 0 and 1, such as "010/111/010". A cell may be written as a float, with a point or
 * a comma, and be blank in a table (table.h). Rows end at the
 * first of these that lies between cells: ], a line end, one of / ; |, and blanks or commas between
 * groups of digits. NULL or a blank text is no mask. A failure leaves `mask` alone, and its error
 * says what is wrong with the text. */
gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error);

/* For a valid text that is one row of 9, 25 or 49 cells with no / after it, the same cells as the
 * rows of a square. Otherwise NULL. */
char *gst_ek_mask_as_square(const char *text);
