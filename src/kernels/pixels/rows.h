/* The row kernels that read, convert and write pixels. */
#pragma once

#include "colors.h"
#include "core/fetch.h"
#include "core/isa.h"
#include "picks.h"

enum {
  EK_TERMS_SIZE = 6,
  EK_FETCH_STEP = 64,  /* pixels, after which a conversion takes its next share of the fetches */
  EK_SQUARE_SIDE = 16, /* columns are turned so many at a time */

  /* Room for a step of normalise(): whole vectors of floats, in pairs for halves, and whole pixels.
   */
  EK_TENSOR_BLOCK = 2 * 3 * EK_MAX_VECTOR_SIZE / (int)sizeof(float),
};

/* For the samples of a row. Those that are a multiple of 3 apart have the same numbers. */
typedef struct EkNormaliser {
  float mean[EK_TENSOR_BLOCK], std[EK_TENSOR_BLOCK];
  EkSampleType samples, values;
  float divisor, quant_scale;
  int zero_point;
  float inverse[2];  /* x * inverse[0] + x * inverse[1] */
  bool multiplies;   /* that is x / divisor, for every x */
  bool only_divides; /* each mean is 0 and each std is 1 */
} EkNormaliser;

typedef struct EkPixelRows {
  /* Reading. These touch nothing past the end of any row, but for the padded one of pick(). */

  /* The row that lies `ahead` bytes on is fetched into the cache meanwhile. */
  void (*pick)(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks);
  int widest_window; /* that pick() takes; they are overridden together */
  /* Takes 2 to 4 interleaved channels apart; those whose row is NULL are dropped. */
  void (*split)(uint8_t *const out[4], const uint8_t *in, int n, int count);
  /* ek_narrow() of 16-bit samples. */
  void (*narrow)(uint8_t *out, const uint8_t *in, int excess_bits, bool swapped, int count);
  /* ek_stretch() of samples of 8 or 16 bits, which are first shifted down. */
  void (*stretch)(uint8_t *out, const uint8_t *in, EkSampleType type, int shift, EkRange range,
                  int count);

  /* Turns `count` bytes of each row, from `start` on, into columns that lie `pitch` apart. The rows
   * are whole blocks (core/isa.h). What lies `ahead` bytes on in each is fetched meanwhile. */
  void (*to_columns)(uint8_t *columns, ptrdiff_t pitch, const uint8_t *const *rows, int n_rows,
                     int start, int count, int ahead);

  /* Converting. These read and write whole blocks. */

  void (*rgb_to_grey)(uint8_t *grey, const uint8_t *const rgb[3], int count);
  void (*luma_to_grey)(uint8_t *grey, const uint8_t *y, const EkYuvWeights *matrix, int count);
  void (*yuv_to_rgb)(uint8_t *const rgb[3], const uint8_t *const yuv[3], const EkYuvWeights *matrix,
                     int count, EkFetches *fetches);
  void (*deep_yuv_to_rgb)(uint8_t *const rgb[3], const uint8_t *const yuv[3], EkDepth depth,
                          const EkYuvWeights *matrix, int count, EkFetches *fetches);
  /* yuv_to_rgb() in two steps, where each two pixels have one U and V, and so may two rows. The
   * terms take EK_TERMS_SIZE bytes for each pixel. They are overridden together, and in plain C
   * both are NULL. */
  void (*chroma_terms)(uint8_t *terms, const uint8_t *u, const uint8_t *v,
                       const EkYuvWeights *matrix, int count);
  void (*add_luma)(uint8_t *const rgb[3], const uint8_t *y, const uint8_t *terms,
                   const EkYuvWeights *matrix, int count, EkFetches *fetches);

  /* The first `n_out` results of ek_mix(). */
  void (*mix)(uint8_t *const out[], int n_out, EkDepth out_depth, const uint8_t *const in[3],
              EkDepth depth, const EkMix *mix, int count);
  /* ek_tone_map() of 16-bit samples, as the same table's mix() leaves them. */
  void (*tone_map)(uint8_t *const rgb[3], const uint8_t *const signal[3], bool hlg, int count);
  /* ek_lay_over(), in place. */
  void (*lay_over)(uint8_t *color, const uint8_t *alpha, int ground, bool premultiplied, int count);
  /* ek_demosaic() of the middle one of three padded rows, which starts on red. The results are not
   * shifted or swapped. */
  void (*demosaic)(uint8_t *const rgb[3], const uint8_t *const in[3], EkDepth depth, int count);

  /* Writing. These touch nothing past the end of any row. */

  /* Interleaves 2 to 4 rows. */
  void (*merge)(uint8_t *out, const uint8_t *const in[4], int n, int count);
  /* Unless all samples have the same numbers, `count` is a multiple of 3. */
  void (*normalise)(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count);
} EkPixelRows;

EK_DECLARE_ROWS(EkPixelRows, ek_pixel_rows)

/* The parts of each instruction set's table that the other *_vec.c files fill. */
EK_EACH_ISA(EK_DECLARE_FILLER, EkPixelRows, ek_pixel_mixes)
EK_EACH_ISA(EK_DECLARE_FILLER, EkPixelRows, ek_pixel_conversions)
EK_EACH_ISA(EK_DECLARE_FILLER, EkPixelRows, ek_pixel_writes)

/* The plain kernels that vector ones call for rows that are too short for them. */
void ek_pick_bytes(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks);
void ek_split_bytes(uint8_t *const out[4], const uint8_t *in, int n, int count);
void ek_narrow_samples(uint8_t *out, const uint8_t *in, int excess_bits, bool swapped, int count);
void ek_stretch_samples(uint8_t *out, const uint8_t *in, EkSampleType type, int shift,
                        EkRange range, int count);
void ek_bytes_to_columns(uint8_t *columns, ptrdiff_t pitch, const uint8_t *const *rows, int n_rows,
                         int start, int count, int ahead);
void ek_merge_bytes(uint8_t *out, const uint8_t *const in[4], int n, int count);
void ek_normalise_samples(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count);
