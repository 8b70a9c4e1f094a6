/* The detector's three stages on CUDA, as calls of their own. */
#include "cuda_steps.h"

static EkPlane device_plane(EkContext *context, const EkImage *image, EkAccess access)
{
  return ek_cuda_image(context, image, access).planes[0];
}

static void queue_polar(EkContext *context, const void *data)
{
  const EkPolarJob *job = data;
  const CannyPolarArgs args = {
      .magnitude = device_plane(context, job->magnitude, EK_ACCESS_WRITE),
      .direction = device_plane(context, job->direction, EK_ACCESS_WRITE),
      .gx = device_plane(context, job->gx, EK_ACCESS_READ),
      .gy = device_plane(context, job->gy, EK_ACCESS_READ),
      .width = job->gx->width,
      .height = job->gx->height,
      .wide = job->gx->format.type == EK_SAMPLE_S32,
      .l2 = job->norm == EK_NORM_L2,
  };
  ek_cuda_launch(context, over_grid("ek_canny_stage_polar", args.width, args.height, 1), &args);
}

EkStatus ek_canny_polar_cuda(EkContext *context, const EkPolarJob *job)
{
  return ek_cuda_run(context, queue_polar, job);
}

static void queue_suppress(EkContext *context, const void *data)
{
  const EkSuppressJob *job = data;
  const CannySuppressArgs args = {
      .candidates = device_plane(context, job->candidates, EK_ACCESS_WRITE),
      .magnitude = device_plane(context, job->magnitude, EK_ACCESS_READ),
      .direction = device_plane(context, job->direction, EK_ACCESS_READ),
      .width = job->magnitude->width,
      .height = job->magnitude->height,
      .wide = job->magnitude->format.type == EK_SAMPLE_U64,
      .low = job->low,
      .high = job->high,
  };
  ek_cuda_launch(context, over_grid("ek_canny_stage_suppress", args.width, args.height, 1), &args);
}

EkStatus ek_canny_suppress_cuda(EkContext *context, const EkSuppressJob *job)
{
  return ek_cuda_run(context, queue_suppress, job);
}

static void queue_trace(EkContext *context, const void *data)
{
  const EkTraceJob *job = data;
  const EkImage dst = ek_cuda_image(context, job->edges, EK_ACCESS_WRITE);
  EkCannyParams params;
  const EkCannyJob plain = ek_plain_job(&dst, &params);
  const CannyMapArgs args = {device_plane(context, job->candidates, EK_ACCESS_READ), dst.width,
                             dst.height, cells_new(context, dst.width, dst.height)};
  ek_cuda_launch(context, over_tiles("ek_canny_stage_trace", dst.width, dst.height), &args);
  join_tiles(context, &args.cells, dst.width, dst.height);
  ek_canny_cuda_paint(context, (CannyPaintArgs){.cells = args.cells}, &plain);
}

EkStatus ek_canny_trace_cuda(EkContext *context, const EkTraceJob *job)
{
  return ek_cuda_run(context, queue_trace, job);
}
