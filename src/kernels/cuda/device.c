/* Attaches a context to a GPU, brackets calls and launches kernels. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "modules.h"
#include "state.h"

bool ek_cuda_check(EkCuda *cuda, CUresult result, const char *format, ...)
{
  if (result != CUDA_SUCCESS && cuda->status == EK_OK) {
    char what[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    cuda->status = ek_driver_fail(cuda->owner, &cuda->driver, result, what);
  }
  return cuda->status == EK_OK;
}

static void enter(EkCuda *cuda)
{
  cuda->status = EK_OK;
  cuda->pushed = EK_CUDA_CALL(cuda, cuCtxPushCurrent, cuda->context);
}

static EkStatus leave(EkCuda *cuda)
{
  CUcontext popped;
  if (cuda->pushed)
    cuda->driver.cuCtxPopCurrent(&popped);
  return cuda->status;
}

/* Every kernel is looked up now, since the driver may wait for the device when it loads one. */
static void load_modules(EkCuda *cuda)
{
  for (int m = 0; m < ek_n_modules && cuda->status == EK_OK; m++)
    ek_cuda_check(cuda, cuda->driver.cuModuleLoadData(&cuda->modules[m], ek_modules[m].fatbin),
                  "the CUDA module \"%s\" will not load", ek_modules[m].name);

  for (int k = 0; k < ek_n_kernels && cuda->status == EK_OK; k++) {
    const EkKernel *kernel = &ek_kernels[k];
    CUmodule module = cuda->modules[kernel->module];
    ek_cuda_check(cuda, cuda->driver.cuModuleGetFunction(&cuda->functions[k], module, kernel->name),
                  "the CUDA kernel %s will not load", kernel->name);
  }
}

static void destroy(EkCuda *cuda)
{
  if (cuda->context && cuda->driver.cuCtxPushCurrent(cuda->context) == CUDA_SUCCESS) {
    CUcontext popped;
    ek_cuda_memory_free(cuda);
    for (int m = 0; m < ek_n_modules && cuda->modules[m]; m++)
      cuda->driver.cuModuleUnload(cuda->modules[m]);
    cuda->driver.cuCtxPopCurrent(&popped);
  }
  if (cuda->holds_primary)
    cuda->driver.cuDevicePrimaryCtxRelease(cuda->primary_device);
  free(cuda->buffers);
  free((void *)cuda->functions);
  free((void *)cuda->modules);
  free(cuda);
}

/* A NULL `cuda_context` asks for the first device's primary one. */
static EkStatus set_up(EkCuda *cuda, CUcontext cuda_context)
{
  cuda->modules = (CUmodule *)calloc(ek_n_modules, sizeof(CUmodule));
  cuda->functions = (CUfunction *)calloc(ek_n_kernels, sizeof(CUfunction));
  if (!cuda->modules || !cuda->functions)
    return ek_fail(cuda->owner, EK_ERROR_MEMORY, "no memory for the table of CUDA kernels");

  if (!cuda_context) {
    ek_cuda_check(cuda, cuda->driver.cuDeviceGet(&cuda->primary_device, 0), "no CUDA device");
    cuda->holds_primary =
        EK_CUDA_CALL(cuda, cuDevicePrimaryCtxRetain, &cuda_context, cuda->primary_device);
    EK_TRY(cuda->status);
  }
  cuda->context = cuda_context;

  enter(cuda);
  load_modules(cuda);
  ek_cuda_memory_init(cuda);
  return leave(cuda);
}

/* After a failure the context is as it was. */
static EkStatus attach(EkContext *context, const EkDriver *driver, CUcontext cuda_context)
{
  EkCuda *cuda = malloc(sizeof *cuda);
  if (!cuda)
    return ek_fail(context, EK_ERROR_MEMORY, "no memory for the CUDA back end");
  *cuda = (EkCuda){.driver = *driver, .owner = context};

  const EkStatus status = set_up(cuda, cuda_context);
  if (status != EK_OK) {
    destroy(cuda);
    return status;
  }
  ek_cuda_free(context);
  context->cuda = cuda;
  return EK_OK;
}

EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream)
{
  EK_REQUIRE(context, context, "the context is NULL");

  EkDriver opened;
  const EkCuda *before = context->cuda;
  if (!before)
    EK_TRY(ek_driver_open(context, &opened));
  const EkDriver *driver = before ? &before->driver : &opened;

  CUcontext wanted = cuda_context;
  if (!wanted)
    driver->cuCtxGetCurrent(&wanted);
  if (!before || (wanted ? wanted != before->context : !before->holds_primary))
    EK_TRY(attach(context, driver, wanted));

  /* Even for the same handle, which may be a new stream at an old address. */
  EkCuda *cuda = context->cuda;
  enter(cuda);
  if (EK_CUDA_CALL(cuda, cuStreamWaitEvent, stream, cuda->buffers_idle, 0))
    cuda->stream = stream;
  return leave(cuda);
}

void ek_cuda_free(EkContext *context)
{
  if (context->cuda)
    destroy(context->cuda);
  context->cuda = NULL;
}

void ek_cuda_begin(EkContext *context)
{
  enter(context->cuda);
}

EkStatus ek_cuda_end(EkContext *context)
{
  ek_cuda_memory_end_call(context->cuda);
  return leave(context->cuda);
}

static int compare_to_kernel(const void *name, const void *kernel)
{
  return strcmp(name, ((const EkKernel *)kernel)->name);
}

static unsigned extent(unsigned given)
{
  return given ? given : 1;
}

void ek_cuda_launch(EkContext *context, EkLaunch launch, const void *arguments)
{
  EkCuda *cuda = context->cuda;
  if (cuda->status != EK_OK)
    return;

  const EkKernel *kernel =
      bsearch(launch.kernel, ek_kernels, ek_n_kernels, sizeof *kernel, compare_to_kernel);
  const unsigned *grid = launch.grid, *block = launch.block;
  void *parameters[] = {(void *)arguments};
  CUresult result = CUDA_ERROR_NOT_FOUND;
  if (kernel)
    result = cuda->driver.cuLaunchKernel(
        cuda->functions[kernel - ek_kernels], extent(grid[0]), extent(grid[1]), extent(grid[2]),
        extent(block[0]), extent(block[1]), extent(block[2]), 0, cuda->stream, parameters, NULL);
  ek_cuda_check(cuda, result, "the CUDA kernel %s will not launch", launch.kernel);
}
