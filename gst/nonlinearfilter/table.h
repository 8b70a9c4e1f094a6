/* Masks as a spreadsheet saves them, where a cell may be left blank. */
#pragma once

#include <glib.h>

/* For rows of single digits with , ; | or tabs between them, of which some are blank: the same rows
 * as "100/010/001/". Otherwise NULL.
 *
 * A blank is 0. Blank rows and columns around the digits are only a margin if the table also has
 * written zeros, or would have an even side with them. */
char *gst_ek_table_fill_blanks(const char *text);
