#include "placing.h"

#include <limits.h>
#include <rules/canvas.h>

/* Keywords ===================================================================================== */

enum {
  NEAREST,
  LINEAR,
  CUBIC,
  LANCZOS,
};

enum {
  BY_TAG = EK_ORIENTATION_TRANSVERSE + 1 /* which an array does not have */
};

static const Choice sizings[] = {
    {"none", EK_SIZING_NONE},       {"down", EK_SIZING_DOWN},   {"fit", EK_SIZING_FIT},
    {"stretch", EK_SIZING_STRETCH}, {"cover", EK_SIZING_COVER}, {0},
};
static const Choice methods[] = {
    {"nearest", NEAREST}, {"linear", LINEAR}, {"cubic", CUBIC}, {"lanczos", LANCZOS}, {0}};
static const Choice peers[] = {{"pillow", false}, {"opencv", true}, {0}};
static const Choice directions[] = {
    {"identity", EK_ORIENTATION_UPRIGHT},
    {"90r", EK_ORIENTATION_ROTATE_90},
    {"180", EK_ORIENTATION_ROTATE_180},
    {"90l", EK_ORIENTATION_ROTATE_270},
    {"horiz", EK_ORIENTATION_MIRROR},
    {"vert", EK_ORIENTATION_FLIP},
    {"ul-lr", EK_ORIENTATION_TRANSPOSE},
    {"ur-ll", EK_ORIENTATION_TRANSVERSE},
    {"auto", BY_TAG},
    {0},
};

static EkFilter read_filter(PyObject *keywords, EkSizing sizing)
{
  const int method = keyword_choice(keywords, "scale_method", methods);
  const bool is_like_opencv = keyword_choice(keywords, "scale_like", peers);

  if (method == NEAREST)
    return is_like_opencv ? EK_FILTER_OPENCV_NEAREST : EK_FILTER_NEAREST;
  if (method == LINEAR)
    return is_like_opencv ? EK_FILTER_OPENCV_LINEAR : EK_FILTER_LINEAR;
  if (is_like_opencv && sizing != EK_SIZING_NONE)
    fail(PyExc_ValueError, "scale_like='opencv' takes scale_method 'nearest' or 'linear', since "
                           "OpenCV's own builds disagree on the others; 'pillow' has them all");
  return method == CUBIC ? EK_FILTER_CUBIC : EK_FILTER_LANCZOS;
}

Placing read_placing(PyObject *keywords)
{
  Placing placing = {.params = EK_PLACE_PARAMS_INIT, .drawing = EK_SCALE_PARAMS_INIT};
  const int direction = keyword_choice(keywords, "video_direction", directions);

  placing.params.sizing = keyword_choice(keywords, "scale", sizings);
  placing.params.zoom = keyword_double(keywords, "zoom", 0.01, 100);
  placing.params.halign = keyword_double(keywords, "halign", 0, 1);
  placing.params.valign = keyword_double(keywords, "valign", 0, 1);
  placing.size.width = keyword_int(keywords, "width", 0, EK_MAX_SIDE);
  placing.size.height = keyword_int(keywords, "height", 0, EK_MAX_SIDE);
  placing.multiple = keyword_int(keywords, "multiple", 1, EK_MAX_SIDE);
  placing.orientation = direction == BY_TAG ? EK_ORIENTATION_UPRIGHT : (EkOrientation)direction;
  placing.drawing.filter = read_filter(keywords, placing.params.sizing);
  placing.drawing.border_mode = read_border_mode(keywords);
  placing.range = read_input_range(keywords);
  placing.has_automatic_range = keyword_bool(keywords, "auto_range");
  return placing;
}

/* A canvas ===================================================================================== */

EkSize upright_size(const Call *call, const Placing *placing)
{
  const EkImage *image = &call->source.image;

  return gst_ek_turned_size((EkSize){image->width, image->height}, placing->orientation);
}

/* A side that is set by its own name overrides `borders`. */
static GstEkBorders read_borders(PyObject *keywords)
{
  static const char *const names[] = {"left", "top", "right", "bottom"};
  int sides[4] = {0};

  keyword_ints(keywords, "borders", sides, 4, 0, EK_MAX_SIDE);
  for (int i = 0; i < 4; i++) {
    const int own = keyword_int(keywords, names[i], 0, EK_MAX_SIDE);

    sides[i] = own ? own : sides[i];
  }
  return (GstEkBorders){sides[0], sides[1], sides[2], sides[3]};
}

bool place_on_canvas(const Call *call, Placing *placing, EkSize *canvas, Place *place)
{
  const EkImage *image = &call->source.image;
  int aspect[2] = {0, 1};
  GstEkReason reason;

  keyword_ints(call->keywords, "aspect_ratio", aspect, 2, 0, INT_MAX);
  placing->drawing.backdrop = keyword_bool(call->keywords, "backdrop");

  GstEkDraft draft = {
      .params = placing->params,
      .source = upright_size(call, placing),
      .bound = placing->size,
      .multiple = placing->multiple,
      .borders = read_borders(call->keywords),
      .aspect = {aspect[0], aspect[1]},
      .trim = keyword_bool(call->keywords, "trim"),
      .is_redrawn = placing->drawing.backdrop || placing->orientation,
  };
  if (PyErr_Occurred())
    return false;
  if (!gst_ek_draft_size(&draft, &reason))
    return call_refuse(call, &reason);
  *canvas = draft.canvas;
  place->mapping = (GstEkMapping){{0, 0, image->width, image->height},
                                  placing->orientation,
                                  gst_ek_draft_place(&draft, &place->window),
                                  0};
  return true;
}

