/* ek_rank_filter(): the checks, and the choice of a back end. */
#include "core/parts.h"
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
  EK_TRY(ek_parts_check(context, dst, 1, src));
  return ek_image_check_apart(context, dst, src);
}

static unsigned bits_of_part(unsigned components, EkPart part, const EkFormat *format)
{
  unsigned bits = 0;

  for (int c = 0; c < format->n_components; c++)
    bits |= (components >> ek_part_component(part, c) & 1) << c;
  return bits;
}

static EkStatus filter_part(EkContext *context, const EkRankJob *whole, EkPart part)
{
  const EkImage dst = ek_image_part(whole->dst, part), src = ek_image_part(whole->src, part);
  EkRankParams params = *whole->params;
  const EkRankJob job = {&dst, &src, &params, .window = whole->window};

  params.border_color = ek_color_part(params.border_color, part);
  params.components = bits_of_part(params.components & ~params.neutral, part, &src.format);
  params.neutral = bits_of_part(params.neutral, part, &src.format);
  return context->cuda ? ek_rank_filter_cuda(context, &job) : ek_rank_filter_cpu(context, &job);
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

  for (EkPart part = ek_first_part(dst, 1, src); part.index < part.count; part.index++)
    EK_TRY(filter_part(context, &filter, part));
  return EK_OK;
}
