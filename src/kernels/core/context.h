/* What every driver gets from its context: errors, scratch memory and an instruction set. */
#pragma once

#include "common.h"
#include "isa.h"

enum {
  EK_ALIGN = 64, /* a cache line */
};
_Static_assert(EK_ALIGN % EK_MAX_VECTOR_SIZE == 0, "a line holds whole vectors");

/* Work areas that are alive at the same time. */
typedef enum EkScratchArea {
  EK_SCRATCH_FRAME,     /* what all bands share */
  EK_SCRATCH_BANDS,     /* what each band keeps to itself */
  EK_SCRATCH_IMAGE,     /* what one step of an operation leaves for the next */
  EK_SCRATCH_TOP_FIELD, /* results of each field, until they are woven together */
  EK_SCRATCH_BOTTOM_FIELD,
  EK_SCRATCH_AREAS,
} EkScratchArea;

/* Memory that only ever grows. */
typedef struct EkBlock {
  void *data;
  size_t size;
} EkBlock;

/* See tables.h. */
typedef struct EkTable {
  EkBlock block;
  uint64_t hash;
  uint64_t made, used; /* ticks of the context's table_clock; 0 is never */
} EkTable;

enum {
  EK_TABLES = 64
};

struct EkContext {
  EkIsa isa;
  struct EkCuda *cuda; /* NULL on the CPU */
  void (*free_cuda)(struct EkCuda *cuda);

  int n_threads;
  EkParallelFor parallel_for;
  void *parallel_user;
  size_t min_band_work;

  EkBlock scratch[EK_SCRATCH_AREAS];
  EkTable tables[EK_TABLES];
  uint64_t table_clock;

  char error[256];
};

/* Records the message and returns `status`. */
EkStatus ek_fail(EkContext *context, EkStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the slot's number before the message of its bad argument. */
EkStatus ek_blame_slot(EkContext *context, int slot);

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

/* Every operation's first step. */
#define EK_REQUIRE_PARAMS(context, params)                                                         \
  EK_REQUIRE(context, (context) && (params), "the parameters are NULL")
