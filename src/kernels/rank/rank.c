/* ek_rank_filter(): the checks, and the choice of a back end. */
#include "job.h"

static bool is_mask_side(int side)
{
  return side >= 1 && side <= EK_MAX_MASK_SIDE && side % 2 == 1;
}

static EkStatus make_window(EkContext *context, EkWindow *window, const EkRankParams *params)
{
  EK_REQUIRE(context, params->percentile >= 0 && params->percentile <= 100,
             "the percentile is %g; it must be 0 to 100", params->percentile);

  if (params->mask) {
    EK_REQUIRE(context, is_mask_side(params->mask_width) && is_mask_side(params->mask_height),
               "the mask is %dx%d; each side must be odd and 1 to %d", params->mask_width,
               params->mask_height, EK_MAX_MASK_SIDE);
    *window = ek_window_of_mask(params->mask, params->mask_width, params->mask_height,
                                params->percentile);
    EK_REQUIRE(context, window->cells, "the mask is all zeros");
    return EK_OK;
  }

  EK_REQUIRE(context, (unsigned)params->pattern <= EK_PATTERN_DISK,
             "the pattern is %d; it must be 0 to 2", params->pattern);
  EK_REQUIRE(context, params->radius >= 0 && params->radius <= EK_MAX_MASK_SIDE / 2,
             "the radius is %d; it must be 0 to %d", params->radius, EK_MAX_MASK_SIDE / 2);
  *window = ek_window_of_pattern(params->pattern, params->radius, params->percentile);
  return EK_OK;
}

static EkStatus check_images(EkContext *context, const EkImage *dst, const EkImage *src)
{
  EK_TRY(ek_image_check(context, dst, "dst", EK_TYPES_PIXELS, 1));
  EK_TRY(ek_image_check(context, src, "src", EK_TYPES_PIXELS, 1));
  EK_REQUIRE(context, ek_format_equal(&dst->format, &src->format), "dst and src differ in format");
  EK_REQUIRE(context, dst->width == src->width && dst->height == src->height,
             "dst is %dx%d, but src is %dx%d", dst->width, dst->height, src->width, src->height);
  return ek_image_check_apart(context, dst, src);
}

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

EkStatus ek_rank_filter(EkContext *context, const EkImage *dst, const EkImage *src,
                        const EkRankParams *params)
{
  EkRankJob filter = {.dst = dst, .src = src, .params = params};

  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(check_images(context, dst, src));
  EK_TRY(ek_border_mode_check(context, params->border_mode));
  EK_REQUIRE(context, (unsigned)params->morphology <= EK_MORPHOLOGY_BLACKHAT,
             "the morphology is %d; it must be 0 to 5", params->morphology);
  EK_REQUIRE(context, params->invalid_value >= -1, "the invalid value is %d; it must be -1 or more",
             params->invalid_value);
  EK_TRY(make_window(context, &filter.window, params));
  return context->cuda ? ek_rank_filter_cuda(context, &filter)
                       : ek_rank_filter_cpu(context, &filter);
}
