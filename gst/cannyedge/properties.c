#include "properties.h"

#define MAX_THRESHOLD 1e6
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

void gst_canny_edge_settings_install(GObjectClass *klass)
{
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;

  g_object_class_install_property(
      klass, PROP_LOW_THRESHOLD,
      g_param_spec_double("low-threshold", "Low threshold",
                          "A gradient above this continues an edge; in cv::Canny's units", 0,
                          MAX_THRESHOLD, defaults.low, CURVE));
  g_object_class_install_property(
      klass, PROP_HIGH_THRESHOLD,
      g_param_spec_double("high-threshold", "High threshold",
                          "A gradient above this starts an edge; in cv::Canny's units", 0,
                          MAX_THRESHOLD, defaults.high, CURVE));
  g_object_class_install_property(
      klass, PROP_THRESHOLD_MODE,
      gst_ek_param_spec_enum("threshold-mode", "Threshold mode", "Where the thresholds come from",
                             "GstCannyEdgeThresholdMode", threshold_modes, FALSE, CURVE));
  g_object_class_install_property(klass, PROP_APERTURE,
                                  gst_ek_param_spec_enum("aperture", "Aperture", "The Sobel size",
                                                         "GstCannyEdgeAperture", apertures,
                                                         defaults.aperture, CURVE));
  g_object_class_install_property(
      klass, PROP_NORM,
      gst_ek_param_spec_enum("norm", "Norm", "How a gradient's strength is measured",
                             "GstCannyEdgeNorm", norms, defaults.norm, CURVE));
  g_object_class_install_property(
      klass, PROP_BLUR,
      gst_ek_param_spec_enum("blur", "Blur", "Blur first, as cv::GaussianBlur with sigma 0",
                             "GstCannyEdgeBlur", blurs, defaults.blur, CURVE));
  g_object_class_install_property(
      klass, PROP_SOURCE,
      gst_ek_param_spec_enum("source", "Source", "What the gradients are taken of",
                             "GstCannyEdgeSource", sources, FALSE, LIVE));
  g_object_class_install_property(klass, PROP_OUTPUT,
                                  gst_ek_param_spec_enum("output", "Output", "What is drawn",
                                                         "GstCannyEdgeOutput", outputs,
                                                         defaults.output, LIVE));
  g_object_class_install_property(
      klass, PROP_EDGE_COLOR,
      g_param_spec_uint("edge-color", "Edge colour",
                        "For output=overlay: 0xAARRGGBB, which is written, not blended", 0,
                        G_MAXUINT32, 0xffff0000, CURVE));
  g_object_class_install_property(
      klass, PROP_POST_MESSAGES,
      g_param_spec_boolean("post-messages", "Post messages",
                           "Post an element message with each frame's edge count and thresholds",
                           FALSE, LIVE));
}

gboolean gst_canny_edge_settings_set(GstCannyEdgeSettings *settings, guint id, const GValue *value)
{
  switch (id) {
  case PROP_LOW_THRESHOLD:
    settings->low_threshold = g_value_get_double(value);
    return TRUE;
  case PROP_HIGH_THRESHOLD:
    settings->high_threshold = g_value_get_double(value);
    return TRUE;
  case PROP_THRESHOLD_MODE:
    settings->automatic = g_value_get_enum(value);
    return TRUE;
  case PROP_APERTURE:
    settings->aperture = g_value_get_enum(value);
    return TRUE;
  case PROP_NORM:
    settings->norm = g_value_get_enum(value);
    return TRUE;
  case PROP_BLUR:
    settings->blur = g_value_get_enum(value);
    return TRUE;
  case PROP_SOURCE:
    settings->color = g_value_get_enum(value);
    return TRUE;
  case PROP_OUTPUT:
    settings->output = g_value_get_enum(value);
    return TRUE;
  case PROP_EDGE_COLOR:
    settings->edge_color = g_value_get_uint(value);
    return TRUE;
  case PROP_POST_MESSAGES:
    settings->post_messages = g_value_get_boolean(value);
    return TRUE;
  default:
    return FALSE;
  }
}

gboolean gst_canny_edge_settings_get(const GstCannyEdgeSettings *settings, guint id, GValue *value)
{
  switch (id) {
  case PROP_LOW_THRESHOLD:
    g_value_set_double(value, settings->low_threshold);
    return TRUE;
  case PROP_HIGH_THRESHOLD:
    g_value_set_double(value, settings->high_threshold);
    return TRUE;
  case PROP_THRESHOLD_MODE:
    g_value_set_enum(value, settings->automatic);
    return TRUE;
  case PROP_APERTURE:
    g_value_set_enum(value, settings->aperture);
    return TRUE;
  case PROP_NORM:
    g_value_set_enum(value, settings->norm);
    return TRUE;
  case PROP_BLUR:
    g_value_set_enum(value, settings->blur);
    return TRUE;
  case PROP_SOURCE:
    g_value_set_enum(value, settings->color);
    return TRUE;
  case PROP_OUTPUT:
    g_value_set_enum(value, settings->output);
    return TRUE;
  case PROP_EDGE_COLOR:
    g_value_set_uint(value, settings->edge_color);
    return TRUE;
  case PROP_POST_MESSAGES:
    g_value_set_boolean(value, settings->post_messages);
    return TRUE;
  default:
    return FALSE;
  }
}
