/* The ways to filter a strip. The driver takes the cheapest that suits the window. */
#pragma once

#include "strip.h"

/* What a method says of itself, for one window and sample size. */
typedef struct EkRankOffer {
  float cost;     /* rough cycles per sample; 0 if it cannot do the job */
  int strip_size; /* the most bytes of a row that it wants at once */
} EkRankOffer;

typedef struct EkRankMethod {
  EkRankOffer (*offer)(const EkWindow *window, const EkRankRows *kernels, int sample_size);
  size_t (*scratch_size)(const EkStrip *strip);
  void (*filter)(const EkStrip *strip, uint8_t *scratch);
} EkRankMethod;

extern const EkRankMethod ek_rank_network, ek_rank_extreme, ek_rank_bisect, ek_rank_columns,
    ek_rank_sliding;
