/* The blur, the gradient and its suppression at full precision. Each lane takes the steps of
 * precise.h in the same order. A block is VEC_SIZE pixels, which are four vectors. */
#include "precise_loops.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / 4,
  MAX_RADIUS = 3,
  SIGN = 31,
  SUMS = 8 * LANES <= EK_ROW_MARGIN ? 8 : 4, /* vectors, as far as a row is padded */
};

EK_INLINE vf32 load(const float *from)
{
  return (vf32)vec_load(from);
}

EK_INLINE vs32 load_bits(const float *from)
{
  return (vs32)vec_load(from);
}

EK_INLINE vf32 absolute(vf32 v)
{
  return (vf32)((vs32)v & INT32_MAX);
}

/* Blur ========================================================================================= */

/* At each step, three of the four results take the rows that a neighbour took a step before. So two
 * loads serve them all.
 *
 *   window   -2 -1  0  1  2  3  4  5
 *   middles         m  m  m  m
 *   step 1       a  a  a  a
 *                      b  b  b  b
 *   step 2    a  a  a  a
 *                         b  b  b  b    */
static void blur_down(float *const to[EK_BLURRED_AT_ONCE], const float *const *window,
                      const EkBlur *blur, int width)
{
  const ptrdiff_t radius = blur->radius, last = EK_BLURRED_AT_ONCE - 1;
  const float *const *middle = window + radius;

  for (ptrdiff_t x = 0; x < width; x += LANES) {
    vf32 above[EK_BLURRED_AT_ONCE], below[EK_BLURRED_AT_ONCE], sums[EK_BLURRED_AT_ONCE];
    UNROLLED
    for (ptrdiff_t i = 0; i <= last; i++) {
      above[i] = below[i] = load(middle[i] + x);
      sums[i] = blur->weights[0] * above[i];
    }
#pragma GCC unroll 4 /* so that the rows need not move between registers */
    for (ptrdiff_t k = 1; k <= radius; k++) {
      UNROLLED
      for (ptrdiff_t i = 0; i < last; i++) {
        above[last - i] = above[last - i - 1];
        below[i] = below[i + 1];
      }
      above[0] = vec_hold(load(middle[-k] + x));
      below[last] = vec_hold(load(middle[last + k] + x));
      UNROLLED
      for (ptrdiff_t i = 0; i <= last; i++)
        sums[i] += blur->weights[k] * (below[i] + above[i]);
    }
    UNROLLED
    for (ptrdiff_t i = 0; i <= last; i++)
      vec_store(to[i] + x, sums[i]);
  }
}

/* Several sums at a time hide the wait for each addition. */
static void blur_across(float *to, const float *from, const EkBlur *blur, int width)
{
  const int radius = blur->radius;

  for (ptrdiff_t x = 0; x < width; x += SUMS * (ptrdiff_t)LANES) {
    vf32 sums[SUMS];
    UNROLLED
    for (ptrdiff_t i = 0; i < SUMS; i++)
      sums[i] = blur->weights[0] * load(from + x + i * LANES);
    for (int k = 1; k <= radius; k++) {
      UNROLLED
      for (ptrdiff_t i = 0; i < SUMS; i++)
        sums[i] +=
            blur->weights[k] * (load(from + x + i * LANES + k) + load(from + x + i * LANES - k));
    }
    UNROLLED
    for (ptrdiff_t i = 0; i < SUMS; i++)
      vec_store(to + x + i * LANES, sums[i]);
  }
}

/* Gradient ===================================================================================== */

typedef struct {
  vf32 values[2 * MAX_RADIUS + 1];
} Window;

EK_INLINE vf32 smooth(const Window *window, int radius)
{
  const vf32 *middle = window->values + radius;
  vf32 sum = ek_smoothing_tap(radius, 0) * middle[0];
  UNROLLED
  for (int k = 1; k <= radius; k++)
    sum += ek_smoothing_tap(radius, k) * (middle[k] + middle[-k]);
  return sum;
}

EK_INLINE vf32 derive(const Window *window, int radius)
{
  const vf32 *middle = window->values + radius;
  vf32 sum = ek_derivative_tap(radius, 1) * (middle[1] - middle[-1]);
  UNROLLED
  for (int k = 2; k <= radius; k++)
    sum += ek_derivative_tap(radius, k) * (middle[k] - middle[-k]);
  return sum;
}

EK_INLINE Window load_column(const float *const *rows, ptrdiff_t x, int radius)
{
  Window column;
  UNROLLED
  for (int k = 0; k <= 2 * radius; k++)
    column.values[k] = vec_hold(load(rows[k] + x));
  return column;
}

