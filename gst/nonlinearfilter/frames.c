#include "frames.h"

#include <rules/ranks.h>

#include "common/log.h"
#include "properties.h"

static const NonlinearSettings *settings_of(GstEkFilter *filter)
{
  return filter->engine.properties.active;
}

G_STATIC_ASSERT((int)COMPONENTS_AUTO == GST_EK_COMPONENTS_AUTO);

/* Sets the rank or the morphology, and the components that it works on. */
static void choose_function(GstEkFilter *filter, EkRankParams *params)
{
  const NonlinearSettings *settings = settings_of(filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;
  const double percentiles[] = {[FUNCTION_MEDIAN] = 50,
                                [FUNCTION_MIN] = 0,
                                [FUNCTION_MAX] = 100,
                                [FUNCTION_PERCENTILE] = settings->percentile};

  if (settings->function < FUNCTION_OPEN)
    params->percentile = percentiles[settings->function];
  else
    params->morphology = EK_MORPHOLOGY_OPEN + (settings->function - FUNCTION_OPEN);
  params->components = gst_ek_rank_components(
      params, (GstEkComponents)settings->components, gst_ek_color_component_count(info),
      !GST_VIDEO_INFO_IS_RGB(info), GST_VIDEO_INFO_HAS_ALPHA(info));
}

GstEkInputUse nonlinear_filter_input_use(GstEkFilter *filter)
{
  const gboolean has_window =
      settings_of(filter)->mask.height > 0 || settings_of(filter)->radius > 0;
  EkRankParams params = EK_RANK_PARAMS_INIT;

  choose_function(filter, &params);
  return (has_window || gst_ek_rank_subtracts(&params)) && params.components ? GST_EK_INPUT_READ
                                                                             : GST_EK_INPUT_FORWARD;
}

static void frame_params(GstEkFilter *filter, EkRankParams *params)
{
  const NonlinearSettings *settings = settings_of(filter);
  const GstEkSettings *shared = &settings->shared;
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;

  choose_function(filter, params);
  params->threshold = settings->threshold;
  params->invalid_value = settings->invalid_value;
  params->pattern = settings->pattern;
  params->radius = (int)settings->radius;
  params->mask = settings->mask.height > 0 ? settings->mask.cells : NULL;
  params->mask_width = settings->mask.width;
  params->mask_height = settings->mask.height;
  /* A difference of luma is shown as a grey picture. */
  if (gst_ek_rank_subtracts(params) && GST_VIDEO_INFO_IS_YUV(info) &&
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
