#include "lines.h"

#include <string.h>

#include "arithmetic.h"

/* The plan ===================================================================================== */

/* A mosaic's columns are chosen from its demosaiced rows. */
static EkReading reading_of_columns(const EkReading *reading)
{
  return reading->mosaic.width ? ek_demosaiced_reading(reading) : *reading;
}

/* A filter reads all pixels that its taps cover; the other methods read one or two for each result.
 */
static void choose_columns(EkScalePlan *plan, int32_t *columns)
{
  const EkLayerShape *shape = &plan->taps.shape;
  const EkTaps *taps = &plan->taps.x;
  const bool reads_all = plan->taps.method >= EK_SCALE_FILTER;
  const int n_taps = plan->taps.method == EK_SCALE_BLEND ? 2 : 1, last = shape->x.source - 1;
  const int count = reads_all ? taps->end - taps->first : shape->x.count;

  for (int tap = 0; tap < n_taps; tap++)
    for (int i = 0; i < count; i++)
      columns[i * n_taps + tap] =
          reads_all ? taps->first + i : ek_min(taps->spans[i].first + tap, last);
  const EkReading reading = reading_of_columns(&shape->reading);
  ek_choose_columns(&plan->columns, &reading, columns, count, n_taps);
}

/* A signed byte holds 127 at most, so the weight 2048 is 127 * 16 + 16. */
static void split_blend_weights(const EkScalePlan *plan)
{
  uint8_t *high = plan->high, *low = plan->low;

  for (int i = 0; i < plan->taps.shape.x.count; i++) {
    const EkTapPair *pair = ek_tap_pairs(&plan->taps.x, i);
    const int weights[2] = {ek_tap_weight(pair, 0), ek_tap_weight(pair, 1)};

    for (int place = 0; place < 2 * plan->line_channels; place++, high++) {
      *high = (uint8_t)ek_min(weights[place % 2] / 16, 127);
      *low++ = (uint8_t)(weights[place % 2] - 16 * *high);
    }
  }
}

/* While measuring, the plan is `spare`. */
static EkScalePlan *carve_plan(EkCarver *carver, const EkLayerShape *shape, EkScalePlan *spare)
{
  const EkReading *reading = &shape->reading;
  EkScalePlan *plan = (EkScalePlan *)ek_carve_taps(carver, shape, spare, sizeof *spare);

  plan->n_lines = reading->interleaved ? 1 : reading->n_channels;
  plan->line_channels = reading->interleaved ? reading->n_channels : 1;
  plan->columns = (EkColumns){0};
  memset(plan->quads, 0, sizeof plan->quads);
  if (ek_filters_in_place(shape))
    return plan;

  const int most = shape->method >= EK_SCALE_FILTER  ? shape->x.source
                   : shape->method == EK_SCALE_BLEND ? 2 * shape->x.count
                                                     : shape->x.count;
  int32_t *columns = ek_carve(carver, most * sizeof *columns);
  plan->high = ek_carve_rows(carver, 1, (size_t)most * plan->line_channels);
  plan->low = ek_carve_rows(carver, 1, (size_t)most * plan->line_channels);
  /* Alpha in blocks is not picked; see ek_lines_read(). */
  const EkReading picked = reading_of_columns(reading);
  plan->columns = ek_carve_columns(carver, &picked, reading->n_inputs - !!shape->alpha_width, most);
  if (reading->mosaic.width)
    plan->mosaic_columns = ek_carve_mosaic_columns(carver, reading);
  if (ek_is_measuring(carver))
    return plan;

  choose_columns(plan, columns);
  if (plan->taps.method == EK_SCALE_BLEND)
    split_blend_weights(plan);
  return plan;
}

void ek_make_scale_plan(EkCarver *carver, const void *key)
{
  EkScalePlan spare;
  carve_plan(carver, key, &spare);
}

void ek_make_scale_plan_with_quads(EkCarver *carver, const void *key)
{
  const EkLayerShape *shape = key;
  EkScalePlan spare, *plan = carve_plan(carver, shape, &spare);

  /* Past this ratio, a quad's results lie too far apart in any layout. */
  const int most_ratio = EK_QUAD_MOST_WINDOWS * EK_QUAD_WINDOW / EK_QUAD_RESULTS;
  if (shape->method != EK_SCALE_FILTER || shape->x.source / most_ratio > shape->x.result)
    return;

  for (int line = 0; line < plan->n_lines; line++) {
    const EkLineLayout layout = ek_line_layout(plan, line), first = ek_line_layout(plan, 0);

    plan->quads[line] =
        line > 0 && memcmp(&layout, &first, sizeof layout) == 0
            ? plan->quads[0]
            : ek_carve_quads(carver, &plan->taps.x, shape->x.count, plan->line_channels, &layout);
  }
}

