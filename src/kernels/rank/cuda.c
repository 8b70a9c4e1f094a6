/* The rank filter on CUDA: one launch for all planes. */
#include "cuda_args.h"

#include <string.h>

#include "cuda/device.h"
#include "job.h"

_Static_assert(sizeof(EkRankExtremeArgs) <= 4096, "a kernel's arguments are limited");

static EkRankPlane describe_plane(const EkImage *dst, const EkImage *src, int index,
                                  const EkRankParams *params)
{
  const EkFormat *format = &src->format;
  const EkPlaneLayout layout = ek_plane_layout(format, index);
  const int sample_size = ek_sample_size(format->type);
  EkRankPlane plane = {
      .dst = dst->planes[index],
      .src = src->planes[index],
      .samples = (int)ek_plane_row_size(src, index) / sample_size,
      .height = ek_plane_rows(src, index),
      .n_channels = layout.channels,
      .spare =
          layout.packed_422 && src->width % 2 ? format->components[0].offset + 2 * src->width : -1,
  };
  const uintptr_t addresses =
      (uintptr_t)plane.dst.data | (uintptr_t)plane.src.data | plane.dst.stride | plane.src.stride;
  plane.aligned = addresses % (EK_RANK_CHUNK * sample_size) == 0;

  for (int i = 0; i < layout.channels; i++) {
    const int c = layout.component[i];
    const EkComponent *component = &format->components[c];
    const uint16_t stored = (uint16_t)ek_color_sample(format, &params->border_color, c);
    plane.channels[i] = (EkRankChannel){
        .offset = component->offset,
        .step = component->step,
        .width = ek_shift_up(src->width, component->shift_x),
        .border_value = format->type == EK_SAMPLE_U16_SWAPPED ? __builtin_bswap16(stored) : stored,
        .filtered = params->components >> c & 1,
    };
    plane.filtered |= plane.channels[i].filtered;
  }
  return plane;
}

static void launch_on_tiles(EkContext *context, const char *kernel, const EkRankImages *images,
                            const void *arguments)
{
  EkLaunch launch = {kernel, .block = {EK_RANK_TILE_WIDTH}};
  for (const EkRankPlane *plane = images->planes; plane < images->planes + 4; plane++) {
    launch.grid[0] = ek_max((int)launch.grid[0], ek_div_up(plane->samples, EK_RANK_TILE_WIDTH));
    launch.grid[1] = ek_max((int)launch.grid[1], ek_div_up(plane->height, EK_RANK_TILE_HEIGHT));
    launch.grid[2] += plane->samples > 0;
  }
  ek_cuda_launch(context, launch, arguments);
}

static void launch_network(EkContext *context, const EkRankImages *images, EkNetworkId network)
{
  const EkRankNetworkArgs args = {*images, network};
  const bool light = ek_network_shapes[network].operations <= EK_RANK_LIGHT_OPERATIONS;
  launch_on_tiles(context, light ? "rank_light_network" : "rank_heavy_network", images, &args);
}

/* A run is covered from both ends by the longest power of two that fits. */
static void launch_extreme(EkContext *context, const EkRankImages *images, const EkWindow *window)
{
  EkRankExtremeArgs args = {.images = *images, .maximum = window->rank > 0};
  for (int y = 0; y < ek_window_height(window); y++)
    for (uint64_t row = window->rows[y]; row;) {
      const EkRun run = ek_take_run(&row);
      const int level = 31 - __builtin_clz(run.length);
      args.taps[level][y] |= (1 | UINT64_C(1) << (run.length - (1 << level))) << run.x;
      args.n_levels = ek_max(args.n_levels, level + 1);
    }
  launch_on_tiles(context, "rank_extreme", images, &args);
}

static void launch_bits(EkContext *context, const EkRankImages *images, const EkRankJob *filter)
{
  const EkWindow *window = &filter->window;
  const EkImage *src = filter->src;
  EkRankBitsArgs args = {.images = *images, .rank = window->rank};
  memcpy(args.rows, window->rows, sizeof window->rows);
  for (int c = 0; c < src->format.n_components; c++) {
    args.components[c].plane = src->format.components[c].plane;
    args.components[c].channel = src->format.components[c].offset;
  }

  const bool small = ek_max(ek_window_width(window), ek_window_height(window)) <= 32;
  const EkLaunch launch = {small ? "rank_bits_small" : "rank_bits_large",
                           .grid = {ek_div_up(src->width, EK_RANK_SQUARE),
                                    ek_div_up(src->height, EK_RANK_SQUARE),
                                    src->format.n_components},
                           .block = {EK_RANK_SQUARE, EK_RANK_SQUARE_WARPS}};
  ek_cuda_launch(context, launch, &args);
}

static void queue_filter(EkContext *context, const void *data)
{
  const EkRankJob *filter = data;
  const EkWindow *window = &filter->window;
  const EkImage src = ek_cuda_image(context, filter->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, filter->dst, EK_ACCESS_WRITE);

  EkRankImages images = {.type = src.format.type,
                         .border_mode = filter->params->border_mode,
                         .radius_x = window->radius_x,
                         .radius_y = window->radius_y};
  for (int plane = 0; plane < ek_plane_count(&src.format); plane++)
    images.planes[plane] = describe_plane(&dst, &src, plane, filter->params);

  if (window->network != EK_NETWORK_NONE)
    launch_network(context, &images, window->network);
  else if (ek_window_wants_extreme(window))
    launch_extreme(context, &images, window);
  else
    launch_bits(context, &images, filter);
}

EkStatus ek_rank_filter_cuda(EkContext *context, const EkRankJob *filter)
{
  return ek_cuda_run(context, queue_filter, filter);
}
