#include "properties.h"

#include <math.h>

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

/* The arrays have no type of element, since one would refuse whole numbers. */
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
                          -G_MAXFLOAT, G_MAXFLOAT, 255, LIVE),
      gst_param_spec_array("mean", "Mean", "One number, or one for each of the tensor's channels",
                           NULL, GST_EK_PARAM_LIVE),
      gst_param_spec_array("std", "Standard deviation",
                           "One number, or one for each of the tensor's channels", NULL,
                           GST_EK_PARAM_LIVE),
      g_param_spec_string("tensor-name", "Tensor name", "The id in the GstTensorMeta", "images",
                          LIVE),
  };

  for (guint i = 0; i < G_N_ELEMENTS(specs); i++)
    g_object_class_install_property(klass, PROP_TYPE + i, specs[i]);
}

/* What is no number becomes NaN, which to_tensor_params() names. */
static void set_numbers(ToTensorNumbers *numbers, const GValue *array)
{
  numbers->count = gst_value_array_get_size(array);
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++) {
    g_auto(GValue) number = G_VALUE_INIT;
    const gboolean is_number = g_value_transform(gst_value_array_get_value(array, i),
                                                 g_value_init(&number, G_TYPE_DOUBLE));

    numbers->values[i] = is_number ? g_value_get_double(&number) : NAN;
  }
}

static void get_numbers(const ToTensorNumbers *numbers, GValue *array)
{
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++) {
    GValue number = G_VALUE_INIT;
    g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), numbers->values[i]);
    gst_value_array_append_and_take_value(array, &number);
  }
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
    set_numbers(&settings->mean, value);
    break;
  case PROP_STD:
    set_numbers(&settings->std, value);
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
    g_value_set_double(value, settings->divisor);
    break;
  case PROP_MEAN:
    get_numbers(&settings->mean, value);
    break;
  case PROP_STD:
    get_numbers(&settings->std, value);
    break;
  case PROP_TENSOR_NAME:
    g_value_set_string(value, g_quark_to_string(settings->name));
    break;
  default:
    return FALSE;
  }
  return TRUE;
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

gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error)
{
  *params = (EkTensorParams)EK_TENSOR_PARAMS_INIT;
  params->type = settings->type;
  params->layout = settings->layout;
  params->bgr = settings->bgr;
  params->divisor = (float)settings->divisor;
  if (!spread_numbers(params->mean, &settings->mean, "mean", input, error) ||
      !spread_numbers(params->std, &settings->std, "std", input, error))
    return FALSE;
  if (params->std[0] == 0 || params->std[1] == 0 || params->std[2] == 0)
    return REFUSE(error, "std has a value of 0, and samples are divided by it; 1 changes nothing");
  if (params->divisor == 0)
    return REFUSE(error, "divisor is 0, and samples are divided by it; 1 changes nothing");
  if (params->type == EK_SAMPLE_U8 && input->finfo->bits > 8)
    return REFUSE(error,
                  "type=uint8 cannot hold the samples of %s; take type=float32, or set "
                  "format=GRAY8 on a padborder before totensor",
                  GST_VIDEO_INFO_NAME(input));
  return TRUE;
}
