/* What the code that walks over a bit per pixel shares. */
#pragma once

#include "core/common.h"

/* Where the compiler may not use the instruction, its own function is a call. */
EK_INLINE int ek_count_bits(uint64_t word)
{
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return (int)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* The set bits below bit `place`, which is 0 to 63. */
EK_INLINE int ek_count_bits_below(uint64_t word, unsigned place)
{
  return ek_count_bits(word & ((UINT64_C(1) << place) - 1));
}

/* For what changes its number with each frame, scratch memory grows in powers of two. */
static inline size_t ek_room_for(size_t count)
{
  size_t room = 1024;
  while (room < count)
    room *= 2;
  return room;
}
