/* The two ends of a layer on the CPU. A line is a padded row of one channel or, if the layer is
 * interleaved, of all. A line that is read holds what the method needs of a source row: the sample
 * or the two samples of each result, or all that a filter reads. */
#pragma once

#include "core/image.h"
#include "pixels/demosaicer.h"
#include "pixels/writer.h"
#include "rows.h"

/* A layer's table. */
typedef struct EkScalePlan {
  EkLayerTaps taps;
  int n_lines, line_channels;
  EkColumns columns, mosaic_columns;
  uint8_t *high, *low; /* for blend_across() */
  EkQuads quads[4];    /* for filter_quads(), by line */
} EkScalePlan;

void ek_make_scale_plan(EkCarver *carver, const void *key);
/* The same, for kernels that have filter_quads(). */
void ek_make_scale_plan_with_quads(EkCarver *carver, const void *key);

/* Of the rows that a filter reads for a line. */
EkLineLayout ek_line_layout(const EkScalePlan *plan, int line);

/* Whether upright rows are the source's own. */
static inline bool ek_reads_stored_rows(const EkReading *reading)
{
  return !ek_is_turned(reading->turn) && !reading->mosaic.width;
}

/* A filter then reads the source itself, and no lines. */
static inline bool ek_filters_in_place(const EkLayerShape *shape)
{
  const EkReading *reading = &shape->reading;

  if (shape->method == EK_SCALE_DEEP)
    return shape->weighted || (reading->interleaved && ek_reads_stored_rows(reading));
  return shape->method == EK_SCALE_FILTER && ek_reads_stored_rows(reading) &&
         !reading->conversion && !reading->lays_over && !reading->inputs[0].range.high &&
         !shape->weighted && !reading->phase_x && !reading->phase_y;
}

/* One band's. */
typedef struct EkLines {
  const EkLayer *layer;
  const EkScalePlan *plan;
  const EkScaleRows *kernels;
  int read_size, written_size; /* bytes in a line */
  EkDemosaicer demosaicer;
  EkReader reader;
  EkToneMapper tone_mapper;
  EkWriter writer;
} EkLines;

void ek_lines_init(EkLines *lines, EkCarver *carver, const EkLayer *layer, const EkScalePlan *plan,
                   const EkScaleRows *kernels, EkIsa isa);

/* A padded row of `size` bytes for each line. */
void ek_carve_line_rows(EkCarver *carver, const EkLines *lines, uint8_t *rows[4], size_t size);

/* Converts row y of the source, and weighs it by alpha. Row y + `ahead` will be wanted soon. */
void ek_lines_read(EkLines *lines, int y, int ahead, uint8_t *const out[4]);

/* Writes row y of those that are shown. It may change `in`. */
void ek_lines_write(const EkLines *lines, int y, uint8_t *const in[4]);

/* The methods. Each carves what it needs and then, unless it is measuring, draws those rows. */
void ek_draw_nearest(EkCarver *carver, EkLines *lines, int start, int end);
void ek_draw_blended(EkCarver *carver, EkLines *lines, int start, int end);
void ek_draw_filtered(EkCarver *carver, EkLines *lines, int start, int end);
void ek_draw_deep(EkCarver *carver, EkLines *lines, int start, int end);

/* A warped layer reads no lines, and has no plan. */
void ek_draw_warped(EkCarver *carver, const EkLayer *layer, EkIsa isa, int start, int end);
