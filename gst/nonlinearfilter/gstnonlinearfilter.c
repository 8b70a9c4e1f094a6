/**
 * SECTION:element-nonlinearfilter
 * @title: nonlinearfilter
 *
 * Takes the median or any percentile under a mask, and does morphology, with the same results as
 * OpenCV's medianBlur, erode, dilate and morphologyEx. It also repairs hot pixels and holes.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! nonlinearfilter radius=2 ! videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.1
 */
#include "common/bayer.h"
#include "common/filter.h"
#include "common/log.h"
#include "elements.h"
#include "mask.h"

#define CURVE (GST_EK_PARAM_CURVE | G_PARAM_CONSTRUCT)

typedef enum {
  FUNCTION_MEDIAN,
  FUNCTION_MIN,
  FUNCTION_MAX,
  FUNCTION_PERCENTILE,
  FUNCTION_OPEN, /* from here on, in the order of EkMorphology */
  FUNCTION_CLOSE,
  FUNCTION_GRADIENT,
  FUNCTION_TOPHAT,
  FUNCTION_BLACKHAT,
} Function;

typedef enum {
  COMPONENTS_ALL,
  COMPONENTS_COLOR,
  COMPONENTS_LUMA,
  COMPONENTS_ALPHA,
} Components;

enum {
  PROP_FUNCTION = GST_EK_PROP_FIRST_FREE,
  PROP_PERCENTILE,
  PROP_RADIUS,
  PROP_PATTERN,
  PROP_MASK,
  PROP_COMPONENTS,
  PROP_THRESHOLD,
  PROP_INVALID_VALUE,
};

static const GEnumValue functions[] = {
    {FUNCTION_MEDIAN, "The middle sample", "median"},
    {FUNCTION_MIN, "The least sample (erode)", "min"},
    {FUNCTION_MAX, "The greatest sample (dilate)", "max"},
    {FUNCTION_PERCENTILE, "The sample at percentile", "percentile"},
    {FUNCTION_OPEN, "min, then max: removes light specks", "open"},
    {FUNCTION_CLOSE, "max, then min: fills dark specks", "close"},
    {FUNCTION_GRADIENT, "max less min: outlines", "gradient"},
    {FUNCTION_TOPHAT, "What open removes", "tophat"},
    {FUNCTION_BLACKHAT, "What close fills", "blackhat"},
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
    {COMPONENTS_ALL, "Colour and alpha", "all"},
    {COMPONENTS_COLOR, "Y, U and V, or R, G and B", "color"},
    {COMPONENTS_LUMA, "Y; on RGB, the same as color", "luma"},
    {COMPONENTS_ALPHA, "Alpha", "alpha"},
    {0},
};

typedef struct {
  Function function;
  double percentile;
  guint radius;
  EkPattern pattern;
  Components components;
  GstEkMask mask;
  guint threshold;
  int invalid_value;
} Settings;

G_DECLARE_FINAL_TYPE(GstNonlinearFilter, gst_nonlinear_filter, GST, NONLINEAR_FILTER, GstEkFilter)

struct _GstNonlinearFilter {
  GstEkFilter parent;

  /* Under the object lock. Once started, mask_text is valid. */
  Settings requested;
  char *mask_text;

  Settings active;
};

G_DEFINE_TYPE(GstNonlinearFilter, gst_nonlinear_filter, GST_TYPE_EK_FILTER)
GST_ELEMENT_REGISTER_DEFINE(nonlinearfilter, "nonlinearfilter", GST_RANK_NONE,
                            gst_nonlinear_filter_get_type())

/* The mask ===================================================================================== */

static char *describe_bad_mask(const char *text, const GError *error)
{
  enum {
    MOST_SHOWN = 60
  };
  g_autofree char *start = g_strndup(text, MOST_SHOWN);
  g_autofree char *shown = g_strescape(start, NULL);

  return g_strdup_printf("mask \"%s%s\" cannot be used: %s. Write rows such as 010/111/010", shown,
                         text[strlen(start)] ? "..." : "", error->message);
}

