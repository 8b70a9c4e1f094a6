#include "table.h"

#include <stdlib.h>
#include <string.h>

#define BLANK ' '
#define LEFT_OUT '-'
#define LINE_ENDS "\n\r"

typedef struct {
  char **rows; /* each has a character for each cell */
  size_t n_rows;
} Table;

/* Line ends if there are several lines. One line may have other marks. */
static const char *row_ends_of(const char *text)
{
  const char *first = text + strspn(text, LINE_ENDS);
  const char *rest = first + strcspn(first, LINE_ENDS);

  if (rest[strspn(rest, LINE_ENDS " \"'")])
    return LINE_ENDS;
  return strchr(text, '/') ? "/" LINE_ENDS : ";|" LINE_ENDS;
}

static char delimiter_of(const char *text, const char *row_ends)
{
  for (const char *kind = ";,|\t"; *kind; kind++)
    if (!strchr(row_ends, *kind) && strchr(text, *kind))
      return *kind;
  return '\0';
}

/* Writes the rows into `cells`. Empty lines are no rows, and a text has none if one of its cells
 * holds more than a digit. */
static void read_table(Table *table, char *cells, const char *text)
{
  const char *row_ends = row_ends_of(text);
  const char delimiter = delimiter_of(text, row_ends);

  for (const char *c = text; *c; c += strspn(c, row_ends)) {
    char *row = cells;

    for (*cells = BLANK; !strchr(row_ends, *c); c++) {
      if (*c == delimiter) {
        *++cells = BLANK;
      } else if ((*c == '0' || *c == '1') && *cells == BLANK) {
        *cells = *c;
      } else if (!strchr(" \t\"'", *c)) {
        table->n_rows = 0;
        return;
      }
    }
    cells[1] = '\0';
    cells += 2;
    if (row[0] != BLANK || row[1])
      table->rows[table->n_rows++] = row;
  }
}

/* Rows or columns, from the first to before the end. */
typedef struct {
  size_t first, end;
} Span;

static void include(Span *span, size_t index)
{
  span->first = GST_EK_MIN(span->first, index);
  span->end = GST_EK_MAX(span->end, index + 1);
}

static size_t length_of(Span span)
{
  return span.end - span.first;
}

static bool is_off_centre(Span span, size_t size)
{
  return size % 2 == 1 && length_of(span) % 2 == 1 && span.first != size - span.end;
}

static bool column_is_blank(const Table *table, size_t x)
{
  for (size_t y = 0; y < table->n_rows; y++)
    if (table->rows[y][x] != BLANK)
      return false;
  return true;
}

static void leave_out_blank_columns(const Table *table, size_t width)
{
  for (size_t x = 0; x < width; x++)
    if (column_is_blank(table, x))
      for (size_t y = 0; y < table->n_rows; y++)
        table->rows[y][x] = LEFT_OUT;
}

/* What the blanks of a table are like. */
typedef struct {
  Span across, down; /* of the digits */
  size_t width, n_digits;
  bool has_blank, has_inner_blank, is_ragged;
} Survey;

static Survey survey(const Table *table)
{
  Survey found = {.across = {SIZE_MAX, 0}, .down = {SIZE_MAX, 0}};

  for (size_t y = 0; y < table->n_rows; y++) {
    const char *cells = table->rows[y];
    const size_t length = strlen(cells);

    found.is_ragged |= y > 0 && length != found.width;
    found.width = length;
    for (size_t x = 0; x < length; x++) {
      found.has_blank |= cells[x] == BLANK;
      found.has_inner_blank |= cells[x] == BLANK && x + 1 < length;
      if (cells[x] != BLANK) {
        found.n_digits++;
        include(&found.across, x);
        include(&found.down, y);
      }
    }
  }
  return found;
}

static bool is_block_off_centre(const Table *table, const Survey *found)
{
  return found->n_digits > 1 && found->n_digits % 2 == 1 &&
         found->n_digits == length_of(found->across) * length_of(found->down) &&
         ((!found->is_ragged && is_off_centre(found->across, found->width)) ||
          is_off_centre(found->down, table->n_rows));
}

/* Whoever writes zeros means nothing by a blank margin or column. */
static void write_rows(char *filled, const Table *table, Survey found, bool has_zeros)
{
  if (has_zeros && !found.is_ragged)
    leave_out_blank_columns(table, found.width);
  if (found.is_ragged || (!has_zeros && found.width % 2 == 1))
    found.across = (Span){0, SIZE_MAX};
  if (!has_zeros && table->n_rows % 2 == 1)
    found.down = (Span){0, table->n_rows};
  for (size_t y = found.down.first; y < found.down.end; y++) {
    const char *cells = table->rows[y];

    for (size_t x = found.across.first; x < found.across.end && cells[x]; x++)
      if (cells[x] != LEFT_OUT)
        *filled++ = cells[x] == '1' ? '1' : '0';
    *filled++ = '/';
  }
  *filled = '\0';
}

/* `filled` is room for the result, which is a copy of `text` unless that has blanks. */
static bool fill_blanks(char *filled, const Table *table, const char *text, GstEkReason *reason)
{
  const Survey found = survey(table);
  const bool has_zeros = strchr(text, '0') != NULL;

  /* Where only some rows end in a delimiter, as in C, that is no cell. */
  if (!found.n_digits || !(found.is_ragged ? found.has_inner_blank : found.has_blank)) {
    memcpy(filled, text, strlen(text) + 1);
    return true;
  }
  if (!has_zeros && is_block_off_centre(table, &found))
    return gst_ek_refuse(reason, "it has more blank rows or columns on one side than on the other, "
                                 "so its centre is unclear; remove them, or fill them with 0");
  write_rows(filled, table, found, has_zeros);
  return true;
}

bool gst_ek_fill_blanks(char **text, GstEkReason *reason)
{
  /* A row has one more cell than it has delimiters, and then its end. */
  const size_t length = strlen(*text), room = 2 * length + 3;
  Table table = {(char **)calloc(length + 1, sizeof(char *)), 0};
  char *cells = malloc(room), *filled = malloc(room);
  bool is_filled = false;

  if (table.rows && cells && filled) {
    read_table(&table, cells, *text);
    is_filled = fill_blanks(filled, &table, *text, reason);
  } else {
    gst_ek_refuse(reason, "there is no memory to read it");
  }
  free(is_filled ? *text : filled);
  if (is_filled)
    *text = filled;
  free(cells);
  free((void *)table.rows);
  return is_filled;
}
