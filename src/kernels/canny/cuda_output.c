/* Launches the kernels that write Canny's destination. */
#include "cuda_steps.h"
#include "paint.h"
#include "pixels/weights.h"

/* Cuts the start of the CPU's pattern into words. */
static CannyPaintPlane paint_plane(const EkImage *dst, const EkImage *src, int index,
                                   const EkCannyParams *params)
{
  const EkPlaneLayout layout = ek_plane_layout(&dst->format, index);
  const int period = layout.unit_size % 3 == 0 ? 3 : ek_div_up(layout.unit_size, 4);
  CannyPaintPlane plane = {
      .to = dst->planes[index],
      .source = src ? src->planes[index] : (EkPlane){0},
      .row_size = (int)ek_plane_row_size(dst, index),
      .span_size = (PAINT_WIDTH >> layout.shift_x) * layout.unit_size,
      .rows = ek_plane_rows(dst, index),
      .shift_x = layout.shift_x,
      .shift_y = layout.shift_y,
      .period = period,
      .pixels = 4 * period / layout.unit_size << layout.shift_x,
      .spare_luma = ek_has_spare_luma(dst) ? dst->format.components[0].offset + 2 : 0,
  };

  EkPaint paint;
  ek_paint_init(&paint, &dst->format, index, ek_edge_brush(params), EK_ISA_SCALAR);
  for (int i = 0; i < 4 * period; i++) {
    CannyStroke *stroke = &plane.strokes[i / 4];
    stroke->covered[i % 4] = (uint16_t)(paint.bits[i] << 8 * paint.index[i]);
    stroke->on |= (uint32_t)paint.on[i] << i % 4 * 8;
    stroke->off |= (uint32_t)paint.off[i] << i % 4 * 8;
    stroke->keep_on |= (uint32_t)paint.keep_on[i] << i % 4 * 8;
    stroke->keep_off |= (uint32_t)paint.keep_off[i] << i % 4 * 8;
  }
  return plane;
}

static bool is_plain(const CannyPaintPlane *plane)
{
  const uintptr_t places = (uintptr_t)plane->to.data | plane->to.stride | plane->row_size |
                           (uintptr_t)plane->source.data | plane->source.stride;
  return plane->span_size == PAINT_WIDTH && plane->shift_x <= 1 && places % 8 == 0;
}

void ek_canny_cuda_paint(EkContext *context, CannyPaintArgs args, const EkCannyJob *job)
{
  const EkImage *dst = job->dst;

  args.n_planes = ek_plane_count(&dst->format);
  args.opacity = job->opacity;
  args.shift = dst->format.shift;
  args.type = dst->format.type;
  for (int p = 0; p < args.n_planes; p++)
    args.planes[p] = paint_plane(dst, ek_output_shows_source(job->params->output) ? job->src : NULL,
                                 p, job->params);
  while (job->opacity == EK_FULL_OPACITY && args.n_plain < args.n_planes &&
         is_plain(&args.planes[args.n_plain]))
    args.n_plain++;
  ek_cuda_launch_early(context, over_cells("ek_canny_paint", dst->width, dst->height), &args);
}

void ek_canny_cuda_show(EkContext *context, CannyRange range, const EkCannyJob *job)
{
  const EkImage *src = job->src;
  const CannyShowArgs args = {*job->dst, *src, range, ek_black_and_white(src),
                              ek_components_read(&src->format)};
  ek_cuda_launch_early(context, over_grid("ek_canny_show", src->width, src->height, 1), &args);
}

void ek_canny_cuda_shade(EkContext *context, const uint16_t *levels, const EkCannyJob *job)
{
  const EkImage *dst = job->dst;
  const EkColor black = ek_level_color(&dst->format, job->params, 0);
  const EkColor white = ek_level_color(&dst->format, job->params, UINT16_MAX);
  const CannyShadeArgs args = {*dst,  levels, job->region,
                               black, white,  dst->width + ek_has_spare_luma(dst)};
  ek_cuda_launch(context, over_grid("ek_canny_shade", args.width, dst->height, 1), &args);
}
