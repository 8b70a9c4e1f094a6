#include "values.h"

/* GLib runs one class_init at a time, so the look-up cannot race with a registration. */
static GType enum_type(const GstEkProperty *property)
{
  GType type = property->get_type ? property->get_type() : g_type_from_name(property->enum_name);

  if (!type) {
    type = g_enum_register_static(property->enum_name, property->enum_values);
    gst_type_mark_as_plugin_api(type, 0);
  }
  return type;
}

GParamSpec *gst_ek_property_spec(const GstEkProperty *property)
{
  const char *name = property->name, *text = property->description;
  const double least = property->least, most = property->most, initial = property->initial;
  const GParamFlags plain = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  const GParamFlags flags = plain | (property->flags & ~GST_EK_NEGOTIATED);
  GParamSpec *spec;

  switch (property->type) {
  case GST_EK_TYPE_BOOLEAN:
    return g_param_spec_boolean(name, NULL, text, FALSE, flags);
  case GST_EK_TYPE_INT:
    return g_param_spec_int(name, NULL, text, (int)least, (int)most, (int)initial, flags);
  case GST_EK_TYPE_UINT:
    return g_param_spec_uint(name, NULL, text, (guint)least, (guint)most, (guint)initial, flags);
  case GST_EK_TYPE_UINT64:
    return g_param_spec_uint64(name, NULL, text, (guint64)least, (guint64)most, (guint64)initial,
                               flags);
  case GST_EK_TYPE_DOUBLE:
    return g_param_spec_double(name, NULL, text, least, most, initial, flags);
  case GST_EK_TYPE_ENUM:
    return g_param_spec_enum(name, NULL, text, enum_type(property), (int)initial, flags);
  case GST_EK_TYPE_RATIO:
    return gst_param_spec_fraction(name, NULL, text, 0, 1, G_MAXINT, 1, 0, 1, flags);
  case GST_EK_TYPE_INTS:
    spec = g_param_spec_int("item", NULL, NULL, (int)least, (int)most, 0, plain);
    return gst_param_spec_array(name, NULL, text, spec, flags);
  case GST_EK_TYPE_TEXT:
    spec = g_param_spec_string(name, NULL, text, property->initial_text, flags);
    spec->value_type = property->get_type ? property->get_type() : G_TYPE_STRING;
    return spec;
  default:
    return g_param_spec_string(name, NULL, text, NULL, flags & ~G_PARAM_WRITABLE);
  }
}

static void store_ints(GstEkInts *ints, const GValue *array)
{
  *ints = (GstEkInts){.count = (int)gst_value_array_get_size(array)};
  for (int i = 0; i < MIN(ints->count, (int)G_N_ELEMENTS(ints->values)); i++)
    ints->values[i] = g_value_get_int(gst_value_array_get_value(array, i));
}

static void load_ints(const GstEkInts *ints, GValue *array)
{
  for (int i = 0; i < MIN(ints->count, (int)G_N_ELEMENTS(ints->values)); i++) {
    GValue item = G_VALUE_INIT;

    g_value_set_int(g_value_init(&item, G_TYPE_INT), ints->values[i]);
    gst_value_array_append_and_take_value(array, &item);
  }
}

void gst_ek_property_store(const GstEkProperty *property, gpointer field, const GValue *value)
{
  const char *text = G_VALUE_HOLDS_STRING(value) ? g_value_get_string(value) : NULL;

  switch (property->type) {
  case GST_EK_TYPE_BOOLEAN:
    *(gboolean *)field = g_value_get_boolean(value);
    break;
  case GST_EK_TYPE_INT:
    *(int *)field = g_value_get_int(value);
    break;
  case GST_EK_TYPE_UINT:
    *(guint *)field = g_value_get_uint(value);
    break;
  case GST_EK_TYPE_UINT64:
    *(guint64 *)field = g_value_get_uint64(value);
    break;
  case GST_EK_TYPE_DOUBLE:
    *(double *)field = g_value_get_double(value);
    break;
  case GST_EK_TYPE_ENUM:
    *(int *)field = g_value_get_enum(value);
    break;
  case GST_EK_TYPE_RATIO:
    *(GstEkRatio *)field = (GstEkRatio){gst_value_get_fraction_numerator(value),
                                        gst_value_get_fraction_denominator(value)};
    break;
  case GST_EK_TYPE_INTS:
    store_ints(field, value);
    break;
  default:
    *(char **)field = text && *text ? g_ref_string_new(text) : NULL;
  }
}

void gst_ek_property_load(const GstEkProperty *property, gconstpointer field, GValue *value)
{
  const GstEkRatio *ratio = field;
  const char *const *text = field;

  switch (property->type) {
  case GST_EK_TYPE_BOOLEAN:
    g_value_set_boolean(value, *(const gboolean *)field);
    break;
  case GST_EK_TYPE_INT:
    g_value_set_int(value, *(const int *)field);
    break;
  case GST_EK_TYPE_UINT:
    g_value_set_uint(value, *(const guint *)field);
    break;
  case GST_EK_TYPE_UINT64:
    g_value_set_uint64(value, *(const guint64 *)field);
    break;
  case GST_EK_TYPE_DOUBLE:
    g_value_set_double(value, *(const double *)field);
    break;
  case GST_EK_TYPE_ENUM:
    g_value_set_enum(value, *(const int *)field);
    break;
  case GST_EK_TYPE_RATIO:
    gst_value_set_fraction(value, ratio->n, ratio->d);
    break;
  case GST_EK_TYPE_INTS:
    load_ints(field, value);
    break;
  default:
    g_value_set_string(value, *text || property->type == GST_EK_TYPE_STATUS ? *text : "");
  }
}
