#include "arrays.h"

#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define FOREIGN_ORDER ">"
#else
#define FOREIGN_ORDER "<"
#endif

/* NumPy and the buffer protocol use the same codes. */
static const char *const type_codes[] = {
    [EK_SAMPLE_U8] = "B",  [EK_SAMPLE_U16] = "H", [EK_SAMPLE_U16_SWAPPED] = (FOREIGN_ORDER "H"),
    [EK_SAMPLE_S16] = "h", [EK_SAMPLE_F16] = "e", [EK_SAMPLE_U32] = "I",
    [EK_SAMPLE_S32] = "i", [EK_SAMPLE_F32] = "f", [EK_SAMPLE_U64] = "Q",
    [EK_SAMPLE_S8] = "b",
};

static struct {
  PyObject *ndarray, *asarray, *array, *empty, *dtype;
} numpy;

bool arrays_import(void)
{
  PyObject *module = PyImport_ImportModule("numpy");
  const char *const names[] = {"ndarray", "asarray", "array", "empty", "dtype"};
  PyObject **const places[] = {&numpy.ndarray, &numpy.asarray, &numpy.array, &numpy.empty,
                               &numpy.dtype};

  for (size_t i = 0; i < sizeof names / sizeof names[0] && !PyErr_Occurred(); i++)
    *places[i] = PyObject_GetAttrString(module, names[i]);
  Py_XDECREF(module);
  return !PyErr_Occurred();
}

/* Views ======================================================================================== */

void array_close(Array *array)
{
  if (array->view.obj)
    PyBuffer_Release(&array->view);
  Py_CLEAR(array->object);
}

/* It takes the reference, which is NULL after a failure. */
static bool hold(Array *array, PyObject *object, int flags)
{
  array_close(array);
  array->object = object;
  return object && PyObject_GetBuffer(object, &array->view, flags) == 0;
}

static bool has_code(const Py_buffer *view, EkSampleType type)
{
  const char *code = view->format;

  if (strchr("@=<>", *code) && *code != *FOREIGN_ORDER)
    code++;
  return strcmp(code, type_codes[type]) == 0;
}

bool has_sample_type(PyObject *object, EkSampleType type)
{
  Array array = {0};
  const bool has = hold(&array, Py_NewRef(object), PyBUF_RECORDS_RO) && has_code(&array.view, type);

  array_close(&array);
  PyErr_Clear();
  return has;
}

static bool is_aligned(const Py_buffer *view)
{
  uintptr_t bits = (uintptr_t)view->buf;

  for (int axis = 0; axis < view->ndim; axis++)
    bits |= (uintptr_t)view->strides[axis];
  return bits % view->itemsize == 0;
}

/* The first byte that it reaches or, with `sign` 1, the one after its last. */
static uintptr_t bound_of(const Py_buffer *view, int sign)
{
  uintptr_t bound = (uintptr_t)view->buf + (sign > 0 ? view->itemsize : 0);

  for (int axis = 0; axis < view->ndim; axis++)
    if (sign * view->strides[axis] > 0)
      bound += (view->shape[axis] - 1) * view->strides[axis];
  return bound;
}

static bool may_overlap(const Py_buffer *a, const Py_buffer *b)
{
  return bound_of(a, -1) < bound_of(b, 1) && bound_of(b, -1) < bound_of(a, 1);
}

/* Formats ====================================================================================== */

static void swap_red_and_blue(EkFormat *format)
{
  const EkComponent red = format->components[0];

  format->components[0] = format->components[2];
  format->components[2] = red;
}

EkFormat interleaved_format(int channels, EkSampleType type, bool is_bgr)
{
  EkFormat format = ek_image(NULL, 0, 0, 0, channels, type).format;

  if (is_bgr && format.rgb)
    swap_red_and_blue(&format);
  return format;
}

EkFormat planar_format(EkFormat format)
{
  for (int c = 0; c < format.n_components; c++)
    format.components[c] = (EkComponent){.plane = format.components[c].offset, .step = 1};
  return format;
}

/* Pictures ===================================================================================== */

/* In bytes. An axis that is left out, or has one entry, may have any stride, so it gets the one
 * that a dense array has. */
typedef struct {
  Py_ssize_t picture, row, pixel, channel;
} Strides;

static Strides strides_of(const Py_buffer *view, Shape shape)
{
  const Py_ssize_t *given = view->strides + (shape.count >= 0), *rows = given + shape.is_planar;
  Strides strides;

  strides.channel = shape.channels > 1 ? given[shape.is_planar ? 0 : 2] : view->itemsize;
  strides.pixel =
      shape.width > 1 ? rows[1] : view->itemsize * (shape.is_planar ? 1 : abs(shape.channels));
  strides.row = shape.height > 1 ? rows[0] : shape.width * strides.pixel;
  strides.picture = shape.count > 1 ? view->strides[0] : shape.height * strides.row;
  return strides;
}

