#include "stack.h"

#include "gpu.h"
#include "source.h"
#include "tensor.h"

/* A batch lasts a second. padstack keeps a gap until the next batch, so a frame has to queue behind
 * one, and `latency` gives it the room. */
#define DESCRIPTION(memory)                                                                        \
  "padstack name=padstack format=RGBP latency=10000000000 "                                        \
  "! video/x-raw" memory ", pixel-aspect-ratio=1/1 ! totensor name=totensor "                      \
  "! other/tensors" memory " ! appsink name=edgekit-sink sync=false async=false "                  \
  "enable-last-sample=false"

/* What one of padstack's pads has been told. */
typedef struct {
  GstPad *pad;
  GstCaps *caps;
  gboolean has_own_caps;
  const char *orientation;
  GstClockTime time; /* of the next batch */
} Input;

static void clear_input(gpointer data)
{
  Input *input = data;

  gst_clear_object(&input->pad);
  gst_clear_caps(&input->caps);
}

/* Opening ====================================================================================== */

/* A choice goes by its name, since only the border modes have OpenCV's numbers. */
static gboolean set_property(GstElement *element, GParamSpec *spec, const char *text)
{
  g_auto(GValue) value = G_VALUE_INIT;

  if (G_IS_PARAM_SPEC_ENUM(spec) && strcmp(spec->name, "border-mode") != 0 &&
      !g_enum_get_value_by_nick(G_PARAM_SPEC_ENUM(spec)->enum_class, text))
    return FALSE;
  if (G_VALUE_TYPE(g_value_init(&value, spec->value_type)) == G_TYPE_STRING)
    g_value_set_string(&value, text);
  else if (!gst_value_deserialize_with_pspec(&value, text, spec))
    return FALSE;
  if (g_param_value_validate(spec, &value))
    return FALSE;
  g_object_set_property(G_OBJECT(element), spec->name, &value);
  return TRUE;
}

static gboolean set_properties(Pipeline *self, PyObject *properties)
{
  for (Py_ssize_t i = 0; i < PyList_Size(properties); i++) {
    const char *element_name, *name, *text;

    if (!PyArg_ParseTuple(PyList_GetItem(properties, i), "sss", &element_name, &name, &text))
      return FALSE;

    g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(self->bin), element_name);
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name);
    if (!spec) {
      PyErr_Format(PyExc_RuntimeError,
                   "%s has no property %s, so this process has loaded an older edgekit plugin. "
                   "Remove that, or open a Reader before you use its elements",
                   element_name, name);
      return FALSE;
    }
    if (!set_property(element, spec, text)) {
      PyErr_Format(PyExc_ValueError, "%s is %s, which %s does not take", name, text, element_name);
      return FALSE;
    }
  }
  return TRUE;
}

/* Takes `pad`, and returns the pad of a cudaupload before it. */
static GstPad *put_uploader_before(Pipeline *self, GstPad *pad)
{
  g_autoptr(GstPad) stack_pad = pad;
  GstElement *uploader = gst_element_factory_make("cudaupload", NULL);

  if (!uploader) {
    PyErr_SetString(PyExc_LookupError,
                    "GStreamer has no cudaupload, which is in its plugin nvcodec");
    return NULL;
  }
  gst_bin_add(GST_BIN(self->bin), uploader);

  g_autoptr(GstPad) output = gst_element_get_static_pad(uploader, "src");
  gst_pad_link_full(output, stack_pad, GST_PAD_LINK_CHECK_NOTHING);
  return gst_element_get_static_pad(uploader, "sink");
}

static gboolean add_inputs(Pipeline *self, int count)
{
  g_autoptr(GstElement) stack = gst_bin_get_by_name(GST_BIN(self->bin), "padstack");

  self->inputs = g_array_new(FALSE, FALSE, sizeof(Input));
  g_array_set_clear_func(self->inputs, clear_input);
  for (int i = 0; i < count; i++) {
    Input input = {.pad = gst_element_request_pad_simple(stack, "sink_%u")};

    if (!input.pad)
      PyErr_Format(PyExc_ValueError, "There are %d sources, and the limit is %d", count, i);
    else if (self->is_on_gpu)
      input.pad = put_uploader_before(self, input.pad);
    if (!input.pad)
      return FALSE;
    g_array_append_val(self->inputs, input);
  }
  return TRUE;
}

PyObject *open_stack(PyObject *module, PyObject *arguments)
{
  PyObject *properties;
  int count, gpu;

  if (!PyArg_ParseTuple(arguments, "iO!i", &count, &PyList_Type, &properties, &gpu))
    return NULL;

  g_autoptr(GstContext) context = gpu < 0 ? NULL : gpu_context(gpu);
  if (gpu >= 0 && !context)
    return NULL;

  PyObject *stack = pipeline_new(gpu < 0 ? DESCRIPTION("") : DESCRIPTION("(memory:CUDAMemory)"));
  if (!stack)
    return NULL;

  Pipeline *self = pipeline_of(stack);
  self->is_on_gpu = context != NULL;
  if (context)
    gst_element_set_context(self->bin, context);
  if (!set_properties(self, properties) || !add_inputs(self, count) || !pipeline_start(self))
    Py_CLEAR(stack);
  return stack;
}

/* Frames in ==================================================================================== */

