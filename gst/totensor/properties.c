#include "properties.h"

#include <math.h>

#include "common/log.h"

#define DEFAULT_DIVISOR 255
#define LIVE (GST_EK_PARAM_LIVE | G_PARAM_CONSTRUCT)

enum {
  PROP_TYPE = GST_EK_PROP_FIRST_FREE,
  PROP_LAYOUT,
  PROP_CHANNELS,
  PROP_DIVISOR,
  PROP_MEAN,
  PROP_STD,
  PROP_TENSOR_NAME,
};

static const EkSampleType sample_types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8};
static const GEnumValue types[] = {
    {0, "Single precision", "float32"},
    {1, "Half precision", "float16"},
    {2, "The samples as they are", "uint8"},
    {0},
};

static const GEnumValue layouts[] = {
    {EK_LAYOUT_NCHW, "A plane for each channel", "nchw"},
    {EK_LAYOUT_NHWC, "Channels interleaved", "nhwc"},
    {0},
};

static const GEnumValue orders[] = {
    {FALSE, "Red first", "rgb"},
    {TRUE, "Blue first", "bgr"},
    {0},
};

static int type_number(EkSampleType type)
{
  int number = 0;
  while (number + 1 < (int)G_N_ELEMENTS(sample_types) && sample_types[number] != type)
    number++;
  return number;
}

const char *to_tensor_type_name(EkSampleType type)
{
  return types[type_number(type)].value_nick;
}

/* gst-inspect-1.0 shows no default for a type of our own, so the descriptions of those do. */
void to_tensor_install_properties(GObjectClass *klass)
{
  GParamSpec *specs[] = {
      gst_ek_param_spec_enum("type", "Type", "Of the tensor's values", "GstToTensorType", types, 0,
                             LIVE),
      gst_ek_param_spec_enum("layout", "Layout", "The order of the tensor's axes",
                             "GstToTensorLayout", layouts, EK_LAYOUT_NCHW, LIVE),
      gst_ek_param_spec_enum("channels", "Channels", "The order of the tensor's channels",
                             "GstToTensorChannels", orders, FALSE, LIVE),
      g_param_spec_double("divisor", "Divisor", "A value is (sample / divisor - mean) / std",
                          -G_MAXFLOAT, G_MAXFLOAT, DEFAULT_DIVISOR, GST_EK_PARAM_LIVE),
      to_tensor_numbers_spec(
          "mean", "Mean",
          "A number, or a list such as <0.5, 0.4, 0.3> with one for each channel. Default: <0>",
          "<0>", LIVE),
      to_tensor_numbers_spec("std", "Standard deviation",
                             "A number, or a list with one for each channel. Default: <1>", "<1>",
                             LIVE),
      g_param_spec_string("tensor-name", "Tensor name", "The id in the GstTensorMeta", "images",
                          LIVE),
  };

  for (guint i = 0; i < G_N_ELEMENTS(specs); i++)
    g_object_class_install_property(klass, PROP_TYPE + i, specs[i]);
}

static double divisor_of(const ToTensorSettings *settings)
{
  return isnan(settings->divisor) ? DEFAULT_DIVISOR : settings->divisor;
}

gboolean to_tensor_set_property(ToTensorSettings *settings, guint id, const GValue *value)
{
  switch (id) {
  case PROP_TYPE:
    settings->type = sample_types[g_value_get_enum(value)];
    break;
  case PROP_LAYOUT:
    settings->layout = g_value_get_enum(value);
    break;
  case PROP_CHANNELS:
    settings->bgr = g_value_get_enum(value);
    break;
  case PROP_DIVISOR:
    settings->divisor = g_value_get_double(value);
    break;
  case PROP_MEAN:
    settings->mean = to_tensor_numbers_parse(g_value_get_string(value));
    break;
  case PROP_STD:
    settings->std = to_tensor_numbers_parse(g_value_get_string(value));
    break;
  case PROP_TENSOR_NAME:
    settings->name =
        g_quark_from_string(g_value_get_string(value) ? g_value_get_string(value) : "");
    break;
  default:
    return FALSE;
  }
  return TRUE;
}

