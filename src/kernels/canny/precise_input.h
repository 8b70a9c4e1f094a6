/* The rows that the gradient reads at full precision: counts, blurred if asked, with their borders.
 * As in input.h, they are made on demand in rings. */
#pragma once

#include "core/ring.h"
#include "job.h"
#include "pixels/reader.h"
#include "precise_rows.h"
#include "rows.h"

/* Grey, or one of B, G and R. */
typedef struct EkPreciseChannel {
  EkRing sharp;                       /* by row number, for the blur */
  float *columns[EK_BLURRED_AT_ONCE]; /* rows that have been blurred down, with rims */
  EkRing lines;
  const float *window[EK_MAX_WINDOW]; /* the aperture's lines from the top down */
} EkPreciseChannel;

typedef struct EkPreciseInput {
  EkPreciseRows rows;
  const EkCannyParams *params;
  const EkBlur *blur;
  EkCountScale scale;
  int width, height;

  EkReader reader;     /* takes interleaved bytes apart */
  uint8_t *samples[3]; /* of each component that is read, unless they lie so in the source */
  float *colors[3];    /* R, G and B, on their way to grey */

  int n_channels;
  EkPreciseChannel channels[3];    /* in the order in which ties are won */
  int sharp_y[EK_MAX_BLUR_WINDOW]; /* the row in each place of those rings */
  int columns_y, window_y;
} EkPreciseInput;

/* The memory that it carves must then be zeroed. */
void ek_precise_input_init(EkPreciseInput *input, EkCarver *carver, const EkImage *src,
                           const EkCannyJob *job, EkCountScale scale, EkIsa isa);

/* Centres each channel's window on row y. One row down from the last costs one row's work. */
void ek_precise_input_move(EkPreciseInput *input, int y);

static inline float *ek_carve_floats(EkCarver *carver, int width)
{
  return ek_carve_rows(carver, sizeof(float), width);
}