static void warn_if_folded(GstNonlinearFilter *self, const char *text)
{
  g_autofree char *square = gst_ek_mask_as_square(text);

  if (square)
    GST_EK_WARNING(self, LIBRARY, SETTINGS,
                   "mask is a single row. If a square was meant, write %s; if not, end the row "
                   "with /",
                   square);
}

static void set_mask(GstNonlinearFilter *self, const char *text)
{
  g_autoptr(GError) error = NULL;

  GST_OBJECT_LOCK(self);
  const gboolean started = self->parent.engine.started;
  const gboolean taken = !started || gst_ek_mask_parse(&self->requested.mask, text, &error);
  if (taken) {
    g_free(self->mask_text);
    self->mask_text = g_strdup(text);
  }
  GST_OBJECT_UNLOCK(self);

  if (!taken) {
    g_autofree char *fault = describe_bad_mask(text, error);
    GST_EK_WARNING(self, LIBRARY, SETTINGS, "%s. The old mask stays", fault);
  } else if (started) {
    warn_if_folded(self, text);
  }
}

static gboolean start(GstBaseTransform *trans)
{
  GstNonlinearFilter *self = GST_NONLINEAR_FILTER(trans);
  g_autoptr(GError) error = NULL;

  if (!GST_BASE_TRANSFORM_CLASS(gst_nonlinear_filter_parent_class)->start(trans))
    return FALSE;

  GST_OBJECT_LOCK(self);
  g_autofree char *text = g_strdup(self->mask_text);
  self->parent.engine.started = gst_ek_mask_parse(&self->requested.mask, text, &error);
  GST_OBJECT_UNLOCK(self);

  if (error) {
    g_autofree char *fault = describe_bad_mask(text, error);
    GST_EK_ERROR(self, LIBRARY, SETTINGS, "%s", fault);
    return FALSE;
  }
  warn_if_folded(self, text);
  return TRUE;
}

/* Frames ======================================================================================= */

static void snapshot(GstEkFilter *filter)
{
  GstNonlinearFilter *self = GST_NONLINEAR_FILTER(filter);
  self->active = self->requested;
}

static void prepare_frame(GstEkFilter *filter)
{
  const Settings *settings = &GST_NONLINEAR_FILTER(filter)->active;
  const EkRankParams defaults = EK_RANK_PARAMS_INIT;
  const gboolean has_mask = settings->mask.height > 0;

  gst_ek_check_effect(filter, "percentile",
                      settings->percentile != defaults.percentile &&
                          settings->function != FUNCTION_PERCENTILE,
                      "without function=percentile");
  gst_ek_check_effect(filter, "radius", (int)settings->radius != defaults.radius && has_mask,
                      "while mask is set");
  gst_ek_check_effect(filter, "pattern", settings->pattern != defaults.pattern && has_mask,
                      "while mask is set");
  gst_ek_engine_check_colors(&filter->engine, gst_ek_engine_why_no_color(&filter->engine));
}

/* As EkRankParams.components. */
static unsigned component_bits(GstNonlinearFilter *self)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(self)->in_info;
  const unsigned color = (1U << gst_ek_color_component_count(info)) - 1;
  const unsigned alpha = 1U << GST_VIDEO_COMP_A;
  const unsigned bits[] = {
      [COMPONENTS_ALL] = color | alpha,
      [COMPONENTS_COLOR] = color,
      [COMPONENTS_LUMA] = GST_VIDEO_INFO_IS_RGB(info) ? color : 1U << GST_VIDEO_COMP_Y,
      [COMPONENTS_ALPHA] = GST_VIDEO_INFO_HAS_ALPHA(info) ? alpha : 0,
  };
  return bits[self->active.components];
}

