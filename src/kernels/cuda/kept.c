/* Small results that stay on the device from one call to a later one. */
#include <time.h>

#include "state.h"

/* Serials start at the time in nanoseconds. They never catch up with it, so a ticket is not taken
 * for one of a later back end at the same address. */
static int64_t first_serial(void)
{
  struct timespec now = {0};
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static uintptr_t place_of(const EkKept *kept, int64_t serial)
{
  return kept->device + (uint64_t)serial % EK_KEPT_COUNT * EK_KEPT_SIZE;
}

uintptr_t ek_cuda_keep(EkContext *context, EkTicket *ticket)
{
  EkCuda *cuda = context->cuda;
  EkKept *kept = &cuda->kept;
  const size_t size = (size_t)EK_KEPT_COUNT * EK_KEPT_SIZE;
  CUdeviceptr device = 0;

  if (!kept->device && cuda->status == EK_OK &&
      ek_cuda_check(cuda, cuda->driver.cuMemAlloc(&device, size),
                    "cannot allocate %zu bytes of CUDA memory", size)) {
    const int64_t serial = first_serial();
    *kept = (EkKept){device, serial, serial};
  }
  *ticket = (EkTicket){(int64_t)(uintptr_t)cuda, kept->next++};
  return place_of(kept, ticket->serial);
}

uintptr_t ek_cuda_kept(const EkContext *context, EkTicket ticket)
{
  const EkKept *kept = &context->cuda->kept;
  const bool is_valid = kept->device && ticket.issuer == (int64_t)(uintptr_t)context->cuda &&
                        ticket.serial >= kept->first && ticket.serial < kept->next &&
                        kept->next - ticket.serial < EK_KEPT_COUNT;
  return is_valid ? place_of(kept, ticket.serial) : 0;
}
