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

typedef struct EkInput {
  EkInputRows rows;
  const EkImage *src;
  const EkCannyParams *params;
  EkRange range; /* {0, 0} for the top 8 bits */
  int n_channels;

  /* For each channel, the aperture's rows from the top down. */
  const uint8_t *window[3][EK_MAX_WINDOW];
  int window_y;
  EkRing rings[3];

  /* Rows before the blur, by their numbers, and which row each place holds. */
  EkRing sharp[3];
  int sharp_y[EK_MAX_WINDOW];

  uint8_t *rgb[3], *work;
} EkInput;

void ek_input_init(EkInput *input, EkCarver *carver, const EkImage *src,
                   const EkCannyParams *params, EkRange range, EkIsa isa);

/* Centres the window on row y. One row down from the last costs one row's work. */
void ek_input_move(EkInput *input, int y);

/* The row of component 0's plane that the next move down reads. */
const uint8_t *ek_input_upcoming(const EkInput *input);
