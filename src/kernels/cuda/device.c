/* Attaches a context to a GPU, brackets calls and launches kernels. */
#include <stdlib.h>
#include <string.h>

#include "core/scratch.h"
#include "memory.h"
#include "modules.h"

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
    /* Kernels may still be queued, on streams that are gone, and unloading does not wait. */
    cuda->driver.cuCtxSynchronize();
    ek_cuda_memory_free(cuda);
    if (cuda->kept.device)
      cuda->driver.cuMemFree(cuda->kept.device);
    if (cuda->handover)
      cuda->driver.cuEventDestroy(cuda->handover);
    if (cuda->own_stream)
      cuda->driver.cuStreamDestroy(cuda->own_stream);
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

/* A NULL `cuda_context` asks for the primary one of device number `primary_ordinal`. */
static EkStatus set_up(EkCuda *cuda, CUcontext cuda_context)
{
  cuda->modules = (CUmodule *)calloc(ek_n_modules, sizeof(CUmodule));
  cuda->functions = (CUfunction *)calloc(ek_n_kernels, sizeof(CUfunction));
  if (!cuda->modules || !cuda->functions)
    return ek_fail(cuda->owner, EK_ERROR_MEMORY, "no memory for the table of CUDA kernels");

  if (!cuda_context) {
    ek_cuda_check(cuda, cuda->driver.cuDeviceGet(&cuda->primary_device, cuda->primary_ordinal),
                  "no CUDA device");
    cuda->holds_primary =
        EK_CUDA_CALL(cuda, cuDevicePrimaryCtxRetain, &cuda_context, cuda->primary_device);
    EK_TRY(cuda->status);
  }
  cuda->context = cuda_context;

  enter(cuda);
  load_modules(cuda);
  ek_cuda_memory_init(cuda);
  (void)EK_CUDA_CALL(cuda, cuEventCreate, &cuda->handover, CU_EVENT_DISABLE_TIMING);
  return leave(cuda);
}

/* After a failure the context is as it was. */
static EkStatus attach(EkContext *context, const EkDriver *driver, CUcontext cuda_context,
                       int ordinal)
{
  EkCuda *cuda = malloc(sizeof *cuda);
  if (!cuda)
    return ek_fail(context, EK_ERROR_MEMORY, "no memory for the CUDA back end");
  *cuda = (EkCuda){.driver = *driver, .owner = context, .primary_ordinal = ordinal};

  const EkStatus status = set_up(cuda, cuda_context);
  if (status != EK_OK) {
    destroy(cuda);
    return status;
  }
  if (context->cuda)
    destroy(context->cuda);
  context->cuda = cuda;
  context->free_cuda = destroy;
  return EK_OK;
}

static EkStatus find_driver(EkContext *context, EkDriver *driver)
{
  EK_REQUIRE(context, context, "the context is NULL");
  if (!context->cuda)
    return ek_driver_open(context, driver);
  *driver = context->cuda->driver;
  return EK_OK;
}

static bool is_on_primary(const EkCuda *cuda, int ordinal)
{
  return cuda && cuda->holds_primary && cuda->primary_ordinal == ordinal;
}

/* Even for the same handle, which may be a new stream at an old address. */
static void move_to(EkCuda *cuda, CUstream stream)
{
  if (EK_CUDA_CALL(cuda, cuStreamWaitEvent, stream, cuda->buffers_idle, 0))
    cuda->stream = stream;
}

EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream)
{
  EkDriver driver;
  EK_TRY(find_driver(context, &driver));

  CUcontext wanted = cuda_context;
  if (!wanted)
    driver.cuCtxGetCurrent(&wanted);
  if (wanted ? !context->cuda || wanted != context->cuda->context
             : !is_on_primary(context->cuda, 0))
    EK_TRY(attach(context, &driver, wanted, 0));

  enter(context->cuda);
  move_to(context->cuda, stream);
  return leave(context->cuda);
}