static GstEkInputUse input_use(GstEkFilter *filter)
{
  GstNonlinearFilter *self = GST_NONLINEAR_FILTER(filter);
  const gboolean has_window = self->active.mask.height > 0 || self->active.radius > 0;
  const gboolean subtracts = self->active.function >= FUNCTION_GRADIENT;

  return (has_window || subtracts) && component_bits(self) ? GST_EK_INPUT_READ
                                                           : GST_EK_INPUT_FORWARD;
}

static gboolean frame_params(GstNonlinearFilter *self, EkRankParams *params)
{
  const Settings *settings = &self->active;
  const GstEkSettings *shared = &self->parent.engine.active;
  const double percentiles[] = {[FUNCTION_MEDIAN] = 50,
                                [FUNCTION_MIN] = 0,
                                [FUNCTION_MAX] = 100,
                                [FUNCTION_PERCENTILE] = settings->percentile};

  if (settings->function < FUNCTION_OPEN)
    params->percentile = percentiles[settings->function];
  else
    params->morphology = EK_MORPHOLOGY_OPEN + (settings->function - FUNCTION_OPEN);
  params->threshold = settings->threshold;
  params->invalid_value = settings->invalid_value;
  params->pattern = settings->pattern;
  params->radius = (int)settings->radius;
  params->mask = settings->mask.height > 0 ? settings->mask.cells : NULL;
  params->mask_width = settings->mask.width;
  params->mask_height = settings->mask.height;
  params->components = component_bits(self);
  params->border_mode = shared->border_mode;
  return shared->border_mode != EK_BORDER_CONSTANT ||
         gst_ek_engine_border_color(&self->parent.engine, &GST_VIDEO_FILTER(self)->in_info,
                                    &params->border_color);
}

typedef struct {
  EkContext *context;
  const GstVideoInfo *info;
  EkRankParams params;
} Call;

static EkStatus filter_field(gpointer data, const EkImage *dst, const EkImage *src, int field)
{
  const Call *call = data;
  EkRankParams params = call->params;

  params.border_color = gst_ek_field_color(call->info, params.border_color, field);
  return ek_rank_filter(call->context, dst, src, &params);
}

static gboolean process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  Call call = {filter->engine.context, &GST_VIDEO_FILTER(filter)->in_info, EK_RANK_PARAMS_INIT};
  const int invalid = GST_NONLINEAR_FILTER(filter)->active.invalid_value;
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(call.info, 0)) - 1;

  if (invalid > most && gst_ek_is_news(filter, "invalid-value"))
    GST_EK_WARNING(filter, LIBRARY, SETTINGS,
                   "invalid-value is %d, but the samples of %s end at %d, so all of them count",
                   invalid, GST_VIDEO_INFO_NAME(call.info), most);
  return frame_params(GST_NONLINEAR_FILTER(filter), &call.params) &&
         gst_ek_engine_each_field(&filter->engine, out, in, filter_field, &call);
}

