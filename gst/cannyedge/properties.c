#include "properties.h"

#include "common/log.h"

#define MAX_THRESHOLD 1e6

static const GEnumValue threshold_modes[] = {
    {FALSE, "Use low-threshold and high-threshold", "manual"},
    {TRUE, "Choose both from the gradients of each frame", "auto"},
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

static const GEnumValue precisions[] = {
    {EK_PRECISION_OPENCV, "Reduce samples to 8 bits first, as OpenCV needs", "opencv"},
    {EK_PRECISION_FULL, "Keep all bits, to find faint edges in deep video", "full"},
    {0},
};

static const GEnumValue sources[] = {
    {FALSE, "Brightness: Y, or the grey of R, G and B", "luma"},
    {TRUE, "Whichever of R, G and B changes most; this needs an RGB format", "color"},
    {0},
};

static const GEnumValue outputs[] = {
    {EK_CANNY_EDGES, "White edges on black", "edges"},
    {EK_CANNY_OVERLAY, "The picture, with edges in edge-color", "overlay"},
    {EK_CANNY_MASK, "The picture where there are edges, and black elsewhere", "mask"},
    {EK_CANNY_CANDIDATES, "White above the high threshold, and grey above the low one",
     "candidates"},
    {EK_CANNY_MAGNITUDE, "The gradient's strength", "magnitude"},
    {EK_CANNY_DIRECTION, "The gradient's direction in degrees: 0, 45, 90 or 135", "direction"},
    {0},
};

const char *gst_canny_edge_output_nick(EkCannyOutput output)
{
  return outputs[output].value_nick;
}

#define FIELD(field) GST_EK_FIELD(GstCannyEdgeSettings, field)

/* clang-format off */
static const GstEkProperty table[] = {
    {"low-threshold", "A gradient above this continues an edge. The units are those of cv::Canny",
     FIELD(low_threshold), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, MAX_THRESHOLD, 50)},
    {"high-threshold", "A gradient above this starts an edge. The units are those of cv::Canny",
     FIELD(high_threshold), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, MAX_THRESHOLD, 150)},
    {"threshold-mode", "Whether the thresholds are set by hand or follow the scene",
     FIELD(automatic), GST_EK_CURVE,
     GST_EK_ENUM("GstCannyEdgeThresholdMode", threshold_modes, FALSE)},
    {"aperture", "The size of the Sobel filter that measures gradients",
     FIELD(aperture), GST_EK_CURVE, GST_EK_ENUM("GstCannyEdgeAperture", apertures, 3)},
    {"norm", "How a gradient's strength is measured",
     FIELD(norm), GST_EK_CURVE, GST_EK_ENUM("GstCannyEdgeNorm", norms, EK_NORM_L1)},
    {"blur", "The size of a Gaussian blur that removes noise first. For a wider one, set sigma",
     FIELD(blur), GST_EK_CURVE, GST_EK_ENUM("GstCannyEdgeBlur", blurs, 0)},
    {"source", "Whether to look for changes in brightness or in colour",
     FIELD(color), GST_EK_LIVE, GST_EK_ENUM("GstCannyEdgeSource", sources, FALSE)},
    {"output", "What the output frames show",
     FIELD(output), GST_EK_LIVE | GST_EK_NEGOTIATED,
     GST_EK_ENUM("GstCannyEdgeOutput", outputs, EK_CANNY_EDGES)},
    {"edge-color", "The colour of the edges with output=overlay, as 0xAARRGGBB",
     FIELD(edge_color), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, G_MAXUINT32, 0xffff0000)},
    {"post-messages", "Post an element message with each frame's edge count, sharpness, thresholds "
                      "and range",
     FIELD(post_messages), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"sensitivity", "With threshold-mode=auto, values above 1 find more edges, and values below 1 "
                    "find fewer",
     FIELD(sensitivity), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0.01, 100, 1)},
    {"region", "The part of the frame to look at, as <x, y, width, height> (empty = all of it)",
     FIELD(region), GST_EK_LIVE, GST_EK_INTS(-EK_MAX_SIDE, EK_MAX_SIDE, 0)},
    {"edge-width", "How many pixels wide the edges are drawn. An even number is rounded up",
     FIELD(edge_width), GST_EK_CURVE, GST_EK_NUMBER(UINT, 1, EK_MAX_EDGE_WIDTH, 1)},
    {"edge-opacity", "How opaque the edges are with output=overlay, from 0 to 1",
     FIELD(edge_opacity), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 1)},
    {"edge-points", "Attach the sub-pixel position and the gradient of each edge pixel to the "
                    "frame, in a GstCannyEdgeMeta",
     FIELD(edge_points), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"precision", "How many bits of each sample are used",
     FIELD(precision), GST_EK_LIVE,
     GST_EK_ENUM("GstCannyEdgePrecision", precisions, EK_PRECISION_OPENCV)},
    {"sigma", "The standard deviation, in pixels, of a Gaussian blur that takes the place of blur "
              "(0 = none). It weakens gradients, so lower the thresholds or use "
              "threshold-mode=auto",
     FIELD(sigma), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, EK_MAX_SIGMA, 0)},
    {"min-length", "Remove edges that have fewer connected pixels than this",
     FIELD(min_length), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, G_MAXINT, 0)},
    {"contours", "Link the edges into chains of sub-pixel points, and attach them to the frame in a "
                 "GstCannyEdgeMeta",
     FIELD(contours), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"contour-tolerance", "Simplify each contour to a polygon that stays within this many pixels of "
                          "it (0 = keep every point)",
     FIELD(contour_tolerance), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, EK_MAX_SIDE, 0)},
    {0},
};
/* clang-format on */

