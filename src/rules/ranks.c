#include "ranks.h"

/* Any rank but the median would push U and V one way, and tint. */
unsigned gst_ek_rank_components(const EkRankParams *params, GstEkComponents choice, int n_colors,
                                bool is_yuv, bool has_alpha)
{
  const bool is_median = !params->morphology && params->percentile == 50;
  const unsigned color = (1U << n_colors) - 1, luma = is_yuv ? 1 : color, alpha = 1U << 3;
  const unsigned bits[] = {
      [GST_EK_COMPONENTS_ALL] = color | alpha,
      [GST_EK_COMPONENTS_COLOR] = color,
      [GST_EK_COMPONENTS_LUMA] = luma,
      [GST_EK_COMPONENTS_ALPHA] = has_alpha ? alpha : 0,
      [GST_EK_COMPONENTS_AUTO] =
          (is_median ? color : luma) | (gst_ek_rank_subtracts(params) ? 0 : alpha),
  };

  return bits[choice];
}
