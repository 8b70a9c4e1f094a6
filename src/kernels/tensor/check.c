#include "check.h"

#include <math.h>

#include "pixels/values.h"

static EkStatus check_types(EkContext *context, const EkFormat *src, const EkTensorParams *params)
{
  const EkSampleType type = params->type;

  EK_REQUIRE(context, src->rgb ? src->type == EK_SAMPLE_U8 : src->n_components == 1 && !src->shift,
             "the source is neither 8-bit RGB nor plain grey; ek_scale() converts it");
  EK_REQUIRE(context,
             type == EK_SAMPLE_F32 || type == EK_SAMPLE_F16 || type == EK_SAMPLE_U8 ||
                 type == EK_SAMPLE_S8,
             "the tensor's type is %d; it must be F32, F16, S8 or U8", type);
  EK_REQUIRE(context, !ek_copies_samples(params) || src->type == EK_SAMPLE_U8,
             "a tensor of U8 cannot hold the source's 16-bit samples without a quant_scale");
  EK_REQUIRE(context, (unsigned)params->layout <= EK_LAYOUT_NHWC,
             "the layout is %d; it must be 0 or 1", params->layout);
  return EK_OK;
}

/* Then no result is NaN. */
static EkStatus check_numbers(EkContext *context, const EkTensorParams *params, int n_channels)
{
  EK_REQUIRE(context, isfinite(params->divisor) && params->divisor != 0,
             "the divisor is %g; it must be finite and not 0", params->divisor);
  for (int c = 0; c < n_channels; c++)
    EK_REQUIRE(context,
               isfinite(params->mean[c]) && isfinite(params->std[c]) && params->std[c] != 0,
               "channel %d has mean %g and std %g; they must be finite, and std not 0", c,
               params->mean[c], params->std[c]);
  return EK_OK;
}

static EkStatus check_quantisation(EkContext *context, const EkTensorParams *params)
{
  const int least = ek_least_quantum(params->type);

  EK_REQUIRE(context, isfinite(params->quant_scale) && params->quant_scale > 0,
             "quant_scale is %g; it must be finite and above 0", params->quant_scale);
  EK_REQUIRE(context, params->zero_point >= least && params->zero_point <= least + UINT8_MAX,
             "zero_point is %d; for this type it must be %d to %d", params->zero_point, least,
             least + UINT8_MAX);
  return EK_OK;
}

EkStatus ek_tensor_params_check(EkContext *context, const EkTensorParams *params,
                                const EkFormat *samples)
{
  EK_TRY(check_types(context, samples, params));
  EK_TRY(check_numbers(context, params, ek_tensor_channels(samples)));
  if (ek_sample_size(params->type) == 1 && !ek_copies_samples(params))
    EK_TRY(check_quantisation(context, params));
  return EK_OK;
}

EkStatus ek_tensor_check(EkContext *context, const EkTensor *tensor, uint64_t size,
                         const EkTensorParams *params)
{
  EK_REQUIRE(context, tensor && tensor->data, "the tensor is NULL");
  EK_REQUIRE(context, size <= tensor->room, "the tensor takes %llu bytes, and has room for %zu",
             (unsigned long long)size, tensor->room);
  EK_REQUIRE(context,
             tensor->memory == EK_MEMORY_HOST ||
                 (tensor->memory == EK_MEMORY_CUDA && context->cuda &&
                  (uintptr_t)tensor->data % ek_sample_size(params->type) == 0),
             "the tensor is not in host memory; CUDA memory needs ek_context_use_cuda(), and is "
             "aligned to its samples");
  return EK_OK;
}
