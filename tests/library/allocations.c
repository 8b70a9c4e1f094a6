/* Each of the library's allocations fails in turn. With --cuda the contexts use the GPU. */
#include <limits.h>
#include <string.h>

#include "operations.h"

static bool on_cuda;
static int n_allocations, first_failure = INT_MAX;

/* The linker's --wrap sends the library's calls here. */
#define WRAP(name, parameters, ...)                                                                \
  void *__real_##name parameters;                                                                  \
  void *__wrap_##name parameters;                                                                  \
  void *__wrap_##name parameters                                                                   \
  {                                                                                                \
    return n_allocations++ >= first_failure ? NULL : __real_##name(__VA_ARGS__);                   \
  }

WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *memory, size_t size), memory, size)
WRAP(aligned_alloc, (size_t alignment, size_t size), alignment, size)

static EkStatus attach_and_try(const Operation *operation, EkContext *context)
{
  const EkStatus status = on_cuda ? ek_context_use_cuda(context, NULL, NULL) : EK_OK;
  return status == EK_OK ? operation_try(operation, context) : status;
}

/* False once there are fewer allocations than that. */
static bool fails_cleanly_at(const Operation *operation, int allocation)
{
  EkContext *context = ek_context_new();
  pixels_after(operation);
  n_allocations = 0;
  first_failure = allocation;
  const EkStatus status = attach_and_try(operation, context);
  first_failure = INT_MAX;

  const bool failed = n_allocations > allocation;
  CHECK(status == (failed ? EK_ERROR_MEMORY : EK_OK));
  if (failed)
    CHECK_CONTAINS(ek_context_error(context), "no memory");
  CHECK_OK(context, attach_and_try(operation, context));
  ek_context_free(context);
  return failed;
}

static void reports_each_failed_allocation(void)
{
  first_failure = 0;
  CHECK(!ek_context_new());
  first_failure = INT_MAX;

  int n_failures = 0;
  for (const Operation *operation = operations; operation->name; operation++)
    for (int allocation = 0; fails_cleanly_at(operation, allocation); allocation++)
      n_failures++;
  CHECK(n_failures > 0);
}

static void allocates_nothing_the_second_time(void)
{
  for (const Operation *operation = operations; operation->name; operation++) {
    EkContext *context = ek_context_new();
    CHECK_OK(context, attach_and_try(operation, context));
    n_allocations = 0;
    CHECK_OK(context, attach_and_try(operation, context));
    CHECK(n_allocations == 0);
    ek_context_free(context);
  }
}

int main(int argc, char **argv)
{
  on_cuda = argc > 1 && strcmp(argv[1], "--cuda") == 0;
  RUN(reports_each_failed_allocation);
  RUN(allocates_nothing_the_second_time);
  return check_done();
}
