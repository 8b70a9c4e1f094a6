#include "rows.h"

#include "tone.h"
#include "values.h"

EK_INLINE int sample_of(const uint8_t *row, ptrdiff_t x, EkSampleType type)
{
  uint16_t stored;

  if (type == EK_SAMPLE_U8)
    return row[x];
  memcpy(&stored, row + x * (ptrdiff_t)sizeof stored, sizeof stored);
  return type == EK_SAMPLE_U16_SWAPPED ? __builtin_bswap16(stored) : stored;
}

static void set_sample(uint8_t *row, ptrdiff_t x, EkSampleType type, int sample)
{
  const uint16_t stored = type == EK_SAMPLE_U16_SWAPPED ? __builtin_bswap16(sample) : sample;

  if (type == EK_SAMPLE_U8)
    row[x] = (uint8_t)sample;
  else
    memcpy(row + x * sizeof stored, &stored, sizeof stored);
}

static void set_pixel(uint8_t *const rgb[3], ptrdiff_t x, EkSampleType type, EkRgb pixel)
{
  set_sample(rgb[0], x, type, pixel.red);
  set_sample(rgb[1], x, type, pixel.green);
  set_sample(rgb[2], x, type, pixel.blue);
}

void ek_pick_bytes(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks)
{
  const int32_t *offsets = picks->offsets;
  for (int i = 0, count = picks->count; i < count; i++)
    out[i] = row[offsets[i]];
}

void ek_split_bytes(uint8_t *const out[4], const uint8_t *in, int n, int count)
{
  for (int c = 0; c < n; c++)
    for (int x = 0; out[c] && x < count; x++)
      out[c][x] = in[x * n + c];
}

void ek_narrow_samples(uint8_t *out, const uint8_t *in, int excess_bits, bool swapped, int count)
{
  const EkSampleType type = swapped ? EK_SAMPLE_U16_SWAPPED : EK_SAMPLE_U16;
  for (int x = 0; x < count; x++)
    out[x] = (uint8_t)ek_narrow(sample_of(in, x, type), excess_bits);
}

void ek_stretch_samples(uint8_t *out, const uint8_t *in, EkSampleType type, int shift,
                        EkRange range, int count)
{
  for (int x = 0; x < count; x++)
    out[x] = (uint8_t)ek_stretch(sample_of(in, x, type) >> shift, range);
}

void ek_bytes_to_columns(uint8_t *columns, ptrdiff_t pitch, const uint8_t *const *rows, int n_rows,
                         int start, int count, int ahead)
{
  for (int y = 0; y < n_rows; y++)
    for (ptrdiff_t x = 0; x < count; x++)
      columns[x * pitch + y] = rows[y][start + x];
}

static void rgb_to_grey(uint8_t *restrict grey, const uint8_t *const rgb[3], int count)
{
  for (int x = 0; x < count; x++)
    grey[x] = (uint8_t)ek_rgb_to_grey(rgb[0][x], rgb[1][x], rgb[2][x]);
}

static void luma_to_grey(uint8_t *restrict grey, const uint8_t *y, const EkYuvWeights *matrix,
                         int count)
{
  for (int x = 0; x < count; x++)
    grey[x] = (uint8_t)ek_luma_to_grey(matrix, y[x]);
}

static void yuv_to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3],
                       const EkYuvWeights *matrix, int count, EkFetches *fetches)
{
  for (int x = 0; x < count; x++)
    set_pixel(rgb, x, EK_SAMPLE_U8, ek_yuv_to_rgb(matrix, yuv[0][x], yuv[1][x], yuv[2][x]));
}

static void deep_yuv_to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3], EkDepth depth,
                            const EkYuvWeights *matrix, int count, EkFetches *fetches)
{
  const EkSampleType type = ek_sample_type(depth);

  for (int x = 0; x < count; x++)
    set_pixel(rgb, x, EK_SAMPLE_U8,
              ek_deep_yuv_to_rgb(matrix, ek_deep_sample(sample_of(yuv[0], x, type), depth),
                                 ek_deep_sample(sample_of(yuv[1], x, type), depth),
                                 ek_deep_sample(sample_of(yuv[2], x, type), depth)));
}

