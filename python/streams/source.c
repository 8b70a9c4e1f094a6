#include "source.h"

#include <gst/app/gstappsrc.h>
#include <gst/video/video.h>

#include "decoder.h"

#define CAPSULE "gst_edgekit.Frame"

/* Frames ======================================================================================= */

const Frame *frame_of(PyObject *capsule)
{
  return PyCapsule_GetPointer(capsule, CAPSULE);
}

static void destroy_frame(PyObject *capsule)
{
  Frame *frame = PyCapsule_GetPointer(capsule, CAPSULE);

  gst_buffer_unref(frame->buffer);
  gst_caps_unref(frame->caps);
  g_free(frame);
}

/* The stream's own tag overrides the file's. */
static const char *orientation_at(GstPad *pad)
{
  const char *found = NULL;

  for (guint i = 0;; i++) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_TAG, i);
    GstTagList *tags = NULL;
    const char *value = NULL;

    if (!event)
      return g_intern_string(found ? found : "rotate-0");
    gst_event_parse_tag(event, &tags);
    if (gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &value) &&
        (!found || gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_STREAM))
      found = g_intern_string(value);
  }
}

static PyObject *seconds_of(GstSample *sample)
{
  const GstSegment *segment = gst_sample_get_segment(sample);
  const GstClockTime pts = GST_BUFFER_PTS(gst_sample_get_buffer(sample));
  const GstClockTime time = segment->format == GST_FORMAT_TIME
                                ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, pts)
                                : GST_CLOCK_TIME_NONE;

  return GST_CLOCK_TIME_IS_VALID(time) ? PyFloat_FromDouble((double)time / GST_SECOND)
                                       : Py_NewRef(Py_None);
}

PyObject *pull_frame(PyObject *module, PyObject *source)
{
  Pipeline *self = pipeline_of(source);
  g_autoptr(GstSample) sample = self ? pipeline_pull(self) : NULL;

  if (!sample)
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
  if (!gst_sample_get_caps(sample))
    return PyErr_Format(PyExc_RuntimeError, "it gives data that is not video");

  Frame *frame = g_new(Frame, 1);
  *frame = (Frame){gst_buffer_ref(gst_sample_get_buffer(sample)),
                   gst_caps_ref(gst_sample_get_caps(sample)),
                   orientation_at(GST_BASE_SINK_PAD(self->sink))};
  return Py_BuildValue("NN", PyCapsule_New(frame, CAPSULE, destroy_frame), seconds_of(sample));
}

/* The pipeline ================================================================================= */

/* What padstack takes, as frames in system memory. It takes fewer formats once they are on a GPU.
 */
static GstCaps *caps_of_frames(gboolean go_to_gpu)
{
  g_autoptr(GstElementFactory) factory = gst_element_factory_find("padstack");
  g_autoptr(GstCaps) wanted = gst_caps_from_string(go_to_gpu ? "video/x-raw(memory:CUDAMemory)"
                                                             : "video/x-raw; video/x-bayer");
  const GList *templates = gst_element_factory_get_static_pad_templates(factory);

  while (((GstStaticPadTemplate *)templates->data)->direction != GST_PAD_SINK)
    templates = templates->next;

  g_autoptr(GstCaps) all = gst_static_pad_template_get_caps(templates->data);
  GstCaps *caps =
      gst_caps_make_writable(gst_caps_intersect_full(all, wanted, GST_CAPS_INTERSECT_FIRST));
  gst_caps_set_features_simple(caps, NULL);
  return caps;
}

/* Otherwise decoders copy each frame to remove the padding of its rows. */
static GstPadProbeReturn allow_any_stride(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);

  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

PyObject *open_source(PyObject *module, PyObject *arguments)
{
  const char *start;
  int is_live, goes_to_gpu;

  if (!PyArg_ParseTuple(arguments, "spp", &start, &is_live, &goes_to_gpu))
    return NULL;

  g_autofree char *description = g_strdup_printf(
      "%s%s ! appsink name=edgekit-sink sync=false enable-last-sample=false max-buffers=1 drop=%d",
      start, goes_to_gpu ? " ! videoconvert" : "", is_live);
  PyObject *source = pipeline_new(description);
  if (!source)
    return NULL;

  Pipeline *self = pipeline_of(source);
  g_autoptr(GstCaps) caps = caps_of_frames(goes_to_gpu);
  g_autoptr(GstElement) decoder = gst_bin_get_by_name(GST_BIN(self->bin), "edgekit-decoder");

  gst_app_sink_set_caps(self->sink, caps);
  gst_pad_add_probe(GST_BASE_SINK_PAD(self->sink), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
                    allow_any_stride, NULL, NULL);
  if (decoder)
    decoder_set_up(decoder);
  if (!pipeline_start(self))
    Py_CLEAR(source);
  return source;
}

PyObject *push_picture(PyObject *module, PyObject *arguments)
{
  PyObject *source, *rows;
  const char *caps_text, *orientation;
  double seconds;

  if (!PyArg_ParseTuple(arguments, "OSssd", &source, &rows, &caps_text, &orientation, &seconds) ||
      !pipeline_of(source))
    return NULL;

  const Py_ssize_t size = PyBytes_Size(rows);
  g_autoptr(GstElement) input =
      gst_bin_get_by_name(GST_BIN(pipeline_of(source)->bin), "edgekit-pictures");
  g_autoptr(GstCaps) caps = gst_caps_from_string(caps_text);
  void *copy = g_try_malloc(size);
  if (!copy)
    return PyErr_NoMemory();

  GstBuffer *buffer = gst_buffer_new_wrapped(memcpy(copy, PyBytes_AsString(rows), size), size);
  GST_BUFFER_PTS(buffer) = (GstClockTime)(seconds * GST_SECOND);
  gst_app_src_set_caps(GST_APP_SRC(input), caps);
  gst_element_send_event(
      input, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation, NULL)));
  gst_app_src_push_buffer(GST_APP_SRC(input), buffer);
  Py_RETURN_NONE;
}
