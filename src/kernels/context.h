/* What every driver gets from its context: errors, scratch memory and threads. */
#pragma once

#include "common.h"
#include "cpu.h"

enum {
  EK_ALIGN = 64, /* a cache line, and a multiple of every vector size */
};

/* Work areas that are alive at the same time. */
typedef enum EkScratchArea {
  EK_SCRATCH_FRAME, /* what all bands share */
  EK_SCRATCH_BANDS, /* what each band keeps to itself */
  EK_SCRATCH_AREAS,
} EkScratchArea;

struct EkContext {
  EkIsa isa;
  struct EkCuda *cuda; /* NULL on the CPU */

  int n_threads;
  EkParallelFor parallel_for;
  void *parallel_user;
  size_t min_band_work;

  struct {
    void *data;
    size_t size;
  } scratch[EK_SCRATCH_AREAS];

  char error[256];
};

/* Records the message and returns `status`. */
EkStatus ek_fail(EkContext *context, EkStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define EK_TRY(call)                                                                               \
  do {                                                                                             \
    const EkStatus status_ = (call);                                                               \
    if (status_ != EK_OK)                                                                          \
      return status_;                                                                              \
  } while (0)

#define EK_REQUIRE(context, condition, ...)                                                        \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      ek_fail(context, EK_ERROR_ARGUMENT, __VA_ARGS__);                                            \
      return EK_ERROR_ARGUMENT;                                                                    \
    }                                                                                              \
  } while (0)

/* Every operation's first check. When a struct gains a field, the caller's smaller one is to be
 * copied over the defaults here. */
#define EK_REQUIRE_PARAMS(context, params)                                                         \
  EK_REQUIRE(context, (context) && (params) && (params)->size == sizeof *(params),                 \
             "the parameters are NULL, lack their _INIT macro, or come from a newer edgekit.h")

/* EK_ALIGN-aligned memory with any contents, valid until the area is asked for again. NULL, with
 * the error recorded, when there is none. */
void *ek_scratch(EkContext *context, EkScratchArea area, size_t size);

/* How many bands to cut `rows` into. `work` is the whole job's cost, in bytes that memcpy moves in
 * the same time; small jobs get one band, since waking a thread would cost more. */
int ek_band_count(const EkContext *context, int rows, size_t work);

/* Band b has the rows from ek_band_start(b) up to ek_band_start(b + 1). */
static inline int ek_band_start(int band, int n_bands, int rows)
{
  return (int)((int64_t)rows * band / n_bands);
}

void ek_run_bands(const EkContext *context, int n_bands, void (*task)(void *data, int band),
                  void *data);
