/* What the host's files for Canny on CUDA share. Here a job's images are on the device. */
#pragma once

#include "cuda/device.h"
#include "cuda_args.h"
#include "job.h"

enum {
  BLOCK_ROWS = CANNY_THREADS / 32
};

static inline void *scratch(EkContext *context, size_t size)
{
  return (void *)ek_cuda_scratch(context, size); /* NOLINT(performance-no-int-to-ptr) */
}

/* A thread for each of `columns` by `rows` places. */
static inline EkLaunch over_grid(const char *kernel, int columns, int rows, int layers)
{
  return (EkLaunch){
      kernel, {ek_div_up(columns, 32), ek_div_up(rows, BLOCK_ROWS), layers}, {32, BLOCK_ROWS}};
}

static inline EkLaunch over_tiles(const char *kernel, int width, int height)
{
  return (EkLaunch){
      kernel, {ek_div_up(width, TILE_WIDTH), ek_div_up(height, TILE_HEIGHT)}, {CANNY_THREADS}};
}

static inline EkLaunch over_cells(const char *kernel, int width, int height)
{
  return over_grid(kernel, ek_div_up(width, 8), ek_div_up(height, 2), 1);
}

static inline CannyCells cells_new(EkContext *context, int width, int height)
{
  const int pitch = ek_div_up(width, TILE_WIDTH) * TILE_COLUMNS;
  const size_t count = (size_t)pitch * ek_div_up(height, TILE_HEIGHT) * TILE_ROWS;
  return (CannyCells){scratch(context, count), scratch(context, (1 + count) * sizeof(uint32_t)),
                      pitch};
}

static inline void join_tiles(EkContext *context, const CannyCells *cells, int width, int height)
{
  ek_cuda_launch_early(context, over_tiles("ek_canny_join_tiles", width, height), cells);
}

static inline bool is_awaited(const EkCannyJob *job)
{
  const EkCannyParams *params = job->params;
  return job->count_edges || params->range_used || params->sharpness;
}

static inline void download_result(EkContext *context, EkCannyResult *result,
                                   const CannyState *state)
{
  ek_cuda_download(context, result, (uintptr_t)state, sizeof *result);
}

/* Goes from the source to traced cells, and to levels if the output has those. The region must not
 * be empty. */
CannyDetectArgs ek_canny_cuda_find(EkContext *context, const EkCannyJob *job);

/* Writes the source to the destination, through the range. */
void ek_canny_cuda_show(EkContext *context, CannyRange range, const EkCannyJob *job);

/* `args` says where the edges come from. */
void ek_canny_cuda_paint(EkContext *context, CannyPaintArgs args, const EkCannyJob *job);

void ek_canny_cuda_shade(EkContext *context, const uint16_t *levels, const EkCannyJob *job);
