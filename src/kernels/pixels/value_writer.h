/* Writes rows of channels as a tensor's values, on the CPU. All bands share one writer. */
#pragma once

#include "rows.h"

typedef struct EkValueWriter {
  EkPixelRows kernels;
  EkPlane tensor;
  int width, height, n_channels; /* of one picture */
  bool interleaves;              /* NHWC, of several channels */
  bool copies;                   /* the values are the 8-bit samples */
  EkNormaliser normalisers[3];   /* for each channel; if they are interleaved, the first has all */
} EkValueWriter;

/* `tensor` has the rows of a dense array of such pictures, and the channels have `samples`. */
void ek_value_writer_init(EkValueWriter *writer, EkPlane tensor, const EkTensorParams *params,
                          EkSampleType samples, int width, int height, int n_channels, EkIsa isa);

/* Row y of the stack, from a row for each channel. `work` has 3 bytes for each pixel. */
void ek_write_values(const EkValueWriter *writer, int y, const uint8_t *const channels[4],
                     uint8_t *work);

/* The same from one row of whole pixels, for a writer that interleaves. */
void ek_write_interleaved_values(const EkValueWriter *writer, int y, const uint8_t *pixels);
