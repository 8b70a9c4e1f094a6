/* A rank filter's mask, as text. */
#pragma once

#include "common.h"

typedef struct {
  int width, height;                                  /* 0 for no mask */
  uint8_t cells[EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE]; /* rows of `width`, each cell 0 or 1 */
} GstEkMask;

/* Reads rows of 0 and 1, such as "010/111/010". A cell may be written as a float, with a point or
 * a comma, and be blank in a table (table.h). Rows end at the
 * first of these that lies between cells: ], a line end, one of / ; |, and blanks or commas between
 * groups of digits. NULL or a blank text is no mask. A failure leaves `mask` alone, and its reason
 * says what is wrong with the text. */
bool gst_ek_mask_read(GstEkMask *mask, const char *text, GstEkReason *reason);
