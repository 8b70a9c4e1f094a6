#include "numbers.h"

#include <math.h>

static guint kept(const ToTensorNumbers *numbers)
{
  return MIN(numbers->count, G_N_ELEMENTS(numbers->values));
}

static double to_number(const GValue *value)
{
  g_auto(GValue) number = G_VALUE_INIT;

  return g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE))
             ? g_value_get_double(&number)
             : NAN;
}

static ToTensorNumbers from_array(const GValue *array)
{
  ToTensorNumbers numbers = {.count = gst_value_array_get_size(array)};

  for (guint i = 0; i < kept(&numbers); i++)
    numbers.values[i] = to_number(gst_value_array_get_value(array, i));
  return numbers;
}

ToTensorNumbers to_tensor_numbers_parse(const char *text)
{
  g_autofree char *bare = g_strstrip(g_strdup(text ? text : ""));
  const gsize length = strlen(bare);
  const gboolean has_brackets =
      length >= 2 && strchr("<[(", bare[0]) && strchr(">])", bare[length - 1]);
  g_autofree char *items = g_strndup(bare + has_brackets, length - 2 * (gsize)has_brackets);
  g_autoptr(GRegex) gap =
      g_regex_new("(?<=[0-9.])\\s+(?=[-+.0-9])", G_REGEX_RAW, 0, NULL); /* as NumPy prints */
  g_autofree char *listed = g_regex_replace_literal(gap, items, -1, 0, ",", 0, NULL);
  g_autofree char *spelled = g_strconcat("<", listed, ">", NULL);
  g_auto(GValue) array = G_VALUE_INIT;

  return !strchr(items, '>') && gst_value_deserialize(g_value_init(&array, GST_TYPE_ARRAY), spelled)
             ? from_array(&array)
             : (ToTensorNumbers){{NAN}, 1};
}

/* With 17 digits only where 15 would change it. */
static void append_number(GString *text, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", number), NULL) != number)
    g_ascii_dtostr(digits, sizeof digits, number);
  g_string_append(text, digits);
}

static char *to_string(const ToTensorNumbers *numbers)
{
  GString *text = g_string_new("<");

  for (guint i = 0; i < numbers->count; i++) {
    g_string_append(text, i ? ", " : "");
    append_number(text, i < kept(numbers) ? numbers->values[i] : NAN);
  }
  return g_string_free(g_string_append_c(text, '>'), FALSE);
}

static void convert_to_text(const GValue *from, GValue *text)
{
  const ToTensorNumbers numbers =
      GST_VALUE_HOLDS_ARRAY(from) ? from_array(from) : (ToTensorNumbers){{to_number(from)}, 1};

  g_value_take_string(text, to_string(&numbers));
}

static void convert_to_array(const GValue *text, GValue *array)
{
  const ToTensorNumbers numbers = to_tensor_numbers_parse(g_value_get_string(text));

  gst_value_array_init(memset(array, 0, sizeof *array), numbers.count);
  for (guint i = 0; i < kept(&numbers); i++) {
    GValue number = G_VALUE_INIT;

    g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), numbers.values[i]);
    gst_value_array_append_and_take_value(array, &number);
  }
}

/* A preset would not read back the escapes that a string gets. */
static char *serialize(const GValue *text)
{
  return g_value_dup_string(text);
}

static gboolean deserialize(GValue *text, const char *spelled)
{
  g_value_take_string(text, g_strdelimit(g_strdup(spelled), "\"", ' '));
  return TRUE;
}

static gint compare(const GValue *a, const GValue *b)
{
  return g_strcmp0(g_value_get_string(a), g_value_get_string(b)) ? GST_VALUE_UNORDERED
                                                                 : GST_VALUE_EQUAL;
}

/* GLib runs one class_init at a time, so the look-up cannot race with a registration. */
GType to_tensor_numbers_type(void)
{
  static const char name[] = "GstToTensorNumbers";
  static GstValueTable table = {
      .compare = compare, .serialize = serialize, .deserialize = deserialize};
  GType type = g_type_from_name(name);

  if (!type) {
    type = g_type_register_static(G_TYPE_STRING, name, &(GTypeInfo){0}, 0);
    table.type = type;
    gst_value_register(&table);
    g_value_register_transform_func(GST_TYPE_ARRAY, type, convert_to_text);
    g_value_register_transform_func(G_TYPE_DOUBLE, type, convert_to_text);
    g_value_register_transform_func(type, GST_TYPE_ARRAY, convert_to_array);
    gst_type_mark_as_plugin_api(type, 0);
  }
  return type;
}
