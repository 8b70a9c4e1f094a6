#include "job.h"

EkCannyJob ek_plain_job(const EkImage *dst, EkCannyParams *params)
{
  *params = (EkCannyParams)EK_CANNY_PARAMS_INIT;
  return (EkCannyJob){
      .dst = dst,
      .params = params,
      .region = {0, 0, dst->width, dst->height},
      .opacity = EK_FULL_OPACITY,
  };
}

/* Weights are rounded to this, so that they do not depend on the last bit of a library's exp(), and
 * so that no product of them is too small for a float. */
#define WEIGHT_UNIT 0x1p-24

static double bell(int k, double sigma)
{
  return k ? exp(-k * k / (2 * sigma * sigma)) : 1;
}

EkBlur ek_precise_blur(const EkCannyParams *params)
{
  static const EkBlur fixed[] = {
      {0, {1}},
      {1, {2 / 4.F, 1 / 4.F}},
      {2, {6 / 16.F, 4 / 16.F, 1 / 16.F}},
      {3, {18 / 64.F, 14 / 64.F, 7 / 64.F, 2 / 64.F}},
  };
  EkBlur blur = {.radius = (int)(4 * params->sigma + 0.5)};
  double sum = 0;

  if (params->sigma == 0)
    return fixed[params->blur / 2];
  for (int k = -blur.radius; k <= blur.radius; k++)
    sum += bell(k, params->sigma);
  for (int k = 0; k <= blur.radius; k++)
    blur.weights[k] = (float)(round(bell(k, params->sigma) / sum / WEIGHT_UNIT) * WEIGHT_UNIT);
  return blur;
}

EkImage ek_region_view(const EkImage *src, EkRect region)
{
  EkImage view = *src;
  view.width = region.width;
  view.height = region.height;
  for (int c = 0; c < ek_components_read(&src->format); c++) {
    const EkComponent *component = &src->format.components[c];
    view.planes[component->plane].data =
        ek_row(&src->planes[component->plane], region.y) +
        (ptrdiff_t)region.x * component->step * ek_sample_size(src->format.type);
  }
  return view;
}

EkPieces ek_threshold_pieces(int width, int height)
{
  return (EkPieces){.across = width / EK_PIECE, .rows = ek_sampled_rows(height)};
}

EkPieces ek_range_pieces(const EkImage *src)
{
  return (EkPieces){.across = ek_div_up(src->width, EK_PIECE),
                    .rows = ek_sampled_rows(src->height) * ek_components_read(&src->format)};
}

EkStatus ek_reserve_points(EkContext *context, const EkCannyParams *params, uint32_t count,
                           EkEdgePoint **points)
{
  *points = count && (uint64_t)count * sizeof **points <= PTRDIFF_MAX
                ? params->reserve_points(params->user, count)
                : NULL;
  if (count && !*points)
    return ek_fail(context, EK_ERROR_MEMORY, "no memory for %u edge points", count);
  return EK_OK;
}
