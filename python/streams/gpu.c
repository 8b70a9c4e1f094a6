#include "gpu.h"

#include <dlfcn.h>
#include <gst/cuda/gstcudacontext.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#if GST_CHECK_VERSION(1, 24, 0)
#include <gst/cuda/gstcudastream.h>
#endif

#define CAPSULE "gst_edgekit.GpuTensor"

enum {
  MAX_DEVICES = 256,
  N_AXES = 4,
};

/* The context ================================================================================== */

/* GStreamer's loader lacks these two. */
static struct {
  CUresult (*retain_primary_context)(CUcontext *context, CUdevice device);
  CUresult (*synchronize_context)(void);
} driver;

static gboolean load_driver(void)
{
  if (driver.retain_primary_context && driver.synchronize_context)
    return TRUE;

  void *library = gst_cuda_load_library() ? dlopen("libcuda.so.1", RTLD_NOW) : NULL;
  if (!library || CuInit(0) != CUDA_SUCCESS)
    return FALSE;
  *(void **)&driver.retain_primary_context = dlsym(library, "cuDevicePrimaryCtxRetain");
  *(void **)&driver.synchronize_context = dlsym(library, "cuCtxSynchronize");
  return driver.retain_primary_context && driver.synchronize_context;
}

/* It is kept for good, since GStreamer would destroy the context with its wrapper. The GIL guards
 * the table. */
static GstCudaContext *primary_context(int number)
{
  static GstCudaContext *contexts[MAX_DEVICES];
  CUcontext handle = NULL;
  CUdevice device = 0;

  if (number < 0 || number >= MAX_DEVICES)
    return NULL;
  if (!contexts[number] && load_driver() && CuDeviceGet(&device, number) == CUDA_SUCCESS &&
      driver.retain_primary_context(&handle, device) == CUDA_SUCCESS)
    contexts[number] = gst_cuda_context_new_wrapped(handle, device);
  return contexts[number];
}

GstContext *gpu_context(int device)
{
  GstCudaContext *cuda = primary_context(device);

  if (!cuda)
    PyErr_Format(PyExc_RuntimeError,
                 "There is no CUDA device %d; check nvidia-smi and CUDA_VISIBLE_DEVICES", device);
  return cuda ? gst_context_new_cuda_context(cuda) : NULL;
}

/* Tensors ====================================================================================== */

static GstCudaMemory *memory_of(GstBuffer *buffer)
{
  return GST_CUDA_MEMORY_CAST(gst_buffer_peek_memory(buffer, 0));
}

static gboolean wait_until_written(GstCudaMemory *memory)
{
  CUstream stream = NULL;

#if GST_CHECK_VERSION(1, 24, 0)
  stream = gst_cuda_stream_get_handle(gst_cuda_memory_get_stream(memory));
#endif
  if (!gst_cuda_context_push(memory->context))
    return FALSE;

  const CUresult result = CuStreamSynchronize(stream);
  gst_cuda_context_pop(NULL);
  return result == CUDA_SUCCESS;
}

static void destroy_tensor(PyObject *capsule)
{
  gst_buffer_unref(PyCapsule_GetPointer(capsule, CAPSULE));
}

PyObject *gpu_tensor_new(GstBuffer *buffer)
{
  PyThreadState *thread = PyEval_SaveThread();
  const gboolean is_written = gst_is_cuda_memory(gst_buffer_peek_memory(buffer, 0)) &&
                              wait_until_written(memory_of(buffer));

  PyEval_RestoreThread(thread);
  if (!is_written)
    return PyErr_Format(PyExc_RuntimeError, "The GPU did not finish the tensor");
  return PyCapsule_New(gst_buffer_ref(buffer), CAPSULE, destroy_tensor);
}

/* DLPack ======================================================================================= */

#define DLPACK_CAPSULE "dltensor"

enum {
  DLPACK_CUDA = 2
};

/* DLPack's DLManagedTensor, and then room for its shape. */
typedef struct Export {
  void *data;
  int32_t device_type, device_id;
  int32_t n_axes;
  uint8_t type_code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
  GstBuffer *buffer; /* its manager_ctx */
  void (*deleter)(struct Export *self);

  int64_t sides[N_AXES];
} Export;

/* A consumer drops a tensor while its kernels are still queued, on streams that we do not know.
 * They must end before the buffer takes another batch. This may run in any thread. */
static void delete_export(Export *self)
{
  if (gst_cuda_context_push(memory_of(self->buffer)->context)) {
    driver.synchronize_context();
    gst_cuda_context_pop(NULL);
  }
  gst_buffer_unref(self->buffer);
  g_free(self);
}

/* A consumer renames the capsule when it takes the tensor. */
static void destroy_unused_export(PyObject *capsule)
{
  if (PyCapsule_IsValid(capsule, DLPACK_CAPSULE))
    delete_export(PyCapsule_GetPointer(capsule, DLPACK_CAPSULE));
}

PyObject *export_tensor(PyObject *module, PyObject *arguments)
{
  Export export = {
      .device_type = DLPACK_CUDA, .n_axes = N_AXES, .lanes = 1, .deleter = delete_export};
  PyObject *capsule;
  int sides[N_AXES];
  GstMapInfo map;

  if (!PyArg_ParseTuple(arguments, "Oi(iiii)bb", &capsule, &export.device_id, &sides[0], &sides[1],
                        &sides[2], &sides[3], &export.type_code, &export.bits))
    return NULL;

  GstBuffer *buffer = PyCapsule_GetPointer(capsule, CAPSULE);
  if (!buffer)
    return NULL;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ | GST_MAP_CUDA))
    return PyErr_Format(PyExc_BufferError, "The tensor's memory cannot be mapped");
  export.data = map.data; /* a device address outlasts its mapping */
  gst_buffer_unmap(buffer, &map);

  Export *self = g_memdup2(&export, sizeof export);
  self->buffer = gst_buffer_ref(buffer);
  self->shape = self->sides;
  for (int axis = 0; axis < N_AXES; axis++)
    self->sides[axis] = sides[axis];
  return PyCapsule_New(self, DLPACK_CAPSULE, destroy_unused_export);
}
