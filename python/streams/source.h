/* A pipeline that decodes one source, and the frames that come from it. */
#pragma once

#include "pipeline.h"

typedef struct {
  GstBuffer *buffer;
  GstCaps *caps;
  const char *orientation; /* its tag, as an interned string */
} Frame;

/* NULL with an exception unless it is a capsule from pull_frame(). */
const Frame *frame_of(PyObject *capsule);

/* See _streams.pyi. */
PyObject *open_source(PyObject *module, PyObject *arguments);
PyObject *push_picture(PyObject *module, PyObject *arguments);
PyObject *pull_frame(PyObject *module, PyObject *source);