static void send_caps(Input *input, GstCaps *caps)
{
  const gboolean is_first = !input->caps;
  g_autoptr(GstCaps) paced = gst_caps_copy(caps);
  GstSegment segment;

  gst_caps_replace(&input->caps, caps);
  gst_caps_set_simple(paced, "framerate", GST_TYPE_FRACTION, 1, 1, NULL);
  gst_segment_init(&segment, GST_FORMAT_TIME);
  if (is_first)
    gst_pad_send_event(input->pad, gst_event_new_stream_start(GST_PAD_NAME(input->pad)));
  gst_pad_send_event(input->pad, gst_event_new_caps(paced));
  if (is_first)
    gst_pad_send_event(input->pad, gst_event_new_segment(&segment));
}

static void describe_frames(Input *input, const Frame *frame)
{
  if (frame->caps != input->caps)
    send_caps(input, frame->caps);
  if (frame->orientation != input->orientation)
    gst_pad_send_event(input->pad, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION,
                                                                      frame->orientation, NULL)));
  input->orientation = frame->orientation;
}

/* A gap needs caps before it. A source that has had no frame yet borrows another's, which changes
 * nothing about the batch. A failure here shows on the bus. */
static void send_frame(Input *input, const Frame *frame, const Frame *another)
{
  if (frame || !input->has_own_caps)
    describe_frames(input, frame ? frame : another);
  if (frame) {
    GstBuffer *buffer = gst_buffer_copy(frame->buffer); /* it shares the pixels */

    GST_BUFFER_PTS(buffer) = input->time;
    GST_BUFFER_DTS(buffer) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_DURATION(buffer) = GST_SECOND;
    GST_BUFFER_FLAG_UNSET(buffer, GST_BUFFER_FLAG_GAP);
    input->has_own_caps = TRUE;
    gst_pad_chain(input->pad, buffer);
  } else {
    gst_pad_send_event(input->pad, gst_event_new_gap(input->time, GST_SECOND));
  }
  input->time += GST_SECOND;
}

static gboolean send_frames(Pipeline *self, PyObject *capsules)
{
  const guint count = self->inputs->len;
  g_autofree const Frame **frames = g_new0(const Frame *, count);
  const Frame *another = NULL;

  for (guint i = 0; i < count; i++) {
    PyObject *capsule = PyTuple_GetItem(capsules, i);

    if (!capsule || (capsule != Py_None && !(frames[i] = frame_of(capsule))))
      return FALSE;
    another = another ? another : frames[i];
  }
  if (!another) {
    PyErr_SetString(PyExc_ValueError, "a batch needs a frame");
    return FALSE;
  }

  PyThreadState *thread = PyEval_SaveThread();
  for (guint i = 0; i < count; i++)
    send_frame(&g_array_index(self->inputs, Input, i), frames[i], another);
  PyEval_RestoreThread(thread);
  return TRUE;
}

/* A tensor out ================================================================================= */

static PyObject *place_of(const GstStructure *slot)
{
  const GValue *matrix = gst_structure_get_value(slot, "matrix");
  int x = 0, y = 0, width = 0, height = 0;
  double m[6];

  gst_structure_get(slot, "x", G_TYPE_INT, &x, "y", G_TYPE_INT, &y, "width", G_TYPE_INT, &width,
                    "height", G_TYPE_INT, &height, NULL);
  if (!width)
    return Py_NewRef(Py_None);
  for (guint i = 0; i < G_N_ELEMENTS(m); i++)
    m[i] = g_value_get_double(gst_value_array_get_value(matrix, i));
  return Py_BuildValue("((ddd)(ddd))(iiii)", m[0], m[1], m[2], m[3], m[4], m[5], x, y, width,
                       height);
}

static PyObject *places_of(GstBuffer *batch)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(batch, "GstPadStackMeta");
  const GValue *slots = gst_structure_get_value(gst_custom_meta_get_structure(meta), "slots");
  PyObject *places = PyList_New(gst_value_array_get_size(slots));

  for (guint i = 0; places && i < gst_value_array_get_size(slots); i++) {
    PyObject *place = place_of(gst_value_get_structure(gst_value_array_get_value(slots, i)));

    if (!place || PyList_SetItem(places, i, place) < 0)
      Py_CLEAR(places);
  }
  return places;
}

static PyObject *take_warnings(Pipeline *self)
{
  g_ptr_array_add(self->warnings, NULL);

  g_autofree char *lines = g_strjoinv("\n", (char **)self->warnings->pdata);
  g_ptr_array_set_size(self->warnings, 0);
  return PyUnicode_FromFormat("%s", lines);
}

PyObject *stack_frames(PyObject *module, PyObject *arguments)
{
  PyObject *stack, *frames;
  g_autoptr(GstSample) sample = NULL;

  if (!PyArg_ParseTuple(arguments, "OO!", &stack, &PyTuple_Type, &frames))
    return NULL;

  Pipeline *self = pipeline_of(stack);
  if (!self || !send_frames(self, frames))
    return NULL;
  while (!(sample = pipeline_pull(self)))
    if (PyErr_Occurred())
      return NULL;

  const GstStructure *caps = gst_caps_get_structure(gst_sample_get_caps(sample), 0);
  GstBuffer *batch = gst_sample_get_buffer(sample);
  PyObject *memory = self->is_on_gpu ? gpu_tensor_new(batch) : memory_new(batch);
  return memory ? Py_BuildValue("NssNN", memory, gst_structure_get_string(caps, "types"),
                                gst_structure_get_string(caps, "dimensions"), places_of(batch),
                                take_warnings(self))
                : NULL;
}
