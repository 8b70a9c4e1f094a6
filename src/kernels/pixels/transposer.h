/* Reads a plane's stored columns as rows, on the CPU. It turns a strip of them at a time, and only
 * the stored rows that are wanted, so picking those costs nothing.
 *
 *   plane   a b c d ...        strip   a i
 *           e f g h ...                b j        for rows 0 and 2
 *           i j k l ...                c k                                     */
#pragma once

#include "rows.h"
#include "source.h"

typedef struct EkTransposer {
  const uint8_t **rows; /* those that are wanted, to whole blocks */
  int n_rows, row_size;
  int strip_size, start; /* the bytes of each row that are held, and the first of them */
  uint8_t *strip;        /* a padded row for each of those */
} EkTransposer;

/* `wanted` lists the rows. */
void ek_transposer_init(EkTransposer *transposer, EkCarver *carver, const EkPlane *plane,
                        const EkSampleLayout *layout, const EkPicks *wanted, EkIsa isa);

/* The byte at `offset` of each wanted row. It lasts while the offsets stay in the same pixel. */
const uint8_t *ek_transposed_row(EkTransposer *transposer, const EkPixelRows *kernels, int offset);