gboolean to_tensor_get_property(const ToTensorSettings *settings, guint id, GValue *value)
{
  switch (id) {
  case PROP_TYPE:
    g_value_set_enum(value, type_number(settings->type));
    break;
  case PROP_LAYOUT:
    g_value_set_enum(value, settings->layout);
    break;
  case PROP_CHANNELS:
    g_value_set_enum(value, settings->bgr);
    break;
  case PROP_DIVISOR:
    g_value_set_double(value, divisor_of(settings));
    break;
  case PROP_MEAN:
    g_value_take_string(value, to_tensor_numbers_to_string(&settings->mean));
    break;
  case PROP_STD:
    g_value_take_string(value, to_tensor_numbers_to_string(&settings->std));
    break;
  case PROP_TENSOR_NAME:
    g_value_set_string(value, g_quark_to_string(settings->name));
    break;
  default:
    return FALSE;
  }
  return TRUE;
}

static gboolean are_all(const ToTensorNumbers *numbers, double value)
{
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++)
    if (numbers->values[i] != value)
      return FALSE;
  return TRUE;
}

void to_tensor_check_effect(const ToTensorSettings *settings, GstElement *element)
{
  const char *const reason = "with type=uint8, which takes the samples as they are";

  if (settings->type != EK_SAMPLE_U8)
    return;
  gst_ek_check_effect(element, "divisor",
                      divisor_of(settings) != DEFAULT_DIVISOR && settings->divisor != 1, reason);
  gst_ek_check_effect(element, "mean", !are_all(&settings->mean, 0), reason);
  gst_ek_check_effect(element, "std", !are_all(&settings->std, 1), reason);
}

#define REFUSE(error, ...)                                                                         \
  (g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, __VA_ARGS__), FALSE)

static gboolean spread_numbers(float out[3], const ToTensorNumbers *numbers, const char *name,
                               const GstVideoInfo *input, GError **error)
{
  const guint n_channels = gst_ek_color_component_count(input);

  if (numbers->count != 1 && numbers->count != n_channels)
    return REFUSE(error, "%s has %u values, but %s takes %s", name, numbers->count,
                  GST_VIDEO_INFO_NAME(input), n_channels == 1 ? "1" : "1 or 3");
  for (guint c = 0; c < n_channels; c++) {
    const double value = numbers->values[c % numbers->count];

    if (!(fabs(value) <= G_MAXFLOAT))
      return REFUSE(error, "Value %u of %s is not a finite number; write it as <0.5, 0.5, 0.5>",
                    c + 1, name);
    out[c] = (float)value;
  }
  return TRUE;
}

/* Many models give their statistics in samples, such as a mean of 123.675. Divided by the default,
 * no sample comes near that. */
static gboolean check_units(const float values[3], const char *name, const GstVideoInfo *input,
                            GError **error)
{
  const double largest = ((1 << GST_VIDEO_INFO_COMP_DEPTH(input, 0)) - 1.0) / DEFAULT_DIVISOR;

  for (int c = 0; c < 3; c++)
    if (values[c] > 2 * largest)
      return REFUSE(error,
                    "%s has the value %g, but samples are first divided by %d, and then end at %g. "
                    "For a %s in the samples' own units, set divisor=1",
                    name, values[c], DEFAULT_DIVISOR, largest, name);
  return TRUE;
}

gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error)
{
  *params = (EkTensorParams)EK_TENSOR_PARAMS_INIT;
  params->type = settings->type;
  params->layout = settings->layout;
  params->bgr = settings->bgr;
  params->divisor = (float)divisor_of(settings);
  if (!spread_numbers(params->mean, &settings->mean, "mean", input, error) ||
      !spread_numbers(params->std, &settings->std, "std", input, error))
    return FALSE;
  if (params->std[0] == 0 || params->std[1] == 0 || params->std[2] == 0)
    return REFUSE(error, "std has a value of 0, and samples are divided by it; 1 changes nothing");
  if (isnan(settings->divisor) && params->type != EK_SAMPLE_U8 &&
      !(check_units(params->mean, "mean", input, error) &&
        check_units(params->std, "std", input, error)))
    return FALSE;
  if (params->divisor == 0)
    return REFUSE(error, "divisor is 0, and samples are divided by it; 1 changes nothing");
  if (params->type == EK_SAMPLE_U8 && input->finfo->bits > 8)
    return REFUSE(error,
                  "type=uint8 cannot hold the samples of %s; take type=float32, or set "
                  "format=GRAY8 on a padborder before totensor",
                  GST_VIDEO_INFO_NAME(input));
  return TRUE;
}
