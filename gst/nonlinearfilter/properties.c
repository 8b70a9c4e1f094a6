#include "properties.h"

#include "common/log.h"

static const GEnumValue functions[] = {
    {FUNCTION_MEDIAN, "The middle sample", "median"},
    {FUNCTION_MIN, "The smallest sample (erode)", "min"},
    {FUNCTION_MAX, "The largest sample (dilate)", "max"},
    {FUNCTION_PERCENTILE, "The sample at percentile", "percentile"},
    {FUNCTION_OPEN, "min, then max: removes bright specks", "open"},
    {FUNCTION_CLOSE, "max, then min: fills dark specks", "close"},
    {FUNCTION_GRADIENT, "max minus min: gives outlines", "gradient"},
    {FUNCTION_TOPHAT, "What open removes: small bright details", "tophat"},
    {FUNCTION_BLACKHAT, "What close fills: small dark details", "blackhat"},
    {FUNCTION_MIN, "The same as min", "erode"},
    {FUNCTION_MAX, "The same as max", "dilate"},
    {0},
};

static const GEnumValue patterns[] = {
    {EK_PATTERN_BOX, "The whole window", "box"},
    {EK_PATTERN_CROSS, "The middle row and column", "cross"},
    {EK_PATTERN_DISK, "The circle within the window", "disk"},
    {0},
};

static const GEnumValue component_sets[] = {
    {COMPONENTS_AUTO, "Those that can be filtered without tinting or hiding the picture", "auto"},
    {COMPONENTS_ALL, "Colour and alpha", "all"},
    {COMPONENTS_COLOR, "Y, U and V, or R, G and B", "color"},
    {COMPONENTS_LUMA, "Y; on RGB, the same as color", "luma"},
    {COMPONENTS_ALPHA, "Alpha", "alpha"},
    {0},
};

static gboolean parse_mask(gpointer part, GError **error)
{
  enum {
    MOST_SHOWN = 60
  };
  NonlinearSettings *settings = part;
  const char *text = settings->mask_text;
  g_autoptr(GError) fault = NULL;

  if (gst_ek_mask_parse(&settings->mask, text, &fault))
    return TRUE;

  g_autofree char *start = g_strndup(text, MOST_SHOWN);
  g_autofree char *shown = g_strescape(start, NULL);
  return GST_EK_BAD_SETTING(error,
                            "mask \"%s%s\" cannot be used: %s. Write rows such as 010/111/010",
                            shown, text[strlen(start)] ? "..." : "", fault->message);
}

#define FIELD(field) GST_EK_FIELD(NonlinearSettings, field)

/* clang-format off */
static const GstEkProperty table[] = {
    {"function", "What the filter does with the samples in its window",
     FIELD(function), GST_EK_CURVE,
     GST_EK_ENUM("GstNonlinearFilterFunction", functions, FUNCTION_PERCENTILE)},
    {"percentile", "The sample that function=percentile picks (0 = the smallest, 50 = the median, "
                   "100 = the largest)",
     FIELD(percentile), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 100, 50)},
    {"radius", "The window is 2 * radius + 1 samples wide and tall (0 = passthrough)",
     FIELD(radius), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, EK_MAX_MASK_SIDE >> 1, 1)},
    {"pattern", "The shape of the window",
     FIELD(pattern), GST_EK_CURVE,
     GST_EK_ENUM("GstNonlinearFilterPattern", patterns, EK_PATTERN_BOX)},
    {"mask", "A custom window shape, as rows such as 010/111/010, with odd sides of up to 63. It "
             "overrides radius and pattern",
     FIELD(mask_text), GST_EK_LIVE, GST_EK_TEXT("", parse_mask)},
    {"components", "The components that are filtered; the rest are copied",
     FIELD(components), GST_EK_CURVE,
     GST_EK_ENUM("GstNonlinearFilterComponents", component_sets, COMPONENTS_AUTO)},
    {"threshold", "Replace a sample only where the result differs from it by more than this. "
                  "With gradient, tophat and blackhat, results up to this become 0",
     FIELD(threshold), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, G_MAXUINT16, 0)},
    {"invalid-value", "Samples with this value are holes, which are filled from their neighbours "
                      "(-1 = off)",
     FIELD(invalid_value), GST_EK_CURVE, GST_EK_NUMBER(INT, -1, G_MAXUINT16, -1)},
    {0},
};
/* clang-format on */

static void warn(GstEkProperties *properties)
{
  const NonlinearSettings *settings = properties->active;
  const gboolean has_mask = settings->mask.height > 0;
  g_autofree char *square =
      settings->mask.height == 1 ? gst_ek_mask_as_square(settings->mask_text) : NULL;

  if (square && gst_ek_first_time(properties->element, "square"))
    GST_EK_WARNING(
        properties->element, LIBRARY, SETTINGS,
        "mask is a single row. If a square was meant, write %s; if not, end the row with /",
        square);
  gst_ek_properties_check_effect(properties, "percentile",
                                 settings->function != FUNCTION_PERCENTILE,
                                 "with another function than percentile");
  gst_ek_properties_check_effect(properties, "radius", has_mask, "while mask is set");
  gst_ek_properties_check_effect(properties, "pattern", has_mask, "while mask is set");
  gst_ek_settings_warn_of_colors(properties, gst_ek_settings_why_no_color(&settings->shared));
}

const GstEkSchema nonlinear_filter_schema = {
    sizeof(NonlinearSettings),
    {{gst_ek_backend_properties, 0},
     {gst_ek_border_properties, 0},
     {gst_ek_color_properties, 0},
     {table, 0}},
    .warn = warn,
};
