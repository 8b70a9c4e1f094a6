/* The rows that the gradient reads: 8 bits, blurred if asked, with their borders. They are made
 * on demand in small rings, so no image of them ever exists. */
#pragma once

#include "core/ring.h"
#include "job.h"
#include "rows.h"

/* Grey, or B, G and R: the order in which ties are won. */
typedef struct EkChannels {
  uint8_t *row[3];
} EkChannels;

/* The columns that the borders on either side show, from the nearest on; -1 is the constant. */
typedef struct EkSides {
  int radius, left[EK_MAX_WINDOW / 2], right[EK_MAX_WINDOW / 2];
} EkSides;

typedef struct EkInput {
  EkInputRows rows;
  const EkImage *src;
  const EkCannyParams *params;
  EkRange range; /* {0, 0} for the top 8 bits */
  int n_channels;
  bool in_place; /* lines are read from the source, but for their ends */

  /* For each channel, the aperture's lines from the top down. */
  EkLine window[3][EK_MAX_WINDOW];
  int window_y;
  EkSides sides, blur_sides;
  EkRing rings[3];

  /* For the blur: a row as it is read, and sums across by row number, with the row of each place.
   */
  EkChannels sharp;
  EkRing sums[3];
  int summed_y[EK_MAX_WINDOW];

  uint8_t *rgb[3], *work;
} EkInput;

void ek_input_init(EkInput *input, EkCarver *carver, const EkImage *src,
                   const EkCannyParams *params, EkRange range, EkIsa isa);

/* Centres the window on row y. One row down from the last costs one row's work. */
void ek_input_move(EkInput *input, int y);

/* The row of component 0's plane that the next move down reads. */
const uint8_t *ek_input_upcoming(const EkInput *input);
