/* Scaling on CUDA. Layers wait in a list and share a launch, and a constant border is drawn with
 * its picture.
 *
 * The geometry of one picture, or one that several share, is likely to come again, so its tables
 * stay on the card. Other batches are likely to be new boxes: the kernel then makes what taps it
 * can, and the rest go up with the list. */
#include "cuda_args.h"

#include <string.h>

#include "core/tables.h"
#include "cuda/device.h"
#include "job.h"

enum {
  FEW_SHAPES = 8
};

_Static_assert(sizeof(EkScaleArguments) <= 4096, "the limit of a kernel's arguments");
_Static_assert(FEW_SHAPES + 1 < EK_TABLES, "tables last until their launch");

typedef struct {
  EkScaleSteps steps;
  EkScaleWork work;
  const void *data;

  /* Layers that others read fill the list from its start, and those others from its end. */
  EkDeviceLayer *list;
  int n_early, n_late;
} Queue;

/* Taps ========================================================================================= */

static bool has_taps(const EkDeviceLayer *job)
{
  const EkLayerShape *shape = &job->layer.shape;
  return shape->method != EK_SCALE_WARP && shape->x.count > 0 && shape->y.count > 0;
}

/* Lanczos needs the host's own sine. */
static bool can_make_taps(const EkDeviceLayer *job)
{
  return job->method == EK_SCALE_BLEND || (job->method == EK_SCALE_FILTER && !job->is_oversized &&
                                           ek_is_linear_or_cubic(job->layer.shape.filter));
}

static bool share_few_shapes(const EkDeviceLayer *jobs, int count)
{
  const void *shapes[FEW_SHAPES + 1]; /* are told apart by their bytes, as tables' keys are */
  int n_shapes = 0, n_users = 0;

  for (const EkDeviceLayer *job = jobs; job < jobs + count && n_shapes <= FEW_SHAPES; job++) {
    int known = 0;

    shapes[n_shapes] = &job->layer.shape;
    while (memcmp(shapes[known], shapes[n_shapes], sizeof(EkLayerShape)) != 0)
      known++;
    n_shapes += known == n_shapes && has_taps(job);
    n_users += has_taps(job);
  }
  return n_shapes <= FEW_SHAPES && 2 * n_shapes <= n_users;
}

static void make_table(EkCarver *carver, const void *shape)
{
  EkLayerTaps spare;
  ek_carve_taps(carver, shape, &spare, sizeof spare);
}

static const EkTable *table_of(EkContext *context, const EkDeviceLayer *job)
{
  return ek_table(context, &job->layer.shape, sizeof job->layer.shape, make_table);
}

static EkTaps moved_taps(EkTaps taps, uintptr_t distance)
{
  taps.spans = (void *)((uintptr_t)taps.spans + distance);
  taps.weights = (void *)((uintptr_t)taps.weights + distance);
  return taps;
}

static void use_table(EkDeviceLayer *job, const EkLayerTaps *table, uintptr_t copy)
{
  job->method = table->method;
  job->x.taps = moved_taps(table->x, copy - (uintptr_t)table);
  job->y.taps = moved_taps(table->y, copy - (uintptr_t)table);
}

/* Sending ====================================================================================== */

static void send_with_kept_tables(EkContext *context, EkScaleArguments *arguments,
                                  EkDeviceLayer *jobs, int count)
{
  for (EkDeviceLayer *job = jobs; job < jobs + count; job++) {
    if (!has_taps(job))
      continue;
    const EkTable *table = table_of(context, job);
    const EkLayerTaps *taps = table ? table->block.data : NULL;
    const uintptr_t copy = ek_cuda_table(context, table, taps ? taps->size : 0);

    if (taps)
      use_table(job, taps, copy);
  }
  if (count <= EK_SCALE_LISTED_LAYERS)
    memcpy(arguments->listed, jobs, count * sizeof *jobs);
  else
    arguments->uploaded = (void *)ek_cuda_upload(context, jobs, count * sizeof *jobs);
}