static gboolean check(gconstpointer data, GError **error)
{
  const GstCannyEdgeSettings *settings = data;
  const GstEkInts *region = &settings->region;

  if (region->count != 0 && region->count != 4)
    return GST_EK_BAD_SETTING(error, "region takes four numbers, <x, y, width, height>, but has %d",
                              region->count);
  if (region->count && (region->values[2] < 1 || region->values[3] < 1))
    return GST_EK_BAD_SETTING(error,
                              "region is %dx%d, but must be at least 1x1; <> is the whole frame",
                              region->values[2], region->values[3]);
  return TRUE;
}

/* Beyond this, the default thresholds need a step of half the range, and soon more than all of it.
 */
#define MOST_SIGMA_FOR_DEFAULTS 2.5

static void check_sigma(GstEkProperties *properties)
{
  const GstCannyEdgeSettings *settings = properties->active;

  if (settings->sigma > MOST_SIGMA_FOR_DEFAULTS && !settings->automatic &&
      settings->aperture == 3 && settings->output <= EK_CANNY_CANDIDATES &&
      !gst_ek_properties_is_set(properties, "high-threshold") &&
      gst_ek_first_time(properties->element, "sigma"))
    GST_EK_WARNING(properties->element, LIBRARY, SETTINGS,
                   "With sigma=%g, few gradients reach the default thresholds; lower them, or set "
                   "threshold-mode=auto",
                   settings->sigma);
}

static void warn(GstEkProperties *properties)
{
  const GstCannyEdgeSettings *settings = properties->active;
  const gboolean automatic = settings->automatic, overlay = settings->output == EK_CANNY_OVERLAY;
  const gboolean measures = settings->post_messages || settings->edge_points || settings->contours;

  gst_ek_properties_check_effect(properties, "low-threshold", automatic,
                                 "with threshold-mode=auto");
  gst_ek_properties_check_effect(properties, "high-threshold", automatic,
                                 "with threshold-mode=auto");
  gst_ek_properties_check_effect(properties, "sensitivity", !automatic,
                                 "without threshold-mode=auto");
  gst_ek_properties_check_effect(properties, "smoothing", !automatic && !settings->range.automatic,
                                 "without threshold-mode=auto or auto-range=true");
  gst_ek_properties_check_effect(properties, "input-range", settings->range.automatic,
                                 "with auto-range=true");
  gst_ek_properties_check_effect(properties, "edge-color", !overlay, "without output=overlay");
  gst_ek_properties_check_effect(properties, "edge-opacity", !overlay, "without output=overlay");
  gst_ek_properties_check_effect(properties, "edge-width", settings->output > EK_CANNY_MASK,
                                 "without output=edges, overlay or mask");
  gst_ek_properties_check_effect(properties, "blur", settings->sigma > 0, "while sigma is set");
  gst_ek_properties_check_effect(properties, "min-length",
                                 settings->output > EK_CANNY_MASK && !measures,
                                 "on candidates, magnitudes or directions");
  check_sigma(properties);
  gst_ek_properties_check_effect(properties, "contour-tolerance", !settings->contours,
                                 "without contours=true");
  gst_ek_settings_warn_of_colors(properties, gst_ek_settings_why_no_color(&settings->shared));
}

const GstEkSchema gst_canny_edge_schema = {
    sizeof(GstCannyEdgeSettings),
    {{gst_ek_backend_properties, 0},
     {gst_ek_border_properties, 0},
     {gst_ek_range_properties, offsetof(GstCannyEdgeSettings, range)},
     {table, 0}},
    check,
    warn,
};
