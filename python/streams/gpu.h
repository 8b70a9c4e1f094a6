/* Tensors that stay on a GPU. Each function raises an exception if it fails, as all do in a build
 * without CUDA memory. */
#pragma once

#include <Python.h>
#include <gst/gst.h>

/* The device's primary CUDA context, which PyTorch and others work in, for a pipeline. */
GstContext *gpu_context(int device);

/* Waits until the tensor is written, and returns a capsule that holds its buffer. */
PyObject *gpu_tensor_new(GstBuffer *buffer);

/* See _streams.pyi. */
PyObject *export_tensor(PyObject *module, PyObject *arguments);
