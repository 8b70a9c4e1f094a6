/* gst_edgekit._kernels: the library for NumPy arrays. Each function takes the dict of its wrapper's
 * arguments, and returns the result and what else it has found. */
#include "functions.h"

static PyObject *perform(bool (*run)(Call *call), PyObject *keywords)
{
  Call call = {.keywords = keywords};

  if (!PyDict_Check(keywords))
    return PyErr_Format(PyExc_TypeError, "the arguments must be a dict");
  run(&call);
  return call_finish(&call);
}

#define EACH_FUNCTION(X) X(canny) X(contours) X(rank_filter) X(pad) X(crops) X(to_tensor)

#define DEFINE(name)                                                                               \
  static PyObject *name(PyObject *module, PyObject *keywords)                                      \
  {                                                                                                \
    return perform(run_##name, keywords);                                                          \
  }
EACH_FUNCTION(DEFINE)

static PyObject *version(PyObject *module, PyObject *unused)
{
  return PyUnicode_FromString(ek_version());
}

#define LIST(name) {#name, name, METH_O, NULL},
static PyMethodDef methods[] = {EACH_FUNCTION(LIST){"version", version, METH_NOARGS, NULL}, {0}};

static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "gst_edgekit._kernels", .m_size = -1,
                             .m_methods = methods};

PyMODINIT_FUNC PyInit__kernels(void);
PyMODINIT_FUNC PyInit__kernels(void)
{
  return arrays_import() ? PyModule_Create(&module) : NULL;
}
