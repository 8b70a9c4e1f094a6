/* Some pixels of each row, in any order, as the bytes that a reader picks for them. It depends on
 * no address, so it can be kept in a table. */
#pragma once

#include "picks.h"
#include "source.h"

typedef struct EkColumns {
  int count;        /* samples in a row that is read */
  int n_picks;      /* one for each input that is read, or one for all if they stay interleaved */
  EkPicks picks[4]; /* for a transposed source, only `offsets`, which are then its stored rows */
  bool pairs_share_chroma; /* samples 2i and 2i + 1 have the same U and V */
} EkColumns;

/* Room for at most `n_columns` columns of the first `n_inputs` inputs. */
EkColumns ek_carve_columns(EkCarver *carver, const EkReading *reading, int n_inputs, int n_columns);

/* `columns` has `n_taps` pixels for each of `n_results` results. An interleaved row keeps the taps
 * of a channel together; for two taps a and b of RGB:
 *
 *   Ra Rb Ga Gb Ba Bb, and then the next result */
void ek_choose_columns(EkColumns *chosen, const EkReading *reading, const int32_t *columns,
                       int n_results, int n_taps);
