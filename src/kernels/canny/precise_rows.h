/* The row kernels of precise.h. A row of floats is four padded rows (core/scratch.h), in pixel
 * order. Past the image's width, it holds finite values. */
#pragma once

#include "core/scratch.h"
#include "precise.h"

enum {
  EK_BLURRED_AT_ONCE = 4, /* rows, which share most of their loads */
  EK_MAX_BLUR_WINDOW = 2 * EK_MAX_BLUR_RADIUS + EK_BLURRED_AT_ONCE,
};

/* In counts. The magnitude is zero outside the image. */
typedef struct EkPreciseGradients {
  float *gx, *gy, *magnitude;
} EkPreciseGradients;

typedef struct EkPreciseSetup {
  int width, aperture;
  bool l2;
  float low, high; /* as magnitudes */
  EkCountScale scale;
  float *work[2];
} EkPreciseSetup;

typedef struct EkPreciseRows {
  /* Reads nothing past the samples, which have no gaps between them. */
  void (*count)(float *to, const uint8_t *samples, EkDepth depth, const EkCountScale *scale,
                int width);
  void (*grey)(float *to, const float *const rgb[3], int width);

  /* `window` has those rows, and the blur's radius of rows above and below them. */
  void (*blur_down)(float *const to[EK_BLURRED_AT_ONCE], const float *const *window,
                    const EkBlur *blur, int width);
  /* `from` has a rim of the blur's radius on either side, beyond its padding. */
  void (*blur_across)(float *to, const float *from, const EkBlur *blur, int width);

  /* `window` is `aperture` rows with their borders. With `merge`, a gradient is only taken if it is
   * stronger than what `to` holds. */
  void (*gradient)(const EkPreciseGradients *to, const float *const *window, bool merge,
                   const EkPreciseSetup *setup);
  /* Sets bits in two zeroed rows. `above` and `below` are magnitudes. */
  void (*suppress)(uint64_t *candidates, uint64_t *edges, const float *above,
                   const EkPreciseGradients *row, const float *below, const EkPreciseSetup *setup);
  /* As outputs show them. */
  void (*magnitudes)(uint16_t *to, const EkPreciseGradients *row, const EkPreciseSetup *setup);
  void (*directions)(uint16_t *to, const EkPreciseGradients *row, const EkPreciseSetup *setup);
  /* The sum of ek_precise_energy(). */
  uint64_t (*energy)(const EkPreciseGradients *row, const EkPreciseSetup *setup);
} EkPreciseRows;

EK_DECLARE_ROWS(EkPreciseRows, ek_precise_rows)
