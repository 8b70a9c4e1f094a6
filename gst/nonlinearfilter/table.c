#include "table.h"

#include <string.h>

#define BLANK ' '
#define LINE_ENDS "\n\r"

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

/* A character for each cell. NULL if a cell holds more than a digit. */
static char *cells_of(const char *row, char delimiter)
{
  g_autoptr(GString) cells = g_string_append_c(g_string_new(NULL), BLANK);

  for (const char *c = row; *c; c++) {
    char *cell = &cells->str[cells->len - 1];

    if (*c == delimiter)
      g_string_append_c(cells, BLANK);
    else if (g_ascii_isdigit(*c) && *cell == BLANK)
      *cell = *c;
    else if (!strchr(" \t\"'", *c))
      return NULL;
  }
  return g_strdup(cells->str);
}

/* NULL if it is no table. Empty lines are no rows. */
static GPtrArray *rows_of(const char *text)
{
  const char *row_ends = row_ends_of(text);
  const char delimiter = delimiter_of(text, row_ends);
  g_auto(GStrv) lines = g_strsplit_set(text, row_ends, -1);
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);

  for (char **line = lines; *line; line++) {
    g_autofree char *cells = cells_of(*line, delimiter);

    if (!cells)
      return NULL;
    if (cells[0] != BLANK || cells[1])
      g_ptr_array_add(rows, g_steal_pointer(&cells));
  }
  return g_steal_pointer(&rows);
}

/* Rows or columns, from the first to before the end. */
typedef struct {
  gsize first, end;
} Span;

static void include(Span *span, gsize index)
{
  span->first = MIN(span->first, index);
  span->end = MAX(span->end, index + 1);
}

static gsize length_of(Span span)
{
  return span.end - span.first;
}

static gboolean is_off_centre(Span span, gsize size)
{
  return size % 2 == 1 && length_of(span) % 2 == 1 && span.first != size - span.end;
}

static gboolean column_is_blank(const GPtrArray *rows, gsize x)
{
  for (guint y = 0; y < rows->len; y++)
    if (((const char *)rows->pdata[y])[x] != BLANK)
      return FALSE;
  return TRUE;
}

gboolean gst_ek_table_fill_blanks(char **text)
{
  g_autoptr(GPtrArray) rows = rows_of(*text);
  Span across = {G_MAXSIZE, 0}, down = {G_MAXSIZE, 0};
  gboolean has_blank = FALSE, has_inner_blank = FALSE, is_ragged = FALSE;
  gsize width = 0, n_digits = 0;

  for (guint y = 0; rows && y < rows->len; y++) {
    const char *cells = rows->pdata[y];
    const gsize length = strlen(cells);

    is_ragged |= y > 0 && length != width;
    width = length;
    for (gsize x = 0; x < length; x++) {
      has_blank |= cells[x] == BLANK;
      has_inner_blank |= cells[x] == BLANK && x + 1 < length;
      if (cells[x] != BLANK) {
        n_digits++;
        include(&across, x);
        include(&down, y);
      }
    }
  }
  /* Where only some rows end in a delimiter, as in C, that is no cell. */
  if (!down.end || !(is_ragged ? has_inner_blank : has_blank))
    return TRUE;

  /* Whoever writes zeros means nothing by a blank margin or column. */
  const gboolean has_zeros = strchr(*text, '0') != NULL;
  const gboolean is_block =
      n_digits > 1 && n_digits % 2 == 1 && n_digits == length_of(across) * length_of(down);
  if (!has_zeros && is_block &&
      ((!is_ragged && is_off_centre(across, width)) || is_off_centre(down, rows->len)))
    return FALSE;

  g_autofree gboolean *skips = g_new0(gboolean, width);
  GString *filled = g_string_new(NULL);

  for (gsize x = 0; has_zeros && !is_ragged && x < width; x++)
    skips[x] = column_is_blank(rows, x);
  if (is_ragged || (!has_zeros && width % 2 == 1))
    across = (Span){0, G_MAXSIZE};
  if (!has_zeros && rows->len % 2 == 1)
    down = (Span){0, rows->len};
  for (gsize y = down.first; y < down.end; y++) {
    const char *cells = rows->pdata[y];

    for (gsize x = across.first; x < across.end && cells[x]; x++)
      if (is_ragged || !skips[x])
        g_string_append_c(filled, cells[x] == BLANK ? '0' : cells[x]);
    g_string_append_c(filled, '/');
  }
  g_free(*text);
  *text = g_string_free(filled, FALSE);
  return TRUE;
}
