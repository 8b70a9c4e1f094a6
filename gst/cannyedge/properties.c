#include "properties.h"

#include "common/log.h"

#define MAX_THRESHOLD 1e6
#define RED 0xffff0000
#define LIVE (GST_EK_PARAM_LIVE | G_PARAM_CONSTRUCT)
#define CURVE (GST_EK_PARAM_CURVE | G_PARAM_CONSTRUCT)

enum {
  PROP_LOW_THRESHOLD = GST_EK_PROP_FIRST_FREE,
  PROP_HIGH_THRESHOLD,
  PROP_THRESHOLD_MODE,
  PROP_APERTURE,
  PROP_NORM,
  PROP_BLUR,
  PROP_SOURCE,
  PROP_OUTPUT,
  PROP_EDGE_COLOR,
  PROP_POST_MESSAGES,
  PROP_INPUT_RANGE,
  PROP_AUTO_RANGE,
  PROP_SENSITIVITY,
  PROP_SMOOTHING,
  PROP_REGION,
  PROP_EDGE_WIDTH,
  PROP_EDGE_OPACITY,
  PROP_EDGE_POINTS,
};

static const GEnumValue threshold_modes[] = {
    {FALSE, "low-threshold and high-threshold", "manual"},
    {TRUE, "From each frame's own gradients", "auto"},
    {0},
};

static const GEnumValue apertures[] = {{3, "3x3", "3"}, {5, "5x5", "5"}, {7, "7x7", "7"}, {0}};

static const GEnumValue norms[] = {
    {EK_NORM_L1, "|gx| + |gy|", "l1"},
    {EK_NORM_L2, "sqrt(gx^2 + gy^2)", "l2"},
    {0},
};

static const GEnumValue blurs[] = {
    {0, "No blur", "none"}, {3, "3x3", "3"}, {5, "5x5", "5"}, {7, "7x7", "7"}, {0},
};

static const GEnumValue sources[] = {
    {FALSE, "Y, or the grey of R, G and B", "luma"},
    {TRUE, "The strongest of B, G and R; needs an RGB format", "color"},
    {0},
};

static const GEnumValue outputs[] = {
    {EK_CANNY_EDGES, "White edges on black", "edges"},
    {EK_CANNY_OVERLAY, "The picture, with edges in edge-color", "overlay"},
    {EK_CANNY_MASK, "The picture on edges, black elsewhere", "mask"},
    {EK_CANNY_CANDIDATES, "Before tracing: 0, 127 (maybe) or 255", "candidates"},
    {EK_CANNY_MAGNITUDE, "The gradient's strength", "magnitude"},
    {EK_CANNY_DIRECTION, "The gradient's direction: 0, 45, 90 or 135", "direction"},
    {0},
};

const char *gst_canny_edge_output_nick(EkCannyOutput output)
{
  return outputs[output].value_nick;
}

