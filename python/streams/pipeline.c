#include "pipeline.h"

#include <unistd.h>

#define CAPSULE "gst_edgekit.Pipeline"

/* How long a thread may take to notice that it is to stop. */
#define MOMENT (50 * GST_MSECOND)

static PyObject *exception_for(const GError *error)
{
  if (g_error_matches(error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN) ||
      g_error_matches(error, GST_STREAM_ERROR, GST_STREAM_ERROR_CODEC_NOT_FOUND) ||
      g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT))
    return PyExc_LookupError;
  if (g_error_matches(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED))
    return PyExc_PermissionError;
  if (g_error_matches(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS) ||
      error->domain == GST_PARSE_ERROR)
    return PyExc_ValueError;
  return PyExc_RuntimeError;
}

void raise_error(const GError *error, const char *detail)
{
  PyErr_Format(exception_for(error), detail ? "%s (%s)" : "%s", error->message, detail);
}

/* The capsule ================================================================================== */

Pipeline *pipeline_of(PyObject *capsule)
{
  return PyCapsule_GetPointer(capsule, CAPSULE);
}

static void destroy(PyObject *capsule)
{
  Pipeline *self = pipeline_of(capsule);

  if (self->process != getpid()) /* a forked child would wait for threads that it lacks */
    return;
  pipeline_stop(self);
  g_clear_pointer(&self->inputs, g_array_unref);
  g_ptr_array_unref(self->warnings);
  gst_object_unref(self->sink);
  gst_object_unref(self->bin);
  g_free(self->missing);
  g_free(self);
}

PyObject *pipeline_new(const char *description)
{
  g_autoptr(GError) error = NULL;
  PyThreadState *thread = PyEval_SaveThread(); /* it may load plugins */
  GstElement *bin = gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);

  PyEval_RestoreThread(thread);
  if (!bin) {
    raise_error(error, NULL);
    return NULL;
  }

  Pipeline *self = g_new0(Pipeline, 1);
  self->bin = gst_object_ref_sink(bin);
  self->sink = GST_APP_SINK(gst_bin_get_by_name(GST_BIN(bin), "edgekit-sink"));
  self->process = getpid();
  self->warnings = g_ptr_array_new_with_free_func(g_free);
  return PyCapsule_New(self, CAPSULE, destroy);
}

/* Messages ===================================================================================== */

/* The last line of a debug text is for people, and the first says where in the source it was.
 * decodebin reports the streams that it was told to leave alone as if their decoders were missing.
 */
static void raise_message(const Pipeline *self, GstMessage *message)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *debug = NULL;

  gst_message_parse_error(message, &error, &debug);

  const char *line = debug ? strrchr(g_strchomp(debug), '\n') : NULL;
  const gboolean lacks_something = exception_for(error) == PyExc_LookupError;
  if (lacks_something && self->missing)
    PyErr_Format(PyExc_LookupError, "GStreamer has no %s", self->missing);
  else if (lacks_something && debug && strstr(debug, "(audio/") && !strstr(debug, "(video/"))
    PyErr_SetString(PyExc_RuntimeError, "It has sound, but no video that GStreamer can play");
  else if (!self->inputs && line && strstr(line, "not-negotiated"))
    PyErr_SetString(PyExc_RuntimeError, "GStreamer cannot decode or convert its pixel format");
  else
    raise_error(error, line && strcmp(line + 1, error->message) != 0 ? line + 1 : NULL);
}

static void note_message(Pipeline *self, GstMessage *message)
{
  g_autoptr(GError) warning = NULL;

  if (gst_message_has_name(message, "missing-plugin")) {
    const GstStructure *fields = gst_message_get_structure(message);
    g_autoptr(GstCaps) caps = NULL;

    /* Sound is not decoded, so its codec is not to blame. */
    if (gst_structure_get(fields, "detail", GST_TYPE_CAPS, &caps, NULL) &&
        g_str_has_prefix(gst_structure_get_name(gst_caps_get_structure(caps, 0)), "audio/"))
      return;
    g_free(self->missing);
    self->missing = g_strdup(gst_structure_get_string(fields, "name"));
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING && self->inputs) {
    gst_message_parse_warning(message, &warning, NULL);
    g_ptr_array_add(self->warnings, g_strdup(warning->message));
  }
}

/* Empties the bus as far as the first error, which it raises. */
static gboolean check_bus(Pipeline *self)
{
  g_autoptr(GstBus) bus = gst_element_get_bus(self->bin);

  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_pop(bus);

    if (!message)
      return TRUE;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      raise_message(self, message);
      return FALSE;
    }
    note_message(self, message);
  }
}

/* Playing ====================================================================================== */

static GstStateChangeReturn set_state(Pipeline *self, GstState state)
{
  PyThreadState *thread = PyEval_SaveThread();
  const GstStateChangeReturn result = gst_element_set_state(self->bin, state);

  PyEval_RestoreThread(thread);
  return result;
}

gboolean pipeline_start(Pipeline *self)
{
  if (set_state(self, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE)
    return TRUE;
  if (check_bus(self))
    PyErr_SetString(PyExc_RuntimeError, "the pipeline does not start");
  return FALSE;
}

void pipeline_stop(Pipeline *self)
{
  set_state(self, GST_STATE_NULL);
}

static GstSample *pull(Pipeline *self, GstClockTime timeout)
{
  PyThreadState *thread = PyEval_SaveThread();
  GstSample *sample = gst_app_sink_try_pull_sample(self->sink, timeout);

  PyEval_RestoreThread(thread);
  return sample;
}

/* An error comes before the end that it causes, but after the frames that were good. */
GstSample *pipeline_pull(Pipeline *self)
{
  g_autoptr(GstBus) bus = gst_element_get_bus(self->bin);
  GstSample *sample = pull(self, MOMENT);
  const gboolean has_ended = !sample && gst_app_sink_is_eos(self->sink);

  if (!sample) {
    if (check_bus(self) && has_ended)
      PyErr_SetString(PyExc_EOFError, "the stream has ended");
    return NULL;
  }
  for (;;) {
    g_autoptr(GstMessage) next = gst_bus_peek(bus);

    if (!next || GST_MESSAGE_TYPE(next) == GST_MESSAGE_ERROR)
      return sample;
    note_message(self, next);
    gst_message_unref(gst_bus_pop(bus));
  }
}
