/* Gives a mosaic's upright rows as red, green and blue, on the CPU. A reader then takes them as it
 * would those of planar RGB. Each band has its own.
 *
 * Turning a mosaic and demosaicing it can be done in either order, so it is turned first. */
#pragma once

#include "reader.h"

typedef struct EkDemosaicer {
  EkReader samples;
  EkMosaic upright;
  int top;          /* the upright row in which the picture starts */
  uint8_t *rows[3]; /* row y is number y % 3 */
  int row_numbers[3];
  EkPlane planes[4]; /* the result: one row of each colour, with a stride of 0 */
} EkDemosaicer;

/* How to read those planes, to get what `reading` describes. */
EkReading ek_demosaiced_reading(const EkReading *reading);

/* All of the mosaic's upright columns. It depends on no address, so it can be kept in a table. */
EkColumns ek_carve_mosaic_columns(EkCarver *carver, const EkReading *reading);

void ek_demosaicer_init(EkDemosaicer *demosaicer, EkCarver *carver, const EkReading *reading,
                        const EkPlane planes[4], const EkColumns *columns, EkIsa isa);

/* Puts the picture's row y into the planes. Row y + `ahead` will be wanted soon. */
void ek_demosaic_row(EkDemosaicer *demosaicer, int y, int ahead);
