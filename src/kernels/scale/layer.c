#include "layer.h"

#include <math.h>

#include "core/image.h"

enum {
  ALPHA = 3, /* the component */
  ONE = 1 << 20,
};

/* A picture on its way into layers. */
typedef struct {
  const EkImage *canvas;
  const EkPicture *picture;
  int filter;
  const EkColor *around;
  bool converted;
  bool has_alpha; /* that goes from the source to the canvas */
  bool weighted;
} Drawing;

bool ek_picture_is_converted(const EkPicture *picture, const EkFormat *format)
{
  return !ek_format_equal(&picture->source->format, format) || picture->flags & EK_PICTURE_OPAQUE;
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

static int vertical_lead(unsigned flags, int shift)
{
  const int sited = flags & EK_PICTURE_COSITED_Y ? lead_of(shift) : 0;

  if (flags & EK_PICTURE_TOP_FIELD)
    return sited / 2 + lead_of(1);
  return flags & EK_PICTURE_BOTTOM_FIELD ? sited / 2 - lead_of(1) : sited;
}

static EkScaleAxis subsampled(EkScaleAxis axis, int shift)
{
  return (EkScaleAxis){ek_shift_up(axis.source, shift), ek_shift_up(axis.result, shift),
                       axis.start >> shift, ek_shift_up(axis.count, shift), axis.lead};
}

static EkScaleMethod choose_method(const EkLayerShape *shape)
{
  if (shape->filter == EK_FILTER_NEAREST || shape->filter == EK_FILTER_OPENCV_NEAREST)
    return EK_SCALE_NEAREST;
  if (shape->output_size > 1)
    return EK_SCALE_DEEP;
  return shape->filter == EK_FILTER_OPENCV_LINEAR ? EK_SCALE_BLEND : EK_SCALE_FILTER;
}

/* A layer of the size of one component of the canvas, with no inputs or outputs yet. */
static void start_layer(EkLayer *layer, const Drawing *drawing, int component)
{
  const EkImage *canvas = drawing->canvas;
  const EkFormat *format = &drawing->picture->source->format;
  const EkRect from = drawing->picture->from, to = drawing->picture->to;
  const EkRect shown = ek_shown_part(drawing->picture, canvas->width, canvas->height);
  const unsigned flags = drawing->picture->flags;
  const int shift_x = canvas->format.components[component].shift_x;
  const int shift_y = canvas->format.components[component].shift_y;
  const bool host_is_big = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  EkLayerShape *shape = &layer->shape;

  *layer = (EkLayer){.left = shown.x >> shift_x,
                     .top = shown.y >> shift_y,
                     .width = ek_shift_up(canvas->width, shift_x),
                     .height = ek_shift_up(canvas->height, shift_y),
                     .draws_around = drawing->around != NULL};
  shape->x = subsampled((EkScaleAxis){from.width, to.width, shown.x - to.x, shown.width,
                                      flags & EK_PICTURE_COSITED_X ? lead_of(shift_x) : 0},
                        shift_x);
  shape->y = subsampled((EkScaleAxis){from.height, to.height, shown.y - to.y, shown.height,
                                      vertical_lead(flags, shift_y)},
                        shift_y);
  shape->input_size = ek_sample_size(format->type);
  shape->output_size = ek_sample_size(canvas->format.type);
  shape->low_byte = (format->type == EK_SAMPLE_U16_SWAPPED) != host_is_big;
  shape->shift = format->shift;
  shape->depth = ek_format_depth(format);

  const bool keeps_size = shape->x.source == shape->x.result && shape->y.source == shape->y.result;
  shape->filter = keeps_size ? EK_FILTER_NEAREST : drawing->filter;
  shape->method = choose_method(shape);
  shape->weighted = drawing->weighted && !keeps_size;
}

/* Components =================================================================================== */

static void add_input(EkLayer *layer, const Drawing *drawing, int component)
{
  const EkImage *source = drawing->picture->source;
  const EkComponent *own = &source->format.components[component];
  const EkRect from = drawing->picture->from, grid = ek_format_grid(&source->format);
  const EkImage part = ek_image_view(source, (EkRect){from.x & -grid.width, from.y & -grid.height,
                                                      from.x % grid.width + from.width,
                                                      from.y % grid.height + from.height});
  EkLayerShape *shape = &layer->shape;
  const int size = shape->input_size;

  shape->phase_x = from.x % grid.width;
  shape->phase_y = from.y % grid.height;
  layer->inputs[shape->n_inputs] = part.planes[own->plane];
  shape->inputs[shape->n_inputs++] = (EkSampleLayout){
      own->offset * size, own->step * size, (int)ek_plane_row_size(&part, own->plane),
      drawing->converted ? own->shift_x : 0, drawing->converted ? own->shift_y : 0};
}

static void add_output(EkLayer *layer, const Drawing *drawing, int component, int channel)
{
  const EkFormat *format = &drawing->canvas->format;
  const EkComponent *own = &format->components[component];
  EkLayerShape *shape = &layer->shape;
  const int size = shape->output_size, index = shape->n_outputs++;

  layer->outputs[index] = drawing->canvas->planes[own->plane];
  shape->outputs[index] = (EkSampleLayout){.offset = own->offset * size, .step = own->step * size};
  shape->channel_of[index] = channel;
  layer->has_spare_luma |=
      component == 0 && layer->width % 2 && ek_plane_layout(format, own->plane).packed_422;
  if (drawing->around) {
    const uint16_t sample = (uint16_t)ek_color_sample(format, drawing->around, component);
    const bool swap = size > 1 && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    layer->around[index] = swap ? __builtin_bswap16(sample) : sample;
  }
}

static bool in_one_plane(const EkPlane *planes, int count)
{
  for (int i = 1; i < count; i++)
    if (planes[i].data != planes[0].data)
      return false;
  return true;
}

/* Pixels that only move need not be taken apart. The inputs then go in the outputs' order. */
static void try_to_interleave(EkLayer *layer)
{
  EkLayerShape *shape = &layer->shape;
  const EkLayer given = *layer;
  const int count = shape->n_outputs, size = shape->output_size;

  if (shape->conversion || shape->weighted || shape->n_inputs != count ||
      shape->outputs[0].step != count * size || !in_one_plane(layer->inputs, count) ||
      !in_one_plane(layer->outputs, count))
    return;
  shape->interleaved = true;
  for (int i = 0; i < count; i++) {
    const int place = given.shape.outputs[i].offset / size;
    shape->inputs[place] = given.shape.inputs[i];
    shape->outputs[place] = given.shape.outputs[i];
    layer->around[place] = given.around[i];
  }
}

/* Conversion =================================================================================== */

static EkMatrix yuv_matrix(const EkPicture *picture)
{
  const double kr = picture->kr, kb = picture->kb, kg = 1 - kr - kb;
  const bool full = picture->flags & EK_PICTURE_FULL_RANGE;
  const double luma = full ? 1 : 255.0 / 219, chroma = full ? 1 : 255.0 / 224;
  const double red = 2 * (1 - kr) * chroma, blue = 2 * (1 - kb) * chroma;
  const double weights[] = {luma, red, -blue * kb / kg, -red * kr / kg, blue};
  EkMatrix matrix = {.black = full ? 0 : 16};

  if (!full && kr == 0.299 && kb == 0.114) /* OpenCV's, which come from three decimals */
    return (EkMatrix){16, {1220542, 1673527, -409993, -852492, 2116026}};
  for (int i = 0; i < EK_COUNT(weights); i++)
    matrix.weights[i] = (int32_t)lrint(weights[i] * ONE);
  return matrix;
}

static void make_converting_layer(EkLayer *layer, const Drawing *drawing)
{
  const EkFormat *from = &drawing->picture->source->format, *to = &drawing->canvas->format;
  const bool has_color = from->n_components >= 3, is_yuv = has_color && !from->rgb;
  EkLayerShape *shape = &layer->shape;

  start_layer(layer, drawing, 0);
  if (is_yuv) {
    shape->conversion = to->rgb ? EK_CONVERT_TO_RGB : EK_CONVERT_TO_GREY;
    shape->matrix = yuv_matrix(drawing->picture);
    if (!to->rgb)
      shape->matrix = (EkMatrix){shape->matrix.black, {shape->matrix.weights[0]}};
  } else if (has_color && !to->rgb) {
    shape->conversion = EK_CONVERT_TO_GREY;
    shape->matrix = (EkMatrix){0, {9798 << 5, 19235 << 5, 3735 << 5}}; /* OpenCV's, of 2^15 */
  }

  for (int c = 0; c < (from->rgb || (is_yuv && to->rgb) ? 3 : 1); c++)
    add_input(layer, drawing, c);
  if (drawing->has_alpha)
    add_input(layer, drawing, ALPHA);
  shape->n_channels = to->rgb ? shape->n_inputs : 1;
  for (int c = 0; c < to->n_components; c++)
    add_output(layer, drawing, c,
               c == ALPHA && !drawing->has_alpha ? EK_CHANNEL_OPAQUE
                                                 : ek_min(c, shape->n_channels - 1));
  if (has_color || !to->rgb)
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
      shape->neutral[shape->n_inputs] = 1 << (shape->depth - 1);
    add_output(layer, drawing, c, shape->n_inputs);
    add_input(layer, drawing, c);
    members |= 1U << c;
  }
  if (shape->weighted && !(members >> ALPHA)) {
    add_input(layer, drawing, ALPHA);
    shape->block_x = format->components[first].shift_x;
    shape->block_y = format->components[first].shift_y;
    shape->alpha_width = drawing->picture->from.width;
    shape->alpha_height = drawing->picture->from.height;
  }
  shape->n_channels = shape->n_inputs;
  try_to_interleave(layer);
  return members;
}

int ek_layers(EkLayer layers[EK_MAX_LAYERS], const EkImage *canvas, const EkPicture *picture,
              int filter, const EkColor *around)
{
  const bool smooths = filter != EK_FILTER_NEAREST && filter != EK_FILTER_OPENCV_NEAREST &&
                       filter != EK_FILTER_OPENCV_LINEAR;
  const bool has_alpha = canvas->format.n_components == 4 &&
                         picture->source->format.n_components == 4 &&
                         !(picture->flags & EK_PICTURE_OPAQUE);
  const Drawing drawing = {canvas,
                           picture,
                           filter,
                           around,
                           ek_picture_is_converted(picture, &canvas->format),
                           has_alpha,
                           has_alpha && smooths && !(picture->flags & EK_PICTURE_PREMULTIPLIED)};
  unsigned done = 0;
  int count = 0;

  if (drawing.converted) {
    make_converting_layer(layers, &drawing);
    return 1;
  }
  for (int c = 0; c < canvas->format.n_components; c++)
    if (!(done >> c & 1))
      done |= make_plain_layer(&layers[count++], &drawing, c);
  return count;
}
