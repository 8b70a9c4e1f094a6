/* Writes rows of channels as a target's pixels, on the CPU. Each band has its own writer. */
#pragma once

#include "target.h"
#include "value_writer.h"

typedef struct EkWriter {
  EkPixelRows kernels;
  const EkTarget *target;
  int left, count; /* the columns that it writes */
  bool merges;
  uint8_t *opaque;
  EkValueWriter values;
} EkWriter;

void ek_writer_init(EkWriter *writer, EkCarver *carver, const EkTarget *target, int left, int count,
                    EkIsa isa);

/* Adds the places of one of `n_parts` equal parts of row y. */
void ek_fetch_written_row(const EkWriter *writer, int y, int part, int n_parts, EkFetches *fetches);

/* From a row for each channel. */
void ek_write_row(const EkWriter *writer, int y, uint8_t *const channels[4]);

/* From one row of whole pixels, for a target that is one plane or takes values. */
void ek_write_interleaved_row(const EkWriter *writer, int y, const uint8_t *pixels);