/* The list, and after it the tables that the kernel cannot make. */
static EkStatus pack(EkContext *context, EkCarver *carver, EkDeviceLayer *jobs, int count)
{
  EkDeviceLayer *list = ek_carve(carver, count * sizeof *jobs);

  for (EkDeviceLayer *job = jobs; job < jobs + count; job++) {
    job->makes_taps = can_make_taps(job);
    if (job->makes_taps || !has_taps(job))
      continue;
    if (!list) {
      make_table(carver, &job->layer.shape);
      continue;
    }
    const EkTable *table = table_of(context, job);
    if (!table)
      return EK_ERROR_MEMORY;

    const EkLayerTaps *taps = table->block.data;
    use_table(job, taps, carver->used);
    memcpy(ek_carve(carver, taps->size), taps, taps->size);
  }
  if (list)
    memcpy(list, jobs, count * sizeof *jobs);
  return EK_OK;
}

static void send_packed(EkContext *context, EkScaleArguments *arguments, EkDeviceLayer *jobs,
                        int count)
{
  EkCarver carver = {0};

  (void)pack(context, &carver, jobs, count);
  carver = (EkCarver){ek_cuda_host_scratch(context, carver.used), 0};
  if (carver.block && pack(context, &carver, jobs, count) == EK_OK)
    arguments->tables = ek_cuda_upload(context, carver.block, carver.used);
  else
    ek_cuda_table(context, NULL, 0); /* which fails the call */
  arguments->uploaded = (void *)arguments->tables;
}

static uint16_t count_tiles(EkTiling tiling)
{
  return (uint16_t)ek_div_up(tiling.end - tiling.start, tiling.size);
}

/* The layers have samples of one size, and they write to one tensor or none does. */
static void launch(EkContext *context, EkDeviceLayer *jobs, int count)
{
  const EkTarget *target = &jobs->layer.target;
  EkScaleArguments arguments = {0};
  int across = 0, down = 0;

  if (count <= EK_SCALE_LISTED_LAYERS || share_few_shapes(jobs, count))
    send_with_kept_tables(context, &arguments, jobs, count);
  else
    send_packed(context, &arguments, jobs, count);
  if (target->takes_values && target->sample_size == 1)
    arguments.values = (void *)ek_cuda_table(
        context, ek_value_table(context, &target->values, target->count), sizeof(EkValueTable));

  for (int i = 0; i < count; i++) {
    arguments.tiles[i] =
        (EkTileCount){count_tiles(jobs[i].x.tiling), count_tiles(jobs[i].y.tiling)};
    across = ek_max(across, arguments.tiles[i].across);
    down = ek_max(down, arguments.tiles[i].down);
  }
  ek_cuda_launch_early(context,
                       (EkLaunch){target->sample_size == 1 ? "ek_scale_bytes" : "ek_scale_deep",
                                  {across, down, count},
                                  {EK_SCALE_TILE_WIDTH, EK_SCALE_BLOCK_HEIGHT}},
                       &arguments);
}

/* Steps. Failures stick to the call, so their results say nothing. ============================= */

static void finish(EkScaleSteps *steps)
{
  Queue *queue = (Queue *)steps;

  if (queue->n_early)
    launch(steps->context, queue->list, queue->n_early);
  if (queue->n_late)
    launch(steps->context, queue->list + EK_SCALE_MOST_LAYERS - queue->n_late, queue->n_late);
  queue->n_early = queue->n_late = 0;
}

static EkStatus draw(EkScaleSteps *steps, const EkLayer *layer, bool is_early)
{
  Queue *queue = (Queue *)steps;

  if (queue->n_early + queue->n_late == EK_SCALE_MOST_LAYERS)
    finish(steps);
  ek_describe_for_device(
      &queue->list[is_early ? queue->n_early++ : EK_SCALE_MOST_LAYERS - ++queue->n_late], layer);
  return EK_OK;
}

static EkImage reach(EkScaleSteps *steps, const EkImage *image, EkAccess access)
{
  return ek_cuda_image(steps->context, image, access);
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

static void queue_work(EkContext *context, const void *data)
{
  Queue queue = *(const Queue *)data;

  (void)queue.work(&queue.steps, queue.data);
  finish(&queue.steps);
}

EkStatus ek_scale_on_cuda(EkContext *context, EkScaleWork work, const void *data)
{
  const Queue queue = {
      {context, true, reach, allocate, draw, finish, border},
      work,
      data,
      .list = ek_scratch(context, EK_SCRATCH_BANDS, EK_SCALE_MOST_LAYERS, sizeof(EkDeviceLayer))};

  return queue.list ? ek_cuda_run(context, queue_work, &queue) : EK_ERROR_MEMORY;
}