/* The object =================================================================================== */

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstNonlinearFilter *self = GST_NONLINEAR_FILTER(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_set_property(&self->parent.engine, id, value, pspec);
    return;
  }
  if (id == PROP_MASK) {
    set_mask(self, g_value_get_string(value));
    return;
  }

  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_FUNCTION:
    self->requested.function = g_value_get_enum(value);
    break;
  case PROP_PERCENTILE:
    self->requested.percentile = g_value_get_double(value);
    break;
  case PROP_RADIUS:
    self->requested.radius = g_value_get_uint(value);
    break;
  case PROP_PATTERN:
    self->requested.pattern = g_value_get_enum(value);
    break;
  case PROP_COMPONENTS:
    self->requested.components = g_value_get_enum(value);
    break;
  case PROP_THRESHOLD:
    self->requested.threshold = g_value_get_uint(value);
    break;
  case PROP_INVALID_VALUE:
    self->requested.invalid_value = g_value_get_int(value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
  }
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstNonlinearFilter *self = GST_NONLINEAR_FILTER(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_get_property(&self->parent.engine, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_FUNCTION:
    g_value_set_enum(value, self->requested.function);
    break;
  case PROP_PERCENTILE:
    g_value_set_double(value, self->requested.percentile);
    break;
  case PROP_RADIUS:
    g_value_set_uint(value, self->requested.radius);
    break;
  case PROP_PATTERN:
    g_value_set_enum(value, self->requested.pattern);
    break;
  case PROP_MASK:
    g_value_set_string(value, self->mask_text ? self->mask_text : "");
    break;
  case PROP_COMPONENTS:
    g_value_set_enum(value, self->requested.components);
    break;
  case PROP_THRESHOLD:
    g_value_set_uint(value, self->requested.threshold);
    break;
  case PROP_INVALID_VALUE:
    g_value_set_int(value, self->requested.invalid_value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
  }
  GST_OBJECT_UNLOCK(self);
}

static void install_properties(GObjectClass *klass)
{
  const EkRankParams defaults = EK_RANK_PARAMS_INIT;

  gst_ek_settings_install(klass, defaults.border_mode);
  gst_ek_settings_install_colors(klass);
  g_object_class_install_property(
      klass, PROP_FUNCTION,
      gst_ek_param_spec_enum("function", "Function", "Which sample under the window is taken",
                             "GstNonlinearFilterFunction", functions, FUNCTION_MEDIAN, CURVE));
  g_object_class_install_property(klass, PROP_PERCENTILE,
                                  g_param_spec_double("percentile", "Percentile",
                                                      "For function=percentile", 0, 100,
                                                      defaults.percentile, CURVE));
  g_object_class_install_property(
      klass, PROP_RADIUS,
      g_param_spec_uint("radius", "Radius", "The window is 2 * radius + 1 wide (0 = passthrough)",
                        0, EK_MAX_MASK_SIDE / 2, defaults.radius, CURVE));
  g_object_class_install_property(
      klass, PROP_PATTERN,
      gst_ek_param_spec_enum("pattern", "Pattern", "The part of the window that counts",
                             "GstNonlinearFilterPattern", patterns, defaults.pattern, CURVE));
  g_object_class_install_property(
      klass, PROP_MASK,
      g_param_spec_string("mask", "Mask",
                          "Any other pattern, as rows such as 010/111/010, with odd sides up to "
                          "63; overrides radius and pattern",
                          "", GST_EK_PARAM_LIVE));
  g_object_class_install_property(klass, PROP_COMPONENTS,
                                  gst_ek_param_spec_enum("components", "Components",
                                                         "What is filtered; the rest is copied",
                                                         "GstNonlinearFilterComponents",
                                                         component_sets, COMPONENTS_ALL, CURVE));
  g_object_class_install_property(
      klass, PROP_THRESHOLD,
      g_param_spec_uint("threshold", "Threshold",
                        "Replace a sample only where the result differs from it by more than this",
                        0, G_MAXUINT16, defaults.threshold, CURVE));
  g_object_class_install_property(
      klass, PROP_INVALID_VALUE,
      g_param_spec_int("invalid-value", "Invalid value",
                       "Samples of this value do not count, and are filled in (-1 = none)", -1,
                       G_MAXUINT16, defaults.invalid_value, CURVE));
}

static void finalize(GObject *object)
{
  g_free(GST_NONLINEAR_FILTER(object)->mask_text);
  G_OBJECT_CLASS(gst_nonlinear_filter_parent_class)->finalize(object);
}

static void gst_nonlinear_filter_init(GstNonlinearFilter *self)
{
}

static void gst_nonlinear_filter_class_init(GstNonlinearFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GST_BASE_TRANSFORM_CLASS(klass)->start = start;
  filter_class->snapshot = snapshot;
  filter_class->prepare_frame = prepare_frame;
  filter_class->input_use = input_use;
  filter_class->process = process;

  gst_ek_log_register(klass, "nonlinearfilter", "Non-linear filter");
  install_properties(object_class);
  gst_ek_filter_class_add_pad_templates(filter_class, TRUE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Non-linear filter", "Filter/Effect/Video",
      "Medians, percentiles and morphology, under any mask", "The gst-edgekit authors");
}
