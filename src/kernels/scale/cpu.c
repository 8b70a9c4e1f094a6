/* A scaling job on the CPU: layer after layer, each in bands of rows. */
#include "core/bands.h"
#include "core/tables.h"
#include "job.h"
#include "lines.h"

/* A filter that shrinks rows by thousands has as many in its ring, so it takes few columns at once.
 */
enum {
  MOST_RING_SIZE = 4 << 20
};

typedef struct {
  const EkLayer *layer;
  const EkScalePlan *plan;
  EkScaleRows kernels;
  EkIsa isa;
  EkBands bands;
} Run;

enum {
  WARP_WORK = 32 /* a result takes about as long as copying so many bytes */
};

static void draw_rows(const Run *run, EkCarver *carver, int start, int end)
{
  static void (*const methods[])(EkCarver *, EkLines *, int, int) = {
      [EK_SCALE_NEAREST] = ek_draw_nearest,
      [EK_SCALE_BLEND] = ek_draw_blended,
      [EK_SCALE_FILTER] = ek_draw_filtered,
      [EK_SCALE_DEEP] = ek_draw_deep,
  };
  EkLines lines;

  if (!run->plan) {
    ek_draw_warped(carver, run->layer, run->isa, start, end);
    return;
  }
  ek_lines_init(&lines, carver, run->layer, run->plan, &run->kernels, run->isa);
  methods[run->plan->taps.method](carver, &lines, start, end);
}

static void draw_band(void *data, int band)
{
  const Run *run = data;
  const int rows = run->layer->shape.y.count;
  EkCarver carver = ek_band_carver(&run->bands, band);

  draw_rows(run, &carver, ek_band_start(band, run->bands.count, rows),
            ek_band_start(band + 1, run->bands.count, rows));
}

/* A tap, or the conversion of a sample, takes about as long as copying a byte or two. */
static double estimate_work(const EkScalePlan *plan)
{
  const EkLayerTaps *taps = &plan->taps;
  const double results = (double)taps->shape.x.count * taps->shape.reading.n_channels;
  const double rows_read =
      taps->method < EK_SCALE_FILTER ? taps->shape.y.count * 2.0 : taps->y.end - taps->y.first;

  return 2 * results * ((taps->x.stride + 1) * rows_read + taps->y.stride * taps->shape.y.count);
}

static EkStatus draw_bands(EkContext *context, Run *run, double work)
{
  EkCarver band = {0};

  run->bands = ek_bands_for(context, run->layer->shape.y.count, work);
  draw_rows(run, &band, 0, 0);
  EK_TRY(ek_bands_reserve(context, &run->bands, band));
  ek_bands_run(context, &run->bands, draw_band, run);
  return EK_OK;
}

static EkStatus draw_columns(EkContext *context, const EkLayer *layer)
{
  const EkScaleRows kernels = ek_scale_rows(context->isa);
  const EkTableMaker make =
      kernels.filter_quads ? ek_make_scale_plan_with_quads : ek_make_scale_plan;
  const EkTable *table = ek_table(context, &layer->shape, sizeof layer->shape, make);
  if (!table)
    return EK_ERROR_MEMORY;

  Run run = {layer, table->block.data, kernels, .isa = context->isa};
  return draw_bands(context, &run, estimate_work(run.plan));
}

static EkStatus draw(EkScaleSteps *steps, const EkLayer *layer, bool is_early)
{
  const EkLayerShape *shape = &layer->shape;
  const int taps = shape->method == EK_SCALE_FILTER ? ek_most_taps(shape, shape->y) : 1;
  const int most = MOST_RING_SIZE / (taps * shape->reading.n_channels);

  if (shape->method == EK_SCALE_WARP)
    return draw_bands(steps->context, &(Run){layer, .isa = steps->context->isa},
                      WARP_WORK * (double)shape->x.count * shape->y.count);
  for (int first = 0; first < shape->x.count; first += most) {
    EkLayer columns = *layer;

    columns.shape.reading.widest_window = ek_pixel_rows(steps->context->isa).widest_window;
    columns.left += first;
    columns.shape.x.start += first;
    columns.shape.x.count = ek_min(most, shape->x.count - first);
    EK_TRY(draw_columns(steps->context, &columns));
  }
  return EK_OK;
}

static EkImage reach(EkScaleSteps *steps, const EkImage *image, EkAccess access)
{
  return *image;
}

static EkStatus allocate(EkScaleSteps *steps, EkImage *image)
{
  void *memory = ek_scratch(steps->context, EK_SCRATCH_IMAGE, 1, ek_image_pack(image, 0, EK_ALIGN));

  ek_image_pack(image, (uintptr_t)memory, EK_ALIGN);
  return memory ? EK_OK : EK_ERROR_MEMORY;
}

static void finish(EkScaleSteps *steps)
{
}

static EkStatus border(EkScaleSteps *steps, const EkBorderJob *job)
{
  return ek_border_on_cpu(steps->context, job);
}

EkStatus ek_scale_on_cpu(EkContext *context, EkScaleWork work, const void *data)
{
  return work(&(EkScaleSteps){context, false, reach, allocate, draw, finish, border}, data);
}
