#include "gpu.h"

#include <dlfcn.h>
#include <time.h>

enum {
  GATE_SECONDS = 5,
};

void *gpu_function(const char *name)
{
  static void *library;
  if (!library)
    library = dlopen("libcuda.so.1", RTLD_NOW);
  void *function = library ? dlsym(library, name) : NULL;
  if (!function)
    check_fail(__FILE__, __LINE__, "a CUDA driver", dlerror());
  return function;
}

void gpu_expect_success(CUresult result, const char *name, const char *file, int line)
{
  if (result == CUDA_SUCCESS)
    return;
  const char *error = NULL;
  DRIVER(cuGetErrorName)(result, &error);
  check_fail(file, line, name, error ? error : "unknown error");
}

void gpu_open(void)
{
  CUdevice device;
  CUcontext context;
  CU(cuInit, 0);
  CU(cuDeviceGet, &device, 0);
  CU(cuDevicePrimaryCtxRetain, &context, device);
  CU(cuCtxSetCurrent, context);
}

static void wait_at_gate(void *data)
{
  Gate *gate = data;
  const time_t deadline = time(NULL) + GATE_SECONDS;
  while (!gate->open && !gate->forced)
    gate->forced = time(NULL) > deadline;
}

void gate_close(Gate *gate, CUstream stream)
{
  gate->open = gate->forced = false;
  CU(cuLaunchHostFunc, stream, wait_at_gate, gate);
}
