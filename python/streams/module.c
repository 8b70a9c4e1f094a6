/* gst_edgekit._streams: the few calls into GStreamer that Reader needs. _streams.pyi describes
 * them.
 */
#include "gpu.h"
#include "source.h"
#include "stack.h"
#include "tensor.h"

/* A process can hold the plugin's types only once, so a copy that it has loaded already must do. */
static gboolean load_plugin(const char *path, GError **error)
{
  if (!gst_init_check(NULL, NULL, error))
    return FALSE;

  g_autoptr(GstPlugin) known = gst_registry_find_plugin(gst_registry_get(), "edgekit");
  if (known && (gst_plugin_is_loaded(known) || !g_file_test(path, G_FILE_TEST_EXISTS)))
    return TRUE;

  g_autoptr(GstPlugin) own = gst_plugin_load_file(path, error);
  return own != NULL;
}

/* It keeps the GIL, so that two threads cannot both load a plugin. */
static PyObject *start(PyObject *module, PyObject *arguments)
{
  g_autoptr(GError) error = NULL;
  const char *path;

  if (!PyArg_ParseTuple(arguments, "y", &path))
    return NULL;
  if (!load_plugin(path, &error))
    return PyErr_Format(PyExc_LookupError, "%s", error ? error->message : "it does not load");
  Py_RETURN_NONE;
}

static PyObject *stop(PyObject *module, PyObject *capsule)
{
  Pipeline *self = pipeline_of(capsule);

  if (!self)
    return NULL;
  pipeline_stop(self);
  Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"start", start, METH_VARARGS, NULL},
    {"open_source", open_source, METH_VARARGS, NULL},
    {"push_picture", push_picture, METH_VARARGS, NULL},
    {"pull_frame", pull_frame, METH_O, NULL},
    {"open_stack", open_stack, METH_VARARGS, NULL},
    {"stack_frames", stack_frames, METH_VARARGS, NULL},
    {"export_tensor", export_tensor, METH_VARARGS, NULL},
    {"stop", stop, METH_O, NULL},
    {0},
};

static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "gst_edgekit._streams", .m_size = -1,
                             .m_methods = methods};

PyMODINIT_FUNC PyInit__streams(void);
PyMODINIT_FUNC PyInit__streams(void)
{
  return memory_make_type() ? PyModule_Create(&module) : NULL;
}
