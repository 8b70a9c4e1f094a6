#include "tensor.h"

typedef struct {
  PyObject head;
  GstBuffer *buffer;
  GstMapInfo map;
} Memory;

static PyTypeObject *memory_type;

/* The appsink keeps a reference, so GStreamer would not map the buffer for writing. Writing is safe
 * all the same: nobody else reads it, and totensor fills all of a batch's tensor each time. */
static int lend(PyObject *object, Py_buffer *view, int flags)
{
  const Memory *self = (Memory *)object;

  return PyBuffer_FillInfo(view, object, self->map.data, (Py_ssize_t)self->map.size, 0, flags);
}

static void deallocate(PyObject *object)
{
  Memory *self = (Memory *)object;

  if (self->buffer) {
    gst_buffer_unmap(self->buffer, &self->map);
    gst_buffer_unref(self->buffer);
  }
  PyObject_Free(self);
  Py_DECREF((PyObject *)memory_type);
}

gboolean memory_make_type(void)
{
  static PyType_Slot slots[] = {{Py_bf_getbuffer, lend}, {Py_tp_dealloc, deallocate}, {0}};
  static PyType_Spec spec = {"gst_edgekit._streams.Memory", sizeof(Memory), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

  memory_type = (PyTypeObject *)PyType_FromSpec(&spec);
  return memory_type != NULL;
}

PyObject *memory_new(GstBuffer *buffer)
{
  Memory *self = (Memory *)PyType_GenericAlloc(memory_type, 0);

  if (!self)
    return NULL;
  if (!gst_buffer_map(buffer, &self->map, GST_MAP_READ)) {
    Py_DECREF(&self->head);
    return PyErr_Format(PyExc_RuntimeError, "the tensor's memory cannot be mapped");
  }
  self->buffer = gst_buffer_ref(buffer);
  return &self->head;
}
