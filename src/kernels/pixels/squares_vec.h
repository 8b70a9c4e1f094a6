/* Transposes squares of bytes. */
#pragma once

#include "rows.h"
#include "simd/vec.h"

/* Zipping the first eight vectors with the last eight moves a byte from (vector abcd, place efgh)
 * to (bcde, fgha), in bits. Four such rounds swap the two numbers. Each part of the vectors is a
 * square of its own, of the next 16 rows. */
EK_INLINE void turn_squares(vu8 square[EK_SQUARE_SIDE])
{
  UNROLLED
  for (int round = 0; round < 4; round++) {
    vu8 zipped[EK_SQUARE_SIDE];
    UNROLLED
    for (int i = 0; i < 8; i++) {
      zipped[2 * i] = vec_zip_low_u8(square[i], square[i + 8]);
      zipped[2 * i + 1] = vec_zip_high_u8(square[i], square[i + 8]);
    }
    UNROLLED
    for (int i = 0; i < EK_SQUARE_SIDE; i++)
      square[i] = zipped[i];
  }
}
