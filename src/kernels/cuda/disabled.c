/* The back end of a build without the CUDA toolkit. No context ever gets a device. */
#include "device.h"

static EkStatus refuse(EkContext *context)
{
  EK_REQUIRE(context, context, "the context is NULL");
  return ek_fail(context, EK_ERROR_CUDA, "edgekit was built without CUDA");
}

EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream)
{
  return refuse(context);
}

EkStatus ek_context_open_cuda(EkContext *context, int device)
{
  return refuse(context);
}

EkStatus ek_context_order_streams(EkContext *context, void *first, void *then)
{
  return refuse(context);
}

bool ek_cuda_can_run(int device)
{
  return false;
}

EkStatus ek_cuda_run(EkContext *context, void (*queue)(EkContext *context, const void *job),
                     const void *job)
{
  return refuse(context);
}

void *ek_cuda_host_scratch(EkContext *context, size_t size)
{
  return NULL;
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

uintptr_t ek_cuda_table(EkContext *context, const EkTable *table, size_t size)
{
  return 0;
}

uintptr_t ek_cuda_keep(EkContext *context, EkTicket *ticket)
{
  *ticket = (EkTicket){0};
  return 0;
}

uintptr_t ek_cuda_kept(const EkContext *context, EkTicket ticket)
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

void ek_cuda_launch_early(EkContext *context, EkLaunch launch, const void *arguments)
{
}