static void mix(uint8_t *const out[], int n_out, EkDepth out_depth, const uint8_t *const in[3],
                EkDepth depth, const EkMix *how, int count)
{
  for (int x = 0; x < count; x++) {
    int samples[3];
    for (int i = 0; i < 3; i++)
      samples[i] = sample_of(in[i], x, ek_sample_type(depth)) >> depth.shift;
    for (int c = 0; c < n_out; c++)
      set_sample(
          out[c], x, ek_sample_type(out_depth),
          ek_mix(how->weights[c], samples[0], samples[1], samples[2], (1 << out_depth.bits) - 1)
              << out_depth.shift);
  }
}

static void tone_map(uint8_t *const rgb[3], const uint8_t *const signal[3], bool hlg, int count)
{
  for (int x = 0; x < count; x++) {
    const EkRgb pixel = {sample_of(signal[0], x, EK_SAMPLE_U16),
                         sample_of(signal[1], x, EK_SAMPLE_U16),
                         sample_of(signal[2], x, EK_SAMPLE_U16)};
    set_pixel(rgb, x, EK_SAMPLE_U8, ek_tone_map(&ek_tone_tables, pixel, hlg));
  }
}

static void lay_over(uint8_t *color, const uint8_t *alpha, int ground, bool premultiplied,
                     int count)
{
  for (int x = 0; x < count; x++)
    color[x] = (uint8_t)ek_lay_over(color[x], alpha[x], ground, premultiplied);
}

static void demosaic(uint8_t *const rgb[3], const uint8_t *const in[3], EkDepth depth, int count)
{
  for (int x = 0; x < count; x++) {
    int window[3][3];
    for (int i = 0; i < 9; i++)
      window[i / 3][i % 3] =
          sample_of(in[i / 3], x - 1 + i % 3, ek_sample_type(depth)) >> depth.shift;
    set_pixel(rgb, x, depth.size == 1 ? EK_SAMPLE_U8 : EK_SAMPLE_U16,
              ek_demosaic(window[0], window[1], window[2], x % 2));
  }
}

EK_INLINE void merge_n(uint8_t *restrict out, const uint8_t *const in[4], int n, int count)
{
  for (ptrdiff_t x = 0; x < count; x++)
    for (int c = 0; c < n; c++)
      out[x * n + c] = in[c][x];
}

void ek_merge_bytes(uint8_t *out, const uint8_t *const in[4], int n, int count)
{
  if (n == 2)
    merge_n(out, in, 2, count);
  else if (n == 3)
    merge_n(out, in, 3, count);
  else
    merge_n(out, in, 4, count);
}

void ek_normalise_samples(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count)
{
  for (int x = 0; x < count; x++) {
    const float value = ek_normalise(sample_of(in, x, how->samples), how->divisor, how->mean[x % 3],
                                     how->std[x % 3]);
    if (how->values == EK_SAMPLE_F16)
      memcpy(out + x * sizeof(uint16_t), &(uint16_t){ek_half_bits(value)}, sizeof(uint16_t));
    else if (how->values == EK_SAMPLE_F32)
      memcpy(out + x * sizeof value, &value, sizeof value);
    else
      out[x] = ek_quantise(value, how->quant_scale, how->zero_point, ek_least_quantum(how->values));
  }
}

void ek_pixel_rows_scalar(EkPixelRows *rows)
{
  *rows = (EkPixelRows){.pick = ek_pick_bytes,
                        .widest_window = EK_NARROW_WINDOW,
                        .split = ek_split_bytes,
                        .narrow = ek_narrow_samples,
                        .stretch = ek_stretch_samples,
                        .to_columns = ek_bytes_to_columns,
                        .rgb_to_grey = rgb_to_grey,
                        .luma_to_grey = luma_to_grey,
                        .yuv_to_rgb = yuv_to_rgb,
                        .deep_yuv_to_rgb = deep_yuv_to_rgb,
                        .mix = mix,
                        .tone_map = tone_map,
                        .lay_over = lay_over,
                        .demosaic = demosaic,
                        .merge = ek_merge_bytes,
                        .normalise = ek_normalise_samples};
}
