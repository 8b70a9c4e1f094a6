/* Where CUDA cannot be had, asking for it fails with the cause, argv[1], and the CPU still works.
 */
#include <string.h>

#include "operations.h"

static const char *cause;

static void names_the_cause_and_stays_on_the_cpu(void)
{
  EkContext *context = ek_context_new();
  CHECK(ek_context_use_cuda(context, NULL, NULL) == EK_ERROR_CUDA);
  CHECK_CONTAINS(ek_context_error(context), cause);
  for (const Operation *operation = operations; operation->name; operation++)
    CHECK_OK(context, operation_try(operation, context));
  ek_context_free(context);
}

int main(int argc, char **argv)
{
  CHECK(argc == 2);
  cause = argv[1];
  RUN(names_the_cause_and_stays_on_the_cpu);
  return check_done();
}
