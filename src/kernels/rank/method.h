/* The ways to filter a strip. The driver takes the cheapest that suits the window. */
#pragma once

#include "source.h"

enum {
  EK_RANK_CACHE_SIZE = 256 << 10, /* rows may take this much of the second-level cache */
};

/* What a method says of itself, for one window and sample size. The constants in the costs are
 * rough fits to timings on AVX2, and only their order matters. To refit one, force its method as
 * tests/kernels/rank.c does. */
typedef struct EkRankOffer {
  float cost;     /* rough cycles per sample; 0 if it cannot do the job */
  int strip_size; /* the most bytes of a row that it wants at once */
  int rows;       /* of results that it has under way at once; a power of two */
} EkRankOffer;

typedef struct EkRankMethod {
  const char *name;
  EkRankOffer (*offer)(const EkWindow *window, const EkRankRows *kernels, int sample_size);
  /* With a carver that measures, it only carves. */
  void (*filter)(const EkStrip *strip, EkCarver *carver);
} EkRankMethod;

static inline const EkExtremeKernels *ek_extreme_kernels(const EkStrip *strip)
{
  return strip->window->rank ? &strip->kernels->max : &strip->kernels->min;
}

extern const EkRankMethod ek_rank_network, ek_rank_separable, ek_rank_extreme, ek_rank_bisect,
    ek_rank_columns, ek_rank_ordinal, ek_rank_sliding;

/* All of them, and then NULL. */
extern const EkRankMethod *const ek_rank_methods[];
