#include "layer.h"

#include <string.h>

#include "core/image.h"

enum {
  ALPHA = 3, /* the component */
};

/* A picture on its way into layers. */
typedef struct {
  const EkImage *canvas;
  const EkPicture *picture;
  int filter;
  const EkColor *around;
  bool keeps_alpha;
  bool weighted;
} Drawing;

static bool has_alpha(const EkImage *image)
{
  return image->format.n_components == 4 && image->meaning.alpha != EK_ALPHA_NONE;
}

bool ek_picture_is_converted(const EkPicture *picture, const EkImage *canvas)
{
  return !ek_format_equal(&picture->source->format, &canvas->format) ||
         has_alpha(picture->source) != has_alpha(canvas);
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

  if (meaning->fields == EK_FIELDS_TOP)
    return sited / 2 + lead_of(1);
  return meaning->fields == EK_FIELDS_BOTTOM ? sited / 2 - lead_of(1) : sited;
}

static EkScaleAxis subsampled(EkScaleAxis axis, int shift)
{
  return (EkScaleAxis){ek_shift_up(axis.source, shift), ek_shift_up(axis.result, shift),
                       axis.start >> shift, ek_shift_up(axis.count, shift), axis.lead};
}

static EkScaleMethod choose_method(int filter, const EkFormat *format)
{
  if (filter == EK_FILTER_NEAREST || filter == EK_FILTER_OPENCV_NEAREST)
    return EK_SCALE_NEAREST;
  if (format->type != EK_SAMPLE_U8)
    return EK_SCALE_DEEP;
  return filter == EK_FILTER_OPENCV_LINEAR ? EK_SCALE_BLEND : EK_SCALE_FILTER;
}

/* A layer of the size of one component of the canvas, with no source or target yet. */
static void start_layer(EkLayer *layer, const Drawing *drawing, int component)
{
  const EkImage *canvas = drawing->canvas;
  const EkRect from = drawing->picture->from, to = drawing->picture->to;
  const EkRect shown = ek_shown_part(drawing->picture, canvas->width, canvas->height);
  const EkMeaning *meaning = &drawing->picture->source->meaning;
  const int shift_x = canvas->format.components[component].shift_x;
  const int shift_y = canvas->format.components[component].shift_y;
  EkLayerShape *shape = &layer->shape;

  *layer = (EkLayer){.left = shown.x >> shift_x,
                     .top = shown.y >> shift_y,
                     .draws_around = drawing->around != NULL};
  shape->x = subsampled((EkScaleAxis){from.width, to.width, shown.x - to.x, shown.width,
                                      horizontal_lead(meaning, shift_x)},
                        shift_x);
  shape->y = subsampled((EkScaleAxis){from.height, to.height, shown.y - to.y, shown.height,
                                      vertical_lead(meaning, shift_y)},
                        shift_y);

  const bool keeps_size = shape->x.source == shape->x.result && shape->y.source == shape->y.result;
  shape->filter = keeps_size ? EK_FILTER_NEAREST : drawing->filter;
  shape->method = choose_method(shape->filter, &canvas->format);
  shape->weighted = drawing->weighted && !keeps_size;
}

/* Components =================================================================================== */

static void set_source(EkLayer *layer, const EkSource *source)
{
  layer->shape.reading = source->reading;
  memcpy(layer->inputs, source->planes, sizeof layer->inputs);
}

static void add_output(EkLayer *layer, const Drawing *drawing, int component, int channel)
{
  const EkFormat *format = &drawing->canvas->format;

  if (drawing->around) {
    const uint16_t sample = (uint16_t)ek_color_sample(format, drawing->around, component);
    const bool swap = format->type != EK_SAMPLE_U8 && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    layer->around[layer->target.count] = swap ? __builtin_bswap16(sample) : sample;
  }
  ek_target_add(&layer->target, drawing->canvas, component, channel);
}

static bool in_one_plane(const EkPlane *planes, int count)
{
  for (int i = 1; i < count; i++)
    if (planes[i].data != planes[0].data)
      return false;
  return true;
}

/* Pixels that only move need not be taken apart. The inputs then go in the target's order. */
static void try_to_interleave(EkLayer *layer)
{
  EkReading *reading = &layer->shape.reading;
  const int count = layer->target.count;

  if (reading->conversion || layer->shape.weighted || reading->n_inputs != count ||
      !in_one_plane(layer->inputs, count) || !ek_target_is_one_plane(&layer->target))
    return;

  const EkLayer given = *layer;
  reading->interleaved = true;
  for (int i = 0; i < count; i++) {
    const int place = given.target.components[i].offset / given.target.sample_size;
    reading->inputs[place] = given.shape.reading.inputs[i];
    layer->target.components[place] = given.target.components[i];
    layer->target.components[place].channel = place;
    layer->around[place] = given.around[i];
  }
}

/* Conversion =================================================================================== */

static void make_converting_layer(EkLayer *layer, const Drawing *drawing)
{
  const EkPicture *picture = drawing->picture;
  const EkFormat *to = &drawing->canvas->format;
  const EkSource source = ek_source_in_full(
      picture->source, picture->from, to->rgb ? EK_READ_RGB : EK_READ_GREY, drawing->keeps_alpha);

  start_layer(layer, drawing, 0);
  set_source(layer, &source);
  for (int c = 0; c < to->n_components; c++)
    add_output(layer, drawing, c,
               c == ALPHA && !drawing->keeps_alpha ? EK_CHANNEL_OPAQUE
                                                   : ek_min(c, source.reading.n_channels - 1));
  try_to_interleave(layer);
}

/* Layers of one format ========================================================================= */

static bool go_together(const Drawing *drawing, int a, int b)
{
  const EkComponent *first = &drawing->canvas->format.components[a];
  const EkComponent *second = &drawing->canvas->format.components[b];

  return first->shift_x == second->shift_x && first->shift_y == second->shift_y &&
         (drawing->weighted || first->plane == second->plane);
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
  if (shape->weighted && !(members >> ALPHA)) {
    shape->block_x = format->components[first].shift_x;
    shape->block_y = format->components[first].shift_y;
    shape->alpha_width = drawing->picture->from.width;
    shape->alpha_height = drawing->picture->from.height;
  }

  const EkSource source = ek_source_of(drawing->picture->source, drawing->picture->from,
                                       members | (shape->weighted ? 1U << ALPHA : 0));
  set_source(layer, &source);
  try_to_interleave(layer);
  return members;
}

int ek_layers(EkLayer layers[EK_MAX_LAYERS], const EkImage *canvas, const EkPicture *picture,
              int filter, const EkColor *around)
{
  const bool smooths = filter != EK_FILTER_NEAREST && filter != EK_FILTER_OPENCV_NEAREST &&
                       filter != EK_FILTER_OPENCV_LINEAR;
  const bool keeps_alpha = has_alpha(canvas) && has_alpha(picture->source);
  const bool weighted =
      keeps_alpha && smooths && picture->source->meaning.alpha == EK_ALPHA_STRAIGHT;
  const Drawing drawing = {canvas, picture, filter, around, keeps_alpha, weighted};
  unsigned done = 0;
  int count = 0;

  if (ek_picture_is_converted(picture, canvas)) {
    make_converting_layer(layers, &drawing);
    return 1;
  }
  for (int c = 0; c < canvas->format.n_components; c++)
    if (!(done >> c & 1))
      done |= make_plain_layer(&layers[count++], &drawing, c);
  return count;
}
