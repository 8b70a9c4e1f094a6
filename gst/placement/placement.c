#include "placement.h"

static const GEnumValue scales[] = {
    {GST_EK_SCALE_NONE, "Keep the picture's size", "none"},
    {GST_EK_SCALE_DOWN, "Shrink the picture if it does not fit", "down"},
    {GST_EK_SCALE_FIT, "Shrink or enlarge the picture to fit", "fit"},
    {GST_EK_SCALE_STRETCH, "Fill the output, whatever the picture's shape", "stretch"},
    {GST_EK_SCALE_COVER, "Fill the output, keep the shape, and crop the rest", "cover"},
    {0},
};

static const GEnumValue methods[] = {
    {GST_EK_METHOD_NEAREST, "The nearest pixel: the fastest, and blocky", "nearest"},
    {GST_EK_METHOD_LINEAR, "Bilinear", "linear"},
    {GST_EK_METHOD_CUBIC, "Bicubic: sharper", "cubic"},
    {GST_EK_METHOD_LANCZOS, "Lanczos with three lobes: the sharpest, and the slowest", "lanczos"},
    {0},
};

static const GEnumValue peers[] = {
    {GST_EK_LIKE_PILLOW, "Pillow's Image.resize, which smooths as it shrinks", "pillow"},
    {GST_EK_LIKE_OPENCV, "OpenCV's cv2.resize: faster, and only nearest or linear", "opencv"},
    {0},
};

#define FORMAT_NAMES "RGB, BGR, RGBx, BGRx, RGBA, BGRA, RGBP, BGRP or GRAY8"

const GstVideoFormat gst_ek_converted_formats[] = {
    GST_VIDEO_FORMAT_RGB,   GST_VIDEO_FORMAT_BGR,     GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_BGRx,
    GST_VIDEO_FORMAT_RGBA,  GST_VIDEO_FORMAT_BGRA,    GST_VIDEO_FORMAT_RGBP, GST_VIDEO_FORMAT_BGRP,
    GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_UNKNOWN,
};

static gboolean parse_format(gpointer part, GError **error)
{
  GstEkPlacement *placement = part;
  const char *text = placement->format_name ? placement->format_name : "";
  g_autofree char *name = g_strstrip(g_utf8_make_valid(text, -1));
  const GstVideoFormat *format = gst_ek_converted_formats;

  while (*format && g_ascii_strcasecmp(name, gst_video_format_to_string(*format)) != 0)
    format++;
  if (!*format && *name && g_ascii_strcasecmp(name, "auto") != 0)
    return GST_EK_BAD_SETTING(
        error, "format is \"%s\"; it must be auto, " FORMAT_NAMES ", or empty to keep the input's",
        name);
  if (!*name)
    g_clear_pointer(&placement->format_name, g_ref_string_release);
  placement->format = *format;
  return TRUE;
}

#define FIELD(field) GST_EK_FIELD(GstEkPlacement, field)
#define LIVE (GST_EK_LIVE | GST_EK_NEGOTIATED)
#define CURVE (GST_EK_CURVE | GST_EK_NEGOTIATED)

/* clang-format off */
const GstEkProperty gst_ek_placement_properties[] = {
    {"width", "Width of the output, or of each picture in a batch (0 = automatic)",
     FIELD(width), CURVE, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"height", "Height of the output, or of each picture in a batch (0 = automatic)",
     FIELD(height), CURVE, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"multiple", "Round an automatic width or height up to a multiple of this",
     FIELD(multiple), LIVE, GST_EK_NUMBER(UINT, 1, EK_MAX_SIDE, 1)},
    {"halign", "Horizontal position of the picture (0 = left, 1 = right)",
     FIELD(halign), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0.5)},
    {"valign", "Vertical position of the picture (0 = top, 1 = bottom)",
     FIELD(valign), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0.5)},
    {"scale", "How the picture is resized to width and height",
     FIELD(scale), LIVE, GST_EK_ENUM("GstEkScale", scales, GST_EK_SCALE_NONE)},
    {"scale-method", "The filter that resizes the picture",
     FIELD(scale_method), LIVE, GST_EK_ENUM("GstEkScaleMethod", methods, GST_EK_METHOD_LINEAR)},
    {"scale-like", "The library whose resized pixels are reproduced exactly",
     FIELD(scale_like), LIVE, GST_EK_ENUM("GstEkScaleLike", peers, GST_EK_LIKE_PILLOW)},
    {"zoom", "Enlarge the picture further by this factor, with scale=cover",
     FIELD(zoom), CURVE, GST_EK_NUMBER(DOUBLE, 0.01, 100, 1)},
    {"attach-frames", "Send the original frame along with the output, so that unpad can give it "
                      "back",
     FIELD(attach_frames), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"video-direction", "How the picture is rotated or mirrored first (auto = follow its "
                        "orientation tag)",
     FIELD(direction), CURVE, .type = GST_EK_TYPE_ENUM, .initial = GST_VIDEO_ORIENTATION_AUTO,
     .get_type = gst_video_orientation_method_get_type},
    {0},
};

const GstEkProperty gst_ek_format_properties[] = {
    {"format", "Convert to " FORMAT_NAMES " (auto = to one of those if downstream needs it, "
               "empty = keep the input's)",
     FIELD(format_name), LIVE, GST_EK_TEXT("", parse_format)},
    {0},
};
/* clang-format on */

gboolean gst_ek_placement_check(const GstEkPlacement *placement, GError **error)
{
  if (placement->direction == GST_VIDEO_ORIENTATION_CUSTOM)
    return GST_EK_BAD_SETTING(error, "video-direction=custom names no turn; take auto, or another");
  return placement->scale == GST_EK_SCALE_NONE || placement->scale_like != GST_EK_LIKE_OPENCV ||
         placement->scale_method <= GST_EK_METHOD_LINEAR ||
         GST_EK_BAD_SETTING(
             error,
             "scale-like=opencv takes scale-method nearest or linear, since OpenCV's own builds "
             "disagree on the others; scale-like=pillow has them all");
}

void gst_ek_placement_warn(GstEkProperties *properties, const GstEkPlacement *placement,
                           gboolean has_size)
{
  /* A conversion resizes chroma. */
  const gboolean resizes = placement->scale != GST_EK_SCALE_NONE || placement->format_name;
  const gboolean automatic = placement->range.automatic;

  gst_ek_properties_check_effect(properties, "zoom", placement->scale != GST_EK_SCALE_COVER,
                                 "without scale=cover");
  gst_ek_properties_check_effect(properties, "scale-method", !resizes, "with scale=none");
  gst_ek_properties_check_effect(properties, "scale-like", !resizes, "with scale=none");
  gst_ek_properties_check_effect(properties, "multiple", has_size,
                                 "while width and height are both set");
  gst_ek_properties_check_effect(properties, "input-range", !placement->format_name,
                                 "without `format`");
  gst_ek_properties_check_effect(properties, "auto-range", !placement->format_name,
                                 "without `format`");
  gst_ek_properties_check_effect(properties, "input-range", automatic, "with auto-range=true");
  gst_ek_properties_check_effect(properties, "smoothing", !automatic, "without auto-range=true");
}
