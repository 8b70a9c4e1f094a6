/* What every driver gets from its context: errors, parameters and an instruction set. */
#pragma once

#include "common.h"
#include "isa.h"

enum {
  EK_ALIGN = 64, /* a cache line */
};
_Static_assert(EK_ALIGN % EK_MAX_VECTOR_SIZE == 0, "a line holds whole vectors");

/* Work areas that are alive at the same time. */
typedef enum EkScratchArea {
  EK_SCRATCH_FRAME, /* what all bands share */
  EK_SCRATCH_BANDS, /* what each band keeps to itself */
  EK_SCRATCH_AREAS,
} EkScratchArea;

struct EkContext {
  EkIsa isa;
  struct EkCuda *cuda; /* NULL on the CPU */
  void (*free_cuda)(struct EkCuda *cuda);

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

/* Every operation's first step: copies the caller's struct over `params`, which holds the defaults.
 * `first_size` is the struct's size in the release that brought it. */
EkStatus ek_params_read(EkContext *context, void *params, const void *given, size_t first_size);

/* The size of a struct whose first release ended in `member`. */
#define EK_SIZE_THROUGH(Type, member)                                                              \
  ek_round_up(offsetof(Type, member) + sizeof(((Type *)0)->member), _Alignof(size_t))
