#include "rows.h"

#include "values.h"

EK_INLINE int sample_of(const uint8_t *row, ptrdiff_t x, EkSampleType type)
{
  uint16_t stored;

  if (type == EK_SAMPLE_U8)
    return row[x];
  memcpy(&stored, row + x * sizeof stored, sizeof stored);
  return type == EK_SAMPLE_U16_SWAPPED ? __builtin_bswap16(stored) : stored;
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
                       const EkYuvWeights *matrix, int count)
{
  for (int x = 0; x < count; x++) {
    const EkRgb pixel = ek_yuv_to_rgb(matrix, yuv[0][x], yuv[1][x], yuv[2][x]);
    rgb[0][x] = (uint8_t)pixel.red;
    rgb[1][x] = (uint8_t)pixel.green;
    rgb[2][x] = (uint8_t)pixel.blue;
  }
}

static void deep_yuv_to_rgb(uint8_t *const rgb[3], const uint8_t *const yuv[3], EkDepth depth,
                            const EkYuvWeights *matrix, int count)
{
  const EkSampleType type = depth.swapped ? EK_SAMPLE_U16_SWAPPED : EK_SAMPLE_U16;

  for (int x = 0; x < count; x++) {
    const EkRgb pixel =
        ek_deep_yuv_to_rgb(matrix, ek_deep_sample(sample_of(yuv[0], x, type), depth),
                           ek_deep_sample(sample_of(yuv[1], x, type), depth),
                           ek_deep_sample(sample_of(yuv[2], x, type), depth));
    rgb[0][x] = (uint8_t)pixel.red;
    rgb[1][x] = (uint8_t)pixel.green;
    rgb[2][x] = (uint8_t)pixel.blue;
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
    if (how->halves)
      memcpy(out + x * sizeof(uint16_t), &(uint16_t){ek_half_bits(value)}, sizeof(uint16_t));
    else
      memcpy(out + x * sizeof value, &value, sizeof value);
  }
}

void ek_pixel_rows_scalar(EkPixelRows *rows)
{
  *rows = (EkPixelRows){.pick = ek_pick_bytes,
                        .split = ek_split_bytes,
                        .narrow = ek_narrow_samples,
                        .stretch = ek_stretch_samples,
                        .rgb_to_grey = rgb_to_grey,
                        .luma_to_grey = luma_to_grey,
                        .yuv_to_rgb = yuv_to_rgb,
                        .deep_yuv_to_rgb = deep_yuv_to_rgb,
                        .merge = ek_merge_bytes,
                        .normalise = ek_normalise_samples};
}
