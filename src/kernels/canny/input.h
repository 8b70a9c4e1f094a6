/* The rows that the gradient reads: 8 bits, blurred if asked, with their borders. They are made
 * on demand in small rings, so no image of them ever exists. */
#pragma once

#include "core/ring.h"
#include "job.h"
#include "pixels/reader.h"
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
  EkReader reader;
  EkInputRows rows;
  const EkImage *src;
  const EkCannyParams *params;
  int n_channels;
  int line_end;  /* in samples */
  bool in_place; /* lines are read from the source, but for their ends */

  /* For each channel, the aperture's lines from the top down, after the line that has just left. */
  EkLine window[3][1 + EK_MAX_WINDOW];
  int window_y;
  EkSides sides, blur_sides;
  EkRing rings[3];

  /* For the blur: a row as it is read, and sums across by row number, with the row of each place.
   */
  EkChannels sharp;
  EkRing sums[3];
  int summed_y[EK_MAX_WINDOW];
} EkInput;

/* A `range` of {0, 0} takes the top 8 bits. */
void ek_input_init(EkInput *input, EkCarver *carver, const EkImage *src,
                   const EkCannyParams *params, EkRange range, EkIsa isa);

/* Centres the window on row y. One row down from the last costs one row's work. */
void ek_input_move(EkInput *input, int y);

/* The lines of the last `count` rows that the window was centred on: 1, or 2 after a move by one.
 */
static inline const EkLine *ek_input_lines(const EkInput *input, int channel, int count)
{
  return &input->window[channel][2 - count];
}

/* In component 0's plane. At the bottom, both rows are the last. */
static inline EkUpcoming ek_input_upcoming(const EkInput *input)
{
  const EkImage *src = input->src;
  const EkPlane *plane = &input->reader.planes[0];
  const int y = input->window_y + 1 + input->params->aperture / 2 + input->params->blur / 2;

  return (EkUpcoming){ek_row(plane, ek_min(y, src->height - 1)),
                      y + 1 < src->height ? plane->stride : 0,
                      input->reader.reading.inputs[0].step};
}
