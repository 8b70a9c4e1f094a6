/* The row kernels that go sample by sample, in place, before and after a method's. */
#pragma once

#include "lanes_vec.h"
#include "rows.h"

/* Sets each vector of `row` to an expression of it, `own`, and of its place `x`. The last overlaps
 * the one before, so it is worked out first. */
#define REWRITE(row, size, expression)                                                             \
  do {                                                                                             \
    size_t x = (size) - sizeof(Lanes);                                                             \
    Lanes own = lanes_load((row) + x);                                                             \
    const Lanes last = (expression);                                                               \
    for (x = 0; x + sizeof(Lanes) < (size); x += sizeof(Lanes)) {                                  \
      own = lanes_load((row) + x);                                                                 \
      lanes_store((row) + x, (expression));                                                        \
    }                                                                                              \
    lanes_store((row) + (size) - sizeof(Lanes), last);                                             \
  } while (0)

EK_INLINE Lanes at_least(Lanes a, Lanes b)
{
  return lanes_equal(lanes_max(a, b), a);
}

EK_INLINE Lanes excess(Lanes a, Lanes b)
{
  return lanes_max(a, b) - b;
}

/* The invalid value moves to the top, and those above it close up:
 *
 *   sample  0 1 (2) 3 4 ... 255
 *   code    0 1 255 2 3 ... 254   */
EK_INLINE Lanes encoded(Lanes samples, Lanes invalid)
{
  return lanes_add(samples, at_least(samples, invalid)) | lanes_equal(samples, invalid);
}

EK_INLINE Lanes decoded(Lanes codes, Lanes invalid)
{
  return lanes_select(lanes_equal(codes, lanes_splat(SAMPLE_MAX)), invalid,
                      (Lanes)(codes - at_least(codes, invalid)));
}

static void encode_holes(uint8_t *row, EkHoles holes, size_t size)
{
  const Lanes flip = lanes_splat(holes.upside_down ? SAMPLE_MAX : 0);
  const Lanes invalid = lanes_splat(holes.invalid) ^ flip;
  REWRITE(row, size, encoded(own ^ flip, invalid));
}

static void decode_holes(uint8_t *row, EkHoles holes, size_t size)
{
  const Lanes flip = lanes_splat(holes.upside_down ? SAMPLE_MAX : 0);
  const Lanes invalid = lanes_splat(holes.invalid) ^ flip;
  REWRITE(row, size, decoded(own, invalid) ^ flip);
}

EK_INLINE Lanes difference(Lanes own, Lanes other, bool from_other, EkLevels levels, int invalid)
{
  const Lanes hole = lanes_splat(invalid);
  Lanes plain = from_other ? excess(other, own) : excess(own, other);

  if (invalid >= 0)
    plain = (Lanes)(plain & ~lanes_equal(other, hole));
  plain = (Lanes)(plain & ~at_least(lanes_splat(levels.threshold), plain));
  plain = lanes_add(lanes_min(plain, lanes_splat(levels.most)), lanes_splat(levels.black));
  return invalid < 0 ? plain : lanes_select(lanes_equal(own, hole), hole, plain);
}

static void subtract(uint8_t *row, const uint8_t *other, bool from_other, EkLevels levels,
                     int invalid, size_t size)
{
  REWRITE(row, size, difference(own, lanes_load(other + x), from_other, levels, invalid));
}

EK_INLINE Lanes unless_close(Lanes own, Lanes original, Lanes threshold, int invalid)
{
  const Lanes close = at_least(threshold, lanes_max(own, original) - lanes_min(own, original));
  return lanes_select(invalid < 0 ? close
                                  : (Lanes)(close & ~lanes_equal(original, lanes_splat(invalid))),
                      original, own);
}

static void keep_close(uint8_t *row, const uint8_t *original, int threshold, int invalid,
                       size_t size)
{
  const Lanes most = lanes_splat(ek_min(threshold, SAMPLE_MAX));
  REWRITE(row, size, unless_close(own, lanes_load(original + x), most, invalid));
}