EkStatus ek_context_open_cuda(EkContext *context, int device)
{
  EkDriver driver;
  EK_TRY(find_driver(context, &driver));
  if (!is_on_primary(context->cuda, device))
    EK_TRY(attach(context, &driver, NULL, device));

  EkCuda *cuda = context->cuda;
  enter(cuda);
  if (cuda->own_stream ||
      EK_CUDA_CALL(cuda, cuStreamCreate, &cuda->own_stream, CU_STREAM_NON_BLOCKING))
    move_to(cuda, cuda->own_stream);
  return leave(cuda);
}

EkStatus ek_context_order_streams(EkContext *context, void *first, void *then)
{
  EK_REQUIRE(context, context && context->cuda, "ordering streams needs ek_context_use_cuda()");

  EkCuda *cuda = context->cuda;
  enter(cuda);
  if (EK_CUDA_CALL(cuda, cuEventRecord, cuda->handover, first))
    (void)EK_CUDA_CALL(cuda, cuStreamWaitEvent, then, cuda->handover, 0);
  return leave(cuda);
}

EkStatus ek_cuda_run(EkContext *context, void (*queue)(EkContext *context, const void *job),
                     const void *job)
{
  enter(context->cuda);
  queue(context, job);
  ek_cuda_memory_end_call(context->cuda);
  return leave(context->cuda);
}

void *ek_cuda_host_scratch(EkContext *context, size_t size)
{
  void *memory =
      context->cuda->status == EK_OK ? ek_scratch(context, EK_SCRATCH_FRAME, 1, size) : NULL;
  if (!memory && context->cuda->status == EK_OK)
    context->cuda->status = EK_ERROR_MEMORY;
  return memory;
}

static int compare_to_kernel(const void *name, const void *kernel)
{
  return strcmp(name, ((const EkKernel *)kernel)->name);
}

static unsigned extent(unsigned given)
{
  return given ? given : 1;
}

static CUresult launch_in_turn(const EkCuda *cuda, CUfunction function, const EkLaunch *launch,
                               void **parameters)
{
  const unsigned *grid = launch->grid, *block = launch->block;
  return cuda->driver.cuLaunchKernel(function, extent(grid[0]), extent(grid[1]), extent(grid[2]),
                                     extent(block[0]), extent(block[1]), extent(block[2]), 0,
                                     cuda->stream, parameters, NULL);
}

/* The code decides and not the card: PTX for an older one lacks the wait, wherever it runs. */
static CUresult launch_early(const EkCuda *cuda, CUfunction function, const EkLaunch *launch,
                             void **parameters)
{
#if EK_HAS_EARLY_LAUNCH
  int architecture = 0;
  cuda->driver.cuFuncGetAttribute(&architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, function);
  if (EK_LAUNCHES_EARLY && architecture >= 90 && cuda->driver.cuLaunchKernelEx) {
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {
        .gridDimX = extent(launch->grid[0]),
        .gridDimY = extent(launch->grid[1]),
        .gridDimZ = extent(launch->grid[2]),
        .blockDimX = extent(launch->block[0]),
        .blockDimY = extent(launch->block[1]),
        .blockDimZ = extent(launch->block[2]),
        .hStream = cuda->stream,
        .attrs = &early,
        .numAttrs = 1,
    };
    return cuda->driver.cuLaunchKernelEx(&config, function, parameters, NULL);
  }
#endif
  return launch_in_turn(cuda, function, launch, parameters);
}

static void launch_kernel(EkCuda *cuda, const EkLaunch *launch, const void *arguments, bool early)
{
  if (cuda->status != EK_OK)
    return;

  const EkKernel *kernel =
      bsearch(launch->kernel, ek_kernels, ek_n_kernels, sizeof *kernel, compare_to_kernel);
  void *parameters[] = {(void *)arguments};
  CUresult result = CUDA_ERROR_NOT_FOUND;
  if (kernel)
    result = (early ? launch_early : launch_in_turn)(cuda, cuda->functions[kernel - ek_kernels],
                                                     launch, parameters);
  ek_cuda_check(cuda, result, "the CUDA kernel %s will not launch", launch->kernel);
}

void ek_cuda_launch(EkContext *context, EkLaunch launch, const void *arguments)
{
  launch_kernel(context->cuda, &launch, arguments, false);
}

void ek_cuda_launch_early(EkContext *context, EkLaunch launch, const void *arguments)
{
  launch_kernel(context->cuda, &launch, arguments, true);
}
