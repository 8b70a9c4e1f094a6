/* The rules of automatic thresholds and ranges, for both back ends.
 *
 * Both look at a few rows, cut into pieces. A piece's activity is the sum of its gradients. Noise
 * is in every piece and detail is not, so the quiet pieces tell the noise. */
#pragma once

#include <string.h>

#include "arithmetic.h"
#include "pixels/source.h"

enum {
  EK_SAMPLED_ROWS = 32,
  EK_PIECE = 16,  /* pixels */
  EK_BINS = 1024, /* of a histogram; two rounds of them select among values below its square */

  EK_FLAT = -1,                        /* the activity of a piece that is at least half zeros */
  EK_LEFT_OUT = EK_BINS * EK_BINS - 1, /* above any activity, so that it sorts last */

  EK_UNIT = 1 << 16, /* of smoothing, sensitivity and what is remembered */
};

/* What EkCannyHistory holds, in EK_UNITs. A pair is unknown if its second is 0. */
typedef struct EkCannyMemory {
  int64_t noise, strong;
  int64_t low, high;
} EkCannyMemory;

/* What is found out about a frame. */
typedef struct EkCannyResult {
  unsigned long long energy; /* the sum of gx^2 + gy^2, if the job asks */
  uint32_t edge_pixels;      /* likewise */
  EkThresholds chosen;       /* if they are automatic; not squared */
  EkRange found, range;      /* if it is automatic: the samples' own, and the one to use */
  EkCannyMemory memory;
} EkCannyResult;

typedef struct EkAdaptation {
  int smoothing, sensitivity;
  EkCannyMemory memory;
} EkAdaptation;

/* Arrays by sampled row, and then by piece. Each component of RGB has rows of its own. */
typedef struct EkPieces {
  int across, rows;
  int32_t *activities, *noises;
  int32_t *lows, *highs; /* for a range */
} EkPieces;

EK_SHARED int ek_sampled_rows(int height)
{
  return ek_min(height, EK_SAMPLED_ROWS);
}

EK_SHARED int ek_sampled_row(int index, int height)
{
  return (2 * index + 1) * height / (2 * ek_sampled_rows(height));
}

EK_SHARED int ek_activity(int sum, int zeros)
{
  return 2 * zeros >= EK_PIECE ? EK_FLAT : sum;
}

/* Wide flat areas are bars or clipping, which say nothing about noise. A lone flat piece, or a lone
 * busy one, is part of a clean drawing such as text, and says that there is none. */
EK_SHARED int ek_piece_noise(const EkPieces *pieces, int x, int y)
{
  const int across = pieces->across;
  const int32_t *at = pieces->activities + (ptrdiff_t)y * across + x;
  const bool flat = *at == EK_FLAT;

  if ((x > 0 && x + 1 < across && (at[-1] == EK_FLAT) != flat && (at[1] == EK_FLAT) != flat) ||
      (y > 0 && y + 1 < pieces->rows && (at[-across] == EK_FLAT) != flat &&
       (at[across] == EK_FLAT) != flat))
    return 0;
  return flat ? EK_LEFT_OUT : *at;
}

/* The gradient that noise alone hardly ever reaches: 4.75 times its mean, which the median piece
 * tells. Where most pieces have detail, the one at the first tenth tells it, with a margin. */
EK_SHARED int64_t ek_noise_ceiling(int tenth, int median)
{
  return tenth == EK_LEFT_OUT ? 0
                              : (int64_t)ek_min(26 * tenth, 19 * median) * (EK_UNIT / 4 / EK_PIECE);
}

EK_SHARED int64_t ek_follow(int64_t now, int64_t before, bool known, int smoothing)
{
  return known ? now + (before - now) * smoothing / EK_UNIT : now;
}

/* Thresholds =================================================================================== */

/* L1 magnitudes stay below 2041 for aperture 3, and below 24481 for the others. */
EK_SHARED int ek_bin_width(int aperture)
{
  return aperture == 3 ? 2 : 24;
}

EK_SHARED int ek_magnitude_bin(int magnitude, int aperture)
{
  return aperture == 3 ? magnitude / ek_bin_width(3) : magnitude / ek_bin_width(5);
}

/* From the bins of the L1 magnitudes' median and 90th percentile. The strongest tenth start edges,
 * if they stand clear of the median, which is texture, and of noise. The floor is the most that
 * noise of one level either way can reach. */
