/* A tensor on CUDA: one launch. */
#include "cuda_args.h"

#include "cuda/device.h"
#include "job.h"

static void queue_job(EkContext *context, const void *data)
{
  const EkTensorJob *job = data;
  const EkImage src = ek_cuda_image(context, &job->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, &job->dst, EK_ACCESS_WRITE);
  const uintptr_t values = ek_cuda_table(
      context, ek_value_table(context, &job->params, job->n_channels), sizeof(EkValueTable));
  const EkTensorArguments arguments = {dst.planes[0], ek_tensor_source(&src),
                                       src.height / job->count, job->params, (void *)values};
  const EkLaunch launch = {"ek_tensor", .grid = {src.height, ek_div_up(src.width, EK_TENSOR_PIECE)},
                           .block = {EK_TENSOR_THREADS}};
  ek_cuda_launch_early(context, launch, &arguments);
}

EkStatus ek_to_tensor_on_cuda(EkContext *context, const EkTensorJob *job)
{
  return ek_cuda_run(context, queue_job, job);
}
