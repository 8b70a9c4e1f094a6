/* A scaling job on CUDA. Layers share launches, and a constant border is drawn with its picture. */
#include "cuda_args.h"

#include "core/tables.h"
#include "cuda/device.h"
#include "job.h"

_Static_assert(sizeof(EkScaleArguments) <= 4096, "the limit of a kernel's arguments");
_Static_assert((int)EK_SCALE_LAUNCH_LAYERS < (int)EK_TABLES, "tables last until their launch");

typedef struct {
  EkScaleSteps steps;
  EkLaunch launch; /* of the layers that wait */
  EkScaleArguments arguments;
} Queue;

static void finish(EkScaleSteps *steps)
{
  Queue *queue = (Queue *)steps;

  if (queue->launch.kernel)
    ek_cuda_launch(steps->context, queue->launch, &queue->arguments);
  queue->launch = (EkLaunch){.block = {EK_SCALE_TILE_WIDTH, EK_SCALE_BLOCK_HEIGHT}};
}

static void make_table(EkCarver *carver, const void *shape)
{
  EkLayerTaps spare;
  ek_carve_taps(carver, shape, &spare, sizeof spare);
}

static EkTaps on_device(EkTaps taps, const EkLayerTaps *table, uintptr_t copy)
{
  taps.spans = (void *)(copy + ((uintptr_t)taps.spans - (uintptr_t)table));
  taps.weights = (void *)(copy + ((uintptr_t)taps.weights - (uintptr_t)table));
  return taps;
}

static void enqueue(Queue *queue, EkScaleMethod method, EkDeviceLayer layer)
{
  static const char *const kernels[] = {
      [EK_SCALE_NEAREST] = "ek_scale_nearest", [EK_SCALE_BLEND] = "ek_scale_blend",
      [EK_SCALE_FILTER] = "ek_scale_filter",   [EK_SCALE_DEEP] = "ek_scale_deep",
      [EK_SCALE_WARP] = "ek_scale_warp",
  };
  const EkRect area = ek_drawn_area(&layer.layer);
  unsigned *grid = queue->launch.grid;

  if (queue->launch.kernel != kernels[method] || grid[2] == EK_SCALE_LAUNCH_LAYERS)
    finish(&queue->steps);
  queue->launch.kernel = kernels[method];
  grid[0] = ek_max((int)grid[0], ek_div_up(area.width, EK_SCALE_TILE_WIDTH));
  grid[1] = ek_max((int)grid[1], ek_div_up(area.height, EK_SCALE_TILE_HEIGHT));
  queue->arguments.layers[grid[2]++] = layer;
}

static EkStatus draw(EkScaleSteps *steps, const EkLayer *layer)
{
  if (layer->shape.method == EK_SCALE_WARP) {
    enqueue((Queue *)steps, EK_SCALE_WARP, (EkDeviceLayer){.layer = *layer});
    return EK_OK;
  }

  const EkTable *table = ek_table(steps->context, &layer->shape, sizeof layer->shape, make_table);
  const EkLayerTaps *taps = table ? table->block.data : NULL;
  const uintptr_t copy = ek_cuda_table(steps->context, table, taps ? taps->size : 0);
  if (!taps)
    return EK_ERROR_MEMORY;
  enqueue((Queue *)steps, taps->method,
          (EkDeviceLayer){*layer, on_device(taps->x, taps, copy), on_device(taps->y, taps, copy)});
  return EK_OK;
}

static EkImage source(EkScaleSteps *steps, const EkImage *image)
{
  return ek_cuda_image(steps->context, image, EK_ACCESS_READ);
}

static EkStatus allocate(EkScaleSteps *steps, EkImage *image)
{
  ek_image_pack(image, ek_cuda_scratch(steps->context, ek_image_pack(image, 0, EK_ALIGN)),
                EK_ALIGN);
  return EK_OK;
}

static EkStatus border(EkScaleSteps *steps, const EkBorderJob *job)
{
  ek_border_queue(steps->context, job);
  return EK_OK;
}

/* Failures stick to the call, so the result says nothing new. */
static void queue_job(EkContext *context, const void *data)
{
  EkScaleJob job = *(const EkScaleJob *)data;
  const EkImage dst =
      ek_cuda_image(context, job.dst, ek_keeps_border(&job) ? EK_ACCESS_UPDATE : EK_ACCESS_WRITE);
  Queue queue = {.steps = {context, true, source, allocate, draw, finish, border}};

  job.dst = &dst;
  (void)ek_scale_compose(&queue.steps, &job);
}

EkStatus ek_scale_on_cuda(EkContext *context, const EkScaleJob *job)
{
  return ek_cuda_run(context, queue_job, job);
}
