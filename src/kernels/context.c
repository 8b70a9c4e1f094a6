#include "context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cuda/device.h"

/* Copying this takes a few times as long as waking a thread. */
enum {
  MIN_BAND_WORK = 2 << 20
};

const char *ek_status_string(EkStatus status)
{
  static const char *const words[] = {"success", "invalid argument", "out of memory",
                                      "CUDA failure"};
  return (unsigned)status < EK_COUNT(words) ? words[status] : "unknown status";
}

EkContext *ek_context_new(void)
{
  EkContext *context = malloc(sizeof *context);
  if (context)
    *context = (EkContext){.isa = ek_isa_detect(), .n_threads = 1, .min_band_work = MIN_BAND_WORK};
  return context;
}

void ek_context_free(EkContext *context)
{
  if (!context)
    return;
  ek_cuda_free(context);
  for (int area = 0; area < EK_SCRATCH_AREAS; area++)
    free(context->scratch[area].data);
  free(context);
}

const char *ek_context_error(const EkContext *context)
{
  return context ? context->error : "the context is NULL";
}

const char *ek_context_backend(const EkContext *context)
{
  if (!context)
    return "";
  return context->cuda ? "cuda" : ek_isa_name(context->isa);
}

EkStatus ek_context_use_threads(EkContext *context, int n_threads, EkParallelFor run, void *user)
{
  EK_REQUIRE(context, context && n_threads >= 1 && n_threads <= EK_MAX_THREADS,
             "n_threads is %d; it must be 1 to %d", n_threads, EK_MAX_THREADS);
  EK_REQUIRE(context, run || n_threads == 1, "%d threads need a function that runs them",
             n_threads);
  context->n_threads = n_threads;
  context->parallel_for = run;
  context->parallel_user = user;
  return EK_OK;
}

EkStatus ek_fail(EkContext *context, EkStatus status, const char *format, ...)
{
  if (context) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
  }
  return status;
}

void *ek_scratch(EkContext *context, EkScratchArea area, size_t size)
{
  if (!context->scratch[area].data || context->scratch[area].size < size) {
    free(context->scratch[area].data);
    context->scratch[area].size = size;
    context->scratch[area].data = aligned_alloc(EK_ALIGN, ek_round_up(size + !size, EK_ALIGN));
    if (!context->scratch[area].data)
      ek_fail(context, EK_ERROR_MEMORY, "no memory for %zu bytes of scratch space", size);
  }
  return context->scratch[area].data;
}

int ek_band_count(const EkContext *context, int rows, size_t work)
{
  const size_t worthwhile = work / context->min_band_work;
  const int most = ek_min(context->n_threads, rows);
  return ek_max(1, worthwhile < (size_t)most ? (int)worthwhile : most);
}

void ek_run_bands(const EkContext *context, int n_bands, void (*task)(void *data, int band),
                  void *data)
{
  if (n_bands == 1)
    task(data, 0);
  else
    context->parallel_for(context->parallel_user, task, data, n_bands);
}
