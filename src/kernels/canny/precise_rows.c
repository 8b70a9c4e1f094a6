/* The row kernels at full precision, in plain C. */
#include "precise_loops.h"

static void blur_down(float *const to[EK_BLURRED_AT_ONCE], const float *const *window,
                      const EkBlur *blur, int width)
{
  for (int i = 0; i < EK_BLURRED_AT_ONCE; i++) {
    const float *const *middle = window + blur->radius + i;
    float *restrict sums = to[i];

    for (int x = 0; x < width; x++)
      sums[x] = blur->weights[0] * middle[0][x];
    for (int k = 1; k <= blur->radius; k++)
      for (int x = 0; x < width; x++)
        sums[x] += blur->weights[k] * (middle[k][x] + middle[-k][x]);
  }
}

static void blur_across(float *to, const float *from, const EkBlur *blur, int width)
{
  for (int x = 0; x < width; x++)
    to[x] = ek_blur_at(from + x, 1, blur);
}

static void gradient(const EkPreciseGradients *to, const float *const *window, bool merge,
                     const EkPreciseSetup *setup)
{
  const int radius = setup->aperture / 2;
  float *smoothed = setup->work[0], *derived = setup->work[1], column[7] = {0};

  for (int x = -radius; x < setup->width + radius; x++) {
    for (int k = 0; k < setup->aperture; k++)
      column[k] = window[k][x];
    smoothed[x] = ek_smooth_at(column + radius, 1, radius);
    derived[x] = ek_derive_at(column + radius, 1, radius);
  }
  for (int x = 0; x < setup->width; x++) {
    const float gx = ek_derive_at(smoothed + x, 1, radius);
    const float gy = ek_smooth_at(derived + x, 1, radius);
    const float magnitude = ek_precise_magnitude(gx, gy, setup->l2);

    if (!merge || magnitude > to->magnitude[x]) {
      to->gx[x] = gx;
      to->gy[x] = gy;
      to->magnitude[x] = magnitude;
    }
  }
}

static void suppress(uint64_t *candidates, uint64_t *edges, const float *above,
                     const EkPreciseGradients *row, const float *below, const EkPreciseSetup *setup)
{
  for (int x = 0; x < setup->width; x++) {
    const float magnitude = row->magnitude[x];
    if (magnitude <= setup->low)
      continue;
    const EkStep step = ek_direction_step(ek_precise_direction(row->gx[x], row->gy[x]));
    const float before = (step.dy ? above : row->magnitude)[x - step.dx];
    const float after = (step.dy ? below : row->magnitude)[x + step.dx];
    const bool peak =
        ek_is_peak(ek_float_bits(magnitude), ek_float_bits(before), ek_float_bits(after), step);
    candidates[x / 64] |= (uint64_t)peak << x % 64;
    edges[x / 64] |= (uint64_t)(peak && magnitude > setup->high) << x % 64;
  }
}

void ek_precise_rows_scalar(EkPreciseRows *rows)
{
  rows->blur_down = blur_down;
  rows->blur_across = blur_across;
  rows->gradient = gradient;
  rows->suppress = suppress;
  use_precise_loops(rows);
}
