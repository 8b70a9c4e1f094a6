#include "mask.h"

#include <math.h>

#include "table.h"

#define CELLS "01"
#define LINE_ENDS "\n\r"
#define MARKS "/;|"
#define ROW_ENDS "]" LINE_ENDS MARKS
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

/* `plain` is `text` with some characters replaced. */
static gboolean check_characters(const char *plain, const char *text, GError **error)
{
  const gsize valid = strspn(plain, CELLS ROW_ENDS SPACING);
  if (!text[valid])
    return TRUE;

  g_autofree char *rest = g_utf8_make_valid(text + valid, -1);
  *g_utf8_next_char(rest) = '\0';
  return refuse(error, "character %zu is '%s', but a cell is 0 or 1", valid + 1, rest);
}

/* Fills the first group of each match with `filler`, so that characters keep their places. */
static void overwrite(char *text, const char *pattern, char filler)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autofree char *original = g_strdup(text);
  g_autoptr(GMatchInfo) match = NULL;

  for (g_regex_match(regex, original, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    int start = 0, end = 0;
    g_match_info_fetch_pos(match, 1, &start, &end);
    memset(text + start, filler, end - start);
  }
}

/* Commas are decimal if every one stands alone in a number, as in 0,00;1,00. A file that also has
 * commas between its cells puts such numbers in quotes. */
static char *with_decimal_points(const char *text)
{
  g_autofree char *all = g_strdup(text);
  g_autofree char *quoted = g_strdup(text);

  overwrite(all, "(?<![0-9.,])[0-9](,)[0-9]++(?![.,])", '.');
  overwrite(quoted, "\"[0-9](,)[0-9]++(e[+-]?[0-9]+)?\"", '.');
  /* Lines of just 1,0 are more likely two cells each. */
  const gboolean is_likely =
      g_regex_match_simple(",[0-9][0-9]|,[0-9][ \t;|/]+[0-9]", text, G_REGEX_RAW, 0);
  return strchr(all, ',') || !is_likely ? g_steal_pointer(&quoted) : g_steal_pointer(&all);
}

/* Blanks what follows the digit of 0. or 1.000e+00. */
static char *without_fractions(const char *text)
{
  char *plain = with_decimal_points(text);

  overwrite(plain, "(?<![0-9.])[01](\\.0*(e[+-]?0+)?|e[+-]?0+)(?![0-9.])", ' ');
  return plain;
}

static const char *row_ends_of(const char *text)
{
  static const char *const kinds[] = {"]", LINE_ENDS, MARKS};
  const char *first_row = text + strcspn(text, CELLS);

  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (strpbrk(first_row + strcspn(first_row, kinds[i]), CELLS))
      return kinds[i];
  /* "010 111 010" has three rows, while "0 1 0" and "[0, 1, 0]" have one. */
  return strspn(first_row, CELLS) > 1 ? SPACING : "";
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

static gboolean read_rows(GstEkMask *mask, const char *text, const char *row_ends, GError **error)
{
  *mask = (GstEkMask){0};
  for (const char *row = text; *row; row += strspn(row, row_ends)) {
    const gsize length = strcspn(row, row_ends);
    if (!add_row(mask, row, length, error))
      return FALSE;
    row += length;
  }
  return check_shape(mask, error);
}

gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error)
{
  GstEkMask parsed = {0};

  /* A file's mark may follow the quote that gst-launch-1.0 needs. */
  if (text && g_str_has_prefix(text + (*text == '\''), BYTE_ORDER_MARK))
    text += (*text == '\'') + strlen(BYTE_ORDER_MARK);
  if (!text || !text[strspn(text, " \t\n\r\"'")]) {
    *mask = parsed;
    return TRUE;
  }

  g_autofree char *plain = without_fractions(text);
  g_autoptr(GError) fault = NULL;
  if (!check_characters(plain, text, error))
    return FALSE;

  if (!gst_ek_table_fill_blanks(&plain))
    return refuse(error, "it has more blank rows or columns on one side than on the other, so its "
                         "centre is unclear; remove them, or fill them with 0");
  /* Rows may also end in several ways at once, as in a long "010/111/" that goes on below. */
  if (!read_rows(&parsed, plain, row_ends_of(plain), &fault) &&
      !(read_rows(&parsed, plain, ROW_ENDS, NULL) && MIN(parsed.width, parsed.height) > 1)) {
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
  }
  *mask = parsed;
  return TRUE;
}

char *gst_ek_mask_as_square(const char *text)
{
  GstEkMask mask = {0};

  if (!gst_ek_mask_parse(&mask, text, NULL) || mask.height != 1 || strchr(text, '/'))
    return NULL;

  const int side = (int)lround(sqrt(mask.width));
  if (side == 1 || side * side != mask.width)
    return NULL;

  GString *square = g_string_new(NULL);
  for (int i = 0; i < mask.width; i++)
    g_string_append_printf(square, i > 0 && i % side == 0 ? "/%d" : "%d", mask.cells[i]);
  return g_string_free(square, FALSE);
}
