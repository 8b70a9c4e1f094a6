/* Row kernels that compilers turn into good vector code unaided. Every table has its own copy,
 * compiled for its instruction set. */
#pragma once

#include <string.h>

#include "rows.h"

static uint64_t count_bits(const uint64_t *bits, size_t words)
{
  uint64_t count = 0;
  for (size_t i = 0; i < words; i++)
    count += __builtin_popcountll(bits[i]);
  return count;
}

static void thicken(uint64_t *restrict to, const uint64_t *restrict from, int radius, int words)
{
  memcpy(to, from, words * sizeof *to);
  for (int by = 1; by <= radius; by++)
    for (int i = 0; i < words; i++)
      to[i] |= from[i] << by | from[i - 1] >> (64 - by) | from[i] >> by | from[i + 1] << (64 - by);
}

EK_INLINE void blend_wide(uint8_t *restrict ink, const uint8_t *restrict source, bool swapped,
                          int shift, int opacity, int size)
{
  for (int i = 0; i < size; i += 2) {
    uint16_t under, over;
    memcpy(&under, source + i, 2);
    memcpy(&over, ink + i, 2);
    over = swapped ? __builtin_bswap16((uint16_t)ek_blend(__builtin_bswap16(under),
                                                          __builtin_bswap16(over), opacity, shift))
                   : (uint16_t)ek_blend(under, over, opacity, shift);
    memcpy(ink + i, &over, 2);
  }
}

static void blend(uint8_t *restrict ink, const uint8_t *restrict source, const EkFormat *format,
                  int opacity, int size)
{
  if (format->type == EK_SAMPLE_U8)
    for (int i = 0; i < size; i++)
      ink[i] = (uint8_t)ek_blend(source[i], ink[i], (int16_t)opacity, 0);
  else if (format->type == EK_SAMPLE_U16)
    blend_wide(ink, source, false, format->shift, opacity, size);
  else
    blend_wide(ink, source, true, format->shift, opacity, size);
}

EK_INLINE void show_wide(uint8_t *restrict to, const uint8_t *restrict source, bool swapped,
                         int shift, EkShowing showing, int size)
{
  for (int i = 0; i < size; i += 2) {
    uint16_t sample;
    memcpy(&sample, source + i, 2);
    sample = swapped ? __builtin_bswap16(sample) : sample;
    sample = (uint16_t)(ek_shown_sample(sample >> shift, &showing) << shift);
    sample = swapped ? __builtin_bswap16(sample) : sample;
    memcpy(to + i, &sample, 2);
  }
}

static void show(uint8_t *restrict to, const uint8_t *restrict source, const EkFormat *format,
                 const EkShowing *given, int size)
{
  const EkShowing showing = *given;

  if (format->type == EK_SAMPLE_U8)
    for (int i = 0; i < size; i++)
      to[i] = (uint8_t)ek_shown_sample(source[i], &showing);
  else if (format->type == EK_SAMPLE_U16)
    show_wide(to, source, false, format->shift, showing, size);
  else
    show_wide(to, source, true, format->shift, showing, size);
}

static void use_loops(EkBitRows *rows)
{
  rows->count = count_bits;
  rows->blend = blend;
  rows->show = show;
  rows->thicken = thicken;
}