/* The result's format ========================================================================== */

/* A format is a number of channels and these. */
enum {
  OWN = 0,
  CHANNEL_BITS = 7,
  BGR = 8,
  PADDED = 16, /* the fourth channel is no alpha */
  PLANAR = 32,
};

static const Choice formats[] = {
    {"", OWN},
    {"auto", OWN},
    {"RGB", 3},
    {"BGR", 3 | BGR},
    {"RGBx", 4 | PADDED},
    {"BGRx", 4 | PADDED | BGR},
    {"RGBA", 4},
    {"BGRA", 4 | BGR},
    {"RGBP", 3 | PLANAR},
    {"BGRP", 3 | PLANAR | BGR},
    {"GRAY8", 1},
    {0},
};

bool open_pictures(Call *call, Placing *placing, EkSize size, int count)
{
  static const Choice orders[] = {{"rgb", 0}, {"bgr", BGR}, {0}};
  const EkFormat *own = &call->source.image.format;
  const int named = keyword_choice(call->keywords, "format", formats);
  const int traits =
      named ? named : own->n_components | keyword_choice(call->keywords, "order", orders);
  const int channels = traits & CHANNEL_BITS;
  const bool converts = named || has_range(placing);
  const bool has_axis = count >= 0 || (named ? channels > 1 : call->source.view.ndim > 2);
  const Shape shape = {count, size.height, size.width, has_axis ? channels : -1, traits & PLANAR};
  EkFormat format = interleaved_format(channels, converts ? EK_SAMPLE_U8 : own->type, traits & BGR);

  if (converts && own->n_components == 2)
    return fail(PyExc_ValueError, "image has 2 channels, which cannot be converted");
  if (shape.is_planar)
    format = planar_format(format);
  placing->drawing.border_color =
      read_border_color(call->keywords, &format, channels == 4 && !(traits & PADDED));
  if (!call_open_result(call, shape, format.type, &format))
    return false;
  call->result.image.meaning.alpha = traits & PADDED ? EK_ALPHA_NONE : EK_ALPHA_STRAIGHT;
  return true;
}

/* Drawing ====================================================================================== */

EkStatus find_range(EkContext *context, EkRange *range, const Call *call, const Placing *placing,
                    int index)
{
  *range = placing->range;
  if (!placing->has_automatic_range)
    return EK_OK;

  const EkImage image = array_picture(&call->source, index);
  return ek_auto_range(context, range, &image, (EkRect){0, 0, image.width, image.height}, 0, NULL);
}

EkPicture picture_at(const Place *place, EkImage *source, EkRange range)
{
  const GstEkMapping *mapping = &place->mapping;

  source->meaning.orientation = mapping->orientation;
  return (EkPicture){source,        mapping->from, mapping->picture,
                     place->window, range,         .angle = mapping->angle};
}

typedef struct {
  const Placing *placing;
  const Place *places;
  EkPicture *pictures;
} Drawing;

static EkStatus draw(EkContext *context, const Call *call, void *data)
{
  const Drawing *job = data;
  const EkScaleParams *params = &job->placing->drawing;
  const int count = call->result.count;
  EkImage upright = call->source.image, oriented = upright, stack;
  EkRange range;
  EkStatus status = find_range(context, &range, call, job->placing, 0);

  for (int i = 0; i < count; i++)
    if (job->places[i].mapping.from.width)
      job->pictures[i] = picture_at(
          &job->places[i], job->places[i].mapping.angle != 0 ? &oriented : &upright, range);
  if (status == EK_OK && count && array_as_stack(&call->result, &stack))
    return ek_scale(context, &stack, job->pictures, count, params);
  for (int i = 0; i < count && status == EK_OK; i++) {
    const EkImage slot = array_picture(&call->result, i);

    status = ek_scale(context, &slot, &job->pictures[i], 1, params);
  }
  return status;
}

bool draw_pictures(Call *call, const Placing *placing, const Place *places)
{
  Drawing job = {placing, places, PyMem_Calloc(call->result.count, sizeof(EkPicture))};
  const bool is_drawn = job.pictures ? call_run(call, draw, &job) : PyErr_NoMemory() != NULL;

  PyMem_Free(job.pictures);
  return is_drawn;
}

bool report_place(Call *call, const Place *place)
{
  if (!keyword(call->keywords, "places"))
    return !PyErr_Occurred();
  if (!call->extra && !(call->extra = PyList_New(0)))
    return false;

  const EkRect rect = place->mapping.picture;
  PyObject *entry = NULL;
  if (place->mapping.from.width) {
    const GstEkAffine map = gst_ek_mapping_to_source(&place->mapping);

    entry = Py_BuildValue("((ddd)(ddd))(iiii)", map.xx, map.xy, map.x0, map.yx, map.yy, map.y0,
                          rect.x, rect.y, rect.width, rect.height);
  } else {
    entry = Py_NewRef(Py_None);
  }

  const bool is_added = entry && PyList_Append(call->extra, entry) == 0;
  Py_XDECREF(entry);
  return is_added;
}
