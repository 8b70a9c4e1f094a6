/* Canny's back ends. canny.c has checked their arguments. */
#pragma once

#include "arithmetic.h"
#include "core/image.h"

typedef struct EkCannyJob {
  const EkImage *dst, *src;
  const EkCannyParams *params;
  EkThresholds thresholds; /* unless they are automatic */
  bool count_edges;
  EkCannyResult *result;
} EkCannyJob;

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

/* The bits to drop from a sample to leave its top 8. */
static inline int ek_format_excess_bits(const EkFormat *format)
{
  return format->shift + ek_format_depth(format) - 8;
}

EkStatus ek_canny_cpu(EkContext *context, const EkCannyJob *job);
EkStatus ek_canny_polar_cpu(EkContext *context, const EkPolarJob *job);
EkStatus ek_canny_suppress_cpu(EkContext *context, const EkSuppressJob *job);
EkStatus ek_canny_trace_cpu(EkContext *context, const EkTraceJob *job);

EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job);
EkStatus ek_canny_polar_cuda(EkContext *context, const EkPolarJob *job);
EkStatus ek_canny_suppress_cuda(EkContext *context, const EkSuppressJob *job);
EkStatus ek_canny_trace_cuda(EkContext *context, const EkTraceJob *job);
