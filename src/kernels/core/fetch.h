/* Memory that will be wanted soon. A kernel that only computes fetches a share of it at each step,
 * so that the memory works meanwhile. In one burst, the requests would wait for each other. */
#pragma once

#include "scratch.h"

enum {
  EK_MAX_FETCHES = 12
};

/* The bytes from `start` to `end`. With `rows`, it is a column instead: the line at `offset` of
 * each row, where `start` and `end` count a line for each. */
typedef struct EkFetchRun {
  uintptr_t start, end;
  const uint8_t *const *rows;
  ptrdiff_t offset;
} EkFetchRun;

/* It starts zeroed. */
typedef struct EkFetches {
  EkFetchRun runs[EK_MAX_FETCHES];
  int next, count;
  size_t size, share; /* in bytes: of all runs, and for each step */
} EkFetches;

/* A run for which there is no room is not fetched. */
static inline void ek_fetches_add(EkFetches *fetches, EkFetchRun run)
{
  if (fetches->count == EK_MAX_FETCHES)
    return;
  run.start &= -(uintptr_t)EK_ALIGN;
  fetches->runs[fetches->count++] = run;
  fetches->size += run.end - run.start;
}

static inline void ek_fetch_bytes(EkFetches *fetches, uintptr_t start, size_t size)
{
  ek_fetches_add(fetches, (EkFetchRun){start, .end = start + size});
}

static inline void ek_fetch_column(EkFetches *fetches, const uint8_t *const *rows, int n_rows,
                                   ptrdiff_t offset)
{
  ek_fetches_add(fetches, (EkFetchRun){0, (uintptr_t)n_rows * EK_ALIGN, rows, offset});
}

static inline void ek_fetches_share_out(EkFetches *fetches, int n_steps)
{
  fetches->share = ek_round_up((uint32_t)fetches->size / n_steps + 1, EK_ALIGN);
}

static inline void ek_fetches_clear(EkFetches *fetches)
{
  fetches->next = fetches->count = 0;
  fetches->size = 0;
}

EK_INLINE void ek_fetch_share(EkFetches *fetches)
{
  for (ptrdiff_t left = (ptrdiff_t)fetches->share; left > 0 && fetches->next < fetches->count;) {
    EkFetchRun *run = &fetches->runs[fetches->next];
    uintptr_t at = run->start;
    const uintptr_t stop = at + left < run->end ? at + left : run->end;

    if (run->rows)
      for (; at < stop; at += EK_ALIGN)
        ek_prefetch((uintptr_t)run->rows[at / EK_ALIGN] + run->offset);
    else
      for (; at < stop; at += EK_ALIGN)
        __builtin_prefetch((const void *)at);
    left -= (ptrdiff_t)(at - run->start);
    run->start = at;
    fetches->next += at >= run->end;
  }
}
