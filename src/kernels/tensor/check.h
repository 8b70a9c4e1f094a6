/* The checks that both calls make of a tensor and its parameters. */
#pragma once

#include "core/image.h"

static inline int ek_tensor_channels(const EkFormat *samples)
{
  return samples->rgb ? 3 : 1;
}

/* The type of an image that holds such values. */
static inline EkSampleType ek_stored_type(EkSampleType values)
{
  return values == EK_SAMPLE_S8 ? EK_SAMPLE_U8 : values;
}

/* For a tensor that is made from samples of that format. */
EkStatus ek_tensor_params_check(EkContext *context, const EkTensorParams *params,
                                const EkFormat *samples);

/* For one that takes `size` bytes, of checked parameters. */
EkStatus ek_tensor_check(EkContext *context, const EkTensor *tensor, uint64_t size,
                         const EkTensorParams *params);