/* Aperture 3 sums each column three times, which costs less than to store the sums. */
EK_INLINE void gradient_by(int radius, EkPreciseGradients to, const float *const *window,
                           bool merge, EkPreciseSetup setup)
{
  const float *rows[2 * MAX_RADIUS + 1];

  memcpy(rows, window, (2 * radius + 1) * sizeof *rows);
  for (ptrdiff_t x = -LANES; radius > 1 && x < setup.width + radius; x += LANES) {
    const Window column = load_column(rows, x, radius);
    vec_store(setup.work[0] + x, smooth(&column, radius));
    vec_store(setup.work[1] + x, derive(&column, radius));
  }
  for (ptrdiff_t x = 0; x < setup.width; x += LANES) {
    Window smoothed, derived;
    UNROLLED
    for (int k = 0; k <= 2 * radius; k++) {
      const ptrdiff_t at = x + k - radius;
      const Window column = radius == 1 ? load_column(rows, at, radius) : (Window){0};
      smoothed.values[k] = radius == 1 ? smooth(&column, radius) : load(setup.work[0] + at);
      derived.values[k] = radius == 1 ? derive(&column, radius) : load(setup.work[1] + at);
    }

    vf32 gx = derive(&smoothed, radius), gy = smooth(&derived, radius);
    vf32 magnitude = setup.l2 ? gx * gx + gy * gy : absolute(gx) + absolute(gy);
    if (merge) {
      const vs32 lead = load_bits(to.magnitude + x) - (vs32)magnitude;
      gx = (vf32)vec_if_clear_s32(lead, SIGN, load_bits(to.gx + x), (vs32)gx);
      gy = (vf32)vec_if_clear_s32(lead, SIGN, load_bits(to.gy + x), (vs32)gy);
      magnitude = (vf32)vec_max_s32(load_bits(to.magnitude + x), (vs32)magnitude);
    }
    vec_store(to.gx + x, gx);
    vec_store(to.gy + x, gy);
    vec_store(to.magnitude + x, magnitude);
  }
  vec_store(to.magnitude + setup.width, (vf32){0});
}

static void gradient(const EkPreciseGradients *to, const float *const *window, bool merge,
                     const EkPreciseSetup *setup)
{
  if (setup->aperture == 3)
    gradient_by(1, *to, window, merge, *setup);
  else if (setup->aperture == 5)
    gradient_by(2, *to, window, merge, *setup);
  else
    gradient_by(3, *to, window, merge, *setup);
}

/* Suppression, which compares magnitudes by their bits ========================================= */

/* What a pixel must exceed to be a peak. m >= n is m > n - 1, so one value tells for both sides. */
EK_INLINE vs32 rival(const float *const rows[3], ptrdiff_t x, int direction)
{
  const EkStep step = ek_direction_step(direction);
  const vs32 before = load_bits(rows[1 - step.dy] + x - step.dx);
  const vs32 after = load_bits(rows[1 + step.dy] + x + step.dx);
  return vec_max_s32(before, step.dx && step.dy ? after : after - 1);
}

/* ek_precise_direction() chooses among the rivals. */
EK_INLINE vs32 rival_along_gradient(const float *const rows[3], const EkPreciseGradients *row,
                                    ptrdiff_t x)
{
  const vf32 gx = load(row->gx + x), gy = load(row->gy + x), across = absolute(gx);
  const vs32 down = (vs32)absolute(gy);
  const vs32 diagonal =
      vec_if_clear_s32((vs32)gx ^ (vs32)gy, SIGN, rival(rows, x, 45), rival(rows, x, 135));
  const vs32 sloped = vec_if_clear_s32((vs32)(across * EK_PRECISE_TAN_67) - down, SIGN, diagonal,
                                       rival(rows, x, 90));
  return vec_if_clear_s32((vs32)(across * EK_PRECISE_TAN_22) - down, SIGN, rival(rows, x, 0),
                          sloped);
}

/* A bit for each lane of a block that is above 0. Saturation keeps that. */
EK_INLINE VecBits positive_bits(const vs32 block[4])
{
  const vs16 first = (vs16)vec_in_order((vu8)vec_clip_s16(block[0], block[1]));
  const vs16 second = (vs16)vec_in_order((vu8)vec_clip_s16(block[2], block[3]));
  return vec_bits(vec_at_least_u8(vec_in_order(vec_clip_u8(first, second)), (vu8){0} + 1));
}

static void suppress(uint64_t *candidates, uint64_t *edges, const float *above,
                     const EkPreciseGradients *given, const float *below,
                     const EkPreciseSetup *setup)
{
  const EkPreciseGradients row = *given;
  const float *const rows[] = {above, row.magnitude, below};
  const vs32 low = (vs32){0} + (int32_t)ek_float_bits(setup->low);
  const vs32 high = (vs32){0} + (int32_t)ek_float_bits(setup->high);

  for (ptrdiff_t x = 0, width = setup->width; x < width; x += VEC_SIZE) {
    vs32 magnitudes[4], largest = {0}, over_rivals[4], over_high[4];
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
      magnitudes[i] = load_bits(row.magnitude + x + i * LANES);
      largest = vec_max_s32(largest, magnitudes[i]);
    }
    if (!vec_any_greater((vu8)largest, (vu8)low, sizeof(float)))
      continue;
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
      over_rivals[i] =
          magnitudes[i] - vec_max_s32(rival_along_gradient(rows, &row, x + i * LANES), low);
      over_high[i] = magnitudes[i] - high;
    }
    const VecBits peaks = positive_bits(over_rivals);
    vec_store_bits((uint8_t *)candidates + x / 8, peaks);
    vec_store_bits((uint8_t *)edges + x / 8, peaks & positive_bits(over_high));
  }
}

void VEC_SYMBOL(ek_precise_rows)(EkPreciseRows *rows)
{
  rows->blur_down = blur_down;
  rows->blur_across = blur_across;
  rows->gradient = gradient;
  rows->suppress = suppress;
  use_precise_loops(rows);
}
