/* The rank filter on CUDA: a launch for each step, over all planes, and one for a difference or a
 * threshold. Two steps have an image between them. */
#include "cuda_args.h"

#include <string.h>

#include "cuda/device.h"
#include "job.h"

_Static_assert(EK_HOLED_NETWORK_RADIUS <= EK_SMALL_NETWORK_RADIUS, "a tile's rim is too small");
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
      .spare = ek_has_spare_luma(src) ? format->components[0].offset + 2 * src->width : -1,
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

/* The direct kernel takes rows of whole chunks, whose pixels fit into a word and whose border
 * comes from their own ends. Three channels must all be filtered or all be copied. */
static bool suits_direct(const EkRankImages *images, const EkRankPlane *plane)
{
  const int sample_size = ek_sample_size(images->type);
  const uintptr_t sizes = (uintptr_t)plane->dst.data | (uintptr_t)plane->src.data |
                          plane->dst.stride | plane->src.stride | plane->samples * sample_size;
  bool suits = sizes % (4 * EK_RANK_DIRECT_WORDS) == 0 && plane->n_channels * sample_size <= 4 &&
               images->border_mode != EK_BORDER_CONSTANT && images->border_mode != EK_BORDER_WRAP;
  suits &=
      plane->dst.stride == (int)plane->dst.stride && plane->src.stride == (int)plane->src.stride;
  for (int i = 0; i < plane->n_channels; i++)
    suits &= plane->channels[i].step == plane->n_channels &&
             (plane->n_channels != 3 || plane->channels[i].filtered == plane->filtered);
  return suits;
}

/* Selects the bytes that lie a pixel to the left of a word, from the word before and the word
 * itself. A row's first word is given with its second, and the border shows the pixel that lies
 * `skipped` bytes into the row. */
static uint32_t select_left(int pixel, int skipped, bool is_first)
{
  uint32_t selector = 0;
  for (int i = 0; i < 4; i++)
    selector |= (is_first && i < pixel ? (skipped + i) ^ 4 : 4 + i - pixel) << 4 * i;
  return selector;
}

/* The same to the right, from the word itself and the next, or the last but one. */
static uint32_t select_right(int pixel, int skipped, bool is_last)
{
  uint32_t selector = 0;
  for (int i = 0; i < 4; i++)
    selector |= (is_last && i + pixel >= 4 ? (i - skipped) & 7 : i + pixel) << 4 * i;
  return selector;
}

/* `take` has the numbers of a word's bytes as they go into the lanes, and 4 for a zero. */
static EkRankDirectTurn describe_turn(const EkRankPlane *plane, int sample_size, uint32_t take)
{
  EkRankDirectTurn turn = {take, 0x3210};
  for (int place = 0; place < 4; place++) {
    const int byte = (int)(take >> 4 * place & 7);
    if (byte < 4 && plane->channels[byte / sample_size % plane->n_channels].filtered)
      turn.put += (4 + place - byte) << 4 * byte;
  }
  return turn;
}

static EkRankDirectPlane describe_direct(const EkRankImages *images, const EkRankPlane *plane)
{
  const int sample_size = ek_sample_size(images->type), pixel = plane->n_channels * sample_size;
  const int skipped = images->border_mode == EK_BORDER_REFLECT101 ? pixel : 0;
  const uint32_t first_take = images->type == EK_SAMPLE_U8    ? 0x4240
                              : images->type == EK_SAMPLE_U16 ? 0x3210
                                                              : 0x2301;
  return (EkRankDirectPlane){
      .dst = {plane->dst.data, (int)plane->dst.stride},
      .src = {plane->src.data, (int)plane->src.stride},
      .words = plane->samples * sample_size / 4,
      .height = plane->height,
      .row_above = ek_border_index(-1, plane->height, images->border_mode),
      .row_below = ek_border_index(plane->height, plane->height, images->border_mode),
      .to_left = {select_left(pixel, skipped, false), select_left(pixel, skipped, true)},
      .to_right = {select_right(pixel, skipped, false), select_right(pixel, skipped, true)},
      .n_turns = plane->filtered ? 2 / sample_size : 0,
      .turns = {describe_turn(plane, sample_size, first_take),
                describe_turn(plane, sample_size, 0x4341)},
  };
}

/* False if the window or a plane does not suit. */
static bool launch_direct(EkContext *context, const EkRankImages *images, EkNetworkId network)
{
#define KERNEL_NAME(name, ...) [EK_NETWORK_##name] = "rank_direct_" #name,
  static const char *const kernels[EK_NETWORK_NONE] = {EK_3X3_NETWORKS(KERNEL_NAME)};
  if (!kernels[network])
    return false;

  const int block_words = EK_RANK_DIRECT_WIDTH * EK_RANK_DIRECT_WORDS;
  const int block_rows = EK_RANK_DIRECT_HEIGHT * EK_RANK_DIRECT_ROWS;
  EkRankDirectArgs args = {.has_bytes = images->type == EK_SAMPLE_U8};
  EkLaunch launch = {kernels[network], .block = {EK_RANK_DIRECT_WIDTH, EK_RANK_DIRECT_HEIGHT}};
  for (int p = 0; p < 4 && images->planes[p].samples; p++) {
    if (!suits_direct(images, &images->planes[p]))
      return false;
    const EkRankDirectPlane plane = describe_direct(images, &images->planes[p]);
    args.planes[p] = plane;
    launch.grid[0] = ek_max((int)launch.grid[0], ek_div_up(plane.words, block_words));
    launch.grid[1] = ek_max((int)launch.grid[1], ek_div_up(plane.height, block_rows));
    launch.grid[2]++;
  }
  ek_cuda_launch(context, launch, &args);
  return true;
}

static void launch_network(EkContext *context, const EkRankImages *images, EkNetworkId network)
{
  const EkRankNetworkArgs args = {*images, network};
  const bool light = ek_network_shapes[network].operations <= EK_RANK_LIGHT_OPERATIONS;
  if (!launch_direct(context, images, network))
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
                        double percentile)
{
  const bool small = ek_max(ek_window_width(window), ek_window_height(window)) <= 32;
  EkRankBitsArgs args = {*images, window->rank, .percentile = percentile};

  memcpy(args.rows, window->rows, sizeof window->rows);
  ek_cuda_launch(context, on_squares(small ? "rank_bits_small" : "rank_bits_large", images), &args);
}

static EkRankImages describe_images(const EkRankJob *filter, const EkImage *dst, const EkImage *src,
                                    int invalid)
{
  EkRankImages images = {.n_components = src->format.n_components,
                         .width = src->width,
                         .height = src->height,
                         .type = src->format.type,
                         .border_mode = filter->params->border_mode,
                         .radius_x = filter->window.radius_x,
                         .radius_y = filter->window.radius_y,
                         .invalid = invalid};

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
  const EkRankImages images = describe_images(filter, dst, src, invalid);
  const EkWindow window =
      ek_window_for(ek_rank_step_window(filter, steps, step), percentile, invalid >= 0);

  if (window.network != EK_NETWORK_NONE &&
      ek_network_shapes[window.network].operations <= EK_RANK_MOST_OPERATIONS)
    launch_network(context, &images, window.network);
  else if (ek_window_wants_extreme(&window) || percentile == 0 || percentile == 100)
    launch_extreme(context, &images, &window);
  else
    launch_bits(context, &images, &window, percentile);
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

  EkRankFinishArgs args = {describe_images(filter, &dst, &src, steps.invalid),
                           .from_other = steps.difference == EK_DIFFERENCE_FROM_SOURCE,
                           .levels = steps.levels,
                           .threshold = steps.threshold,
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
