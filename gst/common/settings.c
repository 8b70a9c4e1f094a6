#include "settings.h"

static const GEnumValue border_modes[] = {
    {EK_BORDER_CONSTANT, "One colour: kk abcd kk", "constant"},
    {EK_BORDER_REPLICATE, "Repeat the outermost pixel: aa abcd dd", "replicate"},
    {EK_BORDER_REFLECT, "Mirror at the rim: ba abcd dc", "reflect"},
    {EK_BORDER_WRAP, "Tile the picture: cd abcd ab", "wrap"},
    {EK_BORDER_REFLECT101, "Mirror at the outermost pixel: cb abcd cb", "reflect101"},
    {0},
};

static const GEnumValue backends[] = {
    {GST_EK_BACKEND_AUTO, "Where the frame already is", "auto"},
    {GST_EK_BACKEND_CPU, "The CPU; CUDA memory is not offered", "cpu"},
    {GST_EK_BACKEND_CUDA, "The GPU; system memory is copied up and down", "cuda"},
    {0},
};

GParamSpec *gst_ek_param_spec_enum(const char *name, const char *nick, const char *blurb,
                                   const char *type_name, const GEnumValue *values,
                                   int default_value, GParamFlags flags)
{
  /* GLib runs one class_init at a time, so the look-up cannot race with a registration. */
  GType type = g_type_from_name(type_name);
  if (!type) {
    type = g_enum_register_static(type_name, values);
    gst_type_mark_as_plugin_api(type, 0);
  }
  return g_param_spec_enum(name, nick, blurb, type, default_value, flags);
}

void gst_ek_settings_install(GObjectClass *klass, EkBorderMode default_mode)
{
  g_object_class_install_property(
      klass, GST_EK_PROP_BORDER_MODE,
      gst_ek_param_spec_enum("border-mode", "Border mode", "What lies outside the picture",
                             "GstEkBorderMode", border_modes, default_mode,
                             GST_EK_PARAM_CURVE | G_PARAM_CONSTRUCT));
  g_object_class_install_property(
      klass, GST_EK_PROP_BORDER_VALUE,
      g_param_spec_int("border-value", "Border value",
                       "For a constant border: one raw sample for all colour components "
                       "(-1 = unset)",
                       -1, G_MAXUINT16, -1, GST_EK_PARAM_CURVE | G_PARAM_CONSTRUCT));
  gst_ek_settings_install_backend(klass);
}

