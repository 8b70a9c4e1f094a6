/* The rank filter on CUDA: a launch for each step, over all planes, and one for a difference or a
 * threshold. Two steps have an image between them. */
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

static EkLaunch on_squares(const char *kernel, const EkRankImages *images)
{
  return (EkLaunch){kernel,
                    {ek_div_up(images->width, EK_RANK_SQUARE),
                     ek_div_up(images->height, EK_RANK_SQUARE), images->n_components},
                    {EK_RANK_SQUARE, EK_RANK_SQUARE_WARPS}};
}

static void launch_bits(EkContext *context, const EkRankImages *images, const EkWindow *window,
                        double percentile, int invalid)
{
  const bool small = ek_max(ek_window_width(window), ek_window_height(window)) <= 32;
  EkRankBitsArgs args = {*images, window->rank, invalid, .percentile = percentile};

  memcpy(args.rows, window->rows, sizeof window->rows);
  ek_cuda_launch(context, on_squares(small ? "rank_bits_small" : "rank_bits_large", images), &args);
}

static EkRankImages describe_images(const EkRankJob *filter, const EkImage *dst, const EkImage *src)
{
  EkRankImages images = {.n_components = src->format.n_components,
                         .width = src->width,
                         .height = src->height,
                         .type = src->format.type,
                         .border_mode = filter->params->border_mode,
                         .radius_x = filter->window.radius_x,
                         .radius_y = filter->window.radius_y};

  for (int plane = 0; plane < ek_plane_count(&src->format); plane++)
    images.planes[plane] = describe_plane(dst, src, plane, filter->params);
  for (int c = 0; c < images.n_components; c++) {
    images.components[c].plane = src->format.components[c].plane;
    images.components[c].channel = src->format.components[c].offset;
  }
  return images;
}

static void launch_step(EkContext *context, const EkRankJob *filter, const EkImage *dst,
                        const EkImage *src, const EkRankSteps *steps, int step)
{
  const double percentile = steps->percentiles[step];
  const int invalid = steps->invalid;
  const EkRankImages images = describe_images(filter, dst, src);
  const EkWindow window =
      ek_window_for(ek_rank_step_window(filter, steps, step), percentile, invalid >= 0);

  if (window.network != EK_NETWORK_NONE && !window.holes &&
      window.radius_x <= EK_SMALL_NETWORK_RADIUS)
    launch_network(context, &images, window.network);
  else if (ek_window_wants_extreme(&window))
    launch_extreme(context, &images, &window);
  else
    launch_bits(context, &images, &window, percentile, invalid);
}

static void queue_filter(EkContext *context, const void *data)
{
  const EkRankJob *filter = data;
  const EkRankSteps steps = ek_rank_steps(filter);
  const EkImage src = ek_cuda_image(context, filter->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, filter->dst, EK_ACCESS_WRITE);
  const bool chained = steps.difference != EK_DIFFERENCE_LESS_FIRST;
  EkImage between = src;

  if (steps.count == 2) {
    ek_image_pack(&between, ek_cuda_scratch(context, ek_image_pack(&between, 0, 256)), 256);
    launch_step(context, filter, &between, &src, &steps, 0);
  }
  launch_step(context, filter, &dst, chained ? &between : &src, &steps, steps.count - 1);
  if (!steps.difference && !steps.threshold && !filter->params->neutral)
    return;

  EkRankFinishArgs args = {describe_images(filter, &dst, &src),
                           .from_other = steps.difference == EK_DIFFERENCE_FROM_SOURCE,
                           .levels = steps.levels,
                           .threshold = steps.threshold,
                           .invalid = steps.invalid,
                           .neutral = filter->params->neutral,
                           .middle = ek_rank_neutral(&src.format).u[0] << src.format.shift};
  if (steps.difference)
    memcpy(args.others, chained ? src.planes : between.planes, sizeof args.others);
  ek_cuda_launch(context, on_squares("rank_finish", &args.images), &args);
}

EkStatus ek_rank_filter_cuda(EkContext *context, const EkRankJob *filter)
{
  return ek_cuda_run(context, queue_filter, filter);
}
