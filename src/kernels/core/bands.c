#include "bands.h"

#include <string.h>

EkBands ek_bands_for(const EkContext *context, int rows, double work)
{
  const double worthwhile = work / (double)context->min_band_work;
  const int most = ek_min(context->n_threads, rows);
  return (EkBands){.count = ek_max(1, worthwhile < most ? (int)worthwhile : most)};
}

/* Filters take taps in pairs, so an odd one's partner is a byte that nothing has written, times
 * zero. Valgrind would report the result, so new memory is filled once. Any value will do. */
EkStatus ek_bands_reserve(EkContext *context, EkBands *bands, EkCarver measured)
{
  const EkBlock *block = &context->scratch[EK_SCRATCH_BANDS];
  const size_t old_size = block->size;

  bands->scratch_size = measured.used;
  bands->scratch = ek_scratch(context, EK_SCRATCH_BANDS, bands->count, measured.used);
  if (block->size > old_size)
    memset(block->data, 0xa5, block->size);
  return bands->scratch ? EK_OK : EK_ERROR_MEMORY;
}

void ek_bands_run(const EkContext *context, const EkBands *bands,
                  void (*task)(void *data, int band), void *data)
{
  if (bands->count == 1)
    task(data, 0);
  else
    context->parallel_for(context->parallel_user, task, data, bands->count);
}
