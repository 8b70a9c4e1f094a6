#include "gpu.h"

static PyObject *refuse(void)
{
  return PyErr_Format(PyExc_RuntimeError,
                      "gst-edgekit was built without CUDA memory. That needs nvcc and GStreamer's "
                      "CUDA library (Debian: libgstreamer-plugins-bad1.0-dev and libgl-dev)");
}

GstContext *gpu_context(int device)
{
  refuse();
  return NULL;
}

PyObject *gpu_tensor_new(GstBuffer *buffer)
{
  return refuse();
}

PyObject *export_tensor(PyObject *module, PyObject *arguments)
{
  return refuse();
}
