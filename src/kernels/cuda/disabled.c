/* The back end of a build without the CUDA toolkit. No context ever gets a device. */
#include "device.h"

EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream)
{
  EK_REQUIRE(context, context, "the context is NULL");
  return ek_cuda_end(context);
}

void ek_cuda_begin(EkContext *context)
{
}

EkStatus ek_cuda_end(EkContext *context)
{
  return ek_fail(context, EK_ERROR_CUDA, "edgekit was built without CUDA");
}

EkImage ek_cuda_image(EkContext *context, const EkImage *image, EkAccess access)
{
  return *image;
}

uintptr_t ek_cuda_scratch(EkContext *context, size_t size)
{
  return 0;
}

uintptr_t ek_cuda_upload(EkContext *context, const void *data, size_t size)
{
  return 0;
}

void ek_cuda_clear(EkContext *context, uintptr_t address, size_t size)
{
}

void ek_cuda_download(EkContext *context, void *data, uintptr_t address, size_t size)
{
}

void ek_cuda_launch(EkContext *context, EkLaunch launch, const void *arguments)
{
}

void ek_cuda_free(EkContext *context)
{
}
