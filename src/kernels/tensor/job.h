/* The checked arguments of ek_to_tensor(). */
#pragma once

#include "core/image.h"
#include "pixels/source.h"

typedef struct EkTensorJob {
  EkImage dst; /* the tensor as rows of one component, whose sides may be past EK_MAX_SIDE */
  EkImage src; /* with its components in the order of the tensor's channels */
  int count, n_channels;
  EkTensorParams params;
} EkTensorJob;

/* R, G and B, or grey, as they are stored. */
static inline EkSource ek_tensor_source(const EkImage *src)
{
  return ek_source_of(src, ek_image_rect(src), src->format.rgb ? 7 : 1);
}

EkStatus ek_to_tensor_on_cpu(EkContext *context, const EkTensorJob *job);
EkStatus ek_to_tensor_on_cuda(EkContext *context, const EkTensorJob *job);
