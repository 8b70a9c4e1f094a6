/* A job cut into bands of rows, each with scratch memory of its own, on the caller's threads. */
#pragma once

#include "scratch.h"

typedef struct EkBands {
  int count;
  uint8_t *scratch;
  size_t scratch_size; /* of each */
} EkBands;

/* `work` is the whole job's cost, in bytes that memcpy moves in the same time. Small jobs get one
 * band, since waking a thread would cost more. */
EkBands ek_bands_for(const EkContext *context, int rows, double work);

/* Gives each band as much as `measured` has been asked for. */
EkStatus ek_bands_reserve(EkContext *context, EkBands *bands, EkCarver measured);

static inline EkCarver ek_band_carver(const EkBands *bands, int band)
{
  return (EkCarver){bands->scratch + band * bands->scratch_size, 0};
}

/* Band b has the rows from ek_band_start(b) up to ek_band_start(b + 1). */
static inline int ek_band_start(int band, int n_bands, int rows)
{
  return (int)((int64_t)rows * band / n_bands);
}

void ek_bands_run(const EkContext *context, const EkBands *bands,
                  void (*task)(void *data, int band), void *data);
