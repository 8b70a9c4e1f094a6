/* The rules of automatic thresholds and ranges, for both back ends.
 *
 * Both look at a few rows, cut into pieces. A piece's activity is the sum of its gradients. Noise
 * is in every piece and detail is not, so the quiet pieces tell the noise. */
#pragma once

#include "pixels/source.h"
#include "precise.h"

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
  unsigned long long energy;   /* if the job asks: the sum of gx^2 + gy^2, or ek_precise_energy() */
  uint32_t edge_pixels;        /* likewise */
  EkThresholds chosen;         /* if they are automatic; not squared */
  EkPreciseThresholds precise; /* in their place, at full precision */
  EkRange found, range;        /* if it is automatic: the samples' own, and the one to use */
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

/* What the pieces that are not left out show. */
typedef struct EkQuietPieces {
  int tenth, median;      /* their activities at those ranks, or EK_LEFT_OUT if there are none */
  int count, frame_count; /* of them, and of all pieces */
} EkQuietPieces;

/* Whether the rest of the frame is flat: a drawing, bars, or a clipped background. */
EK_SHARED bool ek_are_a_patch(EkQuietPieces quiet)
{
  return 8 * quiet.count < quiet.frame_count;
}

/* So few may all lie on one small object, whose outline would pass for noise. */
EK_SHARED bool ek_are_few(EkQuietPieces quiet)
{
  return quiet.count < 32 && ek_are_a_patch(quiet);
}

/* The gradient that noise alone hardly ever reaches: 4.75 times its mean, which the median piece
 * tells. Where most pieces have detail, the one at the first tenth tells it, with a margin. */
