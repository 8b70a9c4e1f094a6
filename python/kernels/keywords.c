#include "keywords.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool fail(PyObject *type, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  if (!PyErr_Occurred())
    PyErr_FormatV(type, format, arguments);
  va_end(arguments);
  return false;
}

/* Making a str of each name for each call is slow, so they are kept by address. The
 * GIL guards the table. Borrowed. */
static PyObject *key_of(const char *name)
{
  static struct {
    const char *name;
    PyObject *key;
  } keys[1021];
  const size_t at = (uintptr_t)name % (sizeof keys / sizeof keys[0]);

  if (keys[at].name != name || !keys[at].key) {
    Py_XDECREF(keys[at].key);
    keys[at].key = PyUnicode_InternFromString(name);
    keys[at].name = name;
  }
  return keys[at].key;
}

/* Borrowed, and NULL only with an exception. */
static PyObject *look_up(PyObject *keywords, const char *name)
{
  PyObject *key = PyErr_Occurred() ? NULL : key_of(name);
  PyObject *value = key ? PyDict_GetItemWithError(keywords, key) : NULL;

  if (!value)
    fail(PyExc_SystemError, "the function has no keyword %s", name);
  return value;
}

PyObject *keyword(PyObject *keywords, const char *name)
{
  PyObject *value = look_up(keywords, name);

  return value == Py_None ? NULL : value;
}

static void fail_as_type(const char *name, PyObject *value, const char *expected)
{
  PyErr_Clear();
  fail(PyExc_TypeError, "%s is %.60R; it must be %s", name, value, expected);
}

bool keyword_bool(PyObject *keywords, const char *name)
{
  PyObject *value = look_up(keywords, name);

  if (value && PyUnicode_Check(value)) /* "false" would be true */
    fail_as_type(name, value, "True or False");
  return !PyErr_Occurred() && PyObject_IsTrue(value) > 0;
}

long long keyword_integer(PyObject *keywords, const char *name, long long least, long long most)
{
  PyObject *value = look_up(keywords, name);
  int overflow = 0;
  const long long number = value ? PyLong_AsLongLongAndOverflow(value, &overflow) : 0;

  if (value && PyErr_Occurred())
    fail_as_type(name, value, "an integer");
  if (overflow || number < least || number > most)
    fail(PyExc_ValueError, "%s is %.60R; it must be %lld to %lld", name, value, least, most);
  return PyErr_Occurred() ? 0 : number;
}

double keyword_double(PyObject *keywords, const char *name, double least, double most)
{
  PyObject *value = look_up(keywords, name);
  const double number = value ? PyFloat_AsDouble(value) : 0;

  if (value && PyErr_Occurred())
    fail_as_type(name, value, "a number");
  if (!(number >= least && number <= most)) {
    char range[64];

    (void)snprintf(range, sizeof range, "%g to %g", least, most);
    fail(PyExc_ValueError, "%s is %.60R; it must be %s", name, value, range);
  }
  return PyErr_Occurred() ? 0 : number;
}

/* NULL unless it is a str that C can hold. */
static const char *text_of(PyObject *value)
{
  Py_ssize_t size = 0;
  const char *text = PyUnicode_Check(value) ? PyUnicode_AsUTF8AndSize(value, &size) : NULL;

  return text && strlen(text) == (size_t)size ? text : NULL;
}

const char *keyword_text(PyObject *keywords, const char *name)
{
  PyObject *value = keyword(keywords, name);
  const char *text = value ? text_of(value) : NULL;

  if (value && !text)
    fail_as_type(name, value, "text");
  return text && *text ? text : NULL;
}

static void fail_as_choice(const char *name, PyObject *value, const Choice *choices)
{
  char names[256] = "";

  for (const Choice *choice = choices; choice->name; choice++) {
    const size_t length = strlen(names);
    const char *joint = !length ? "" : choice[1].name ? ", " : " or ";

    if (*choice->name)
      (void)snprintf(names + length, sizeof names - length, "%s'%s'", joint, choice->name);
  }
  PyErr_Clear();
  fail(PyExc_ValueError, "%s is %.60R; it must be %s", name, value, names);
}

/* A number is taken as the name that it spells, and never as a choice's value. Otherwise
 * cv2.MORPH_OPEN or Pillow's BILINEAR would silently choose something else. */
int keyword_choice(PyObject *keywords, const char *name, const Choice *choices)
{
  PyObject *value = look_up(keywords, name);
  if (!value)
    return 0;

  const char *text = value == Py_None ? "" : text_of(value);
  char digits[24];

  if (!text) {
    (void)snprintf(digits, sizeof digits, "%ld", PyLong_AsLong(value));
    text = digits;
  }
  for (const Choice *choice = choices; choice->name; choice++)
    if (strcasecmp(text, choice->name) == 0)
      return choice->value;
  fail_as_choice(name, value, choices);
  return 0;
}

int keyword_numbers(PyObject *keywords, const char *name, double *values, int room)
{
  PyObject *value = keyword(keywords, name);
  if (!value)
    return 0;

  /* An array with no axes passes for a sequence, but has no length. */
  Py_ssize_t count =
      PySequence_Check(value) && !PyUnicode_Check(value) ? PySequence_Size(value) : -1;
  if (count < 0) {
    PyErr_Clear();
    values[0] = PyFloat_AsDouble(value);
  }
  for (int i = 0; i < count && i < room && !PyErr_Occurred(); i++) {
    PyObject *item = PySequence_GetItem(value, i);

    values[i] = item ? PyFloat_AsDouble(item) : 0;
    Py_XDECREF(item);
  }
  if (PyErr_Occurred()) {
    fail_as_type(name, value, "a number or a sequence of numbers");
    return 0;
  }
  return count < 0 ? 1 : count < INT_MAX ? (int)count : INT_MAX;
}

bool keyword_ints(PyObject *keywords, const char *name, int *values, int count, int least, int most)
{
  double numbers[4] = {0};
  const int given = keyword_numbers(keywords, name, numbers, count);

  for (int i = 0; given && i < count; i++) {
    if (given != count || numbers[i] != floor(numbers[i]) || numbers[i] < least ||
        numbers[i] > most)
      return fail(PyExc_ValueError, "%s is %.60R; it must be %d integers from %d to %d", name,
                  keyword(keywords, name), count, least, most);
    values[i] = (int)numbers[i];
  }
  return given > 0;
}

bool fail_in_keywords(PyObject *keywords, PyObject *type, const char *message)
{
  char text[512];

  (void)snprintf(text, sizeof text, "%s", message);
  for (char *word = text; *word;) {
    const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz-");
    char name[32] = "";

    for (size_t i = 0; i < length && length < sizeof name; i++)
      name[i] = (char)(word[i] == '-' ? '_' : word[i]);
    if (PyDict_GetItemString(keywords, name))
      memcpy(word, name, length);
    word += length ? length : 1;
  }
  return fail(type, "%s", text);
}
