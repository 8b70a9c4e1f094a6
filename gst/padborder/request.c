#include "request.h"

#include "common/bayer.h"
#include "common/log.h"

enum {
  PROP_LEFT = PAD_BORDER_PROP_FIRST_REQUEST,
  PROP_TOP,
  PROP_RIGHT,
  PROP_BOTTOM,
  PROP_BORDERS,
  PROP_ASPECT_RATIO,
  PROP_TRIM,
  PROP_BACKDROP,
  PROP_FIRST_PLACEMENT,
};

#define N_SIDES 4

static void install_side(GObjectClass *object_class, guint id, const char *name, const char *nick,
                         const char *blurb)
{
  g_object_class_install_property(
      object_class, id,
      g_param_spec_uint(name, nick, blurb, 0, EK_MAX_SIDE, 0, GST_EK_PARAM_CURVE));
}

void pad_border_request_install_properties(GObjectClass *object_class)
{
  install_side(object_class, PROP_LEFT, "left", "Left", "Pixels to add on the left");
  install_side(object_class, PROP_TOP, "top", "Top", "Pixels to add above");
  install_side(object_class, PROP_RIGHT, "right", "Right", "Pixels to add on the right");
  install_side(object_class, PROP_BOTTOM, "bottom", "Bottom", "Pixels to add below");
  g_object_class_install_property(
      object_class, PROP_BORDERS,
      gst_param_spec_array("borders", "Borders", "<left, top, right, bottom> in one change",
                           g_param_spec_int("side", "Side", "Pixels to add", 0, EK_MAX_SIDE, 0,
                                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
                           GST_EK_PARAM_LIVE));
  g_object_class_install_property(
      object_class, PROP_ASPECT_RATIO,
      gst_param_spec_fraction("aspect-ratio", "Aspect ratio",
                              "Grow an automatic width or height to this display aspect ratio "
                              "(0/1 = off)",
                              0, 1, G_MAXINT, 1, 0, 1, GST_EK_PARAM_LIVE));
  g_object_class_install_property(
      object_class, PROP_TRIM,
      g_param_spec_boolean("trim", "Trim",
                           "Take width and height as upper bounds, and pad only up to a multiple",
                           FALSE, GST_EK_PARAM_LIVE));
  g_object_class_install_property(
      object_class, PROP_BACKDROP,
      g_param_spec_boolean("backdrop", "Backdrop",
                           "Fill the border with the picture itself, enlarged and blurred", FALSE,
                           GST_EK_PARAM_LIVE));
  gst_ek_placement_install_properties(object_class, PROP_FIRST_PLACEMENT, GST_EK_SCALE_NONE);
}

static int *nth_side(GstEkBorders *borders, guint index)
{
  int *const sides[N_SIDES] = {&borders->left, &borders->top, &borders->right, &borders->bottom};

  return sides[index];
}

gboolean pad_border_request_is_miscounted(guint id, const GValue *value)
{
  return id == PROP_BORDERS && gst_value_array_get_size(value) != N_SIDES;
}

gboolean pad_border_request_set(PadBorderRequest *request, guint id, const GValue *value)
{
  if (id < PROP_BORDERS) {
    *nth_side(&request->borders, id - PROP_LEFT) = (int)g_value_get_uint(value);
  } else if (id == PROP_BORDERS) {
    for (guint i = 0; i < N_SIDES; i++)
      *nth_side(&request->borders, i) = g_value_get_int(gst_value_array_get_value(value, i));
  } else if (id == PROP_ASPECT_RATIO) {
    request->aspect = (GstEkRatio){gst_value_get_fraction_numerator(value),
                                   gst_value_get_fraction_denominator(value)};
  } else if (id < PROP_FIRST_PLACEMENT) {
    *(id == PROP_TRIM ? &request->trim : &request->backdrop) = g_value_get_boolean(value);
  } else {
    return gst_ek_placement_set_property(&request->placement, id - PROP_FIRST_PLACEMENT, value);
  }
  return TRUE;
}

gboolean pad_border_request_get(const PadBorderRequest *request, guint id, GValue *value)
{
  GstEkBorders borders = request->borders;

  if (id < PROP_BORDERS) {
    g_value_set_uint(value, *nth_side(&borders, id - PROP_LEFT));
  } else if (id == PROP_BORDERS) {
    for (guint i = 0; i < N_SIDES; i++) {
      GValue side = G_VALUE_INIT;

      g_value_set_int(g_value_init(&side, G_TYPE_INT), *nth_side(&borders, i));
      gst_value_array_append_and_take_value(value, &side);
    }
  } else if (id == PROP_ASPECT_RATIO) {
    gst_value_set_fraction(value, request->aspect.n, request->aspect.d);
  } else if (id < PROP_FIRST_PLACEMENT) {
    g_value_set_boolean(value, id == PROP_TRIM ? request->trim : request->backdrop);
  } else {
    return gst_ek_placement_get_property(&request->placement, id - PROP_FIRST_PLACEMENT, value);
  }
  return TRUE;
}

gboolean pad_border_request_suits(const PadBorderRequest *request, const GstStructure *input,
                                  GError **error)
{
  const char *property = request->placement.scale != GST_EK_SCALE_NONE ? "scale"
                         : request->placement.format                   ? "format"
                         : request->backdrop                           ? "backdrop"
                                                                       : NULL;
  if (!property || !gst_ek_structure_is_bayer(input))
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "`%s` would mix the colour sites of a Bayer mosaic; put bayer2rgb before padborder",
              property);
  return FALSE;
}

void pad_border_request_check_effect(const PadBorderRequest *request, GstEkEngine *engine)
{
  GstEkPlacement placement = request->placement;
  const gboolean has_size = placement.width || placement.height;

  if (request->trim) /* they are only bounds */
    placement.width = placement.height = 0;
  gst_ek_placement_check_effect(&placement, engine->element);
  gst_ek_check_effect(engine->element, "aspect-ratio",
                      request->aspect.n && placement.width && placement.height,
                      "while width and height are both set");
  gst_ek_check_effect(engine->element, "trim", request->trim && !has_size,
                      "without width or height");
  gst_ek_check_effect(engine->element, "border-mode",
                      engine->active.border_mode != EK_BORDER_CONSTANT && request->backdrop,
                      "with backdrop=true");
  gst_ek_engine_check_colors(engine, request->backdrop ? "with backdrop=true"
                                                       : gst_ek_engine_why_no_color(engine));
}
