#include "placement.h"

#include "common/log.h"
#include "common/settings.h"

enum {
  WIDTH,
  HEIGHT,
  MULTIPLE,
  HALIGN,
  VALIGN,
  SCALE,
  SCALE_METHOD,
  SCALE_LIKE,
  ZOOM,
  FORMAT,
  N_PROPERTIES
};

static const GEnumValue scales[] = {
    {GST_EK_SCALE_NONE, "Keep the picture's size", "none"},
    {GST_EK_SCALE_DOWN, "Shrink the picture if it does not fit", "down"},
    {GST_EK_SCALE_FIT, "Shrink or enlarge the picture to fit", "fit"},
    {GST_EK_SCALE_STRETCH, "Fill the size, whatever the picture's shape", "stretch"},
    {GST_EK_SCALE_COVER, "Fill the size, keep the shape and crop", "cover"},
    {0},
};

static const GEnumValue peers[] = {
    {GST_EK_LIKE_PILLOW, "Image.resize, which smooths as it shrinks", "pillow"},
    {GST_EK_LIKE_OPENCV, "cv2.resize, with nearest or linear", "opencv"},
    {0},
};

#define FORMAT_NAMES "RGB, BGR, RGBx, BGRx, RGBA, BGRA, RGBP, BGRP or GRAY8"

static const GstVideoFormat formats[] = {
    GST_VIDEO_FORMAT_RGB,  GST_VIDEO_FORMAT_BGR,  GST_VIDEO_FORMAT_RGBx,
    GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_BGRA,
    GST_VIDEO_FORMAT_RGBP, GST_VIDEO_FORMAT_BGRP, GST_VIDEO_FORMAT_GRAY8,
};

static void set_format(GstEkPlacement *placement, const char *text)
{
  char *name = placement->format_name;
  g_autofree char *given = g_str_to_ascii(text ? text : "", "C");

  g_strlcpy(name, g_strstrip(given), sizeof placement->format_name);
  placement->format = GST_VIDEO_FORMAT_UNKNOWN;
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(name, gst_video_format_to_string(formats[i])) == 0)
      placement->format = formats[i];
}

static gboolean check_format(const GstEkPlacement *placement, GError **error)
{
  if (placement->format || !placement->format_name[0])
    return TRUE;
  g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
              "format is \"%s\"; it must be " FORMAT_NAMES ", or empty to keep the input's",
              placement->format_name);
  return FALSE;
}

gboolean gst_ek_placement_check(const GstEkPlacement *placement, GError **error)
{
  if (placement->scale == GST_EK_SCALE_NONE || placement->scale_like != GST_EK_LIKE_OPENCV ||
      placement->scale_method <= GST_VIDEO_RESAMPLER_METHOD_LINEAR)
    return check_format(placement, error);
  g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
              "scale-like=opencv takes scale-method nearest or linear, since OpenCV's own builds "
              "disagree on the others; scale-like=pillow has them all");
  return FALSE;
}

void gst_ek_placement_check_effect(const GstEkPlacement *placement, GstElement *element)
{
  const GstEkPlacement defaults = GST_EK_PLACEMENT_DEFAULTS;
  /* A conversion resizes chroma. */
  const gboolean resizes = placement->scale != GST_EK_SCALE_NONE || placement->format;

  gst_ek_check_effect(element, "zoom",
                      placement->zoom != defaults.zoom && placement->scale != GST_EK_SCALE_COVER,
                      "without scale=cover");
  gst_ek_check_effect(element, "scale-method",
                      placement->scale_method != defaults.scale_method && !resizes,
                      "with scale=none");
  gst_ek_check_effect(element, "scale-like",
                      placement->scale_like != defaults.scale_like && !resizes, "with scale=none");
  gst_ek_check_effect(element, "multiple",
                      placement->multiple > 1 && placement->width && placement->height,
                      "while width and height are both set");
}

gboolean gst_ek_placement_start(const GstEkPlacement *placement, GstElement *element)
{
  g_autoptr(GError) error = NULL;

  GST_OBJECT_LOCK(element);
  const gboolean usable = check_format(placement, &error);
  GST_OBJECT_UNLOCK(element);

  if (!usable)
    GST_EK_ERROR(element, LIBRARY, SETTINGS, "%s", error->message);
  return usable;
}

