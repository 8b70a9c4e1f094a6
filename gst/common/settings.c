#include "settings.h"

static const GEnumValue border_modes[] = {
    {EK_BORDER_CONSTANT, "Fill with one colour: kk abcd kk", "constant"},
    {EK_BORDER_REPLICATE, "Repeat the outermost pixel: aa abcd dd", "replicate"},
    {EK_BORDER_REFLECT, "Mirror the picture: ba abcd dc", "reflect"},
    {EK_BORDER_WRAP, "Continue with the opposite side: cd abcd ab", "wrap"},
    {EK_BORDER_REFLECT101, "Mirror without repeating the outermost pixel: cb abcd cb",
     "reflect101"},
    {0},
};

static const GEnumValue backends[] = {
    {GST_EK_BACKEND_AUTO, "The GPU for frames in CUDA memory, and the CPU for others", "auto"},
    {GST_EK_BACKEND_CPU, "Always the CPU; CUDA memory is not accepted", "cpu"},
    {GST_EK_BACKEND_CUDA, "Always the GPU; frames in system memory are copied there and back",
     "cuda"},
    {0},
};

#define FIELD(field) GST_EK_FIELD(GstEkSettings, field)

/* clang-format off */
const GstEkProperty gst_ek_backend_properties[] = {
    {"n-threads", "How many threads may work on a frame (0 = one per core). The result is the same "
                  "for any number",
     FIELD(n_threads), GST_EK_LIVE, GST_EK_NUMBER(UINT, 0, EK_MAX_THREADS, 1)},
    {"backend", "Whether the CPU or an NVIDIA GPU does the work",
     FIELD(backend), GST_EK_READY, GST_EK_ENUM("GstEkBackend", backends, GST_EK_BACKEND_AUTO)},
    {"cuda-device-id", "The number of the GPU to use (-1 = the one that the frames are on)",
     FIELD(cuda_device), GST_EK_READY,
     GST_EK_NUMBER(INT, GST_EK_ANY_DEVICE, G_MAXINT, GST_EK_ANY_DEVICE)},
    {"active-backend", "What is doing the work once caps are set: cuda, or the CPU's instruction "
                       "set (scalar, portable, sse4, avx2, avx512 or neon)",
     FIELD(active_backend), .type = GST_EK_TYPE_STATUS},
    {0},
};

const GstEkProperty gst_ek_border_properties[] = {
    {"border-mode", "How the pixels outside the picture are made up",
     FIELD(border_mode), GST_EK_CURVE,
     GST_EK_ENUM("GstEkBorderMode", border_modes, EK_BORDER_CONSTANT)},
    {"border-value", "The sample value that a constant border has in all colour components, in the "
                     "format's bit depth, but always 8 bits in cannyedge (-1 = not set)",
     FIELD(border_value), GST_EK_CURVE, GST_EK_NUMBER(INT, -1, G_MAXUINT16, -1)},
    {0},
};
/* clang-format on */

static gboolean parse_fill(gpointer part, GError **error)
{
  GstEkSettings *settings = part;

  if (!settings->fill || gst_ek_color_parse(&settings->border_color, settings->fill, error))
    return TRUE;
  g_prefix_error(error, "fill ");
  return FALSE;
}

static gboolean forget_fill(gpointer part, GError **error)
{
  g_clear_pointer(&((GstEkSettings *)part)->fill, g_ref_string_release);
  return TRUE;
}

/* clang-format off */
const GstEkProperty gst_ek_color_properties[] = {
    {"border-color", "The colour of a constant border, as 0xAARRGGBB",
     FIELD(border_color), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, G_MAXUINT32, GST_EK_BLACK),
     .parse = forget_fill},
    {"border-values", "The sample values of a constant border, as <Y, U, V, A> or <R, G, B, A>. "
                      "A may be left out. This overrides border-value and border-color",
     FIELD(border_values), GST_EK_LIVE | GST_EK_NEGOTIATED, GST_EK_INTS(0, G_MAXUINT16, 0)},
    {"fill", "The border's colour: " GST_EK_COLOR_FORMS,
     FIELD(fill), GST_EK_LIVE, GST_EK_TEXT("", parse_fill)},
    {0},
};
/* clang-format on */

gboolean gst_ek_settings_check_color(const GstEkSettings *settings, const GstVideoInfo *info,
                                     GError **error)
{
  const int given = settings->border_values.count, needed = gst_ek_color_component_count(info);

  if (given > GST_VIDEO_MAX_COMPONENTS)
    return GST_EK_BAD_SETTING(
        error, "border-values has %d values, but takes at most %d: <Y, U, V, A> or <R, G, B, A>",
        given, GST_VIDEO_MAX_COMPONENTS);
  if (given > 0 && given < needed)
    return GST_EK_BAD_SETTING(
        error, "border-values has %d of the %d values that %s needs: <%s>, and alpha if you wish",
        given, needed, GST_VIDEO_INFO_NAME(info),
        GST_VIDEO_INFO_IS_RGB(info) ? "R, G, B" : "Y, U, V");
  return TRUE;
}

EkColor gst_ek_settings_color(const GstEkSettings *settings, const GstVideoInfo *info)
{
  const GstEkInts *samples = &settings->border_values;
  const int value = settings->border_value;

  if (samples->count > 0)
    return gst_ek_color_from_samples(info, samples->values, samples->count);
  if (value >= 0)
    return gst_ek_color_from_samples(info, (const int[]){value, value, value},
                                     gst_ek_color_component_count(info));
  return gst_ek_color_from_argb(info, settings->border_color);
}

const char *gst_ek_settings_why_no_color(const GstEkSettings *settings)
{
  return settings->border_mode == EK_BORDER_CONSTANT ? NULL : "without border-mode=constant";
}

void gst_ek_settings_warn_of_colors(GstEkProperties *properties, const char *reason)
{
  const GstEkSettings *settings = properties->active;

  gst_ek_properties_check_effect(properties, "border-values", reason != NULL, reason);
  if (!reason && settings->border_values.count > 0)
    reason = "while border-values is set";
  gst_ek_properties_check_effect(properties, "border-value", reason != NULL, reason);
  if (!reason && settings->border_value >= 0)
    reason = "while border-value is set";
  gst_ek_properties_check_effect(properties, settings->fill ? "fill" : "border-color",
                                 reason != NULL, reason);
}