EK_SHARED int64_t ek_noise_ceiling(EkQuietPieces quiet)
{
  return quiet.tenth == EK_LEFT_OUT
             ? 0
             : (int64_t)ek_min(26 * quiet.tenth, 19 * quiet.median) * (EK_UNIT / 4 / EK_PIECE);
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

/* What the sampled rows show, by rank. */
typedef struct EkGradientRanks {
  int median_bin, top_bin; /* of the L1 magnitudes at a half and at nine tenths */
  EkQuietPieces quiet;
} EkGradientRanks;

/* What thresholds are made from, in EK_UNITs: a strong gradient, and the ceiling of noise. */
typedef struct EkGradientLevels {
  int64_t strong, noise;
} EkGradientLevels;

/* A blank frame, such as a camera gives while its shutter is closed, says nothing about the next
 * one. So it takes its own values, and leaves the memory as it was. */
EK_SHARED EkGradientLevels ek_follow_gradients(EkCannyMemory *memory, const EkAdaptation *how,
                                               EkGradientLevels now, bool blank)
{
  const EkCannyMemory *before = &how->memory;
  const bool known = before->strong != 0 && !blank;
  const EkGradientLevels followed = {ek_follow(now.strong, before->strong, known, how->smoothing),
                                     ek_follow(now.noise, before->noise, known, how->smoothing)};

  memory->strong = blank ? before->strong : followed.strong;
  memory->noise = blank ? before->noise : followed.noise;
  return followed;
}

/* The most that noise of one step either way can reach. */
EK_SHARED int ek_least_threshold(int aperture)
{
  return aperture == 3 ? 16 : aperture == 5 ? 192 : 160;
}

/* The share of a sharp step's gradient that the blur leaves. */
EK_SHARED float ek_kept_by(const EkBlur *blur)
{
  return blur->weights[0] + blur->weights[1];
}

/* Content can look like noise, so thresholds have limits, which are the gradients of sharp steps:
 *
 *  - A step of 200 levels always starts an edge, even in a pattern that fills the frame.
 *  - One of 20 does if the noise is only seen in a few pieces.
 *  - Or in a patch, where it would hide one of 100. No camera is so noisy in one place alone. */
EK_SHARED EkGradientLevels ek_limit_gradients(EkGradientLevels levels, EkQuietPieces quiet,
                                              const EkBlur *blur, int aperture)
{
  /* The least threshold is the gradient of a step of 4. */
  const int64_t step =
      (int64_t)((float)ek_least_threshold(aperture) * ek_kept_by(blur) * EK_UNIT) / 4;
  const bool is_content = ek_are_few(quiet) || (ek_are_a_patch(quiet) && levels.noise > 100 * step);
  const int64_t most = 200 * step, most_noise = is_content ? 20 * step : most;
  const EkGradientLevels limited = {levels.strong < most ? levels.strong : most,
                                    levels.noise < most_noise ? levels.noise : most_noise};
  return limited;
}

/* The strongest tenth of the magnitudes start edges, if they stand clear of the median, which is
 * texture, and of noise. */
EK_SHARED void ek_choose_thresholds(EkCannyResult *result, const EkAdaptation *how,
                                    EkGradientRanks ranks, const EkBlur *blur, int aperture,
                                    bool l2)
{
  const int l1 = ek_max(ranks.top_bin, 3 * ranks.median_bin) * ek_bin_width(aperture);
  const int64_t noise = ek_noise_ceiling(ranks.quiet);
  /* Over all angles, L2 averages pi / 4 of L1. */
  const EkGradientLevels found = {
      (int64_t)ek_max(l2 ? l1 * 4 / 5 : l1, ek_least_threshold(aperture)) * EK_UNIT,
      l2 ? noise * 4 / 5 : noise};
  const EkGradientLevels now = ek_limit_gradients(found, ranks.quiet, blur, aperture);
  const EkGradientLevels levels = ek_follow_gradients(&result->memory, how, now, !l1 && !noise);
  const int above_noise = (int)(levels.noise / how->sensitivity);

  result->chosen.high = ek_max((int)(levels.strong / how->sensitivity), above_noise);
  result->chosen.low = ek_max(result->chosen.high * 2 / 5, above_noise / 2);
}

/* Thresholds at full precision ================================================================= */

/* Here a "level" is an L1 magnitude times the scale's to_levels. It may be far below 1, so bins and
 * activities are the top bits of a float. The bins are 32 octaves from 2^-17 on. */
enum {
  EK_BIN_SHIFT = 18,
  EK_FIRST_BIN = (127 - 17) * 32,
  EK_ACTIVITY_SHIFT = 11,
};

EK_SHARED int ek_precise_bin(float level)
{
  return ek_clamp((int)(ek_float_bits(level) >> EK_BIN_SHIFT) - EK_FIRST_BIN, 0, EK_BINS - 1);
}

EK_SHARED float ek_level_of_bin(int bin)
{
  return bin ? ek_float_of_bits((uint32_t)(bin + EK_FIRST_BIN) << EK_BIN_SHIFT) : 0;
}

/* A piece's levels are summed as a tree: 0 + 1, 2 + 3 and so on, and then those sums likewise. */
EK_SHARED int ek_precise_activity(float sum, int zeros)
{
  return ek_activity((int)(ek_float_bits(sum) >> EK_ACTIVITY_SHIFT), zeros);
}

EK_SHARED float ek_larger(float a, float b)
{
  return a > b ? a : b;
}

/* As ek_noise_ceiling(). The blur leaves `kept` of a step's gradient. The wider it is, the more
 * alike are a piece's pixels, and the further the first tenth falls below the mean. */
EK_SHARED float ek_precise_noise_ceiling(EkQuietPieces quiet, float kept)
{
  if (quiet.tenth == EK_LEFT_OUT)
    return 0;
  const float by_tenth =
      (9 - 2.5F * kept) * ek_float_of_bits((uint32_t)quiet.tenth << EK_ACTIVITY_SHIFT);
  const float by_median = 4.75F * ek_float_of_bits((uint32_t)quiet.median << EK_ACTIVITY_SHIFT);
  return (by_tenth < by_median ? by_tenth : by_median) / EK_PIECE;
}

/* The rules of ek_choose_thresholds(). The floor is that of one count and not of one level, and it
 * falls as the blur weakens a step. */
EK_SHARED void ek_choose_precise_thresholds(EkCannyResult *result, const EkAdaptation *how,
                                            EkGradientRanks ranks, const EkCountScale *scale,
                                            const EkBlur *blur, int aperture, bool l2)
{
  const float norm = l2 ? 0.8F : 1, kept = ek_kept_by(blur);
  const float least = (float)ek_least_threshold(aperture) * kept / scale->counts_per_level;
  const float l1 = ek_larger(ek_level_of_bin(ranks.top_bin), 3 * ek_level_of_bin(ranks.median_bin));
  const float noise = ek_precise_noise_ceiling(ranks.quiet, kept);
  const EkGradientLevels found = {(int64_t)(ek_larger(l1 * norm, least) * EK_UNIT),
                                  (int64_t)(noise * norm * EK_UNIT)};
  const EkGradientLevels now = ek_limit_gradients(found, ranks.quiet, blur, aperture);
  const EkGradientLevels levels =
      ek_follow_gradients(&result->memory, how, now, l1 == 0 && noise == 0);
  const float above_noise = (float)levels.noise / (float)how->sensitivity;

  result->precise.high = ek_larger((float)levels.strong / (float)how->sensitivity, above_noise);
  result->precise.low = ek_larger(result->precise.high * 0.4F, above_noise / 2);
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

/* The bulk of a picture lies without so many of them, which is more than a small object has. */
EK_SHARED int ek_outlying_pieces(int count)
{
  return ek_min(count / 8, 16 + count / 64);
}

/* A small object that is far hotter than the rest, such as a stove, would leave the rest too few
 * levels. So if the bulk has more than noise in it, the range reaches beyond it by its own width at
 * most. The object is clipped, and keeps its outline. */
EK_SHARED EkRange ek_near_bulk(EkRange found, EkRange bulk, int least_span)
{
  const int width = bulk.high - bulk.low;
  const EkRange near = {ek_max(found.low, bulk.low - width), ek_min(found.high, bulk.high + width)};
  return width > least_span / 6 ? near : found;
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
 *
 * A range that lies wholly outside the remembered one starts afresh, since smoothing would show
 * nothing of the picture. A blank frame leaves the memory as it was. */
EK_SHARED void ek_choose_range(EkCannyResult *result, const EkAdaptation *how, EkRange found,
                               EkRange bulk, EkQuietPieces quiet, int most)
{
  const int64_t noise = ek_are_few(quiet) ? 0 : ek_noise_ceiling(quiet);
  const int span = ek_max((int)(12 * noise / EK_UNIT), 64);
  const EkRange now = ek_widen(ek_near_bulk(found, bulk, span), span, most);
  const EkCannyMemory *before = &how->memory;
  const int64_t now_low = (int64_t)now.low * EK_UNIT, now_high = (int64_t)now.high * EK_UNIT;
  const bool blank = found.low == found.high;
  const bool known = !blank && now_low < before->high && now_high > before->low;
  const int64_t low = ek_follow(now_low, before->low, known, how->smoothing);
  const int64_t high = ek_follow(now_high, before->high, known, how->smoothing);
  const EkRange followed = {(int)((low + EK_UNIT / 2) / EK_UNIT),
                            (int)((high + EK_UNIT / 2) / EK_UNIT)};

  result->memory.low = blank ? before->low : low;
  result->memory.high = blank ? before->high : high;
  result->found = found;
  result->range = ek_widen(followed, span * 3 / 4, most);
}
