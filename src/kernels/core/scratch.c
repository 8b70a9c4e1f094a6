#include "scratch.h"

#include <stdlib.h>

void *ek_block_reserve(EkContext *context, EkBlock *block, size_t count, size_t size)
{
  /* With 32-bit addresses, a legal image can ask for more than there can be. */
  const bool possible = size <= PTRDIFF_MAX / count;
  const size_t total = possible ? ek_round_up(count * size + !size, EK_ALIGN) : SIZE_MAX;

  if (block->size < total) {
    free(block->data);
    block->data = possible ? aligned_alloc(EK_ALIGN, total) : NULL;
    block->size = block->data ? total : 0;
    if (!block->data)
      ek_fail(context, EK_ERROR_MEMORY, "no memory for %.0f bytes of scratch space",
              (double)count * (double)size);
  }
  return block->data;
}
