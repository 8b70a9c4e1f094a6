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
