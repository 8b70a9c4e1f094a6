#include "frames.h"

#include "common/log.h"
#include "properties.h"

static const NonlinearSettings *settings_of(GstEkFilter *filter)
{
  return filter->engine.properties.active;
}

static gboolean subtracts(const NonlinearSettings *settings)
{
  return settings->function >= FUNCTION_GRADIENT;
}

/* As EkRankParams.components. Any rank but the median would push U and V one way, and tint. */
static unsigned component_bits(GstEkFilter *filter)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;
  const NonlinearSettings *settings = settings_of(filter);
  const gboolean is_median =
      settings->function == FUNCTION_MEDIAN ||
      (settings->function == FUNCTION_PERCENTILE && settings->percentile == 50);
  const unsigned color = (1U << gst_ek_color_component_count(info)) - 1;
  const unsigned luma = GST_VIDEO_INFO_IS_RGB(info) ? color : 1U << GST_VIDEO_COMP_Y;
  const unsigned alpha = 1U << GST_VIDEO_COMP_A;
  const unsigned bits[] = {
      [COMPONENTS_ALL] = color | alpha,
      [COMPONENTS_COLOR] = color,
      [COMPONENTS_LUMA] = luma,
      [COMPONENTS_ALPHA] = GST_VIDEO_INFO_HAS_ALPHA(info) ? alpha : 0,
      [COMPONENTS_AUTO] = (is_median ? color : luma) | (subtracts(settings) ? 0 : alpha),
  };
  return bits[settings->components];
}

GstEkInputUse nonlinear_filter_input_use(GstEkFilter *filter)
{
  const gboolean has_window =
      settings_of(filter)->mask.height > 0 || settings_of(filter)->radius > 0;

  return (has_window || subtracts(settings_of(filter))) && component_bits(filter)
             ? GST_EK_INPUT_READ
             : GST_EK_INPUT_FORWARD;
}

static void frame_params(GstEkFilter *filter, EkRankParams *params)
{
  const NonlinearSettings *settings = settings_of(filter);
  const GstEkSettings *shared = &settings->shared;
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;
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
  params->components = component_bits(filter);
  /* A difference of luma is shown as a grey picture. */
  if (subtracts(settings) && GST_VIDEO_INFO_IS_YUV(info) &&
      params->components == 1U << GST_VIDEO_COMP_Y) {
    params->black = gst_ek_color_from_argb(info, GST_EK_BLACK).u[GST_VIDEO_COMP_Y];
    params->neutral = 1U << GST_VIDEO_COMP_U | 1U << GST_VIDEO_COMP_V;
  }
  params->border_mode = shared->border_mode;
  if (shared->border_mode == EK_BORDER_CONSTANT)
    params->border_color = gst_ek_settings_color(shared, info);
}

gboolean nonlinear_filter_process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;
  const int invalid = settings_of(filter)->invalid_value;
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
  EkRankParams params = EK_RANK_PARAMS_INIT;

  if (invalid > most && gst_ek_first_time(filter, "invalid-value"))
    GST_EK_WARNING(filter, LIBRARY, SETTINGS,
                   "invalid-value is %d, but the samples of %s end at %d, so all of them count",
                   invalid, GST_VIDEO_INFO_NAME(info), most);
  frame_params(filter, &params);
  return gst_ek_engine_check(
      &filter->engine, ek_rank_filter(filter->engine.context, &out->image, &in->image, &params));
}
