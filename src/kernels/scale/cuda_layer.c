/* What the kernel needs to know of a layer: how to read it, and in what tiles. */
#include <stdlib.h>

#include "cuda_args.h"

/* Reading ====================================================================================== */

/* One axis of an input, as it is stored. */
typedef struct {
  ptrdiff_t start, step; /* in bytes */
  EkSubsampling subsampling;
} Course;

/* Unless `last` is 0, the pixels run backwards from there. */
static Course course_of(int last, int phase, int shift, ptrdiff_t step)
{
  const int first = last + phase, mask = (1 << shift) - 1;

  return (Course){
      (first >> shift) * step, last ? -step : step, {(last ? ~first : first) & mask, shift}};
}

/* A warp does its own turning. */
static void set_walk(EkDeviceLayer *job, int input)
{
  const EkReading *reading = &job->layer.shape.reading;
  const EkSampleLayout *layout = &reading->inputs[input];
  const EkPlane *plane = &job->layer.inputs[input];
  const EkTurn turn = job->method == EK_SCALE_WARP ? (EkTurn){0} : reading->turn;
  const Course row = course_of(turn.last_column, reading->phase_x, layout->shift_x, layout->step);
  const Course column = course_of(turn.last_row, reading->phase_y, layout->shift_y, plane->stride);
  const Course across = turn.transposes ? column : row, down = turn.transposes ? row : column;

  job->walks[input] =
      (EkWalk){(const uint8_t *)plane->data + layout->offset + row.start + column.start,
               (int32_t)across.step, (int32_t)down.step};
  if (input == 1) {
    job->chroma_x = across.subsampling;
    job->chroma_y = down.subsampling;
  }
}

/* Whether the walks give the inputs just as they are to be converted. */
static bool can_walk(const EkLayer *layer)
{
  const EkReading *reading = &layer->shape.reading;
  const EkSampleLayout *inputs = reading->inputs;

  for (int i = 0; i < reading->n_inputs; i++)
    if (inputs[i].range.high || llabs(layer->inputs[i].stride) > INT32_MAX)
      return false;
  return !reading->mosaic.width && !layer->shape.alpha_width &&
         (reading->input_size == 1 || !reading->low_byte) &&
         (!reading->conversion ||
          (inputs[1].shift_x == inputs[2].shift_x && inputs[1].shift_y == inputs[2].shift_y));
}

static EkReaderKind choose_reader(const EkLayer *layer)
{
  const EkReading *reading = &layer->shape.reading;
  const bool uses_alpha = layer->shape.weighted || reading->lays_over;

  if (!can_walk(layer))
    return EK_READER_ANY;
  if (!reading->conversion && reading->input_size == 1)
    return !uses_alpha || reading->n_inputs == 4 ? EK_READER_BYTES : EK_READER_ANY;
  if (!reading->conversion)
    return uses_alpha ? EK_READER_ANY : EK_READER_WORDS;
  if (reading->n_inputs > reading->n_colors)
    return EK_READER_ANY;
  if (reading->conversion == EK_CONVERT_YUV_TO_RGB)
    return EK_READER_YUV;
  return reading->conversion == EK_CONVERT_DEEP_YUV_TO_RGB ? EK_READER_DEEP_YUV : EK_READER_COLORS;
}

/* Tiles ======================================================================================== */

/* The most samples that so many neighbouring results read. */
static int most_read(EkScaleAxis axis, const EkTaps *taps, int n_results)
{
  return ek_min((n_results - 1) * axis.source / axis.result + 1 + taps->stride, axis.source);
}

/* The rows may start one early, and a last pair of taps may end one late. */
static bool tile_fits(const EkDeviceLayer *job, EkSize tile)
{
  const EkLayerShape *shape = &job->layer.shape;
  const int n_rows = most_read(shape->y, &job->y.taps, tile.height) + 1;

  return most_read(shape->x, &job->x.taps, tile.width) <= EK_SCALE_MOST_QUADS &&
         (ek_round_up(n_rows, EK_SCALE_QUAD_ROWS) + 1) * tile.width <= EK_SCALE_MOST_NARROWED &&
         tile.width * job->x.taps.stride + tile.height * job->y.taps.stride <=
             2 * EK_SCALE_MOST_PAIRS;
}

/* The more a picture shrinks, the smaller its tiles are. So a block's work stays about the same. */
static void fit_tile(EkDeviceLayer *job)
{
  EkSize tile = {EK_SCALE_TILE_WIDTH, EK_SCALE_TILE_HEIGHT};

  while (!tile_fits(job, tile) && !job->is_oversized)
    if (tile.height > 1 && 4 * tile.height > tile.width)
      tile.height /= 2;
    else if (tile.width > 1)
      tile.width /= 2;
    else
      job->is_oversized = true;
  job->x.tiling.size = tile.width;
  job->y.tiling.size = tile.height;
}

/* Layers ======================================================================================= */

static void describe_filter(EkDeviceAxis *own, const EkLayerShape *shape, EkScaleAxis axis)
{
  own->taps.stride = ek_most_taps(shape, axis);
  own->weighing = ek_weighing(axis, shape->filter);
}

void ek_describe_for_device(EkDeviceLayer *job, const EkLayer *layer)
{
  const EkLayerShape *shape = &layer->shape;
  const EkRect canvas = {0, 0, layer->target.width, layer->target.height};
  const EkRect shown = {layer->left, layer->top, shape->x.count, shape->y.count};
  const EkRect drawn = layer->draws_around ? canvas : shown;
  const int left = drawn.x - shown.x, top = drawn.y - shown.y;

  *job = (EkDeviceLayer){.method = shape->method,
                         .x.tiling = {left, left + drawn.width, shown.width, EK_SCALE_TILE_WIDTH},
                         .y.tiling = {top, top + drawn.height, shown.height, EK_SCALE_TILE_HEIGHT},
                         .layer = *layer};
  if (ek_rect_is_empty(shown))
    return;
  job->reader = choose_reader(layer);
  for (int i = 0; i < shape->reading.n_inputs; i++)
    set_walk(job, i);
  for (int i = shape->reading.n_inputs; i < EK_COUNT(job->walks); i++)
    job->walks[i] = job->walks[0]; /* so that a reader may load three in any case */
  describe_filter(&job->x, shape, shape->x);
  describe_filter(&job->y, shape, shape->y);
  if (shape->method == EK_SCALE_FILTER)
    fit_tile(job);
}
