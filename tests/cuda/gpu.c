#include "gpu.h"

#include <dlfcn.h>
#include <time.h>

enum {
  GATE_MICROSECONDS = 5000000,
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

double microseconds_now(void)
{
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void wait_at_gate(void *data)
{
  Gate *gate = data;
  const double deadline = microseconds_now() + gate->microseconds;
  while (!gate->open && !gate->forced)
    gate->forced = microseconds_now() > deadline;
}

void gate_close_for(Gate *gate, CUstream stream, int microseconds)
{
  gate->open = gate->forced = false;
  gate->microseconds = microseconds;
  CU(cuLaunchHostFunc, stream, wait_at_gate, gate);
}

void gate_close(Gate *gate, CUstream stream)
{
  gate_close_for(gate, stream, GATE_MICROSECONDS);
}
