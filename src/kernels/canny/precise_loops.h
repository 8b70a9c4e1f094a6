/* As loops.h, at full precision. */
#pragma once

#include "precise_rows.h"

EK_INLINE void count_wide(float *restrict to, const uint8_t *restrict samples, bool swapped,
                          int shift, EkCountScale scale, ptrdiff_t width)
{
  for (ptrdiff_t x = 0; x < width; x++) {
    uint16_t sample;
    memcpy(&sample, samples + 2 * x, sizeof sample);
    to[x] = ek_count((swapped ? __builtin_bswap16(sample) : sample) >> shift, &scale);
  }
}

static void count_samples(float *restrict to, const uint8_t *restrict samples, EkDepth depth,
                          const EkCountScale *given, int width)
{
  const EkCountScale scale = *given;

  if (depth.size == 1)
    for (int x = 0; x < width; x++)
      to[x] = ek_count(samples[x], &scale);
  else if (depth.swapped)
    count_wide(to, samples, true, depth.shift, scale, width);
  else
    count_wide(to, samples, false, depth.shift, scale, width);
}

static void mix_grey(float *restrict to, const float *const rgb[3], int width)
{
  const float *r = rgb[0], *g = rgb[1], *b = rgb[2];
  for (int x = 0; x < width; x++)
    to[x] = ek_precise_grey(r[x], g[x], b[x]);
}

static void show_magnitudes(uint16_t *restrict to, const EkPreciseGradients *row,
                            const EkPreciseSetup *setup)
{
  for (int x = 0; x < setup->width; x++)
    to[x] = (uint16_t)ek_precise_level(row->magnitude[x], &setup->scale, setup->l2);
}

static void show_directions(uint16_t *restrict to, const EkPreciseGradients *row,
                            const EkPreciseSetup *setup)
{
  for (int x = 0; x < setup->width; x++)
    to[x] = (uint16_t)ek_precise_direction(row->gx[x], row->gy[x]);
}

static uint64_t sum_energies(const EkPreciseGradients *row, const EkPreciseSetup *setup)
{
  uint64_t sum = 0;
  for (int x = 0; x < setup->width; x++)
    sum += (uint32_t)ek_precise_energy(row->gx[x], row->gy[x], &setup->scale, setup->aperture);
  return sum;
}

static void use_precise_loops(EkPreciseRows *rows)
{
  rows->count = count_samples;
  rows->grey = mix_grey;
  rows->magnitudes = show_magnitudes;
  rows->directions = show_directions;
  rows->energy = sum_energies;
}
