/* A border job on the CPU: bands of rows, each row written from left to right by a plan. */
#include "border.h"
#include "plan.h"

typedef struct {
  const EkBorderJob *job;
  const EkBorderRows *kernels;
  int n_bands;
  size_t pitch;       /* of the scratch rows */
  uint8_t *color;     /* a row for each plane */
  uint8_t *luma_rows; /* a row for each band, for packed 4:2:2 */
} Run;

/* Packed 4:2:2 is first written as if luma went with chroma. Outside the range where that is right,
 * luma is then merged in from a row of its own. */
typedef struct {
  EkRowPlan plan;
  EkRange right; /* pixels */
  int width, parity, start;
  uint8_t *row;
} Luma;

static void plan_units(EkRowPlan *plan, const Run *run, EkAxis axis, const EkPlaneLayout *layout)
{
  const int width = ek_shift_up(run->job->dst->width, layout->shift_x);
  const EkRange picture = ek_axis_visible(axis, width);

  ek_plan_init(plan, run->kernels, run->job->params->mode, axis, layout->unit_size);
  ek_plan_range(plan, 0, picture.start);
  ek_plan_range(plan, picture.start, picture.end);
  ek_plan_range(plan, picture.end, width);
}

static EkRange range_of_right_luma(const EkBorderSource *source, EkBorderMode mode, int width)
{
  const bool whole_pairs = source->luma_x.offset == 2 * source->x.offset &&
                           source->luma_x.length == 2 * source->x.length;
  if (whole_pairs && (mode == EK_BORDER_CONSTANT || mode == EK_BORDER_WRAP))
    return (EkRange){0, width};
  return (EkRange){source->straight.start / 2, source->straight.end / 2};
}

static void plan_luma(Luma *luma, const Run *run, const EkBorderSource *source, int band)
{
  const EkImage *dst = run->job->dst;
  const EkBorderMode mode = run->job->params->mode;

  luma->width = dst->width;
  luma->parity = dst->format.components[0].offset;
  luma->start = source->luma_start;
  luma->row = run->luma_rows + band * run->pitch;
  luma->right = range_of_right_luma(source, mode, dst->width);
  ek_plan_init(&luma->plan, run->kernels, mode, source->luma_x, 2);
  ek_plan_range(&luma->plan, 0, luma->right.start);
  ek_plan_range(&luma->plan, luma->right.end, dst->width);
}

static void write_packed_row(const EkRowPlan *units, const Luma *luma, uint8_t *dst,
                             const uint8_t *src, const uint8_t *color)
{
  const size_t start = (size_t)luma->right.start * 2, end = (size_t)luma->right.end * 2;
  const size_t size = (size_t)luma->width * 2;

  /* Luma comes first: in place, the units can overwrite the picture's last Y. */
  ek_plan_run(&luma->plan, luma->row, src + luma->start, color);
  ek_plan_run(units, dst, src, color);
  if (start > 0)
    units->kernels->merge(dst, luma->row, start, luma->parity);
  if (end < size)
    units->kernels->merge(dst + end, luma->row + end, size - end, luma->parity);
  if (luma->width % 2)
    dst[size + luma->parity] = dst[size + luma->parity - 2];
}

/* Writes some of a slot's rows, which count from the slot's top. */
static void write_slot(const Run *run, int band, int plane, int slot, EkRange rows)
{
  const EkBorderJob *job = run->job;
  const EkPlaneLayout layout = ek_plane_layout(&job->dst->format, plane);
  const EkBorderSource source = ek_border_source(job, slot, plane);
  const size_t row_size = ek_plane_row_size(job->dst, plane);
  const int top = slot * (ek_plane_rows(job->dst, plane) / job->count);
  const uint8_t *color = run->color + plane * run->pitch;
  EkRowPlan units;
  Luma luma;

  if (source.x.length) {
    plan_units(&units, run, source.x, &layout);
    if (layout.packed_422)
      plan_luma(&luma, run, &source, band);
  }
  for (int y = rows.start; y < rows.end; y++) {
    uint8_t *dst = ek_row(&job->dst->planes[plane], top + y);
    const int source_y = ek_axis_index(source.y, y, job->params->mode);
    if (source_y < 0)
      run->kernels->copy(dst, color, row_size);
    else if (layout.packed_422)
      write_packed_row(&units, &luma, dst, ek_row(&source.plane, source_y), color);
    else
      ek_plan_run(&units, dst, ek_row(&source.plane, source_y), color);
  }
}

static void write_band(void *data, int band)
{
  const Run *run = data;
  const EkImage *dst = run->job->dst;

  for (int plane = 0; plane < ek_plane_count(&dst->format); plane++) {
    const int rows = ek_plane_rows(dst, plane), slot_rows = rows / run->job->count;
    const int start = ek_band_start(band, run->n_bands, rows);
    const int end = ek_band_start(band + 1, run->n_bands, rows);
    for (int slot = start / slot_rows; slot * slot_rows < end; slot++) {
      const EkAxis in_slot = {start - slot * slot_rows, end - start};
      write_slot(run, band, plane, slot, ek_axis_visible(in_slot, slot_rows));
    }
  }
}

static int count_bands(const EkContext *context, const EkBorderJob *job)
{
  const EkImage *dst = job->dst;
  size_t work = 0;
  for (int plane = 0; plane < ek_plane_count(&dst->format); plane++)
    work += ek_plane_row_size(dst, plane) * ek_plane_rows(dst, plane);
  if (job->slots)
    return ek_band_count(context, dst->height, work);

  /* Packed 4:2:2 rewrites bytes at the picture's edge that another band could be reading. */
  if (ek_plane_layout(&dst->format, 0).packed_422)
    return 1;
  const double kept = (double)job->valid.width * job->valid.height * job->count /
                      ((double)dst->width * dst->height);
  return ek_band_count(context, dst->height, (size_t)((double)work * (1 - kept)));
}

EkStatus ek_border_on_cpu(EkContext *context, const EkBorderJob *job)
{
  const EkFormat *format = &job->dst->format;
  const int n_planes = ek_plane_count(format);
  Run run = {job, EK_ROWS(ek_border_rows, context->isa), .n_bands = count_bands(context, job)};

  for (int plane = 0; plane < n_planes; plane++) {
    const size_t pitch = ek_round_up(ek_plane_row_size(job->dst, plane), EK_ALIGN);
    run.pitch = pitch > run.pitch ? pitch : run.pitch;
  }
  const int n_luma_rows = ek_plane_layout(format, 0).packed_422 ? run.n_bands : 0;
  run.color = ek_scratch(context, EK_SCRATCH_FRAME, (n_planes + n_luma_rows) * run.pitch);
  if (!run.color)
    return EK_ERROR_MEMORY;
  run.luma_rows = run.color + n_planes * run.pitch;

  for (int plane = 0; plane < n_planes; plane++) {
    uint8_t unit[EK_MAX_UNIT];
    ek_color_unit(unit, format, plane, &job->params->color);
    run.kernels->spread[ek_plane_layout(format, plane).unit_size](
        run.color + plane * run.pitch, unit, ek_plane_row_size(job->dst, plane));
  }
  ek_run_bands(context, run.n_bands, write_band, &run);
  return EK_OK;
}
