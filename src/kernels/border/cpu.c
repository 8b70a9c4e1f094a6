/* A border job on the CPU: bands of rows, each row written from left to right by a plan. */
#include "core/bands.h"
#include "job.h"
#include "plan.h"

/* Enough to hide a call's cost, and few enough to stay in the cache from span to span. */
enum {
  ROWS_AT_ONCE = 16
};

typedef struct {
  const EkBorderJob *job;
  const EkBorderRows *kernels;
  EkBands bands;
  EkPlane colors[4]; /* a row of each plane, with a stride of 0 */
} Run;

/* Packed 4:2:2 is first written as if luma went with chroma. Outside the range where that is right,
 * luma is then merged in from a row of its own. */
typedef struct {
  EkRowPlan plan;
  EkExtent right; /* pixels */
  int width, parity, start;
  EkPlane rows;
  EkPackedKernel together; /* saves that detour, if not NULL */
} Luma;

/* The picture is written first, since that brings what the sides read into the cache. */
typedef struct {
  EkRowPlan picture, sides;
} Units;

static void plan_units(Units *units, const Run *run, EkAxis axis, const EkPlaneLayout *layout)
{
  const int width = ek_shift_up(run->job->dst->width, layout->shift_x);
  const EkExtent picture = ek_axis_visible(axis, width);

  ek_plan_init(&units->picture, run->kernels, run->job->params->mode, axis, layout->unit_size);
  ek_plan_range(&units->picture, picture.start, picture.end);
  ek_plan_init(&units->sides, run->kernels, run->job->params->mode, axis, layout->unit_size);
  ek_plan_range(&units->sides, 0, picture.start);
  ek_plan_range(&units->sides, picture.end, width);
}

static EkExtent range_of_right_luma(const EkBorderSource *source, EkBorderMode mode, int width)
{
  const bool whole_pairs = source->luma_x.offset == 2 * source->x.offset &&
                           source->luma_x.length == 2 * source->x.length;
  if (whole_pairs && (mode == EK_BORDER_CONSTANT || mode == EK_BORDER_WRAP))
    return (EkExtent){0, width};
  return (EkExtent){source->straight.start / 2, source->straight.end / 2};
}

/* Scratch rows for the luma of packed 4:2:2. */
static EkPlane carve_luma_rows(EkCarver *carver, const EkImage *dst)
{
  const size_t size = ek_plane_row_size(dst, 0);
  const int count = ek_plane_layout(&dst->format, 0).packed_422 ? ROWS_AT_ONCE : 0;
  return (EkPlane){ek_carve_rows(carver, count, size), ek_padded_pitch(size)};
}

static void plan_luma(Luma *luma, const Run *run, const EkBorderSource *source, int band)
{
  const EkImage *dst = run->job->dst;
  const EkBorderMode mode = run->job->params->mode;
  EkCarver carver = ek_band_carver(&run->bands, band);

  luma->width = dst->width;
  luma->parity = dst->format.components[0].offset;
  luma->start = source->luma_start;
  luma->rows = carve_luma_rows(&carver, dst);
  luma->right = range_of_right_luma(source, mode, dst->width);
  ek_plan_init(&luma->plan, run->kernels, mode, source->luma_x, 2);
  ek_plan_range(&luma->plan, 0, luma->right.start);
  ek_plan_range(&luma->plan, luma->right.end, dst->width);
}

/* The kernel that writes luma and chroma at once, if both are mirrored or both repeated over the
 * same bytes, as they usually are. */
static EkPackedKernel find_packed_kernel(const EkRowPlan *units, const Luma *luma)
{
  const EkBorderRows *kernels = units->kernels;
  const bool repeated = units->mode == EK_BORDER_REPLICATE;
  const EkSpanKernel *by_unit = repeated ? kernels->spread : kernels->mirror;

  bool together = units->n_spans == luma->plan.n_spans && luma->width % 2 == 0;
  for (int i = 0; together && i < units->n_spans; i++) {
    const EkSpan *pairs = &units->spans[i], *pixels = &luma->plan.spans[i];
    together = pairs->kernel == by_unit[4] && pixels->kernel == by_unit[2] &&
               pairs->to == pixels->to && pairs->size == pixels->size;
  }
  return !together ? NULL : repeated ? kernels->spread_422 : kernels->mirror_422;
}

static void write_sides_together(const EkRowPlan *units, const Luma *luma, EkPlane dst, EkPlane src,
                                 int rows)
{
  for (int i = 0; i < units->n_spans; i++) {
    const EkSpan *span = &units->spans[i];
    luma->together(ek_plane_from(dst, span->to), ek_plane_from(src, span->from),
                   ek_plane_from(src, luma->start + luma->plan.spans[i].from), span->size,
                   luma->parity, rows);
  }
}

static void write_packed_sides(const EkRowPlan *units, const Luma *luma, EkPlane dst, EkPlane src,
                               EkPlane color, int rows)
{
  const size_t start = (size_t)luma->right.start * 2, end = (size_t)luma->right.end * 2;
  const size_t size = (size_t)luma->width * 2;
  const EkSpanKernel merge = units->kernels->merge[luma->parity];

  /* Luma comes first: in place, the units can overwrite the picture's last Y. */
  ek_plan_run(&luma->plan, luma->rows, ek_plane_from(src, luma->start), color, rows);
  ek_plan_run(units, dst, src, color, rows);
  if (start > 0)
    merge(dst, luma->rows, start, rows);
  if (end < size)
    merge(ek_plane_from(dst, end), ek_plane_from(luma->rows, end), size - end, rows);
  for (int y = 0; y < rows; y++)
    ek_fill_spare_luma(ek_row(&dst, y), luma->width, luma->parity);
}

