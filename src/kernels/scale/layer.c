#include "layer.h"

#include <string.h>

#include "core/image.h"
#include "pixels/weights.h"

enum {
  ALPHA = 3, /* the component */
};

/* A picture on its way into layers. */
typedef struct {
  const EkImage *canvas; /* as samples */
  const EkImage *stored; /* the same, or a tensor */
  const EkPicture *picture;
  EkLayerStyle style;
  bool keeps_alpha;
  bool weighted;
} Drawing;

EkPicture ek_picture(const EkImage *source, EkRect to)
{
  return (EkPicture){source, ek_image_rect(source), .to = to};
}

static bool has_alpha(const EkImage *image)
{
  return image->format.n_components == 4 && image->meaning.alpha != EK_ALPHA_NONE;
}

bool ek_picture_is_converted(const EkPicture *picture, const EkImage *canvas)
{
  const EkImage *source = picture->source;

  return !ek_format_equal(&source->format, &canvas->format) ||
         has_alpha(source) != has_alpha(canvas) || source->meaning.bayer != canvas->meaning.bayer ||
         source->meaning.transfer != canvas->meaning.transfer || picture->range.low ||
         picture->range.high || picture->range_history;
}

/* For a picture that is not converted. */
static bool is_mixed(const EkPicture *picture, const EkImage *canvas)
{
  const EkImage *source = picture->source;

  return ek_black_and_white(source).low != ek_black_and_white(canvas).low ||
         (ek_is_yuv(&canvas->format) && source->meaning.matrix != canvas->meaning.matrix);
}

bool ek_picture_is_unchanged(const EkPicture *picture, const EkImage *canvas)
{
  return !picture->source->meaning.orientation && picture->angle == 0 &&
         !ek_picture_is_converted(picture, canvas) && !is_mixed(picture, canvas);
}

/* Geometry ===================================================================================== */

EkRect ek_shown_part(const EkPicture *picture, int width, int height)
{
  const EkRect to = picture->to, canvas = {0, 0, width, height};
  const EkRect bounds = ek_rect_is_empty(picture->window) ? canvas : picture->window;
  const int right = bounds.x + bounds.width, bottom = bounds.y + bounds.height;
  const int x = ek_clamp(to.x, bounds.x, right), y = ek_clamp(to.y, bounds.y, bottom);

  return (EkRect){x, y, ek_clamp(to.x + to.width, x, right) - x,
                  ek_clamp(to.y + to.height, y, bottom) - y};
}

/* A sample that is sited on the first of n pixels lies (n - 1) / 2n of its width before its middle,
 * in eighths. So does a row of a top field, with n = 2. */
static int lead_of(int shift)
{
  return 4 - (4 >> shift);
}

static int horizontal_lead(const EkMeaning *meaning, int shift)
{
  return meaning->chroma_site & EK_CHROMA_LEFT ? lead_of(shift) : 0;
}

static int vertical_lead(const EkMeaning *meaning, int shift)
{
  const int sited = meaning->chroma_site & EK_CHROMA_TOP ? lead_of(shift) : 0;

  if (meaning->fields < EK_FIELDS_TOP)
    return sited;
  const bool is_top = (meaning->fields == EK_FIELDS_TOP) != ek_flips(meaning->orientation);
  return sited / 2 + (is_top ? lead_of(1) : -lead_of(1));
}

/* The source has that size already. */
static EkScaleAxis subsampled(EkScaleAxis axis, int shift)
{
  return (EkScaleAxis){axis.source, ek_shift_up(axis.result, shift), axis.start >> shift,
                       ek_shift_up(axis.count, shift), axis.lead};
}

static EkScaleMethod choose_method(int filter, const EkFormat *format)
{
  if (filter == EK_FILTER_NEAREST || filter == EK_FILTER_OPENCV_NEAREST)
    return EK_SCALE_NEAREST;
  if (format->type != EK_SAMPLE_U8)
    return EK_SCALE_DEEP;
  return filter == EK_FILTER_OPENCV_LINEAR ? EK_SCALE_BLEND : EK_SCALE_FILTER;
}

/* A layer of the size of one component of the canvas, with no target yet, and of its source only
 * the turn. */
static void start_layer(EkLayer *layer, const Drawing *drawing, int component)
{
  const EkImage *canvas = drawing->canvas;
  const EkRect from = drawing->picture->from, to = drawing->picture->to;
  const EkRect shown = ek_shown_part(drawing->picture, canvas->width, canvas->height);
  const EkMeaning *meaning = &drawing->picture->source->meaning;
  const int shift_x = canvas->format.components[component].shift_x;
  const int shift_y = canvas->format.components[component].shift_y;
  const int width = ek_shift_up(from.width, shift_x), height = ek_shift_up(from.height, shift_y);
  const EkSize upright = ek_upright_size(meaning->orientation, width, height);
  EkLayerShape *shape = &layer->shape;

  *layer = (EkLayer){.left = shown.x >> shift_x,
                     .top = shown.y >> shift_y,
                     .draws_around = drawing->style.draws_around};
  shape->reading.turn = ek_turn(meaning->orientation, width, height);
  shape->x = subsampled((EkScaleAxis){upright.width, to.width, shown.x - to.x, shown.width,
                                      horizontal_lead(meaning, shift_x)},
                        shift_x);
  shape->y = subsampled((EkScaleAxis){upright.height, to.height, shown.y - to.y, shown.height,
                                      vertical_lead(meaning, shift_y)},
                        shift_y);

  const bool keeps_size = shape->x.source == shape->x.result && shape->y.source == shape->y.result;
  shape->filter = keeps_size ? EK_FILTER_NEAREST : drawing->style.filter;
  shape->method = choose_method(shape->filter, &canvas->format);
  shape->weighted = drawing->weighted && !keeps_size;
}

