#include "frames.h"

#include "common/bayer.h"
#include "common/log.h"
#include "properties.h"

static const NonlinearSettings *settings_of(GstEkFilter *filter)
{
  return filter->engine.properties.active;
}

/* As EkRankParams.components. */
static unsigned component_bits(GstEkFilter *self)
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
  return bits[settings_of(self)->components];
}

GstEkInputUse nonlinear_filter_input_use(GstEkFilter *self)
{
  const gboolean has_window = settings_of(self)->mask.height > 0 || settings_of(self)->radius > 0;
  const gboolean subtracts = settings_of(self)->function >= FUNCTION_GRADIENT;

  return (has_window || subtracts) && component_bits(self) ? GST_EK_INPUT_READ
                                                           : GST_EK_INPUT_FORWARD;
}

static void frame_params(GstEkFilter *self, EkRankParams *params)
{
  const NonlinearSettings *settings = settings_of(self);
  const GstEkSettings *shared = &settings->shared;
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
  if (shared->border_mode == EK_BORDER_CONSTANT)
    params->border_color =
        gst_ek_settings_color(shared, GST_ELEMENT(self), &GST_VIDEO_FILTER(self)->in_info);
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

gboolean nonlinear_filter_process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  Call call = {filter->engine.context, &GST_VIDEO_FILTER(filter)->in_info, EK_RANK_PARAMS_INIT};
  const int invalid = settings_of(filter)->invalid_value;
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(call.info, 0)) - 1;

  if (invalid > most && gst_ek_first_time(filter, "invalid-value"))
    GST_EK_WARNING(filter, LIBRARY, SETTINGS,
                   "invalid-value is %d, but the samples of %s end at %d, so all of them count",
                   invalid, GST_VIDEO_INFO_NAME(call.info), most);
  frame_params(filter, &call.params);
  return gst_ek_engine_each_field(&filter->engine, out, in, filter_field, &call);
}
