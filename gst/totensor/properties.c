#include "properties.h"

#include <math.h>

#include "placement/padder.h"

static const EkSampleType sample_types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8,
                                            EK_SAMPLE_S8};
static const GEnumValue types[] = {
    {0, "Single precision", "float32"},
    {1, "Half precision", "float16"},
    {2, "Quantised by quant-scale, or else the samples as they are", "uint8"},
    {3, "Quantised by quant-scale, or else the samples less 128", "int8"},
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
  settings->pad = to_tensor_numbers_parse(settings->pad_text);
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
    {"pad-value", "The value of a constant border after normalising: a number, or a list with one "
                  "for each channel. It starts empty, which takes the border's colour",
     FIELD(pad_text), LIVE, GST_EK_TEXT("", parse_numbers), .get_type = to_tensor_numbers_type},
    {"quant-scale", "An int8 or uint8 is round(value / quant-scale) + zero-point (0 = unset)",
     FIELD(quant_scale), LIVE, GST_EK_NUMBER(DOUBLE, 0, G_MAXFLOAT, 0)},
    {"zero-point", "With quant-scale: the int8 or uint8 that stands for a value of 0",
     FIELD(zero_point), LIVE, GST_EK_NUMBER(INT, G_MININT8, G_MAXUINT8, 0)},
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

static gboolean has_bytes(const ToTensorSettings *settings)
{
  return sample_types[settings->type] == EK_SAMPLE_U8 ||
         sample_types[settings->type] == EK_SAMPLE_S8;
}

static gboolean takes_samples(const ToTensorSettings *settings)
{
  return has_bytes(settings) && settings->quant_scale == 0;
}

static int least_byte(const ToTensorSettings *settings)
{
  return sample_types[settings->type] == EK_SAMPLE_S8 ? G_MININT8 : 0;
}

static gboolean check(gconstpointer settings, GError **error)
{
  return gst_ek_padding_check(&((const ToTensorSettings *)settings)->padding, error);
}

static void warn_of_numbers(GstEkProperties *properties)
{
  const ToTensorSettings *settings = properties->active;
  g_autofree char *reason = g_strdup_printf(
      "with type=%s and no quant-scale, which takes the samples", types[settings->type].value_nick);

  gst_ek_properties_check_effect(properties, "divisor",
                                 settings->divisor != 1 && settings->divisor != 255, reason);
  gst_ek_properties_check_effect(properties, "mean", !are_all(&settings->mean, 0), reason);
  gst_ek_properties_check_effect(properties, "std", !are_all(&settings->std, 1), reason);
  gst_ek_properties_check_effect(properties, "zero-point",
                                 settings->zero_point != least_byte(settings), reason);
}

static void warn(GstEkProperties *properties)
{
  const ToTensorSettings *settings = properties->active;
  const char *no_color = gst_ek_padding_why_no_color(&settings->padding, &settings->shared);
  const char *const in_floats = "without type=int8 or uint8";

  gst_ek_padding_warn(properties, &settings->placement, &settings->padding);
  gst_ek_padder_warn_of_colors(
      properties, settings->pad.count && !no_color ? "while pad-value is set" : no_color);
  gst_ek_properties_check_effect(properties, "pad-value", settings->pad.count && no_color,
                                 no_color);
  gst_ek_properties_check_effect(properties, "quant-scale", !has_bytes(settings), in_floats);
  gst_ek_properties_check_effect(properties, "zero-point", !has_bytes(settings), in_floats);
  if (takes_samples(settings))
    warn_of_numbers(properties);
}

const GstEkSchema to_tensor_schema = {
    sizeof(ToTensorSettings),
    {GST_EK_PLACEMENT_PARTS(ToTensorSettings),
     {gst_ek_padding_properties, offsetof(ToTensorSettings, padding)},
     {table, 0}},
    check,
    warn,
};

static gboolean spread_numbers(float out[3], const ToTensorNumbers *numbers, const char *name,
                               const GstVideoInfo *samples, GError **error)
{
  const guint n_channels = gst_ek_color_component_count(samples);

  if (numbers->count != 1 && numbers->count != n_channels)
    return GST_EK_BAD_SETTING(
        error, "%s has %u values, but %s takes %s", name, numbers->count,
        GST_VIDEO_INFO_NAME(samples),
        n_channels == 1 ? "1; for three channels, put padborder format=RGB in front" : "1 or 3");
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

static gboolean set_normalising(EkTensorParams *params, const ToTensorSettings *settings,
                                const GstVideoInfo *samples, GError **error)
{
  params->divisor =
      settings->divisor != 0 ? (float)settings->divisor : (float)((1 << samples->finfo->bits) - 1);
  if (!spread_numbers(params->mean, &settings->mean, "mean", samples, error) ||
      !spread_numbers(params->std, &settings->std, "std", samples, error))
    return FALSE;
  if (params->std[0] == 0 || params->std[1] == 0 || params->std[2] == 0)
    return GST_EK_BAD_SETTING(
        error, "std has a value of 0, and samples are divided by it; 1 changes nothing");
  if (settings->divisor == 0 && !takes_samples(settings) &&
      !(check_units(params->mean, "mean", params->divisor, error) &&
        check_units(params->std, "std", params->divisor, error)))
    return FALSE;
  return params->divisor != 0 ||
         GST_EK_BAD_SETTING(error, "divisor is too small for a float; 1 changes nothing");
}

static gboolean set_quantising(EkTensorParams *params, const ToTensorSettings *settings,
                               GError **error)
{
  const int least = least_byte(settings);

  params->quant_scale = (float)settings->quant_scale;
  params->zero_point = settings->zero_point;
  if (params->quant_scale == 0)
    return GST_EK_BAD_SETTING(error, "quant-scale is too small for a float");
  return (params->zero_point >= least && params->zero_point <= least + G_MAXUINT8) ||
         GST_EK_BAD_SETTING(error, "zero-point is %d, but type=%s goes from %d to %d",
                            params->zero_point, types[settings->type].value_nick, least,
                            least + G_MAXUINT8);
}

/* The 128 goes into the mean, so that pad-value is in the tensor's own units, as for uint8. */
static gboolean set_copying(EkTensorParams *params, const GstVideoInfo *samples, GError **error)
{
  if (params->type == EK_SAMPLE_S8) {
    params->divisor = params->quant_scale = 1;
    for (int c = 0; c < 3; c++) {
      params->mean[c] = -G_MININT8;
      params->std[c] = 1;
    }
  }
  return samples->finfo->bits == 8 ||
         GST_EK_BAD_SETTING(error,
                            "type=%s cannot hold the samples of %s; take type=float32, or set "
                            "input-range, auto-range or quant-scale",
                            to_tensor_type_name(params->type), GST_VIDEO_INFO_NAME(samples));
}

gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *samples,
                          EkTensorParams *params, GError **error)
{
  *params = (EkTensorParams)EK_TENSOR_PARAMS_INIT;
  params->type = sample_types[settings->type];
  params->layout = settings->layout;
  params->bgr = settings->bgr;
  params->has_pad_value = settings->pad.count > 0;
  if (!set_normalising(params, settings, samples, error) ||
      (params->has_pad_value &&
       !spread_numbers(params->pad_value, &settings->pad, "pad-value", samples, error)))
    return FALSE;
  if (takes_samples(settings))
    return set_copying(params, samples, error);
  return !has_bytes(settings) || set_quantising(params, settings, error);
}
