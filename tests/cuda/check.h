/* Checks for small test programs that print TAP. The first failure ends the program. */
#pragma once

#include <stdbool.h>

_Noreturn void check_fail(const char *file, int line, const char *what, const char *detail);

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, #condition, ""))

#define CHECK_OK(context, call)                                                                    \
  ((call) == EK_OK ? (void)0 : check_fail(__FILE__, __LINE__, #call, ek_context_error(context)))

#define CHECK_CONTAINS(text, part)                                                                 \
  (strstr(text, part) ? (void)0 : check_fail(__FILE__, __LINE__, part, text))

/* Names the case under way, for the message of a failure. */
void check_describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define RUN(test) check_run(#test, test)

void check_run(const char *name, void (*test)(void));

/* main()'s result. */
int check_done(void);
