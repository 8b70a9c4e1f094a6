/* The entry point for an image that is a tensor but for its values: it checks the arguments and
 * describes the job. */
#include "check.h"
#include "job.h"

static EkStatus describe_tensor(EkContext *context, EkTensorJob *job, const EkTensor *dst)
{
  const EkImage *src = &job->src;
  const int size = ek_sample_size(job->params.type);
  const int across = job->params.layout == EK_LAYOUT_NHWC ? job->n_channels : 1;
  const int64_t rows = (int64_t)src->height * (job->n_channels / across);
  const int64_t row_size = (int64_t)src->width * across * size;

  EK_REQUIRE(context, rows <= INT32_MAX, "the tensor has %lld rows; the most is %d",
             (long long)rows, INT32_MAX);
  EK_TRY(ek_tensor_check(context, dst, rows * row_size, &job->params));
  job->dst = ek_image(dst->data, (ptrdiff_t)row_size, src->width * across, (int)rows, 1,
                      ek_stored_type(job->params.type));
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
  EK_TRY(ek_tensor_params_check(context, params, &src->format));

  EkTensorJob job = {.src = *src,
                     .count = count,
                     .n_channels = ek_tensor_channels(&src->format),
                     .params = *params};
  if (params->bgr && src->format.rgb) {
    job.src.format.components[0] = src->format.components[2];
    job.src.format.components[2] = src->format.components[0];
  }
  EK_TRY(describe_tensor(context, &job, dst));

  return context->cuda ? ek_to_tensor_on_cuda(context, &job) : ek_to_tensor_on_cpu(context, &job);
}