/* How many rows from y on, up to `end`, read source rows that are evenly `step` apart. The
 * picture's own rows never go with the border's, since in place they are not copied. */
static int count_even_rows(EkAxis axis, EkBorderMode mode, int y, int end, int *step)
{
  const int first = ek_axis_index(axis, y, mode);
  const int picture_end = axis.offset + axis.length;
  const int part_end = y < axis.offset ? axis.offset : y < picture_end ? picture_end : end;
  const int most = ek_min(ROWS_AT_ONCE, ek_min(end, part_end) - y);
  int count = y >= axis.offset && y < picture_end ? most : 1;

  *step = ek_axis_index(axis, y + 1, mode) - first;
  while (count < most && ek_axis_index(axis, y + count, mode) == first + count * *step)
    count++;
  return count;
}

/* Writes some of a slot's rows, which count from the slot's top. */
static void write_slot(const Run *run, int band, int plane, int slot, EkExtent rows)
{
  const EkBorderJob *job = run->job;
  const EkPlaneLayout layout = ek_plane_layout(&job->dst->format, plane);
  const EkBorderSource source = ek_border_source(job, slot, plane);
  const size_t row_size = ek_plane_row_size(job->dst, plane);
  const int top = slot * (ek_plane_rows(job->dst, plane) / job->count);
  const EkPlane color = run->colors[plane];
  Units units;
  Luma luma;

  if (source.x.length) {
    plan_units(&units, run, source.x, &layout);
    if (layout.packed_422) {
      plan_luma(&luma, run, &source, band);
      luma.together = find_packed_kernel(&units.sides, &luma);
    }
  }
  for (int y = rows.start, count, step; y < rows.end; y += count) {
    const EkPlane *to = &job->dst->planes[plane];
    const EkPlane dst = {ek_row(to, top + y), to->stride};
    const int source_y = ek_axis_index(source.y, y, job->params->mode);

    count = count_even_rows(source.y, job->params->mode, y, rows.end, &step);
    if (source_y < 0) {
      run->kernels->copy(dst, color, row_size, count);
      continue;
    }
    const EkPlane src = {ek_row(&source.plane, source_y), step * source.plane.stride};
    ek_plan_run(&units.picture, dst, src, color, count);
    if (layout.packed_422 && luma.together)
      write_sides_together(&units.sides, &luma, dst, src, count);
    else if (layout.packed_422)
      write_packed_sides(&units.sides, &luma, dst, src, color, count);
    else
      ek_plan_run(&units.sides, dst, src, color, count);
  }
}

static void write_band(void *data, int band)
{
  const Run *run = data;
  const EkImage *dst = run->job->dst;

  for (int plane = 0; plane < ek_plane_count(&dst->format); plane++) {
    const int rows = ek_plane_rows(dst, plane), slot_rows = rows / run->job->count;
    const int start = ek_band_start(band, run->bands.count, rows);
    const int end = ek_band_start(band + 1, run->bands.count, rows);
    for (int slot = start / slot_rows; slot * slot_rows < end; slot++) {
      const EkAxis in_slot = {start - slot * slot_rows, end - start};
      write_slot(run, band, plane, slot, ek_axis_visible(in_slot, slot_rows));
    }
  }
}

static EkBands choose_bands(const EkContext *context, const EkBorderJob *job)
{
  const EkImage *dst = job->dst;
  double work = 0;
  for (int plane = 0; plane < ek_plane_count(&dst->format); plane++)
    work += (double)ek_plane_row_size(dst, plane) * ek_plane_rows(dst, plane);
  if (job->slots)
    return ek_bands_for(context, dst->height, work);

  /* Packed 4:2:2 rewrites bytes at the picture's edge that another band could be reading. */
  if (ek_plane_layout(&dst->format, 0).packed_422)
    return (EkBands){.count = 1};
  const double kept = (double)job->valid.width * job->valid.height * job->count /
                      ((double)dst->width * dst->height);
  return ek_bands_for(context, dst->height, work * (1 - kept));
}

static void carve_colors(Run *run, EkCarver *carver)
{
  const EkImage *dst = run->job->dst;

  for (int plane = 0; plane < ek_plane_count(&dst->format); plane++) {
    const size_t size = ek_plane_row_size(dst, plane);
    uint8_t unit[EK_MAX_UNIT];

    run->colors[plane] = (EkPlane){ek_carve(carver, size), 0};
    if (ek_is_measuring(carver))
      continue;
    ek_color_unit(unit, &dst->format, plane, &run->job->params->color);
    run->kernels->spread[ek_plane_layout(&dst->format, plane).unit_size](
        run->colors[plane], (EkPlane){unit, 0}, size, 1);
  }
}

EkStatus ek_border_on_cpu(EkContext *context, const EkBorderJob *job)
{
  const EkBorderRows kernels = ek_border_rows(context->isa);
  Run run = {job, &kernels, .bands = choose_bands(context, job)};
  EkCarver shared = {0}, band = {0};

  carve_colors(&run, &shared);
  carve_luma_rows(&band, job->dst);
  EK_TRY(ek_frame_reserve(context, &shared));
  EK_TRY(ek_bands_reserve(context, &run.bands, band));
  carve_colors(&run, &shared);
  ek_bands_run(context, &run.bands, write_band, &run);
  return EK_OK;
}
