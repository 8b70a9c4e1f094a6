/* Masks as a spreadsheet saves them, where a cell may be left blank. */
#pragma once

#include "common.h"

/* Replaces rows of single digits with , ; | or tabs between them, of which some are blank, with the
 * same rows as "100/010/001/". Any other text stays.
 *
 * A blank is 0. Blank rows and columns around the digits are only a margin if the table also has
 * written zeros, or would have an even side with them. It fails for a solid block off the centre,
 * whose blanks may be either. `text` comes from malloc(). */
bool gst_ek_fill_blanks(char **text, GstEkReason *reason);
