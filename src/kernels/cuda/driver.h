/* The CUDA driver, found at run time, so that the same library loads on a machine with none. */
#pragma once

#include <cuda.h>

#include "core/context.h"

/* cuda.h renames some of these, such as cuMemAlloc to cuMemAlloc_v2. The fields, their types and
 * the symbols that are looked up all follow it. */
#define EK_DRIVER_FUNCTIONS(X)                                                                     \
  X(cuCtxGetCurrent)                                                                               \
  X(cuCtxPopCurrent)                                                                               \
  X(cuCtxPushCurrent)                                                                              \
  X(cuCtxSynchronize)                                                                              \
  X(cuDeviceGet)                                                                                   \
  X(cuDeviceGetAttribute)                                                                          \
  X(cuDevicePrimaryCtxRelease)                                                                     \
  X(cuDevicePrimaryCtxRetain)                                                                      \
  X(cuDriverGetVersion)                                                                            \
  X(cuEventCreate)                                                                                 \
  X(cuEventDestroy)                                                                                \
  X(cuEventRecord)                                                                                 \
  X(cuEventSynchronize)                                                                            \
  X(cuFuncGetAttribute)                                                                            \
  X(cuGetErrorName)                                                                                \
  X(cuGetErrorString)                                                                              \
  X(cuInit)                                                                                        \
  X(cuLaunchKernel)                                                                                \
  X(cuMemAlloc)                                                                                    \
  X(cuMemAllocHost)                                                                                \
  X(cuMemFree)                                                                                     \
  X(cuMemFreeHost)                                                                                 \
  X(cuMemcpyDtoHAsync)                                                                             \
  X(cuMemcpyHtoDAsync)                                                                             \
  X(cuMemsetD8Async)                                                                               \
  X(cuModuleGetFunction)                                                                           \
  X(cuModuleLoadData)                                                                              \
  X(cuModuleUnload)                                                                                \
  X(cuStreamCreate)                                                                                \
  X(cuStreamDestroy)                                                                               \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamWaitEvent)

#define EK_HAS_EARLY_LAUNCH (CUDA_VERSION >= 11080)

/* Only a GPU can show that kernels overlap safely, and that it pays. So scripts/gpu-check tries
 * this as a variant, and it is off by default. */
#ifndef EK_LAUNCHES_EARLY
#define EK_LAUNCHES_EARLY 0
#endif

#define EK_DRIVER_FIELD(name) __typeof__(name) *(name);

typedef struct EkDriver {
  EK_DRIVER_FUNCTIONS(EK_DRIVER_FIELD)
#if EK_HAS_EARLY_LAUNCH
  EK_DRIVER_FIELD(cuLaunchKernelEx) /* NULL in an older driver */
#endif
} EkDriver;

/* Loads and starts the driver, which then stays until the process ends. */
EkStatus ek_driver_open(EkContext *context, EkDriver *driver);

/* Records "`what`: the driver's words for `result`". */
EkStatus ek_driver_fail(EkContext *context, const EkDriver *driver, CUresult result,
                        const char *what);
