/* A tensor on CUDA: one launch. */
#include "cuda_args.h"

#include "cuda/device.h"
#include "job.h"

static void queue_job(EkContext *context, const void *data)
{
  const EkTensorJob *job = data;
  const EkImage src = ek_cuda_image(context, job->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, &job->dst, EK_ACCESS_WRITE);
  EkTensorArguments arguments = {.dst = dst.planes[0],
                                 .n_channels = job->n_channels,
                                 .width = src.width,
                                 .height = src.height / job->count,
                                 .source_type = src.format.type,
                                 .type = dst.format.type,
                                 .interleaves = job->params.layout == EK_LAYOUT_NHWC,
                                 .divisor = job->params.divisor};

  for (int c = 0; c < job->n_channels; c++) {
    const EkComponent *component = &src.format.components[job->components[c]];
    const EkPlane *plane = &src.planes[component->plane];

    arguments.channels[c] =
        (EkTensorChannel){{(void *)((uintptr_t)plane->data + component->offset), plane->stride},
                          component->step * ek_sample_size(src.format.type),
                          job->params.mean[c],
                          job->params.std[c]};
  }
  const EkLaunch launch = {
      "ek_tensor", .grid = {src.height, ek_div_up(src.width, EK_TENSOR_PIECE), job->n_channels},
      .block = {EK_TENSOR_THREADS}};
  ek_cuda_launch(context, launch, &arguments);
}

EkStatus ek_to_tensor_on_cuda(EkContext *context, const EkTensorJob *job)
{
  return ek_cuda_run(context, queue_job, job);
}
