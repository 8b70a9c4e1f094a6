/* A pipeline that ends in an appsink, as a Python object. Each serves one thread at a time.
 *
 * Its faults are raised as LookupError where an element or a codec is missing, as PermissionError
 * where a password is, as ValueError for a property, and otherwise as RuntimeError. */
#pragma once

#include <Python.h>
#include <gst/app/gstappsink.h>

typedef struct {
  GstElement *bin;
  GstAppSink *sink;
  pid_t process;       /* the one that has its threads */
  char *missing;       /* what GStreamer has last looked for in vain, or NULL */
  GPtrArray *warnings; /* texts that nobody has fetched yet */

  /* A stack's own. */
  GArray *inputs;
  gboolean is_on_gpu;
} Pipeline;

/* Returns a capsule, or NULL with an exception. The description names its appsink `edgekit-sink`.
 */
PyObject *pipeline_new(const char *description);

/* NULL with an exception unless it is such a capsule. */
Pipeline *pipeline_of(PyObject *capsule);

/* These release the GIL. */
gboolean pipeline_start(Pipeline *self);
void pipeline_stop(Pipeline *self);

/* Waits a moment for a sample. Without one, it raises the pipeline's error if there is any, and
 * EOFError after the end. */
GstSample *pipeline_pull(Pipeline *self);

void raise_error(const GError *error, const char *detail);
