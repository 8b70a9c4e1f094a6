/* The devices, their contexts and modules, and the hooks for tests. */
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "driver.hpp"
#include "grid.hpp"

using namespace stand_in;

struct CUctx_st : Object {
};

struct CUfunc_st {
  const Kernel *kernel;
  CUmodule module;
};

struct CUmod_st : Object {
  std::map<const Kernel *, CUfunc_st> functions;
  int n_queued = 0;
};

namespace
{

struct Driver {
  std::mutex mutex;
  bool started;
  int n_devices;
  CUcontext primary;
  int n_primary_users;

  int n_objects;
  std::map<std::string_view, unsigned> calls;
  std::string failing;
  unsigned n_successes_left;
  CUresult failure;

  int capability = 90, version = CUDA_VERSION;
  bool integrated;
};

thread_local std::vector<CUcontext> context_stack;

Driver &driver()
{
  return global<Driver>();
}

bool starts_with(std::string_view text, std::string_view prefix)
{
  return text.substr(0, prefix.size()) == prefix;
}

CUresult admit(const char *function, Needs needs)
{
  Driver &d = driver();
  d.calls[function]++;
  if (!d.failing.empty() && starts_with(function, d.failing)) {
    if (d.n_successes_left == 0)
      return d.failure;
    d.n_successes_left--;
  }
  if (needs != Needs::nothing && !d.started)
    return CUDA_ERROR_NOT_INITIALIZED;
  return needs == Needs::context && !current_context() ? CUDA_ERROR_INVALID_CONTEXT : CUDA_SUCCESS;
}

void destroy(CUcontext context)
{
  finish_all();
  if (current_context() == context)
    context_stack.pop_back();
  delete context;
}

struct Error {
  CUresult result;
  const char *name, *words;
};

#define ERROR(result, words)                                                                       \
  {                                                                                                \
    result, #result, words                                                                         \
  }

constexpr Error errors[] = {
    ERROR(CUDA_SUCCESS, "no error"),
    ERROR(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    ERROR(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    ERROR(CUDA_ERROR_NOT_INITIALIZED, "the driver was not started"),
    ERROR(CUDA_ERROR_NO_DEVICE, "there is no device"),
    ERROR(CUDA_ERROR_INVALID_DEVICE, "there is no such device"),
    ERROR(CUDA_ERROR_INVALID_IMAGE, "not a fatbin"),
    ERROR(CUDA_ERROR_INVALID_CONTEXT, "no context is current"),
    ERROR(CUDA_ERROR_NO_BINARY_FOR_GPU, "no code for this device"),
    ERROR(CUDA_ERROR_INVALID_HANDLE, "the handle belongs to another context"),
    ERROR(CUDA_ERROR_NOT_FOUND, "no such kernel"),
    ERROR(CUDA_ERROR_LAUNCH_FAILED, "a kernel failed"),
    ERROR(CUDA_ERROR_NOT_SUPPORTED, "the stand-in cannot do that"),
};

CUresult describe(CUresult result, const char *Error::*field, const char **text)
{
  *text = nullptr;
  for (const Error &error : errors)
    if (error.result == result)
      *text = error.*field;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

bool fits(dim3 size, dim3 limit)
{
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

} // namespace

Object::Object() : owner(current_context())
{
  driver().n_objects++;
}

Object::~Object()
{
  driver().n_objects--;
}

bool Object::is_foreign() const
{
  return owner != current_context();
}

Call::Call(const char *function, Needs needs)
    : lock(driver().mutex), refusal(admit(function, needs))
{
}

CUcontext stand_in::current_context()
{
  return context_stack.empty() ? nullptr : context_stack.back();
}

/* Hooks ======================================================================================== */

unsigned stand_in_calls(const char *prefix)
{
  const std::lock_guard lock(driver().mutex);
  unsigned total = 0;
  for (const auto &[function, count] : driver().calls)
    total += starts_with(function, prefix) ? count : 0;
  return total;
}

void stand_in_fail(const char *prefix, unsigned after, CUresult result)
{
  const std::lock_guard lock(driver().mutex);
  driver().failing = prefix ? prefix : "";
  driver().n_successes_left = after;
  driver().failure = result;
}

void stand_in_pose_as(int capability, int integrated, int version)
{
  driver().capability = capability;
  driver().integrated = integrated;
  driver().version = version;
}

int stand_in_live_objects()
{
  const std::lock_guard lock(driver().mutex);
  return driver().n_objects;
}

/* The device =================================================================================== */

CUresult cuGetErrorName(CUresult result, const char **name)
{
  return describe(result, &Error::name, name);
}

CUresult cuGetErrorString(CUresult result, const char **words)
{
  return describe(result, &Error::words, words);
}

CUresult cuInit(unsigned)
{
  STAND_IN_CALL(nothing);
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  driver().n_devices = visible && strcmp(visible, "0,1") == 0 ? 2 : 1;
  driver().started = !visible || visible[0] == '0';
  return driver().started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version)
{
  *version = driver().version;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
  STAND_IN_CALL(init);
  *count = driver().n_devices;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
  STAND_IN_CALL(init);
  *device = ordinal;
  return ordinal >= 0 && ordinal < driver().n_devices ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice)
{
  (void)snprintf(name, size, "CUDA stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice)
{
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? driver().capability / 10
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? driver().capability % 10
           : attribute == CU_DEVICE_ATTRIBUTE_INTEGRATED               ? driver().integrated
           : attribute == CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT        ? 512
                                                                       : 0;
  return CUDA_SUCCESS;
}

/* Contexts ===================================================================================== */

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice)
{
  STAND_IN_CALL(init);
  if (driver().n_primary_users++ == 0)
    driver().primary = new CUctx_st;
  *context = driver().primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice)
{
  STAND_IN_CALL(init);
  if (driver().n_primary_users == 0)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (--driver().n_primary_users == 0)
    destroy(driver().primary);
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned, CUdevice)
{
  STAND_IN_CALL(init);
  *context = context_stack.emplace_back(new CUctx_st);
  return CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext context)
{
  STAND_IN_CALL(init);
  destroy(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
  STAND_IN_CALL(init);
  *context = current_context();
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
  STAND_IN_CALL(init);
  if (!context_stack.empty())
    context_stack.pop_back();
  if (context)
    context_stack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
  STAND_IN_CALL(init);
  if (!context)
    return CUDA_ERROR_INVALID_CONTEXT;
  context_stack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
  STAND_IN_CALL(context);
  if (context)
    *context = current_context();
  context_stack.pop_back();
  return CUDA_SUCCESS;
}

/* Modules ====================================================================================== */

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
  STAND_IN_CALL(context);
  constexpr uint32_t fatbin_magic = 0xba55ed50;
  if (memcmp(image, &fatbin_magic, sizeof fatbin_magic) != 0)
    return CUDA_ERROR_INVALID_IMAGE;
  *module = new CUmod_st;
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
  STAND_IN_CALL(context);
  if (module->is_foreign())
    return CUDA_ERROR_INVALID_HANDLE;
  if (module->n_queued > 0) {
    (void)fputs("A module was unloaded while its kernels were queued.\n", stderr);
    abort();
  }
  delete module;
  return CUDA_SUCCESS;
}

/* Every module has every kernel that was compiled into the stand-in. */
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
  STAND_IN_CALL(context);
  const Kernel *kernel = find_kernel(name);
  if (!kernel)
    return CUDA_ERROR_NOT_FOUND;
  *function = &(module->functions[kernel] = {kernel, module});
  return CUDA_SUCCESS;
}

/* Each kernel counts as compiled for the device. */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction)
{
  *value = attribute == CU_FUNC_ATTRIBUTE_PTX_VERSION ? driver().capability : 0;
  return CUDA_SUCCESS;
}

static CUresult launch(CUfunction function, dim3 grid, dim3 block, unsigned shared_size,
                       CUstream stream, void **parameters, void **extra)
{
  if (function->module->is_foreign())
    return CUDA_ERROR_INVALID_HANDLE;
  if (!fits(grid, {INT32_MAX, 65535, 65535}) || !fits(block, {1024, 1024, 64}) ||
      block.x * block.y * block.z > 1024 || shared_size || extra)
    return CUDA_ERROR_INVALID_VALUE;

  const Kernel *kernel = function->kernel;
  const char *given = static_cast<const char *>(parameters[0]);
  const std::vector<char> arguments(given, given + kernel->arguments_size);
  const CUresult result = enqueue(stream, [=] {
    run_grid(*kernel, grid, block, arguments.data());
    function->module->n_queued--;
  });
  function->module->n_queued += result == CUDA_SUCCESS;
  return result;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                        CUstream stream, void **parameters, void **extra)
{
  STAND_IN_CALL(context);
  return launch(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_size,
                stream, parameters, extra);
}

#if CUDA_VERSION >= 11080
/* An early launch runs in its turn like any other. */
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **extra)
{
  STAND_IN_CALL(context);
  return launch(function, {config->gridDimX, config->gridDimY, config->gridDimZ},
                {config->blockDimX, config->blockDimY, config->blockDimZ}, config->sharedMemBytes,
                config->hStream, parameters, extra);
}
#endif
