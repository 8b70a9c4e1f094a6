#include "mask.h"

#include <stdlib.h>
#include <string.h>

#include "table.h"

#define DIGITS "0123456789"
#define CELLS "01"
#define LINE_ENDS "\n\r"
#define MARKS "/;|"
#define ROW_ENDS "]" LINE_ENDS MARKS
#define SPACING " \t,[\"'"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_among(char c, const char *set)
{
  return c && strchr(set, c);
}

/* `plain` is `text` with some characters replaced. */
static bool check_characters(const char *plain, const char *text, GstEkReason *reason)
{
  const size_t valid = strspn(plain, CELLS ROW_ENDS SPACING);
  int n_bytes = 1;

  if (!text[valid])
    return true;
  while (n_bytes < 4 && (text[valid + n_bytes] & 0xc0) == 0x80) /* the rest of a UTF-8 character */
    n_bytes++;
  return gst_ek_refuse(reason, "character %zu is '%.*s', but a cell is 0 or 1", valid + 1, n_bytes,
                       text + valid);
}

/* Floats ======================================================================================= */

/* The length of an exponent such as e+00 that has only those digits, or 0. */
static size_t exponent_length(const char *text, const char *digits)
{
  if (!is_among(text[0], "eE"))
    return 0;

  const size_t start = 1 + is_among(text[1], "+-"), n_digits = strspn(text + start, digits);
  return n_digits ? start + n_digits : 0;
}

/* The length of a number such as 0,00, or 0. */
static size_t comma_number_length(const char *text)
{
  const bool is_one = is_among(text[0], DIGITS) && text[1] == ',' && is_among(text[2], DIGITS);

  return is_one ? 2 + strspn(text + 2, DIGITS) : 0;
}

/* Commas are decimal if every one stands alone in a number, as in 0,00;1,00. Lines of just 1,0 are
 * more likely two cells each. */
static bool has_decimal_commas(const char *text)
{
  bool is_likely = false;

  for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
    const size_t length = comma > text ? comma_number_length(comma - 1) : 0;

    if (!length || (comma - text > 1 && is_among(comma[-2], DIGITS ".,")) ||
        is_among(comma[length - 1], ".,"))
      return false;
    is_likely |= is_among(comma[2 + strspn(comma + 2, " \t" MARKS)], DIGITS);
  }
  return is_likely;
}

/* A file that also has commas between its cells puts numbers with a decimal comma in quotes. */
static void write_decimal_points(char *text)
{
  const bool all_are_decimal = has_decimal_commas(text);

  for (char *c = text; *c; c++) {
    size_t length = *c == '"' ? comma_number_length(c + 1) : 0;

    length += length ? exponent_length(c + 1 + length, DIGITS) : 0;
    if (all_are_decimal && *c == ',') {
      *c = '.';
    } else if (length && c[1 + length] == '"') {
      c[2] = '.';
      c += 1 + length;
    }
  }
}

/* Blanks what follows the digit of 0. or 1.000e+00, so that characters keep their places. */
static void blank_fractions(char *text)
{
  for (char *cell = text; *cell; cell++) {
    if (!is_among(*cell, CELLS) || (cell > text && is_among(cell[-1], DIGITS ".")))
      continue;

    char *rest = cell + 1;
    size_t length = *rest == '.' ? 1 + strspn(rest + 1, "0") : 0;
    const size_t with_exponent = length + exponent_length(rest + length, "0");

    if (!is_among(rest[with_exponent], DIGITS "."))
      length = with_exponent;
    if (!is_among(rest[length], DIGITS "."))
      memset(rest, ' ', length);
  }
}

/* Rows ========================================================================================= */

static const char *row_ends_of(const char *text)
{
  static const char *const kinds[] = {"]", LINE_ENDS, MARKS};
  const char *first_row = text + strcspn(text, CELLS);

  for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++)
    if (strpbrk(first_row + strcspn(first_row, kinds[i]), CELLS))
      return kinds[i];
  /* "010 111 010" has three rows, while "0 1 0" and "[0, 1, 0]" have one. */
  return strspn(first_row, CELLS) > 1 ? SPACING : "";
}

/* Appends the cells among `length` characters, if there are any. */
static bool add_row(GstEkMask *mask, const char *row, size_t length, GstEkReason *reason)
{
  size_t count = 0;
  for (size_t i = 0; i < length; i++)
    count += is_among(row[i], CELLS);
  if (count == 0)
    return true;

  if (count > EK_MAX_MASK_SIDE)
    return gst_ek_refuse(reason, "row %d has %zu cells, and the most is %d", mask->height + 1,
                         count, EK_MAX_MASK_SIDE);
  if (mask->height == EK_MAX_MASK_SIDE)
    return gst_ek_refuse(reason, "it has more than %d rows", EK_MAX_MASK_SIDE);
  if (mask->height > 0 && (int)count != mask->width)
    return gst_ek_refuse(reason, "it is ragged: row %d is %zu wide and row 1 is %d wide",
                         mask->height + 1, count, mask->width);

  uint8_t *cell = mask->cells + mask->height++ * count;
  mask->width = (int)count;
  for (size_t i = 0; i < length; i++)
    if (is_among(row[i], CELLS))
      *cell++ = row[i] - '0';
  return true;
}

static bool check_shape(const GstEkMask *mask, GstEkReason *reason)
{
  if (mask->height == 0)
    return gst_ek_refuse(reason, "it has no cells");
  if (mask->width % 2 == 0 || mask->height % 2 == 0)
    return gst_ek_refuse(reason, "it is %d wide and %d high, and both must be odd to have a centre",
                         mask->width, mask->height);
  if (!memchr(mask->cells, 1, sizeof mask->cells))
    return gst_ek_refuse(reason, "it is all zeros, and at least one cell must be 1");
  return true;
}

static bool read_rows(GstEkMask *mask, const char *text, const char *row_ends, GstEkReason *reason)
{
  *mask = (GstEkMask){0};
  for (const char *row = text; *row; row += strspn(row, row_ends)) {
    const size_t length = strcspn(row, row_ends);
    if (!add_row(mask, row, length, reason))
      return false;
    row += length;
  }
  return check_shape(mask, reason);
}

/* Rows may also end in several ways at once, as in a long "010/111/" that goes on below. */
static bool read_plain(GstEkMask *mask, const char *plain, GstEkReason *reason)
{
  GstEkReason second_reason;

  return read_rows(mask, plain, row_ends_of(plain), reason) ||
         (read_rows(mask, plain, ROW_ENDS, &second_reason) &&
          GST_EK_MIN(mask->width, mask->height) > 1);
}

bool gst_ek_mask_read(GstEkMask *mask, const char *text, GstEkReason *reason)
{
  const size_t mark_length = strlen(BYTE_ORDER_MARK);
  GstEkMask parsed = {0};

  /* A file's mark may follow the quote that gst-launch-1.0 needs. */
  if (text && strncmp(text + (*text == '\''), BYTE_ORDER_MARK, mark_length) == 0)
    text += (*text == '\'') + mark_length;
  if (!text || !text[strspn(text, " \t\n\r\"'")]) {
    *mask = parsed;
    return true;
  }

  char *plain = strdup(text);
  if (!plain)
    return gst_ek_refuse(reason, "there is no memory to read it");
  write_decimal_points(plain);
  blank_fractions(plain);

  const bool is_read = check_characters(plain, text, reason) &&
                       gst_ek_fill_blanks(&plain, reason) && read_plain(&parsed, plain, reason);
  free(plain);
  if (is_read)
    *mask = parsed;
  return is_read;
}
