#include "scratch.h"

#include <stdlib.h>

void *ek_scratch(EkContext *context, EkScratchArea area, size_t count, size_t size)
{
  /* With 32-bit addresses, a legal image can ask for more than there can be. */
  const bool possible = size <= PTRDIFF_MAX / count;
  const size_t total = possible ? ek_round_up(count * size + !size, EK_ALIGN) : SIZE_MAX;

  if (context->scratch[area].size < total) {
    free(context->scratch[area].data);
    context->scratch[area].data = possible ? aligned_alloc(EK_ALIGN, total) : NULL;
    context->scratch[area].size = context->scratch[area].data ? total : 0;
    if (!context->scratch[area].data)
      ek_fail(context, EK_ERROR_MEMORY, "no memory for %.0f bytes of scratch space",
              (double)count * (double)size);
  }
  return context->scratch[area].data;
}
