#include "tone_mapper.h"

#include "tone.h"

const EkToneTables ek_tone_tables = {
#include "tone_tables.h"
};

EkToneMapper ek_carve_tone_mapper(EkCarver *carver, int count)
{
  EkToneMapper mapper = {count, .unwanted = ek_carve_rows(carver, 1, count)};

  for (int c = 0; c < 3; c++)
    mapper.signal[c] = ek_carve_rows(carver, 1, sizeof(uint16_t) * count);
  return mapper;
}

void ek_map_tones(const EkToneMapper *mapper, const EkPixelRows *kernels, uint8_t *const out[],
                  int n_out, const uint8_t *const in[3], EkDepth depth, const EkMix *mix, bool hlg)
{
  const EkDepth signal = {.size = sizeof(uint16_t), .bits = EK_SIGNAL_BITS};
  uint8_t *const only_green[3] = {mapper->unwanted, out[0], mapper->unwanted};

  kernels->mix(mapper->signal, 3, signal, in, depth, mix, mapper->count);
  kernels->tone_map(n_out == 3 ? out : only_green, (const uint8_t *const *)mapper->signal, hlg,
                    mapper->count);
}
