/* Reads rows of a source on the CPU: whole ones, or chosen columns. Each band has its own reader.
 */
#pragma once

#include "columns.h"
#include "tone_mapper.h"
#include "transposer.h"

/* The inputs that share a plane. */
typedef struct EkInputGroup {
  int first;       /* one of them */
  int step;        /* samples in a pixel */
  int input_at[4]; /* for each of those samples, or -1 */
} EkInputGroup;

typedef struct EkReader {
  EkPixelRows kernels;
  EkReading reading;
  EkPlane planes[4];
  int block_size;
  int count;     /* samples in a row that is read */
  bool is_plain; /* each channel's whole rows lie in planes[channel] just as they would be read */

  /* For whole rows. */
  int n_groups;
  EkInputGroup groups[4];

  /* For chosen columns. */
  const EkColumns *columns;
  int unconverted_row[3]; /* which row of each input is held, since chroma serves two of luma */
  EkTransposer transposers[4];
  int transposer_of[4]; /* inputs that share a plane share one */
  EkToneMapper tone_mapper;
  /* Converting YUV takes long enough to fetch later rows meanwhile, which is better than while
   * picking. A caller may then add to `fetches`. */
  bool fetches_as_it_converts;
  EkFetches fetches;

  const uint8_t *unconverted[3]; /* `gathered`, or the source's own rows */
  uint8_t *gathered[3], *work, *terms, *alpha;
} EkReader;

/* For whole rows of inputs that are not subsampled, into 8-bit channels unless they are plain. A
 * `range` other than {0, 0} is stretched to 8 bits, in place of the top 8. */
void ek_reader_for_rows(EkReader *reader, EkCarver *carver, const EkSource *source, EkRange range,
                        EkIsa isa);

/* For those upright columns of any source but a mosaic. */
void ek_reader_for_columns(EkReader *reader, EkCarver *carver, const EkReading *reading,
                           const EkPlane planes[4], const EkColumns *columns, EkIsa isa);

/* Each reads row y into a padded row for each channel. The second meanwhile fetches row y + `ahead`
 * into the cache. */
void ek_read_row(const EkReader *reader, int y, uint8_t *const channels[]);
void ek_read_columns(EkReader *reader, int y, int ahead, uint8_t *const channels[]);