/* Components =================================================================================== */

static void set_source(EkLayer *layer, const EkSource *source)
{
  const EkTurn turn = layer->shape.reading.turn;

  layer->shape.reading = source->reading;
  layer->shape.reading.turn = turn;
  memcpy(layer->inputs, source->planes, sizeof layer->inputs);
}

static void add_output(EkLayer *layer, const Drawing *drawing, int component, int channel)
{
  const EkFormat *format = &drawing->stored->format;

  if (drawing->style.draws_around)
    layer->around[layer->target.count] = ek_color_sample(format, drawing->style.border, component);
  ek_target_add(&layer->target, drawing->stored, component, channel);
}

/* Output i moves to `places[i]`. */
static void reorder_outputs(EkLayer *layer, const int places[4])
{
  const EkLayer given = *layer;

  for (int i = 0; i < given.target.count; i++) {
    layer->target.components[places[i]] = given.target.components[i];
    layer->around[places[i]] = given.around[i];
  }
}

static void take_values(EkLayer *layer, const EkValueCanvas *values)
{
  EkTarget *target = &layer->target;

  target->takes_values = true;
  target->samples = values->format.type;
  target->sample_size = ek_sample_size(target->samples);
  target->values = values->params;
  if (values->params.bgr && values->format.rgb)
    reorder_outputs(layer, (const int[4]){2, 1, 0});
}

static bool are_read_alike(const EkLayer *layer)
{
  const EkReading *reading = &layer->shape.reading;

  for (int i = 1; i < reading->n_inputs; i++)
    if (layer->inputs[i].data != layer->inputs[0].data ||
        memcmp(&reading->inputs[i].range, &reading->inputs[0].range, sizeof(EkRange)) != 0)
      return false;
  return true;
}

static bool only_moves_pixels(const EkLayerShape *shape)
{
  const EkReading *reading = &shape->reading;

  return !reading->conversion && !reading->lays_over && !reading->mosaic.width &&
         !reading->turn.transposes && !shape->weighted && !shape->maps_tones_last &&
         shape->method != EK_SCALE_WARP;
}

/* Pixels that only move need not be taken apart. The inputs then go in the target's order. */
static void try_to_interleave(EkLayer *layer)
{
  EkReading *reading = &layer->shape.reading;
  EkTarget *target = &layer->target;
  const EkReading given = *reading;
  int places[4] = {0, 1, 2, 3};

  if (!only_moves_pixels(&layer->shape) || reading->n_inputs != target->count ||
      !are_read_alike(layer) || !(target->takes_values || ek_target_is_one_plane(target)))
    return;

  for (int i = 0; !target->takes_values && i < target->count; i++)
    places[i] = target->components[i].offset / target->sample_size;
  reorder_outputs(layer, places);
  reading->interleaved = true;
  for (int i = 0; i < target->count; i++) {
    reading->inputs[i] = given.inputs[target->components[i].channel];
    target->components[i].channel = i;
  }
}

static void finish_layer(EkLayer *layer, const Drawing *drawing)
{
  if (drawing->style.values)
    take_values(layer, drawing->style.values);
  try_to_interleave(layer);
}

/* Conversion =================================================================================== */

/* Eight bits of HLG's signal are about as fine as the result's, where PQ's would show as bands.
 * Alpha needs the finished colours. */
static bool maps_tones_last(const EkLayerShape *shape, const Drawing *drawing)
{
  const EkImage *source = drawing->picture->source;

  return source->meaning.transfer == EK_TRANSFER_HLG && !drawing->canvas->meaning.transfer &&
         !drawing->picture->range.high && !has_alpha(source) && shape->method != EK_SCALE_NEAREST &&
         (int64_t)shape->x.result * shape->y.result < (int64_t)shape->x.source * shape->y.source;
}

/* The border's colour as samples. */
static const EkColor *ground_of(const Drawing *drawing)
{
  return drawing->style.values ? &drawing->style.values->ground : drawing->style.border;
}

static void lay_over_border(EkReading *reading, const Drawing *drawing)
{
  reading->lays_over = true;
  reading->premultiplied = drawing->picture->source->meaning.alpha == EK_ALPHA_PREMULTIPLIED;
  reading->n_channels--;
  for (int c = 0; c < reading->n_channels; c++)
    reading->ground[c] = (uint8_t)ek_color_sample(&drawing->canvas->format, ground_of(drawing), c);
}

