#include "mask.h"

#define CELLS "01"
#define ROW_ENDS "/;|]\n\r"
#define SPACING " \t,[\"'"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, format, arguments));
  va_end(arguments);
  return FALSE;
}

static gboolean check_characters(const char *text, GError **error)
{
  const gsize valid = strspn(text, CELLS ROW_ENDS SPACING);
  if (!text[valid])
    return TRUE;

  g_autofree char *rest = g_utf8_make_valid(text + valid, -1);
  *g_utf8_next_char(rest) = '\0';
  return refuse(error, "character %zu is '%s', but a cell is 0 or 1", valid + 1, rest);
}

/* "010 111 010" has three rows, while "0 1 0" and "[0, 1, 0]" have one. */
static gboolean spacing_ends_rows(const char *text)
{
  const char *first_row = text + strcspn(text, CELLS);
  const char *later_rows = first_row + strcspn(first_row, ROW_ENDS);

  return !strpbrk(later_rows, CELLS) && strspn(first_row, CELLS) > 1;
}

/* Appends the cells among `length` characters, if there are any. */
static gboolean add_row(GstEkMask *mask, const char *row, gsize length, GError **error)
{
  gsize count = 0;
  for (gsize i = 0; i < length; i++)
    count += g_ascii_isdigit(row[i]);
  if (count == 0)
    return TRUE;

  if (count > EK_MAX_MASK_SIDE)
    return refuse(error, "row %d has %zu cells, and the most is %d", mask->height + 1, count,
                  EK_MAX_MASK_SIDE);
  if (mask->height == EK_MAX_MASK_SIDE)
    return refuse(error, "it has more than %d rows", EK_MAX_MASK_SIDE);
  if (mask->height > 0 && (int)count != mask->width)
    return refuse(error, "it is ragged: row %d is %zu wide and row 1 is %d wide", mask->height + 1,
                  count, mask->width);

  guint8 *cell = mask->cells + mask->height++ * count;
  mask->width = (int)count;
  for (gsize i = 0; i < length; i++)
    if (g_ascii_isdigit(row[i]))
      *cell++ = row[i] - '0';
  return TRUE;
}

static gboolean check_shape(const GstEkMask *mask, GError **error)
{
  if (mask->height == 0)
    return refuse(error, "it has no cells");
  if (mask->width % 2 == 0 || mask->height % 2 == 0)
    return refuse(error, "it is %d wide and %d high, and both must be odd to have a centre",
                  mask->width, mask->height);
  if (!memchr(mask->cells, 1, sizeof mask->cells))
    return refuse(error, "it is all zeros, and at least one cell must be 1");
  return TRUE;
}

gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error)
{
  GstEkMask parsed = {0};

  if (text && g_str_has_prefix(text, BYTE_ORDER_MARK))
    text += strlen(BYTE_ORDER_MARK);
  if (!text || !text[strspn(text, " \t\n\r\"'")]) {
    *mask = parsed;
    return TRUE;
  }
  if (!check_characters(text, error))
    return FALSE;

  const char *row_ends = spacing_ends_rows(text) ? ROW_ENDS SPACING : ROW_ENDS;
  for (const char *row = text; *row; row += strspn(row, row_ends)) {
    const gsize length = strcspn(row, row_ends);
    if (!add_row(&parsed, row, length, error))
      return FALSE;
    row += length;
  }
  if (!check_shape(&parsed, error))
    return FALSE;
  *mask = parsed;
  return TRUE;
}