void gst_ek_settings_install_backend(GObjectClass *klass)
{
  g_object_class_install_property(
      klass, GST_EK_PROP_N_THREADS,
      g_param_spec_uint("n-threads", "Threads",
                        "The most threads to use (0 = one per core); the output stays the same", 0,
                        EK_MAX_THREADS, 1, GST_EK_PARAM_LIVE | G_PARAM_CONSTRUCT));
  g_object_class_install_property(
      klass, GST_EK_PROP_BACKEND,
      gst_ek_param_spec_enum("backend", "Back end", "Where the work is done", "GstEkBackend",
                             backends, GST_EK_BACKEND_AUTO,
                             G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY));
  g_object_class_install_property(
      klass, GST_EK_PROP_ACTIVE_BACKEND,
      g_param_spec_string("active-backend", "Active back end",
                          "scalar, portable, sse4, avx2, neon or cuda, once running", NULL,
                          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void gst_ek_settings_install_colors(GObjectClass *klass)
{
  g_object_class_install_property(
      klass, GST_EK_PROP_BORDER_COLOR,
      g_param_spec_uint("border-color", "Border colour", "For a constant border: 0xAARRGGBB", 0,
                        G_MAXUINT32, GST_EK_BLACK, GST_EK_PARAM_CURVE | G_PARAM_CONSTRUCT));
  g_object_class_install_property(
      klass, GST_EK_PROP_BORDER_VALUES,
      gst_param_spec_array("border-values", "Border values",
                           "For a constant border: raw samples <Y, U, V, A> or <R, G, B, A>, of "
                           "which A may be left out; overrides border-value and border-color",
                           g_param_spec_int("sample", "Sample", "In the format's own depth", 0,
                                            G_MAXUINT16, 0,
                                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
                           GST_EK_PARAM_LIVE));
  g_object_class_install_property(klass, GST_EK_PROP_FILL,
                                  g_param_spec_string("fill", "Fill",
                                                      "Sets border-color to " GST_EK_COLOR_FORMS,
                                                      "", GST_EK_PARAM_LIVE));
}

static void set_samples(GstEkSamples *samples, const GValue *array)
{
  *samples = (GstEkSamples){.count = (int)gst_value_array_get_size(array)};
  for (int c = 0; c < MIN(samples->count, GST_VIDEO_MAX_COMPONENTS); c++)
    samples->values[c] = g_value_get_int(gst_value_array_get_value(array, c));
}

static void get_samples(const GstEkSamples *samples, GValue *array)
{
  for (int c = 0; c < MIN(samples->count, GST_VIDEO_MAX_COMPONENTS); c++) {
    GValue sample = G_VALUE_INIT;
    g_value_set_int(g_value_init(&sample, G_TYPE_INT), samples->values[c]);
    gst_value_array_append_and_take_value(array, &sample);
  }
}

void gst_ek_settings_set(GstEkSettings *settings, GObject *object, guint id, const GValue *value,
                         GParamSpec *spec)
{
  switch (id) {
  case GST_EK_PROP_BORDER_MODE:
    settings->border_mode = g_value_get_enum(value);
    break;
  case GST_EK_PROP_BORDER_VALUE:
    settings->border_value = g_value_get_int(value);
    break;
  case GST_EK_PROP_BORDER_COLOR:
    settings->border_color = g_value_get_uint(value);
    break;
  case GST_EK_PROP_BORDER_VALUES:
    set_samples(&settings->border_values, value);
    break;
  case GST_EK_PROP_N_THREADS:
    settings->n_threads = g_value_get_uint(value);
    break;
  case GST_EK_PROP_BACKEND:
    settings->backend = g_value_get_enum(value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

void gst_ek_settings_get(const GstEkSettings *settings, GObject *object, guint id, GValue *value,
                         GParamSpec *spec)
{
  switch (id) {
  case GST_EK_PROP_BORDER_MODE:
    g_value_set_enum(value, settings->border_mode);
    break;
  case GST_EK_PROP_BORDER_VALUE:
    g_value_set_int(value, settings->border_value);
    break;
  case GST_EK_PROP_BORDER_COLOR:
    g_value_set_uint(value, settings->border_color);
    break;
  case GST_EK_PROP_BORDER_VALUES:
    get_samples(&settings->border_values, value);
    break;
  case GST_EK_PROP_N_THREADS:
    g_value_set_uint(value, settings->n_threads);
    break;
  case GST_EK_PROP_BACKEND:
    g_value_set_enum(value, settings->backend);
    break;
  case GST_EK_PROP_ACTIVE_BACKEND:
    g_value_set_string(value, settings->active_backend);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

gboolean gst_ek_settings_border_color(const GstEkSettings *settings, const GstVideoInfo *info,
                                      EkColor *color, GError **error)
{
  const int given = settings->border_values.count, needed = gst_ek_color_component_count(info);
  const int value = settings->border_value;

  if (given > GST_VIDEO_MAX_COMPONENTS) {
    g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                "border-values has %d values, but takes at most %d: <Y, U, V, A> or <R, G, B, A>",
                given, GST_VIDEO_MAX_COMPONENTS);
    return FALSE;
  }
  if (given > 0 && given < needed) {
    g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                "border-values has %d of the %d values that %s needs: <%s>, and alpha if you wish",
                given, needed, GST_VIDEO_INFO_NAME(info),
                GST_VIDEO_INFO_IS_RGB(info) ? "R, G, B" : "Y, U, V");
    return FALSE;
  }
  if (given > 0)
    *color = gst_ek_color_from_samples(info, settings->border_values.values, given);
  else if (value >= 0)
    *color = gst_ek_color_from_samples(info, (const int[]){value, value, value}, needed);
  else
    *color = gst_ek_color_from_argb(info, settings->border_color);
  return TRUE;
}
