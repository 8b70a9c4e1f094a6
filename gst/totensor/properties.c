#include "properties.h"

#include <math.h>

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

static gboolean parse_numbers(gpointer part, GError **error)
{
  ToTensorSettings *settings = part;

  settings->mean = to_tensor_numbers_parse(settings->mean_text);
  settings->std = to_tensor_numbers_parse(settings->std_text);
  return TRUE;
}

#define FIELD(field) GST_EK_FIELD(ToTensorSettings, field)
#define LIVE (GST_EK_LIVE | GST_EK_NEGOTIATED)

/* gst-inspect-1.0 shows no default for a type of our own, so the descriptions of those do. */
/* clang-format off */
static const GstEkProperty table[] = {
    {"type", "Of the tensor's values",
     FIELD(type), LIVE, GST_EK_ENUM("GstToTensorType", types, 0)},
    {"layout", "The order of the tensor's axes",
     FIELD(layout), LIVE, GST_EK_ENUM("GstToTensorLayout", layouts, EK_LAYOUT_NCHW)},
    {"channels", "The order of the tensor's channels",
     FIELD(bgr), GST_EK_LIVE, GST_EK_ENUM("GstToTensorChannels", orders, FALSE)},
    {"divisor", "A value is (sample / divisor - mean) / std (0 = the format's largest sample)",
     FIELD(divisor), LIVE, GST_EK_NUMBER(DOUBLE, -G_MAXFLOAT, G_MAXFLOAT, 0)},
    {"mean", "A number, or a list such as <0.5, 0.4, 0.3> with one for each channel. Default: <0>",
     FIELD(mean_text), LIVE, GST_EK_TEXT("<0>", parse_numbers), .get_type = to_tensor_numbers_type},
    {"std", "A number, or a list with one for each channel. Default: <1>",
     FIELD(std_text), LIVE, GST_EK_TEXT("<1>", parse_numbers), .get_type = to_tensor_numbers_type},
    {"tensor-name", "The id in the GstTensorMeta",
     FIELD(name), GST_EK_LIVE, GST_EK_TEXT("images", NULL)},
    {0},
};
/* clang-format on */

static gboolean are_all(const ToTensorNumbers *numbers, double value)
{
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->values)); i++)
    if (numbers->values[i] != value)
      return FALSE;
  return TRUE;
}

static void warn(GstEkProperties *properties)
{
  const ToTensorSettings *settings = properties->active;
  const char *const reason = "with type=uint8, which takes the samples as they are";

  if (sample_types[settings->type] != EK_SAMPLE_U8)
    return;
  gst_ek_properties_check_effect(properties, "divisor",
                                 settings->divisor != 1 && settings->divisor != 255, reason);
  gst_ek_properties_check_effect(properties, "mean", !are_all(&settings->mean, 0), reason);
  gst_ek_properties_check_effect(properties, "std", !are_all(&settings->std, 1), reason);
}

const GstEkSchema to_tensor_schema = {
    sizeof(ToTensorSettings),
    {{gst_ek_backend_properties, 0}, {table, 0}},
    .warn = warn,
};

static gboolean spread_numbers(float out[3], const ToTensorNumbers *numbers, const char *name,
                               const GstVideoInfo *input, GError **error)
{
  const guint n_channels = gst_ek_color_component_count(input);

  if (numbers->count != 1 && numbers->count != n_channels)
    return GST_EK_BAD_SETTING(error, "%s has %u values, but %s takes %s", name, numbers->count,
                              GST_VIDEO_INFO_NAME(input), n_channels == 1 ? "1" : "1 or 3");
  for (guint c = 0; c < n_channels; c++) {
    const double value = numbers->values[c % numbers->count];

    if (!(fabs(value) <= G_MAXFLOAT))
      return GST_EK_BAD_SETTING(
          error, "Value %u of %s is not a finite number; write it as <0.5, 0.5, 0.5>", c + 1, name);
    out[c] = (float)value;
  }
  return TRUE;
}

/* Many models give their statistics in samples, such as a mean of 123.675. Divided by the default,
 * no sample comes near that. */
static gboolean check_units(const float values[3], const char *name, float divisor, GError **error)
{
  for (int c = 0; c < 3; c++)
    if (values[c] > 2)
      return GST_EK_BAD_SETTING(
          error,
          "%s has the value %g, but samples are first divided by %g, and then end at 1. "
          "For a %s in the samples' own units, set divisor=1",
          name, values[c], divisor, name);
  return TRUE;
}

gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error)
{
  *params = (EkTensorParams)EK_TENSOR_PARAMS_INIT;
  params->type = sample_types[settings->type];
  params->layout = settings->layout;
  params->bgr = settings->bgr;
  params->divisor =
      settings->divisor != 0 ? (float)settings->divisor : (float)((1 << input->finfo->bits) - 1);
  if (!spread_numbers(params->mean, &settings->mean, "mean", input, error) ||
      !spread_numbers(params->std, &settings->std, "std", input, error))
    return FALSE;
  if (params->std[0] == 0 || params->std[1] == 0 || params->std[2] == 0)
    return GST_EK_BAD_SETTING(
        error, "std has a value of 0, and samples are divided by it; 1 changes nothing");
  if (settings->divisor == 0 && params->type != EK_SAMPLE_U8 &&
      !(check_units(params->mean, "mean", params->divisor, error) &&
        check_units(params->std, "std", params->divisor, error)))
    return FALSE;
  if (params->divisor == 0)
    return GST_EK_BAD_SETTING(error, "divisor is too small for a float; 1 changes nothing");
  if (params->type == EK_SAMPLE_U8 && input->finfo->bits > 8)
    return GST_EK_BAD_SETTING(error,
                              "type=uint8 cannot hold the samples of %s; take type=float32, or set "
                              "format=GRAY8 on a padborder before totensor",
                              GST_VIDEO_INFO_NAME(input));
  return TRUE;
}
