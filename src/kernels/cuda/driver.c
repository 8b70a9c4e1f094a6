#include "driver.h"

#include <dlfcn.h>
#include <string.h>

#define QUOTE(name) #name
#define SYMBOL(name) {QUOTE(name), offsetof(EkDriver, name)},

static const struct {
  const char *name;
  size_t offset;
} symbols[] = {EK_DRIVER_FUNCTIONS(SYMBOL)};

EkStatus ek_driver_open(EkContext *context, EkDriver *driver)
{
  /* Never closed: the driver has threads of its own. */
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) {
    ek_fail(context, EK_ERROR_CUDA, "no CUDA driver: %s", dlerror());
    (void)dlerror(); /* frees the message, which the thread would keep */
    return EK_ERROR_CUDA;
  }

  for (int i = 0; i < EK_COUNT(symbols); i++) {
    void *function = dlsym(library, symbols[i].name);
    if (!function)
      return ek_fail(context, EK_ERROR_CUDA, "the CUDA driver is too old: it lacks %s",
                     symbols[i].name);
    memcpy((char *)driver + symbols[i].offset, (const void *)&function, sizeof function);
  }
#if EK_HAS_EARLY_LAUNCH
  void *optional = dlsym(library, "cuLaunchKernelEx");
  memcpy((void *)&driver->cuLaunchKernelEx, (const void *)&optional, sizeof optional);
#endif

  const CUresult result = driver->cuInit(0);
  if (result == CUDA_SUCCESS)
    return EK_OK;
  return ek_driver_fail(context, driver, result,
                        result == CUDA_ERROR_NO_DEVICE ? "no CUDA device"
                                                       : "the CUDA driver will not start");
}

EkStatus ek_driver_fail(EkContext *context, const EkDriver *driver, CUresult result,
                        const char *what)
{
  const char *name = NULL, *words = NULL;
  driver->cuGetErrorName(result, &name);
  driver->cuGetErrorString(result, &words);
  return ek_fail(context, result == CUDA_ERROR_OUT_OF_MEMORY ? EK_ERROR_MEMORY : EK_ERROR_CUDA,
                 "%s: %s (%s)", what, words ? words : "unknown error", name ? name : "no name");
}