void gst_ek_placement_install_properties(GObjectClass *object_class, guint first_id,
                                         GstEkScale default_scale)
{
  const GstEkPlacement defaults = GST_EK_PLACEMENT_DEFAULTS;
  GParamSpec *specs[N_PROPERTIES] = {
      [WIDTH] = g_param_spec_uint("width", "Width", "Width of a padded picture (0 = automatic)", 0,
                                  EK_MAX_SIDE, defaults.width, GST_EK_PARAM_CURVE),
      [HEIGHT] = g_param_spec_uint("height", "Height", "Height of a padded picture (0 = automatic)",
                                   0, EK_MAX_SIDE, defaults.height, GST_EK_PARAM_CURVE),
      [MULTIPLE] = g_param_spec_uint("multiple", "Multiple",
                                     "Round an automatic width or height up to a multiple of this",
                                     1, EK_MAX_SIDE, defaults.multiple, GST_EK_PARAM_LIVE),
      [HALIGN] = g_param_spec_double("halign", "Horizontal alignment",
                                     "Where the picture sits in spare width (0 = left, 1 = right)",
                                     0, 1, defaults.halign, GST_EK_PARAM_CURVE),
      [VALIGN] = g_param_spec_double("valign", "Vertical alignment",
                                     "Where the picture sits in spare height (0 = top, 1 = bottom)",
                                     0, 1, defaults.valign, GST_EK_PARAM_CURVE),
      [SCALE] =
          gst_ek_param_spec_enum("scale", "Scale", "How the picture is resized to width and height",
                                 "GstEkScale", scales, default_scale, GST_EK_PARAM_LIVE),
      [SCALE_METHOD] = g_param_spec_enum(
          "scale-method", "Scale method", "The filter that resizes the picture",
          GST_TYPE_VIDEO_RESAMPLER_METHOD, defaults.scale_method, GST_EK_PARAM_LIVE),
      [SCALE_LIKE] = gst_ek_param_spec_enum(
          "scale-like", "Scale like", "The library whose pixels scale-method gives",
          "GstEkScaleLike", peers, defaults.scale_like, GST_EK_PARAM_LIVE),
      [ZOOM] = g_param_spec_double("zoom", "Zoom", "Multiplies the size that scale=cover chooses",
                                   0.01, 100, defaults.zoom, GST_EK_PARAM_CURVE),
      [FORMAT] = g_param_spec_string("format", "Format",
                                     "Convert to " FORMAT_NAMES " (empty = keep the input's)", "",
                                     GST_EK_PARAM_LIVE),
  };

  for (guint i = 0; i < N_PROPERTIES; i++)
    g_object_class_install_property(object_class, first_id + i, specs[i]);
}

gboolean gst_ek_placement_set_property(GstEkPlacement *placement, guint index, const GValue *value)
{
  switch (index) {
  case WIDTH:
    placement->width = (int)g_value_get_uint(value);
    break;
  case HEIGHT:
    placement->height = (int)g_value_get_uint(value);
    break;
  case MULTIPLE:
    placement->multiple = (int)g_value_get_uint(value);
    break;
  case HALIGN:
    placement->halign = g_value_get_double(value);
    break;
  case VALIGN:
    placement->valign = g_value_get_double(value);
    break;
  case SCALE:
    placement->scale = g_value_get_enum(value);
    break;
  case SCALE_METHOD:
    placement->scale_method = g_value_get_enum(value);
    break;
  case SCALE_LIKE:
    placement->scale_like = g_value_get_enum(value);
    break;
  case ZOOM:
    placement->zoom = g_value_get_double(value);
    break;
  case FORMAT:
    set_format(placement, g_value_get_string(value));
    break;
  default:
    return FALSE;
  }
  return TRUE;
}

gboolean gst_ek_placement_get_property(const GstEkPlacement *placement, guint index, GValue *value)
{
  switch (index) {
  case WIDTH:
    g_value_set_uint(value, placement->width);
    break;
  case HEIGHT:
    g_value_set_uint(value, placement->height);
    break;
  case MULTIPLE:
    g_value_set_uint(value, placement->multiple);
    break;
  case HALIGN:
    g_value_set_double(value, placement->halign);
    break;
  case VALIGN:
    g_value_set_double(value, placement->valign);
    break;
  case SCALE:
    g_value_set_enum(value, placement->scale);
    break;
  case SCALE_METHOD:
    g_value_set_enum(value, placement->scale_method);
    break;
  case SCALE_LIKE:
    g_value_set_enum(value, placement->scale_like);
    break;
  case ZOOM:
    g_value_set_double(value, placement->zoom);
    break;
  case FORMAT:
    g_value_set_string(value, placement->format_name);
    break;
  default:
    return FALSE;
  }
  return TRUE;
}
