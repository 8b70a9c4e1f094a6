#include "bands.h"

EkBands ek_bands_for(const EkContext *context, int rows, double work)
{
  const double worthwhile = work / (double)context->min_band_work;
  const int most = ek_min(context->n_threads, rows);
  return (EkBands){.count = ek_max(1, worthwhile < most ? (int)worthwhile : most)};
}

EkStatus ek_bands_reserve(EkContext *context, EkBands *bands, EkCarver measured)
{
  bands->scratch_size = measured.used;
  bands->scratch = ek_scratch(context, EK_SCRATCH_BANDS, bands->count, measured.used);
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
