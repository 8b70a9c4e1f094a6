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
  return steps;
}
