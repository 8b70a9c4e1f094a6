#include "context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copying this takes a few times as long as waking a thread. */
enum {
  MIN_BAND_WORK = 2 << 20
};

const char *ek_version(void)
{
  return EK_VERSION;
}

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
  if (context->cuda)
    context->free_cuda(context->cuda);
  for (int area = 0; area < EK_SCRATCH_AREAS; area++)
    free(context->scratch[area].data);
  for (int i = 0; i < EK_TABLES; i++)
    free(context->tables[i].block.data);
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

EkStatus ek_blame_slot(EkContext *context, int slot)
{
  char cause[sizeof context->error];
  memcpy(cause, context->error, sizeof cause);
  return ek_fail(context, EK_ERROR_ARGUMENT, "slot %d: %s", slot, cause);
}
