/* A tensor's buffer as a Python object that lends its bytes. The buffer goes back to its pool once
 * the last array on it is gone, and outlives the pipeline if need be. */
#pragma once

#include <Python.h>
#include <gst/gst.h>

/* For the module's start. */
gboolean memory_make_type(void);

/* NULL with an exception if the buffer cannot be mapped. */
PyObject *memory_new(GstBuffer *buffer);
