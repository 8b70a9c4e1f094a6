/* Device memory for the tests, got from the driver as a user of the library would. */
#include <dlfcn.h>

#include "harness.h"

static void *symbol(const char *name)
{
  static void *driver;
  if (!driver)
    driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *function = driver ? dlsym(driver, name) : NULL;
  if (!function)
    fail("%s", dlerror());
  return function;
}

static void check(const char *name, int result)
{
  if (result != 0)
    fail("%s gave error %d", name, result);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `types` is a parameter list */
#define DRIVER(name, types, ...) check(name, ((int(*) types)symbol(name))(__VA_ARGS__))

void *device_context(void)
{
  void *context = NULL;
  int device = 0;
  DRIVER("cuInit", (unsigned), 0);
  DRIVER("cuDeviceGet", (int *, int), &device, 0);
  DRIVER("cuDevicePrimaryCtxRetain", (void **, int), &context, device);
  DRIVER("cuCtxSetCurrent", (void *), context);
  return context;
}

uint8_t *device_alloc(size_t size)
{
  uint8_t *memory = NULL;
  DRIVER("cuMemAlloc_v2", (uint8_t **, size_t), &memory, size);
  return memory;
}

/* After a fault on the device this fails too, and the test has failed already. */
void device_free(uint8_t *memory)
{
  ((int (*)(void *))symbol("cuMemFree_v2"))(memory);
}

void device_upload(uint8_t *to, const uint8_t *from, size_t size)
{
  DRIVER("cuMemcpyHtoD_v2", (void *, const void *, size_t), to, from, size);
}

void device_download(uint8_t *to, const uint8_t *from, size_t size)
{
  check("cuCtxSynchronize", ((int (*)(void))symbol("cuCtxSynchronize"))());
  DRIVER("cuMemcpyDtoH_v2", (void *, const void *, size_t), to, from, size);
}