static GParamSpec *numbers_spec(const char *name, const char *nick, const char *blurb, int least,
                                int most)
{
  return gst_param_spec_array(name, nick, blurb,
                              g_param_spec_int("number", "Number", "One of the array", least, most,
                                               0, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
                              GST_EK_PARAM_LIVE);
}

void gst_canny_edge_settings_install(GObjectClass *klass)
{
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;
  GParamSpec *specs[] = {
      g_param_spec_double("low-threshold", "Low threshold",
                          "A gradient above this continues an edge; in cv::Canny's units", 0,
                          MAX_THRESHOLD, defaults.low, CURVE),
      g_param_spec_double("high-threshold", "High threshold",
                          "A gradient above this starts an edge; in cv::Canny's units", 0,
                          MAX_THRESHOLD, defaults.high, CURVE),
      gst_ek_param_spec_enum("threshold-mode", "Threshold mode", "Where the thresholds come from",
                             "GstCannyEdgeThresholdMode", threshold_modes, FALSE, CURVE),
      gst_ek_param_spec_enum("aperture", "Aperture", "The Sobel size", "GstCannyEdgeAperture",
                             apertures, defaults.aperture, CURVE),
      gst_ek_param_spec_enum("norm", "Norm", "How a gradient's strength is measured",
                             "GstCannyEdgeNorm", norms, defaults.norm, CURVE),
      gst_ek_param_spec_enum("blur", "Blur", "Blur first, as cv::GaussianBlur with sigma 0",
                             "GstCannyEdgeBlur", blurs, defaults.blur, CURVE),
      gst_ek_param_spec_enum("source", "Source", "What the gradients are taken of",
                             "GstCannyEdgeSource", sources, FALSE, LIVE),
      gst_ek_param_spec_enum("output", "Output", "What is drawn", "GstCannyEdgeOutput", outputs,
                             defaults.output, LIVE),
      g_param_spec_uint("edge-color", "Edge colour",
                        "For output=overlay: 0xAARRGGBB, which is written; edge-opacity blends it",
                        0, G_MAXUINT32, RED, CURVE),
      g_param_spec_boolean(
          "post-messages", "Post messages",
          "Post an element message with each frame's edge count, sharpness, thresholds and range",
          FALSE, LIVE),
      numbers_spec("input-range", "Input range",
                   "<low, high>: the samples that count as 0 and 255, in place of the top 8 bits",
                   0, G_MAXUINT16),
      g_param_spec_boolean("auto-range", "Automatic range", "Take input-range from each frame",
                           FALSE, CURVE),
      g_param_spec_double("sensitivity", "Sensitivity",
                          "For threshold-mode=auto: more edges above 1, and fewer below", 0.01, 100,
                          defaults.sensitivity, CURVE),
      g_param_spec_double("smoothing", "Smoothing",
                          "The share of earlier frames in automatic thresholds and ranges", 0, 1,
                          defaults.smoothing, CURVE),
      numbers_spec("region", "Region",
                   "<x, y, width, height>: look at this part of the frame alone", -EK_MAX_SIDE,
                   EK_MAX_SIDE),
      g_param_spec_uint("edge-width", "Edge width",
                        "Draw edges so many pixels wide; an even number counts as the next odd one",
                        1, EK_MAX_EDGE_WIDTH, defaults.edge_width, CURVE),
      g_param_spec_double("edge-opacity", "Edge opacity",
                          "For output=overlay: how much of edge-color shows", 0, 1,
                          defaults.opacity, CURVE),
      g_param_spec_boolean("edge-points", "Edge points",
                           "Attach a GstCannyEdgeMeta with each edge's position between pixels",
                           FALSE, LIVE),
  };

  for (guint i = 0; i < G_N_ELEMENTS(specs); i++)
    g_object_class_install_property(klass, PROP_LOW_THRESHOLD + i, specs[i]);
}

/* Where each property's value lies. Its type says what it is: an enum is an int. */
static gpointer field_of(const GstCannyEdgeSettings *settings, guint id)
{
  gconstpointer fields[] = {
      &settings->low_threshold, &settings->high_threshold, &settings->automatic,
      &settings->aperture,      &settings->norm,           &settings->blur,
      &settings->color,         &settings->output,         &settings->edge_color,
      &settings->post_messages, &settings->input_range,    &settings->auto_range,
      &settings->sensitivity,   &settings->smoothing,      &settings->region,
      &settings->edge_width,    &settings->edge_opacity,   &settings->edge_points,
  };
  G_STATIC_ASSERT(G_N_ELEMENTS(fields) == PROP_EDGE_POINTS - PROP_LOW_THRESHOLD + 1);
  return id >= PROP_LOW_THRESHOLD && id <= PROP_EDGE_POINTS
             ? (gpointer)fields[id - PROP_LOW_THRESHOLD]
             : NULL;
}

static void set_numbers(GstCannyEdgeNumbers *numbers, const GValue *array)
{
  *numbers = (GstCannyEdgeNumbers){.count = gst_value_array_get_size(array)};
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++)
    numbers->values[i] = g_value_get_int(gst_value_array_get_value(array, i));
}