/* Fails, with no exception, unless the array lies as `format` says from `start` on. */
static bool describe(Array *array, Shape shape, Strides strides, const EkFormat *format,
                     char *start)
{
  const Py_ssize_t size = array->view.itemsize;
  const int step = format->components[0].step, n_planes = format->n_components / step;

  array->image = (EkImage){.format = *format, .width = shape.width, .height = shape.height};
  array->count = abs(shape.count);
  array->step = strides.picture;
  for (int plane = 0; plane < n_planes; plane++)
    array->image.planes[plane] = (EkPlane){start + plane * strides.channel, strides.row};
  return strides.pixel == step * size && (step == 1 || strides.channel == size) &&
         labs(strides.row) >= shape.width * strides.pixel && is_aligned(&array->view);
}

/* `image[..., ::-1]` and a transposed tensor are common, and NumPy is slow to copy them. */
static bool describe_source(Array *array, Shape shape, EkFormat format, unsigned takes)
{
  Strides strides = strides_of(&array->view, shape);
  char *start = array->view.buf;

  if (takes & TAKES_ANY_RGB && format.type == EK_SAMPLE_U8 && shape.channels == 3) {
    if (strides.pixel == 1) {
      format = planar_format(format);
    } else if (strides.channel == -1) {
      swap_red_and_blue(&format);
      strides.channel = 1;
      start -= 2;
    }
  }
  return describe(array, shape, strides, &format, start);
}

static bool fail_with_attribute(PyObject *type, const char *format, PyObject *object,
                                const char *attribute, const char *expected)
{
  PyObject *value = PyObject_GetAttrString(object, attribute);

  fail(type, format, value, expected);
  Py_XDECREF(value);
  return false;
}

static bool find_type(const Array *array, EkSampleType *type, unsigned takes)
{
  const bool takes_any = takes & TAKES_ANY_TYPE;

  for (*type = EK_SAMPLE_U8; takes_any ? *type <= EK_SAMPLE_F32 : is_pixel_type(*type); ++*type)
    if (array->view.obj && has_code(&array->view, *type))
      return true;
  PyErr_Clear(); /* some types have no buffer at all */
  return fail_with_attribute(
      PyExc_TypeError, "image has dtype %S; it must be %s", array->object, "dtype",
      takes_any ? "uint8, uint16, int16, uint32, int32, float16 or float32" : "uint8 or uint16");
}

static bool find_shape(const Array *array, Shape *shape, unsigned takes)
{
  const Py_buffer *view = &array->view;
  const bool is_batch = view->ndim == 4 && takes & TAKES_BATCH;
  const int n_axes = view->ndim - is_batch;
  const char *fault = NULL;

  if (n_axes != 2 && n_axes != 3) {
    fault = takes & TAKES_BATCH ? "be (H, W), (H, W, C) or (N, H, W, C)" : "be (H, W) or (H, W, C)";
  } else {
    const Py_ssize_t *sides = view->shape + is_batch;

    *shape = (Shape){is_batch ? (int)view->shape[0] : -1, (int)sides[0], (int)sides[1],
                     n_axes == 3 ? (int)sides[2] : -1, false};
    if (n_axes == 3 && (sides[2] < 1 || sides[2] > 4))
      fault = "have 1 to 4 channels, on its last axis";
    else if (sides[0] < 1 || sides[1] < 1 || sides[0] > EK_MAX_SIDE || sides[1] > EK_MAX_SIDE)
      fault = "have 1 to " Py_STRINGIFY(EK_MAX_SIDE) " rows and columns";
    else if (view->shape[0] > EK_MAX_SIDE)
      fault = "have at most " Py_STRINGIFY(EK_MAX_SIDE) " pictures";
  }
  return !fault || fail_with_attribute(PyExc_ValueError, "image has the shape %S; it must %s",
                                       array->object, "shape", fault);
}

/* As arrays, these are a palette's numbers, or colours that would pass for RGB. */
static bool check_pillow_mode(PyObject *object)
{
  static const char *const others[] = {"P", "PA", "CMYK", "YCbCr", "HSV", "LAB"};
  PyObject *mode = PyObject_GetAttrString(object, "mode");

  PyErr_Clear();
  for (size_t i = 0; mode && PyUnicode_Check(mode) && i < sizeof others / sizeof others[0]; i++)
    if (PyUnicode_CompareWithASCIIString(mode, others[i]) == 0)
      fail(PyExc_ValueError,
           "image has the mode %s; pass image.convert('RGB'), or numpy.asarray(image) for its "
           "samples as they are",
           others[i]);
  Py_XDECREF(mode);
  return !PyErr_Occurred();
}

