/* A padstack and a totensor that make one tensor whenever they are given frames. Python chooses the
 * frames, so these get timestamps that put them all into the next batch. */
#pragma once

#include "pipeline.h"

/* See _streams.pyi. */
PyObject *open_stack(PyObject *module, PyObject *arguments);
PyObject *stack_frames(PyObject *module, PyObject *arguments);
