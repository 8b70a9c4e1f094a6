/* Canny's back ends. canny.c has checked their arguments. */
#pragma once

#include "automatic.h"
#include "core/image.h"

typedef struct EkCannyJob {
  const EkImage *dst, *src;
  const EkCannyParams *params;
  EkRect region;                          /* within the images; it may be empty */
  int left, top;                          /* of the images in the caller's, for points */
  EkThresholds thresholds;                /* unless they are automatic */
  EkPreciseThresholds precise_thresholds; /* in their place, if ek_is_precise() */
  EkBlur blur;                            /* the parameters' blur or sigma, as weights */
  EkAdaptation adaptation;
  int opacity; /* out of EK_FULL_OPACITY */
  bool count_edges;
  EkCannyResult *result; /* zeroed */
} EkCannyJob;

typedef struct EkSurveyJob {
  const EkImage *src;
  EkAdaptation adaptation;
  EkCannyResult *result;
  struct EkTicket *kept_range; /* unless NULL, CUDA does not wait, and keeps the range under this */
} EkSurveyJob;

typedef struct EkTraceJob {
  const EkImage *edges, *candidates;
} EkTraceJob;

/* The second stage's arguments. */
typedef struct EkSuppressJob {
  const EkImage *candidates, *magnitude, *direction;
  uint64_t low, high;
} EkSuppressJob;

typedef struct EkPolarJob {
  const EkImage *magnitude, *direction, *gx, *gy;
  EkNorm norm;
} EkPolarJob;

static inline bool ek_output_is_levels(EkCannyOutput output)
{
  return output >= EK_CANNY_CANDIDATES;
}

static inline bool ek_output_shows_source(EkCannyOutput output)
{
  return output == EK_CANNY_OVERLAY || output == EK_CANNY_MASK;
}

/* Whether the arithmetic is that of precise.h. */
static inline bool ek_is_precise(const EkCannyParams *params)
{
  return params->precision == EK_PRECISION_FULL || params->sigma > 0;
}

/* Luma, or R, G and B. */
static inline int ek_components_read(const EkFormat *format)
{
  return format->rgb ? 3 : 1;
}

/* Whether the edges are painted where and as they are found. */
static inline bool ek_is_drawn_as_found(const EkCannyJob *job)
{
  return job->params->edge_width == 1 && job->region.width == job->dst->width &&
         job->region.height == job->dst->height;
}

/* A job that paints white on black, for tracing alone. `params` is filled in. */
EkCannyJob ek_plain_job(const EkImage *dst, EkCannyParams *params);

/* The weights of `sigma`, or else of `blur`. */
EkBlur ek_precise_blur(const EkCannyParams *params);

/* A view in which only the components that are read are valid, so it can start anywhere. */
EkImage ek_region_view(const EkImage *src, EkRect region);

/* One channel of luma, or with `color` R, G and B. */
static inline EkSource ek_canny_source(const EkImage *src, bool color)
{
  return ek_source_as(src, ek_image_rect(src), color ? EK_READ_RGB : EK_READ_LUMA, false);
}

/* Their numbers, with no arrays yet. */
EkPieces ek_threshold_pieces(int width, int height);
EkPieces ek_range_pieces(const EkImage *src);

/* Asks the caller for room for so many points. With none, `points` is NULL. */
EkStatus ek_reserve_points(EkContext *context, const EkCannyParams *params, uint32_t count,
                           EkEdgePoint **points);

EkStatus ek_canny_survey_cpu(EkContext *context, const EkSurveyJob *job);
EkStatus ek_canny_cpu(EkContext *context, const EkCannyJob *job);
EkStatus ek_canny_polar_cpu(EkContext *context, const EkPolarJob *job);
EkStatus ek_canny_suppress_cpu(EkContext *context, const EkSuppressJob *job);
EkStatus ek_canny_trace_cpu(EkContext *context, const EkTraceJob *job);

EkStatus ek_canny_survey_cuda(EkContext *context, const EkSurveyJob *job);
EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job);
EkStatus ek_canny_polar_cuda(EkContext *context, const EkPolarJob *job);
EkStatus ek_canny_suppress_cuda(EkContext *context, const EkSuppressJob *job);
EkStatus ek_canny_trace_cuda(EkContext *context, const EkTraceJob *job);