static void make_converting_layer(EkLayer *layer, const Drawing *drawing)
{
  const EkPicture *picture = drawing->picture;
  EkLayerShape *shape = &layer->shape;
  EkImage read_as = *drawing->canvas;

  start_layer(layer, drawing, 0);
  shape->maps_tones_last = maps_tones_last(shape, drawing);
  if (shape->maps_tones_last)
    read_as.meaning.transfer = EK_TRANSFER_HLG;

  const EkSource source = ek_source_converted(picture, &read_as, has_alpha(picture->source));
  set_source(layer, &source);
  if (has_alpha(picture->source) && !drawing->keeps_alpha)
    lay_over_border(&shape->reading, drawing);
  for (int c = 0; c < read_as.format.n_components; c++)
    add_output(layer, drawing, c,
               c == ALPHA && !drawing->keeps_alpha ? EK_CHANNEL_OPAQUE
                                                   : ek_min(c, shape->reading.n_channels - 1));
  finish_layer(layer, drawing);
}

/* Layers of one format ========================================================================= */

static bool go_together(const Drawing *drawing, int a, int b)
{
  const EkComponent *first = &drawing->picture->source->format.components[a];
  const EkComponent *second = &drawing->picture->source->format.components[b];

  return first->shift_x == second->shift_x && first->shift_y == second->shift_y &&
         (drawing->weighted || first->plane == second->plane ||
          is_mixed(drawing->picture, drawing->canvas));
}

/* A picture with an angle has the canvas's samples already, in some layout, and reads all of its
 * source. */
static void warp_layer(EkLayer *layer, const Drawing *drawing, unsigned members)
{
  const EkImage *image = drawing->picture->source;
  const EkSource source = ek_source_of(image, ek_image_rect(image), members);
  const int first = __builtin_ctz(members);
  EkLayerShape *shape = &layer->shape;

  shape->method = EK_SCALE_WARP;
  shape->x.source = ek_shift_up(image->width, image->format.components[first].shift_x);
  shape->y.source = ek_shift_up(image->height, image->format.components[first].shift_y);
  set_source(layer, &source);
  layer->warp = ek_warp_of(drawing->picture, first, (EkPoint){shape->x.start, shape->y.start});
  layer->warp.border_mode = drawing->style.border_mode;
  for (int c = first, input = 0; c < image->format.n_components; c++)
    if (members >> c & 1)
      layer->warp.outside[input++] = ek_color_value(&image->format, ground_of(drawing), c);
}

/* The layer of `first` and the components that go with it, which it returns as a set. */
static unsigned make_plain_layer(EkLayer *layer, const Drawing *drawing, int first)
{
  const EkFormat *format = &drawing->canvas->format;
  EkLayerShape *shape = &layer->shape;
  unsigned members = 0;

  start_layer(layer, drawing, first);
  for (int c = first; c < format->n_components; c++) {
    if (!go_together(drawing, first, c))
      continue;
    if (shape->weighted && !format->rgb && (c == 1 || c == 2))
      shape->neutral[layer->target.count] = 1 << (ek_format_depth(format) - 1);
    add_output(layer, drawing, c, layer->target.count);
    members |= 1U << c;
  }
  if (drawing->picture->angle != 0) {
    warp_layer(layer, drawing, members);
    finish_layer(layer, drawing);
    return members;
  }
  if (shape->weighted && !(members >> ALPHA)) {
    shape->block_x = format->components[first].shift_x;
    shape->block_y = format->components[first].shift_y;
    shape->alpha_width = drawing->picture->from.width;
    shape->alpha_height = drawing->picture->from.height;
  }

  const EkPicture *picture = drawing->picture;
  const unsigned read = members | (shape->weighted ? 1U << ALPHA : 0);
  const EkSource source = is_mixed(picture, drawing->canvas)
                              ? ek_source_mixed(picture, drawing->canvas, read)
                              : ek_source_of(picture->source, picture->from, read);
  set_source(layer, &source);
  finish_layer(layer, drawing);
  return members;
}

int ek_layers(EkLayer layers[EK_MAX_LAYERS], const EkImage *stored, const EkPicture *picture,
              const EkLayerStyle *style)
{
  const EkImage samples = ek_canvas_of_samples(stored, style->values), *canvas = &samples;
  const int filter = style->filter;
  const bool smooths = filter != EK_FILTER_NEAREST && filter != EK_FILTER_OPENCV_NEAREST &&
                       filter != EK_FILTER_OPENCV_LINEAR;
  const bool keeps_alpha = has_alpha(canvas) && has_alpha(picture->source);
  const bool weighted = keeps_alpha && smooths && picture->angle == 0 &&
                        picture->source->meaning.alpha == EK_ALPHA_STRAIGHT;
  const Drawing drawing = {canvas, stored, picture, *style, keeps_alpha, weighted};
  unsigned done = 0;
  int count = 0;

  if (picture->angle == 0 && ek_picture_is_converted(picture, canvas)) {
    make_converting_layer(layers, &drawing);
    return 1;
  }
  for (int c = 0; c < canvas->format.n_components; c++)
    if (!(done >> c & 1))
      done |= make_plain_layer(&layers[count++], &drawing, c);
  return count;
}
