/* One call of a function of the package: its keywords, its arrays, and the context that it runs on.
 * A function that returns false has set an exception. */
#pragma once

#include <rules/common.h>

#include "arrays.h"
#include "workers.h"

typedef struct {
  PyObject *keywords;
  Array source, result;
  Worker *worker;
  PyObject *extra; /* what is returned beside the result, or NULL */
} Call;

/* Opens `image`, by `order`. */
bool call_open_source(Call *call, unsigned takes);

/* Opens `out`, or a new array; see array_open_result(). */
bool call_open_result(Call *call, Shape shape, EkSampleType type, const EkFormat *format);

/* The shape of the source's picture. */
Shape call_source_shape(const Call *call);

/* Runs `work` without the GIL, by `n_threads` and `backend`. It does nothing if an exception is
 * set.
 */
bool call_run(Call *call, EkStatus (*work)(EkContext *context, const Call *call, void *job),
              void *job);

static inline bool call_refuse(const Call *call, const GstEkReason *reason)
{
  return fail_in_keywords(call->keywords, PyExc_ValueError, reason->text);
}

/* Returns the result and `extra`, or NULL if an exception is set, and frees all else. */
PyObject *call_finish(Call *call);
