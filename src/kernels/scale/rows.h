/* The row kernels of scaling. Rows are padded, except a source's, which the comments name. */
#pragma once

#include "core/isa.h"
#include "quads.h"

enum {
  EK_MAX_STRIP_ROWS = EK_MAX_VECTOR_SIZE,
  EK_WARP_READ = 8,
};

/* Cache lines to fetch while a kernel computes: so many for each result, from `address` on. */
typedef struct EkAhead {
  uintptr_t address;
  int lines;
} EkAhead;

typedef struct EkScaleRows {
  /* A result of each pair of bytes, whose weights are high * 16 + low. */
  void (*blend_across)(int16_t *out, const uint8_t *pairs, const uint8_t *high, const uint8_t *low,
                       int count);
  void (*blend_down)(uint8_t *out, const int16_t *a, const int16_t *b, int a_weight, int b_weight,
                     int count);

  /* Both of those where all weights are a half, from two rows of pairs. */
  void (*average)(uint8_t *out, const uint8_t *a, const uint8_t *b, int count);

  /* Filtering across is filtering down on a strip of rows that has been turned: a column is the
   * strip's `strip_rows` bytes at one place. So one kernel serves every layout and ratio, with no
   * shuffles. These three are overridden together. */
  int strip_rows;
  /* The reverse of EkPixelRows' to_columns(), for padded rows. */
  void (*to_rows)(uint8_t *const *rows, int start, const void *columns, int count);
  /* `count` results from `first` on. Sample x is column (x - origin) * in_step of `in`; the one
   * after a span's last may be read too. */
  void (*filter_across)(void *out, int out_step, const void *in, int in_step, int origin,
                        const EkTaps *taps, int first, int count, EkAhead ahead);

  /* Filters EK_QUAD_ROWS of a source's rows across, unturned. What lies `ahead` bytes on in each is
   * fetched meanwhile. NULL unless that is the quicker way. */
  void (*filter_quads)(uint8_t *const *out, const uint8_t *const *rows, ptrdiff_t ahead,
                       const EkQuads *quads);

  /* There are two rows for each pair. */
  void (*filter_down)(uint8_t *out, const uint8_t *const *rows, const EkTapPair *pairs, int n_pairs,
                      int count);

  /* ek_bilinear() of four bytes, for pixels that are `step` bytes apart, up to 4. It reads
   * EK_WARP_READ bytes from each result's first pixel, and from the one below. Those all lie within
   * 2 GiB of the source's start. What lies `ahead` bytes from each is fetched meanwhile. */
  void (*warp)(uint8_t *out, EkPlane source, int step, EkPosition first, EkPosition across,
               int count, ptrdiff_t ahead);

  /* Adds `weight` times each 16-bit sample of a source's row. */
  void (*add_deep)(double *sums, const uint8_t *row, double weight, int low_byte, int shift,
                   int count);
} EkScaleRows;

EK_DECLARE_ROWS(EkScaleRows, ek_scale_rows)

/* The parts of each instruction set's table that filters_vec.c and warp_vec.c fill. */
EK_EACH_ISA(EK_DECLARE_FILLER, EkScaleRows, ek_scale_warps)
EK_EACH_ISA(EK_DECLARE_FILLER, EkScaleRows, ek_scale_filters)

/* Compilers make good vectors of this, for each instruction set that they are given. */
EK_INLINE void ek_add_deep(double *restrict sums, const uint8_t *restrict row, double weight,
                           int low_byte, int shift, int count)
{
  const int turn = 8 * (low_byte != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));

  for (ptrdiff_t x = 0; x < count; x++) {
    uint16_t stored;
    __builtin_memcpy(&stored, row + 2 * x, sizeof stored);
    sums[x] += weight * (((stored << turn | stored >> turn) & 0xffff) >> shift);
  }
}
