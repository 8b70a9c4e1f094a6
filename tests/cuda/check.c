#include "check.h"

#include <stdio.h>
#include <stdlib.h>

static int n_passed;

void check_fail(const char *file, int line, const char *what, const char *detail)
{
  (void)fflush(stdout);
  (void)fprintf(stderr, "%s:%d: expected %s%s%s\n", file, line, what, *detail ? ", but: " : "",
                detail);
  _Exit(1);
}

void check_run(const char *name, void (*test)(void))
{
  test();
  printf("ok %d - %s\n", ++n_passed, name);
  (void)fflush(stdout);
}

int check_done(void)
{
  printf("1..%d\n", n_passed);
  return 0;
}
