#include "call.h"

#include <limits.h>

enum {
  BACKEND_AUTO,
  BACKEND_CPU,
  BACKEND_CUDA,
};

bool call_open_source(Call *call, unsigned takes)
{
  static const Choice orders[] = {{"rgb", false}, {"bgr", true}, {0}};
  const bool is_bgr = keyword_choice(call->keywords, "order", orders);
  PyObject *image = keyword(call->keywords, "image");

  if (!image) /* as cv2.imread() gives for a file that it cannot read */
    return fail(PyExc_TypeError, "image is None; it must be an array");
  return array_open_pictures(&call->source, image, is_bgr, takes);
}

bool call_open_result(Call *call, Shape shape, EkSampleType type, const EkFormat *format)
{
  if (shape.width > EK_MAX_SIDE || shape.height > EK_MAX_SIDE)
    return fail(PyExc_ValueError, "The result would be %dx%d, and the limit is %d a side",
                shape.width, shape.height, EK_MAX_SIDE);
  return array_open_result(&call->result, keyword(call->keywords, "out"), shape, type, format,
                           &call->source);
}

Shape call_source_shape(const Call *call)
{
  const EkImage *image = &call->source.image;

  return (Shape){-1, image->height, image->width,
                 call->source.view.ndim > 2 ? image->format.n_components : -1, false};
}

static int read_gpu(PyObject *keywords)
{
  static const Choice backends[] = {
      {"auto", BACKEND_AUTO}, {"cpu", BACKEND_CPU}, {"cuda", BACKEND_CUDA}, {0}};
  const int device = keyword_int(keywords, "cuda_device_id", -1, INT_MAX);

  return keyword_choice(keywords, "backend", backends) == BACKEND_CUDA ? GST_EK_MAX(device, 0)
                                                                       : NO_GPU;
}

bool call_run(Call *call, EkStatus (*work)(EkContext *context, const Call *call, void *job),
              void *job)
{
  const int n_threads = keyword_int(call->keywords, "n_threads", 0, EK_MAX_THREADS);
  const int gpu = read_gpu(call->keywords);

  if (PyErr_Occurred())
    return false;
  call->worker = worker_borrow(gpu);
  if (!call->worker)
    return fail(PyExc_MemoryError, "%s", ek_status_string(EK_ERROR_MEMORY));

  PyThreadState *thread = PyEval_SaveThread();
  EkStatus status = worker_prepare(call->worker, n_threads);
  if (status == EK_OK)
    status = work(call->worker->context, call, job);
  PyEval_RestoreThread(thread);

  PyObject *type = status == EK_ERROR_ARGUMENT ? PyExc_ValueError
                   : status == EK_ERROR_MEMORY ? PyExc_MemoryError
                                               : PyExc_RuntimeError;
  return status == EK_OK ||
         fail_in_keywords(call->keywords, type, ek_context_error(call->worker->context));
}

PyObject *call_finish(Call *call)
{
  PyObject *out = keyword(call->keywords, "out");
  PyObject *result = PyErr_Occurred() ? NULL : array_deliver(&call->result, out);
  PyObject *both = result ? PyTuple_Pack(2, result, call->extra ? call->extra : Py_None) : NULL;

  if (call->worker)
    worker_return(call->worker);
  array_close(&call->source);
  array_close(&call->result);
  Py_XDECREF(call->extra);
  Py_XDECREF(result);
  return both;
}
