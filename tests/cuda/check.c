#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int n_passed;
static char description[256];

void check_describe(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(description, sizeof description, format, arguments);
  va_end(arguments);
}

void check_fail(const char *file, int line, const char *what, const char *detail)
{
  (void)fflush(stdout);
  (void)fprintf(stderr, "%s:%d: expected %s%s%s\n", file, line, what, *detail ? ", but: " : "",
                detail);
  if (*description)
    (void)fprintf(stderr, "  in the case of %s\n", description);
  _Exit(1);
}

void check_run(const char *name, void (*test)(void))
{
  *description = '\0';
  test();
  printf("ok %d - %s\n", ++n_passed, name);
  (void)fflush(stdout);
}

int check_done(void)
{
  printf("1..%d\n", n_passed);
  return 0;
}