bool array_open_pictures(Array *array, PyObject *object, bool is_bgr, unsigned takes)
{
  EkSampleType type;
  Shape shape = {0};

  if (!hold(array, PyObject_CallFunctionObjArgs(numpy.asarray, object, NULL), PyBUF_RECORDS_RO) &&
      !array->object)
    return false;
  if (!find_type(array, &type, takes) || !find_shape(array, &shape, takes) ||
      (array->object != object && !check_pillow_mode(object)))
    return false;

  const EkFormat format = interleaved_format(abs(shape.channels), type, is_bgr);
  if (describe_source(array, shape, format, takes))
    return true;
  if (!hold(array, PyObject_CallMethod(array->object, "copy", "s", "C"), PyBUF_RECORDS_RO))
    return false;
  describe_source(array, shape, format, 0);
  return true;
}

bool array_open_values(Array *array, PyObject *object, const char *code)
{
  PyObject *own =
      PyErr_Occurred() ? NULL : PyObject_CallFunction(numpy.asarray, "Oss", object, code, "C");

  if (!hold(array, own, PyBUF_RECORDS_RO))
    return false;
  return is_aligned(&array->view) ||
         hold(array, PyObject_CallFunctionObjArgs(numpy.array, own, NULL), PyBUF_RECORDS_RO);
}

EkImage array_picture(const Array *array, int index)
{
  EkImage image = array->image;

  for (int plane = 0; plane < 4 && image.planes[plane].data; plane++)
    image.planes[plane].data = (char *)image.planes[plane].data + index * array->step;
  return image;
}

bool array_as_stack(const Array *array, EkImage *stack)
{
  *stack = array->image;
  stack->height *= array->count;
  return array->step == array->image.height * array->image.planes[0].stride;
}

/* Results ====================================================================================== */

static PyObject *sides_of(Shape shape)
{
  const int sides[] = {shape.count, shape.is_planar ? shape.channels : -1, shape.height,
                       shape.width, shape.is_planar ? -1 : shape.channels};
  int kept[5] = {0}, n_kept = 0;

  for (int i = 0; i < 5; i++)
    if (sides[i] >= 0)
      kept[n_kept++] = sides[i];
  return Py_BuildValue(n_kept == 2   ? "(ii)"
                       : n_kept == 3 ? "(iii)"
                                     : "(iiii)",
                       kept[0], kept[1], kept[2], kept[3]);
}

static bool open_out(Array *array, PyObject *out, PyObject *sides, EkSampleType type)
{
  if (PyObject_IsInstance(out, numpy.ndarray) <= 0)
    return fail(PyExc_TypeError, "out is a %R; it must be a NumPy array", Py_TYPE(out));
  if (!hold(array, Py_NewRef(out), PyBUF_RECORDS_RO))
    return false;

  const bool has_type = has_code(&array->view, type);
  const char *attribute = has_type ? "shape" : "dtype";
  PyObject *own = PyObject_GetAttrString(out, attribute);
  PyObject *needed =
      has_type ? Py_NewRef(sides) : PyObject_CallFunction(numpy.dtype, "s", type_codes[type]);

  if (own && needed && (!has_type || PyObject_RichCompareBool(own, needed, Py_NE)))
    fail(has_type ? PyExc_ValueError : PyExc_TypeError, "out has the %s %S, but the result has %S",
         attribute, own, needed);
  Py_XDECREF(own);
  Py_XDECREF(needed);
  if (array->view.readonly)
    fail(PyExc_ValueError, "out is read-only");
  return !PyErr_Occurred();
}

static bool describe_result(Array *array, Shape shape, const EkFormat *format)
{
  if (!format)
    return PyBuffer_IsContiguous(&array->view, 'C') && is_aligned(&array->view);
  return describe(array, shape, strides_of(&array->view, shape), format, array->view.buf);
}

bool array_open_result(Array *array, PyObject *out, Shape shape, EkSampleType type,
                       const EkFormat *format, const Array *source)
{
  PyObject *sides = PyErr_Occurred() ? NULL : sides_of(shape);
  const bool writes_out = sides && out && open_out(array, out, sides, type) &&
                          describe_result(array, shape, format) &&
                          !may_overlap(&array->view, &source->view);

  if (!writes_out && !PyErr_Occurred() &&
      hold(array, PyObject_CallFunction(numpy.empty, "Os", sides, type_codes[type]), PyBUF_RECORDS))
    describe_result(array, shape, format);
  Py_XDECREF(sides);
  return !PyErr_Occurred();
}

PyObject *array_deliver(const Array *result, PyObject *out)
{
  if (out && out != result->object && PyObject_SetItem(out, Py_Ellipsis, result->object) < 0)
    return NULL;
  return Py_NewRef(out ? out : result->object);
}
