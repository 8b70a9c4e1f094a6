#include "values.h"

#include <float.h>
#include <math.h>

static bool has_bytes(const EkTensorParams *params)
{
  return params->type == EK_SAMPLE_U8 || params->type == EK_SAMPLE_S8;
}

static bool takes_samples(const EkTensorParams *params, const GstEkValues *values)
{
  return has_bytes(params) && values->quant_scale == 0;
}

static const char *name_of_bytes(const EkTensorParams *params)
{
  return params->type == EK_SAMPLE_S8 ? "int8" : "uint8";
}

static bool spread_numbers(float out[3], const GstEkNumbers *numbers, const char *name,
                           const GstEkValues *values, GstEkReason *reason)
{
  const bool is_grey = values->n_channels == 1;

  if (numbers->count != 1 && numbers->count != (unsigned)values->n_channels)
    return gst_ek_refuse(reason, "%s has %u values, but %s takes %s%s", name, numbers->count,
                         values->format_name, is_grey ? "1; for three channels, " : "1 or 3",
                         is_grey ? values->way_to_rgb : "");
  for (int c = 0; c < values->n_channels; c++) {
    const double value = numbers->values[c % numbers->count];

    if (!(fabs(value) <= FLT_MAX))
      return gst_ek_refuse(reason,
                           "Value %d of %s is not a finite number; write it as <0.5, 0.5, 0.5>",
                           c + 1, name);
    out[c] = (float)value;
  }
  return true;
}

/* Many models give their statistics in samples, such as a mean of 123.675. Divided by the default,
 * no sample comes near that. */
static bool check_units(const float values[3], const char *name, float divisor, GstEkReason *reason)
{
  for (int c = 0; c < 3; c++)
    if (values[c] > 2)
      return gst_ek_refuse(
          reason,
          "%s has the value %g, but samples are first divided by %g, and then end at 1. "
          "For a %s in the samples' own units, set divisor=1",
          name, values[c], divisor, name);
  return true;
}

static bool set_normalising(EkTensorParams *params, const GstEkValues *values, GstEkReason *reason)
{
  params->divisor =
      values->divisor != 0 ? (float)values->divisor : (float)((1 << values->depth) - 1);
  if (!spread_numbers(params->mean, &values->mean, "mean", values, reason) ||
      !spread_numbers(params->std, &values->std, "std", values, reason))
    return false;
  if (params->std[0] == 0 || params->std[1] == 0 || params->std[2] == 0)
    return gst_ek_refuse(reason,
                         "std has a value of 0, and samples are divided by it; 1 changes nothing");
  if (values->were_deeper && params->divisor > 256)
    return gst_ek_refuse(reason,
                         "divisor is %g, but these samples are reduced to 8 bits first; leave it "
                         "unset, and give their black and white as input-range",
                         params->divisor);
  if (values->divisor == 0 && !takes_samples(params, values) &&
      !(check_units(params->mean, "mean", params->divisor, reason) &&
        check_units(params->std, "std", params->divisor, reason)))
    return false;
  return params->divisor != 0 ||
         gst_ek_refuse(reason, "divisor is too small for a float; 1 changes nothing");
}

static bool set_quantising(EkTensorParams *params, const GstEkValues *values, GstEkReason *reason)
{
  const int least = params->type == EK_SAMPLE_S8 ? INT8_MIN : 0;

  params->quant_scale = (float)values->quant_scale;
  params->zero_point = values->zero_point;
  if (params->quant_scale == 0)
    return gst_ek_refuse(reason, "quant-scale is too small for a float");
  return (params->zero_point >= least && params->zero_point <= least + UINT8_MAX) ||
         gst_ek_refuse(reason, "zero-point is %d, but type=%s goes from %d to %d",
                       params->zero_point, name_of_bytes(params), least, least + UINT8_MAX);
}

/* The 128 goes into the mean, so that pad-value is in the tensor's own units, as for uint8. */
static bool set_copying(EkTensorParams *params, const GstEkValues *values, GstEkReason *reason)
{
  if (params->type == EK_SAMPLE_S8) {
    params->divisor = params->quant_scale = 1;
    for (int c = 0; c < 3; c++) {
      params->mean[c] = -INT8_MIN;
      params->std[c] = 1;
    }
  }
  return values->depth == 8 ||
         gst_ek_refuse(reason,
                       "type=%s cannot hold the samples of %s; take type=float32, or set "
                       "input-range, auto-range or quant-scale",
                       name_of_bytes(params), values->format_name);
}

bool gst_ek_values_to_params(EkTensorParams *params, const GstEkValues *values, GstEkReason *reason)
{
  params->has_pad_value = values->pad.count > 0;
  if (!set_normalising(params, values, reason) ||
      (params->has_pad_value &&
       !spread_numbers(params->pad_value, &values->pad, "pad-value", values, reason)))
    return false;
  if (takes_samples(params, values))
    return set_copying(params, values, reason);
  return !has_bytes(params) || set_quantising(params, values, reason);
}