EkLineLayout ek_line_layout(const EkScalePlan *plan, int line)
{
  if (!ek_filters_in_place(&plan->taps.shape))
    return (EkLineLayout){
        plan->taps.x.first, plan->line_channels, plan->columns.count, {0, 1, 2, 3}};

  const EkSampleLayout *inputs = &plan->taps.shape.reading.inputs[line];
  EkLineLayout layout = {.step = inputs->step, .size = inputs->row_size};
  for (int c = 0; c < plan->line_channels; c++)
    layout.offsets[c] = inputs[c].offset;
  return layout;
}

void ek_lines_init(EkLines *lines, EkCarver *carver, const EkLayer *layer, const EkScalePlan *plan,
                   const EkScaleRows *kernels, EkIsa isa)
{
  const EkLayerShape *shape = &layer->shape;
  const EkReading reading = reading_of_columns(&shape->reading);
  const EkPlane *planes = layer->inputs;

  lines->layer = layer;
  lines->plan = plan;
  lines->kernels = kernels;
  lines->read_size = plan->columns.count * layer->target.sample_size;
  lines->written_size = shape->x.count * plan->line_channels * layer->target.sample_size;
  if (shape->reading.mosaic.width) {
    ek_demosaicer_init(&lines->demosaicer, carver, &shape->reading, planes, &plan->mosaic_columns,
                       isa);
    planes = lines->demosaicer.planes;
  }
  ek_reader_for_columns(&lines->reader, carver, &reading, planes, &plan->columns, isa);
  if (shape->maps_tones_last)
    lines->tone_mapper = ek_carve_tone_mapper(carver, shape->x.count);
  ek_writer_init(&lines->writer, carver, &layer->target, layer->left, shape->x.count, isa);
}

void ek_carve_line_rows(EkCarver *carver, const EkLines *lines, uint8_t *rows[4], size_t size)
{
  for (int i = 0; i < 4; i++)
    rows[i] = i < lines->plan->n_lines ? ek_carve_rows(carver, 1, size) : NULL;
}

/* Alpha ======================================================================================== */

static bool is_opaque(const uint8_t *alpha, int count)
{
  uint8_t all = 255;
  for (int x = 0; x < count; x++)
    all &= alpha[x];
  return all == 255;
}

static void weigh(uint8_t *restrict line, const uint8_t *restrict alpha, int neutral, int count)
{
  for (int x = 0; x < count; x++)
    line[x] = (uint8_t)ek_weigh(line[x], alpha[x], neutral);
}

static void unweigh(uint8_t *restrict line, const uint8_t *restrict alpha, int neutral, int count)
{
  for (int x = 0; x < count; x++)
    if (alpha[x] != 255)
      line[x] = (uint8_t)ek_unweigh(line[x], alpha[x], neutral);
}

static void apply_alpha(const EkLayerShape *shape, uint8_t *const lines[4], int count,
                        void (*apply)(uint8_t *, const uint8_t *, int, int))
{
  const int last = shape->reading.n_channels - 1;

  if (shape->weighted && !is_opaque(lines[last], count))
    for (int c = 0; c < last; c++)
      apply(lines[c], lines[last], shape->neutral[c], count);
}

/* Reading and writing ========================================================================== */

void ek_lines_read(EkLines *lines, int y, int ahead, uint8_t *const out[4])
{
  const EkLayerShape *shape = &lines->layer->shape;
  const int count = lines->plan->columns.count;

  if (shape->reading.mosaic.width)
    ek_demosaic_row(&lines->demosaicer, y, ahead);
  ek_read_columns(&lines->reader, y, ahead, out);
  for (int x = 0; shape->alpha_width && x < count; x++)
    out[shape->reading.n_channels - 1][x] =
        (uint8_t)ek_stored_alpha(lines->layer, lines->plan->taps.x.first + x, y);
  apply_alpha(shape, out, count, weigh);
}

static void map_tones(const EkLines *lines, uint8_t *const channels[4])
{
  const int n = lines->plan->n_lines;
  const EkMix mix = ek_levels_to_signal();

  ek_map_tones(&lines->tone_mapper, &lines->reader.kernels, channels, n,
               (const uint8_t *const[]){channels[0], channels[1 % n], channels[2 % n]},
               (EkDepth){.size = 1, .bits = 8}, &mix, true);
}

void ek_lines_write(const EkLines *lines, int y, uint8_t *const in[4])
{
  const EkLayer *layer = lines->layer;

  if (layer->shape.reading.interleaved) {
    ek_write_interleaved_row(&lines->writer, layer->top + y, in[0]);
    return;
  }
  if (layer->shape.method != EK_SCALE_DEEP) /* that has done so before it rounded */
    apply_alpha(&layer->shape, in, layer->shape.x.count, unweigh);
  if (layer->shape.maps_tones_last)
    map_tones(lines, in);
  ek_write_row(&lines->writer, layer->top + y, in);
}
