/* Writes rows of channels as a tensor's values, on the CPU. Each band has its own writer. */
#pragma once

#include "rows.h"

typedef struct EkValueWriter {
  EkPixelRows kernels;
  int count, n_channels;
  bool interleaves;            /* NHWC, of several channels */
  bool copies;                 /* the values are the 8-bit samples */
  EkNormaliser normalisers[3]; /* for each channel; if they are interleaved, the first has all */
  uint8_t *work;
} EkValueWriter;

/* For rows of `count` pixels, whose channels have `samples`. */
void ek_value_writer_init(EkValueWriter *writer, EkCarver *carver, const EkTensorParams *params,
                          EkSampleType samples, int count, int n_channels, EkIsa isa);

/* From a row for each of the tensor's channels. `to` has each channel's first value. */
void ek_write_values(const EkValueWriter *writer, uint8_t *const to[3],
                     const uint8_t *const channels[4]);

/* The same from one row of whole pixels, in the tensor's order. */
void ek_write_pixel_values(const EkValueWriter *writer, uint8_t *const to[3],
                           const uint8_t *pixels);
