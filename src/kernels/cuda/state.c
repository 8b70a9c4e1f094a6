#include "state.h"

#include <stdarg.h>
#include <stdio.h>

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