static void get_numbers(const GstCannyEdgeNumbers *numbers, GValue *array)
{
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++) {
    GValue number = G_VALUE_INIT;
    g_value_set_int(g_value_init(&number, G_TYPE_INT), numbers->values[i]);
    gst_value_array_append_and_take_value(array, &number);
  }
}

gboolean gst_canny_edge_settings_set(GstCannyEdgeSettings *settings, guint id, const GValue *value)
{
  gpointer field = field_of(settings, id);

  if (!field)
    return FALSE;
  if (G_VALUE_HOLDS_DOUBLE(value))
    *(double *)field = g_value_get_double(value);
  else if (G_VALUE_HOLDS_ENUM(value))
    *(int *)field = g_value_get_enum(value);
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    *(gboolean *)field = g_value_get_boolean(value);
  else if (G_VALUE_HOLDS_UINT(value))
    *(guint *)field = g_value_get_uint(value);
  else
    set_numbers(field, value);
  return TRUE;
}

gboolean gst_canny_edge_settings_get(const GstCannyEdgeSettings *settings, guint id, GValue *value)
{
  gconstpointer field = field_of(settings, id);

  if (!field)
    return FALSE;
  if (G_VALUE_HOLDS_DOUBLE(value))
    g_value_set_double(value, *(const double *)field);
  else if (G_VALUE_HOLDS_ENUM(value))
    g_value_set_enum(value, *(const int *)field);
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    g_value_set_boolean(value, *(const gboolean *)field);
  else if (G_VALUE_HOLDS_UINT(value))
    g_value_set_uint(value, *(const guint *)field);
  else
    get_numbers(field, value);
  return TRUE;
}

char *gst_canny_edge_settings_fault(const GstCannyEdgeSettings *settings)
{
  const GstCannyEdgeNumbers *range = &settings->input_range, *region = &settings->region;

  if (range->count != 0 && range->count != 2)
    return g_strdup_printf("input-range takes two numbers, <low, high>, but has %u", range->count);
  if (range->count && range->values[0] >= range->values[1])
    return g_strdup_printf("input-range is <%d, %d>, but its low must be less than its high",
                           range->values[0], range->values[1]);
  if (region->count != 0 && region->count != 4)
    return g_strdup_printf("region takes four numbers, <x, y, width, height>, but has %u",
                           region->count);
  if (region->count && (region->values[2] < 1 || region->values[3] < 1))
    return g_strdup_printf("region is %dx%d, but must be at least 1x1; <> is the whole frame",
                           region->values[2], region->values[3]);
  return NULL;
}

void gst_canny_edge_settings_check_effect(const GstCannyEdgeSettings *settings, GstElement *element)
{
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;
  const gboolean automatic = settings->automatic, overlay = settings->output == EK_CANNY_OVERLAY;

  gst_ek_check_effect(element, "low-threshold",
                      settings->low_threshold != defaults.low && automatic,
                      "with threshold-mode=auto");
  gst_ek_check_effect(element, "high-threshold",
                      settings->high_threshold != defaults.high && automatic,
                      "with threshold-mode=auto");
  gst_ek_check_effect(element, "sensitivity",
                      settings->sensitivity != defaults.sensitivity && !automatic,
                      "without threshold-mode=auto");
  gst_ek_check_effect(element, "smoothing",
                      settings->smoothing != defaults.smoothing && !automatic &&
                          !settings->auto_range,
                      "without threshold-mode=auto or auto-range=true");
  gst_ek_check_effect(element, "input-range", settings->input_range.count && settings->auto_range,
                      "with auto-range=true");
  gst_ek_check_effect(element, "edge-color", settings->edge_color != RED && !overlay,
                      "without output=overlay");
  gst_ek_check_effect(element, "edge-opacity",
                      settings->edge_opacity != defaults.opacity && !overlay,
                      "without output=overlay");
  gst_ek_check_effect(element, "edge-width",
                      (int)settings->edge_width != defaults.edge_width &&
                          settings->output > EK_CANNY_MASK,
                      "without output=edges, overlay or mask");
}
