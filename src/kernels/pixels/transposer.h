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
  uint8_t *strip; /* a padded row for each of its columns */
  int start;      /* the first of those */
  bool goes_back; /* the next strip is the one before */
  int n_fetched;  /* of its rows */
} EkTransposer;

/* `wanted` lists the rows. */
void ek_transposer_init(EkTransposer *transposer, EkCarver *carver, const EkPlane *plane,
                        const EkSampleLayout *layout, const EkPicks *wanted, EkIsa isa);

/* The byte at `offset` of each wanted row. It lasts while the offsets stay in the same pixel. */
const uint8_t *ek_transposed_row(EkTransposer *transposer, const EkPixelRows *kernels, int offset);

/* Adds as much of the next strip as has been read of this one, up to `offset`, and a little more.
 */
void ek_fetch_next_strip(EkTransposer *transposer, int offset, EkFetches *fetches);
