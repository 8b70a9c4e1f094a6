#include "placement.h"

#include "common/settings.h"

enum {
  WIDTH,
  HEIGHT,
  MULTIPLE,
  HALIGN,
  VALIGN,
  SCALE,
  SCALE_METHOD,
  N_PROPERTIES
};

static const GEnumValue scales[] = {
    {GST_EK_SCALE_NONE, "Keep the picture's size", "none"},
    {GST_EK_SCALE_DOWN, "Shrink the picture if it does not fit", "down"},
    {GST_EK_SCALE_FIT, "Shrink or enlarge the picture to fit", "fit"},
    {0},
};

void gst_ek_placement_install_properties(GObjectClass *object_class, guint first_id)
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
      [SCALE] = gst_ek_param_spec_enum(
          "scale", "Scale", "Resize the picture, keeping its shape, to fit width and height",
          "GstEkScale", scales, defaults.scale, GST_EK_PARAM_LIVE),
      [SCALE_METHOD] = g_param_spec_enum(
          "scale-method", "Scale method", "The filter that resizes the picture",
          GST_TYPE_VIDEO_RESAMPLER_METHOD, defaults.scale_method, GST_EK_PARAM_LIVE),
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
  default:
    return FALSE;
  }
  return TRUE;
}
