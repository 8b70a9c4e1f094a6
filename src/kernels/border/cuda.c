/* A border job on CUDA: one launch for all planes and slots. */
#include "cuda_args.h"

#include <limits.h>

#include "cuda/device.h"
#include "job.h"

_Static_assert(sizeof(EkBorderArguments) <= 4096, "the limit of a kernel's arguments");

/* Describes a plane, and grows the grid to cover it. */
static void add_plane(EkBorderPlane *plane, EkLaunch *launch, const EkBorderJob *job, int index)
{
  const EkImage *dst = job->dst;
  plane->dst = dst->planes[index];
  plane->row_size = (int)ek_plane_row_size(dst, index);
  plane->rows = ek_plane_rows(dst, index) / job->count;
  plane->unit = ek_plane_layout(&dst->format, index).unit_size;
  plane->first_block = (int)launch->grid[1];

  uint8_t *color = (uint8_t *)plane->color;
  ek_color_unit(color, &dst->format, index, &job->params->color);
  for (size_t i = plane->unit; i < sizeof plane->color; i++)
    color[i] = color[i - plane->unit];

  const bool aligned = ((uintptr_t)plane->dst.data | plane->dst.stride) % EK_BORDER_CHUNK == 0;
  const int chunks = ek_div_up(plane->row_size, EK_BORDER_CHUNK) + !aligned;
  launch->grid[0] = ek_max((int)launch->grid[0], ek_div_up(chunks, EK_BORDER_BLOCK_WIDTH));
  launch->grid[1] +=
      ek_div_up(plane->rows, EK_BORDER_TILE_ROWS) * (EK_BORDER_ROW_STEP / EK_BORDER_BLOCK_HEIGHT);
}

static void list_sources(EkContext *context, EkBorderSource *sources, const EkBorderJob *job)
{
  const int n_planes = ek_plane_count(&job->dst->format);
  for (int slot = 0; slot < job->count; slot++, sources += n_planes) {
    for (int plane = 0; plane < n_planes; plane++)
      sources[plane] = ek_border_source(job, slot, plane);
    if (!job->slots || !job->slots[slot].source)
      continue;
    const EkImage src = ek_cuda_image(context, job->slots[slot].source, EK_ACCESS_READ);
    for (int plane = 0; plane < n_planes; plane++)
      sources[plane].plane = src.planes[plane];
  }
}

void ek_border_queue(EkContext *context, const void *data)
{
  const EkBorderJob *job = data;
  const EkFormat *format = &job->dst->format;
  EkBorderArguments arguments = {
      .mode = job->params->mode,
      .width = job->dst->width,
      .luma_parity = ek_plane_layout(format, 0).packed_422 ? format->components[0].offset : -1,
      .n_planes = ek_plane_count(format),
  };
  const size_t sources_size = sizeof(EkBorderSource) * job->count * arguments.n_planes;
  EkBorderSource *sources = sources_size <= sizeof arguments.sources
                                ? arguments.sources
                                : ek_cuda_host_scratch(context, sources_size);
  if (!sources)
    return;

  const EkImage dst =
      ek_cuda_image(context, job->dst, job->slots ? EK_ACCESS_WRITE : EK_ACCESS_UPDATE);
  EkBorderJob on_device = *job;
  on_device.dst = &dst;

  list_sources(context, sources, &on_device);
  if (sources != arguments.sources)
    arguments.uploaded_sources = (void *)ek_cuda_upload(context, sources, sources_size);

  EkLaunch launch = {
      "ek_border", {0, 0, job->count}, {EK_BORDER_BLOCK_WIDTH, EK_BORDER_BLOCK_HEIGHT}};
  for (int plane = 0; plane < EK_COUNT(arguments.planes); plane++)
    if (plane < arguments.n_planes)
      add_plane(&arguments.planes[plane], &launch, &on_device, plane);
    else
      arguments.planes[plane].first_block = INT_MAX;
  ek_cuda_launch(context, launch, &arguments);
}

EkStatus ek_border_on_cuda(EkContext *context, const EkBorderJob *job)
{
  return ek_cuda_run(context, ek_border_queue, job);
}
