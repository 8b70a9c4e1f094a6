/* The entry point of tensors: it checks the arguments and describes the job. */
#include <math.h>

#include "job.h"

static EkStatus check_types(EkContext *context, const EkFormat *src, const EkTensorParams *params)
{
  const EkSampleType type = params->type;

  EK_REQUIRE(context, src->rgb ? src->type == EK_SAMPLE_U8 : src->n_components == 1 && !src->shift,
             "the source is neither 8-bit RGB nor plain grey; ek_scale() converts it");
  EK_REQUIRE(context, type == EK_SAMPLE_F32 || type == EK_SAMPLE_F16 || type == EK_SAMPLE_U8,
             "the tensor's type is %d; it must be F32, F16 or U8", type);
  EK_REQUIRE(context, type != EK_SAMPLE_U8 || src->type == EK_SAMPLE_U8,
             "a tensor of U8 cannot hold the source's 16-bit samples");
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

static EkStatus describe_tensor(EkContext *context, EkTensorJob *job, const EkTensor *dst)
{
  const EkImage *src = &job->src;
  const int size = ek_sample_size(job->params.type);
  const int across = job->params.layout == EK_LAYOUT_NHWC ? job->n_channels : 1;
  const int64_t rows = (int64_t)src->height * (job->n_channels / across);
  const int64_t row_size = (int64_t)src->width * across * size;

  EK_REQUIRE(context, dst && dst->data, "the tensor is NULL");
  EK_REQUIRE(context, rows <= INT32_MAX && (uint64_t)(rows * row_size) <= dst->room,
             "the tensor takes %lld bytes in %lld rows, and has room for %zu bytes",
             (long long)(rows * row_size), (long long)rows, dst->room);
  EK_REQUIRE(context,
             dst->memory == EK_MEMORY_HOST || (dst->memory == EK_MEMORY_CUDA && context->cuda &&
                                               (uintptr_t)dst->data % size == 0),
             "the tensor is not in host memory; CUDA memory needs ek_context_use_cuda(), and is "
             "aligned to its samples");
  job->dst =
      ek_image(dst->data, (ptrdiff_t)row_size, src->width * across, (int)rows, 1, job->params.type);
  job->dst.memory = dst->memory;
  return ek_image_check_apart(context, &job->dst, src);
}

EkStatus ek_to_tensor(EkContext *context, const EkTensor *dst, const EkImage *src, int count,
                      const EkTensorParams *params)
{
  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(ek_image_check(context, src, "the source", EK_TYPES_PIXELS, count));
  EK_TRY(ek_image_check_upright(context, src, "the source"));
  EK_REQUIRE(context, !src->meaning.bayer, "the source is a Bayer mosaic; demosaic it first");
  EK_TRY(check_types(context, &src->format, params));

  EkTensorJob job = {
      .src = *src, .count = count, .n_channels = src->format.rgb ? 3 : 1, .params = *params};
  if (params->bgr && src->format.rgb) {
    job.src.format.components[0] = src->format.components[2];
    job.src.format.components[2] = src->format.components[0];
  }
  EK_TRY(check_numbers(context, &job.params, job.n_channels));
  EK_TRY(describe_tensor(context, &job, dst));

  return context->cuda ? ek_to_tensor_on_cuda(context, &job) : ek_to_tensor_on_cpu(context, &job);
}
