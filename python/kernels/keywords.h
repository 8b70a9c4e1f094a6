/* Reads a function's keywords from the dict of its arguments. The defaults stand in its signature,
 * in Python. Once an exception is set, each of these does nothing and gives zeros, so a caller may
 * read all that it needs and then ask PyErr_Occurred() once. A `name` is a string literal. */
#pragma once

#include <Python.h>
#include <stdbool.h>

typedef struct {
  const char *name;
  int value;
} Choice;

/* Sets an exception unless one is set already, and returns false. */
bool fail(PyObject *type, const char *format, ...);

/* Borrowed. NULL for None too. */
PyObject *keyword(PyObject *keywords, const char *name);

bool keyword_bool(PyObject *keywords, const char *name);
long long keyword_integer(PyObject *keywords, const char *name, long long least, long long most);
double keyword_double(PyObject *keywords, const char *name, double least, double most);

static inline int keyword_int(PyObject *keywords, const char *name, int least, int most)
{
  return (int)keyword_integer(keywords, name, least, most);
}

/* NULL for None or "". The text lives as long as the dict. */
const char *keyword_text(PyObject *keywords, const char *name);

/* A name in any case, or its number, as a property takes it. None is the name "". `choices` ends
 * in {0}. */
int keyword_choice(PyObject *keywords, const char *name, const Choice *choices);

/* None, a number or a sequence of numbers. Keeps the first `room`, and returns how many there are.
 */
int keyword_numbers(PyObject *keywords, const char *name, double *values, int room);

/* Exactly `count` integers, of which there are at most 4. Returns false for none at all. */
bool keyword_ints(PyObject *keywords, const char *name, int *values, int count, int least,
                  int most);

/* Raises a message of the library's or the rules', with properties spelt as the keywords are. */
bool fail_in_keywords(PyObject *keywords, PyObject *type, const char *message);
