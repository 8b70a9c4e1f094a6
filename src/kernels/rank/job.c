#include "job.h"

EkRankSteps ek_rank_steps(const EkRankJob *job)
{
  static const EkRankSteps by_morphology[] = {
      [EK_MORPHOLOGY_OPEN] = {2, {0, 100}, .difference = EK_DIFFERENCE_NONE},
      [EK_MORPHOLOGY_CLOSE] = {2, {100, 0}, .difference = EK_DIFFERENCE_NONE},
      [EK_MORPHOLOGY_GRADIENT] = {2, {0, 100}, .difference = EK_DIFFERENCE_LESS_FIRST},
      [EK_MORPHOLOGY_TOPHAT] = {2, {0, 100}, .difference = EK_DIFFERENCE_FROM_SOURCE},
      [EK_MORPHOLOGY_BLACKHAT] = {2, {100, 0}, .difference = EK_DIFFERENCE_LESS_SOURCE},
  };
  const EkRankParams *params = job->params;
  const EkFormat *format = &job->src->format;
  const uint32_t most = (1U << ek_format_depth(format)) - 1;
  EkRankSteps steps = params->morphology ? by_morphology[params->morphology]
                                         : (EkRankSteps){1, .percentiles = {params->percentile}};

  steps.threshold = (int)(params->threshold < most ? params->threshold : most) << format->shift;
  steps.invalid =
      (uint32_t)params->invalid_value <= most ? params->invalid_value << format->shift : -1;
  if (!steps.difference)
    return steps;

  /* With nothing to add, bits outside the depth stay as they come. */
  const int black = (int)(params->black < most ? params->black : most) << format->shift;
  const int top = black ? (int)most << format->shift : (1 << 8 * ek_sample_size(format->type)) - 1;
  steps.levels = (EkLevels){steps.threshold, black, top - black};
  steps.threshold = 0;
  return steps;
}

EkWindow ek_rank_step_window(const EkRankJob *job, const EkRankSteps *steps, int step)
{
  return step == 1 && steps->difference != EK_DIFFERENCE_LESS_FIRST ? ek_window_turned(&job->window)
                                                                    : job->window;
}

EkColor ek_rank_neutral(const EkFormat *format)
{
  const uint32_t middle = 1U << (ek_format_depth(format) - 1);

  return (EkColor){{middle, middle, middle, middle}};
}