EK_SHARED void ek_choose_thresholds(EkCannyResult *result, const EkAdaptation *how, int median_bin,
                                    int top_bin, int64_t noise, int aperture, bool l2)
{
  const int l1 = ek_max(top_bin, 3 * median_bin) * ek_bin_width(aperture);
  const int least = aperture == 3 ? 16 : aperture == 5 ? 192 : 160;
  /* Over all angles, L2 averages pi / 4 of L1. */
  const int64_t strong = (int64_t)ek_max(l2 ? l1 * 4 / 5 : l1, least) * EK_UNIT;
  const bool known = how->memory.strong != 0;
  EkCannyMemory *memory = &result->memory;

  memory->strong = ek_follow(strong, how->memory.strong, known, how->smoothing);
  memory->noise = ek_follow(l2 ? noise * 4 / 5 : noise, how->memory.noise, known, how->smoothing);

  const int above_noise = (int)(memory->noise / how->sensitivity);
  result->chosen.high = ek_max((int)(memory->strong / how->sensitivity), above_noise);
  result->chosen.low = ek_max(result->chosen.high * 2 / 5, above_noise / 2);
}

/* Ranges ======================================================================================= */

/* Each pixel counts as the median of three on a diagonal, two apart, which no dead row, column or
 * small cluster sways. Differences along it catch noise of rows and columns as well. */
EK_SHARED void ek_survey_piece(const EkPieces *pieces, int index, const EkSource *source, int input,
                               int left, int y)
{
  const EkReading *reading = &source->reading;
  const EkSampleLayout layout = reading->inputs[input];
  const EkPlane plane = source->planes[input];
  const uint8_t *rows[3];
  int low = UINT16_MAX, high = 0, sum = 0, zeros = 0;

  for (int k = 0; k < 3; k++)
    rows[k] = (const uint8_t *)plane.data + layout.offset +
              ek_border_index(y + 2 * k - 2, source->height, EK_BORDER_WRAP) * plane.stride;
  for (int x = left; x < left + EK_PIECE; x++) {
    int v[3];
    for (int k = 0; k < 3; k++) {
      const ptrdiff_t column = ek_border_index(x + 2 * k - 2, source->width, EK_BORDER_WRAP);
      v[k] = ek_sample_at(reading, rows[k] + column * layout.step) >> reading->shift;
    }
    const int least = ek_min(v[0], v[1]), most = ek_max(v[0], v[1]);
    const int median = ek_clamp(v[2], least, most);
    low = ek_min(low, median);
    high = ek_max(high, median);
    sum += most - least;
    zeros += v[0] == v[1] && v[1] == v[2];
  }
  pieces->activities[index] = ek_activity(sum, zeros);
  pieces->lows[index] = low;
  pieces->highs[index] = high;
}

/* So many of the lowest and of the highest pieces are ignored. */
EK_SHARED int ek_stray_pieces(int count)
{
  return count / 256;
}

/* At least `span` wide, about its middle, and within 0 to `most`. */
EK_SHARED EkRange ek_widen(EkRange range, int span, int most)
{
  const int width = ek_min(ek_max(range.high - range.low, span), most);
  const int low = ek_clamp((range.low + range.high - width) / 2, 0, most - width);
  const EkRange wide = {low, low + width};
  return wide;
}

/* Twelve times the ceiling of differences is 64 standard deviations, so noise comes out as 4 levels
 * at most, and so does a step of 1. Smoothing may lag behind that by a quarter.
 */
EK_SHARED void ek_choose_range(EkCannyResult *result, const EkAdaptation *how, EkRange found,
                               int64_t noise, int most)
{
  const int span = ek_max((int)(12 * noise / EK_UNIT), 64);
  const EkRange now = ek_widen(found, span, most);
  const bool known = how->memory.high != 0;
  EkCannyMemory *memory = &result->memory;

  memory->low = ek_follow((int64_t)now.low * EK_UNIT, how->memory.low, known, how->smoothing);
  memory->high = ek_follow((int64_t)now.high * EK_UNIT, how->memory.high, known, how->smoothing);

  const EkRange followed = {(int)((memory->low + EK_UNIT / 2) / EK_UNIT),
                            (int)((memory->high + EK_UNIT / 2) / EK_UNIT)};
  result->found = found;
  result->range = ek_widen(followed, span * 3 / 4, most);
}
