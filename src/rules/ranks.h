/* Which components a rank filter works on. */
#pragma once

#include "common.h"

typedef enum {
  GST_EK_COMPONENTS_ALL,
  GST_EK_COMPONENTS_COLOR,
  GST_EK_COMPONENTS_LUMA,
  GST_EK_COMPONENTS_ALPHA,
  GST_EK_COMPONENTS_AUTO,
} GstEkComponents;

/* Whether the result is a difference, and not one of the samples. */
static inline bool gst_ek_rank_subtracts(const EkRankParams *params)
{
  return params->morphology >= EK_MORPHOLOGY_GRADIENT;
}

/* EkRankParams.components, for `params` that have their percentile or morphology. The first
 * `n_colors` components are the colours. */
unsigned gst_ek_rank_components(const EkRankParams *params, GstEkComponents choice, int n_colors,
                                bool is_yuv, bool has_alpha);
