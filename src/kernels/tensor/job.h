/* The checked arguments of ek_to_tensor(). */
#pragma once

#include "core/image.h"

typedef struct EkTensorJob {
  EkImage dst; /* the tensor as rows of one component, whose sides may be past EK_MAX_SIDE */
  const EkImage *src;
  int count, n_channels;
  int components[3]; /* of the source, for each channel */
  EkTensorParams params;
} EkTensorJob;

EkStatus ek_to_tensor_on_cpu(EkContext *context, const EkTensorJob *job);
EkStatus ek_to_tensor_on_cuda(EkContext *context, const EkTensorJob *job);
