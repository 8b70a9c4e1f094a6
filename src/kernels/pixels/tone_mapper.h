/* Tone mapping of rows, on the CPU. Each band has its own mapper. */
#pragma once

#include "rows.h"

typedef struct EkToneMapper {
  int count;
  uint8_t *signal[3], *unwanted;
} EkToneMapper;

EkToneMapper ek_carve_tone_mapper(EkCarver *carver, int count);

/* From three rows of samples, which `mix` makes the signal, to 1 or 3 rows of levels. Those may be
 * the same rows. */
void ek_map_tones(const EkToneMapper *mapper, const EkPixelRows *kernels, uint8_t *const out[],
                  int n_out, const uint8_t *const in[3], EkDepth depth, const EkMix *mix, bool hlg);
