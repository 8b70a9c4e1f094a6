/* NumPy's arrays as the library's images. They are reached through the buffer protocol, so the
 * module needs none of NumPy's headers, and suits every version of it. */
#pragma once

#include "edgekit.h"
#include "keywords.h"

typedef struct {
  PyObject *object;
  Py_buffer view;

  /* For pictures. */
  EkImage image;   /* the first */
  int count;       /* 1 unless the array is a batch */
  Py_ssize_t step; /* in bytes, from one to the next */
} Array;

/* What an operation takes, beyond one picture of uint8 or uint16 with its channels side by side. */
enum {
  TAKES_ANY_TYPE = 1,
  TAKES_ANY_RGB = 2, /* 8-bit colours may be reversed or lie in planes */
  TAKES_BATCH = 4,
};

typedef struct {
  int count, height, width, channels; /* an axis of -1 is left out */
  bool is_planar;                     /* the channels come before the rows */
} Shape;

/* For the module's start. */
bool arrays_import(void);

/* Each of these fills an Array that was zero. Close it even if that fails. */

/* Anything that NumPy makes an array of. A layout that the operation cannot read is copied. */
bool array_open_pictures(Array *array, PyObject *object, bool is_bgr, unsigned takes);

/* The same, as dense values of the NumPy type code `code`. */
bool array_open_values(Array *array, PyObject *object, const char *code);

/* Memory for a result, which is `out` if that is not NULL, and can be written directly while
 * `source` is read. With no `format`, the result is a dense tensor and has no image. */
bool array_open_result(Array *array, PyObject *out, Shape shape, EkSampleType type,
                       const EkFormat *format, const Array *source);

/* Returns a new reference to the finished result, which it first copies to `out` if need be. */
PyObject *array_deliver(const Array *result, PyObject *out);

void array_close(Array *array);

/* Picture number `index`. */
EkImage array_picture(const Array *array, int index);

/* Whether the pictures lie below each other, as one image; if so, it writes that. */
bool array_as_stack(const Array *array, EkImage *stack);

/* Whether `object` is an array of that type. */
bool has_sample_type(PyObject *object, EkSampleType type);

static inline bool is_pixel_type(EkSampleType type)
{
  return type <= EK_SAMPLE_U16_SWAPPED;
}

/* Interleaved channels, of which the first three are R, G, B, or with `is_bgr` the reverse. */
EkFormat interleaved_format(int channels, EkSampleType type, bool is_bgr);

/* The same in a plane each. */
EkFormat planar_format(EkFormat format);
