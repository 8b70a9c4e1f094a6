#include "properties.h"

#include "common/reason.h"
#include "placement/padder.h"

static const EkSampleType sample_types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8,
                                            EK_SAMPLE_S8};
static const GEnumValue types[] = {
    {0, "32-bit floats", "float32"},
    {1, "16-bit floats", "float16"},
    {2, "Bytes: quantised with quant-scale, or else the samples as they are", "uint8"},
    {3, "Signed bytes: quantised with quant-scale, or else the samples minus 128", "int8"},
    {0},
};

static const GEnumValue layouts[] = {
    {EK_LAYOUT_NCHW, "A plane for each channel", "nchw"},
    {EK_LAYOUT_NHWC, "The channels of each pixel together", "nhwc"},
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
    {"type", "The type of the tensor's values",
     FIELD(type), LIVE, GST_EK_ENUM("GstToTensorType", types, 0)},
    {"layout", "The order of the tensor's axes",
     FIELD(layout), LIVE, GST_EK_ENUM("GstToTensorLayout", layouts, EK_LAYOUT_NCHW)},
    {"channels", "The order of the tensor's channels",
     FIELD(bgr), GST_EK_LIVE, GST_EK_ENUM("GstToTensorChannels", orders, FALSE)},
    {"divisor", "Each value is (sample / divisor - mean) / std (0 = divide by the largest "
                "possible sample)",
     FIELD(divisor), LIVE, GST_EK_NUMBER(DOUBLE, -G_MAXFLOAT, G_MAXFLOAT, 0)},
    {"mean", "The mean to subtract: one number, or one for each channel, such as <0.5, 0.4, 0.3>. "
             "Default: <0>",
     FIELD(mean_text), LIVE, GST_EK_TEXT("<0>", parse_numbers), .get_type = to_tensor_numbers_type},
    {"std", "The standard deviation to divide by: one number, or one for each channel. Default: "
            "<1>",
     FIELD(std_text), LIVE, GST_EK_TEXT("<1>", parse_numbers), .get_type = to_tensor_numbers_type},
    {"pad-value", "The value of a constant border in the finished tensor: one number, or one for "
                  "each channel. By default the border's colour is normalised like the picture",
     FIELD(pad_text), LIVE, GST_EK_TEXT("", parse_numbers), .get_type = to_tensor_numbers_type},
    {"quant-scale", "Quantise int8 and uint8 as round(value / quant-scale) + zero-point (0 = off)",
     FIELD(quant_scale), LIVE, GST_EK_NUMBER(DOUBLE, 0, G_MAXFLOAT, 0)},
    {"zero-point", "With quant-scale, the int8 or uint8 that stands for the value 0",
     FIELD(zero_point), LIVE, GST_EK_NUMBER(INT, G_MININT8, G_MAXUINT8, 0)},
    {"tensor-name", "The tensor's id in the GstTensorMeta",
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

gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          const GstVideoInfo *samples, EkTensorParams *params, GError **error)
{
  const GstEkValues values = {
      .divisor = settings->divisor,
      .mean = settings->mean,
      .std = settings->std,
      .pad = settings->pad,
      .quant_scale = settings->quant_scale,
      .zero_point = settings->zero_point,
      .format_name = GST_VIDEO_INFO_NAME(samples),
      .n_channels = gst_ek_color_component_count(samples),
      .depth = (int)samples->finfo->bits,
      .were_deeper = input->finfo->bits > samples->finfo->bits,
      .way_to_rgb = "put padborder format=RGB in front",
  };
  GstEkReason reason;

  *params = (EkTensorParams)EK_TENSOR_PARAMS_INIT;
  params->type = sample_types[settings->type];
  params->layout = settings->layout;
  params->bgr = settings->bgr;
  return gst_ek_values_to_params(params, &values, &reason) || gst_ek_set_reason(error, &reason);
}
