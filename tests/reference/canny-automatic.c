/* Automatic thresholds and ranges, by sorting. Fractions are in 65536ths. */
#include <math.h>
#include <string.h>

#include "canny.h"

enum {
  ONE = 65536,
  PIECE = 16
};

static const int floors[] = {0, 16, 192, 160}; /* by aperture / 2 */

typedef struct {
  int sum, zeros;
} Piece;

static int compare(const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}

static int64_t larger(int64_t a, int64_t b)
{
  return a > b ? a : b;
}

static int rows_of(const EkImage *src)
{
  return ref_clamp(src->height, 0, 32);
}

static int row_at(const EkImage *src, int index)
{
  return (2 * index + 1) * src->height / (2 * rows_of(src));
}

static bool is_flat(const Piece *piece)
{
  return piece->zeros >= PIECE / 2;
}

static bool stands_out(const Piece *piece, int step)
{
  return is_flat(piece - step) != is_flat(piece) && is_flat(piece + step) != is_flat(piece);
}

typedef struct {
  int tenth, median;
  bool are_a_patch, are_few;
} Quiet;

/* The sums of the quiet pieces. It frees the pieces. */
static Quiet quiet_sums(Piece *pieces, int across, int rows)
{
  int *sums = allocate((size_t)across * rows, sizeof *sums), n = 0;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < across; x++) {
      const Piece *piece = &pieces[y * across + x];
      if ((x > 0 && x < across - 1 && stands_out(piece, 1)) ||
          (y > 0 && y < rows - 1 && stands_out(piece, across)))
        sums[n++] = 0;
      else if (!is_flat(piece))
        sums[n++] = piece->sum;
    }
  qsort(sums, n, sizeof *sums, compare);

  const bool are_a_patch = n < across * rows / 8.0;
  const Quiet quiet = {sums[n / 10], sums[n / 2], are_a_patch, are_a_patch && n < 32};
  free(sums);
  free(pieces);
  return quiet;
}

static int64_t noise_ceiling(Quiet quiet)
{
  return (int64_t)(fmin(6.5 * quiet.tenth, 4.75 * quiet.median) / PIECE * ONE);
}

/* Noise and the strong gradient stay below those of a step of 200 levels, or for content 20. */
static void limit(int64_t now[2], Quiet quiet, int aperture, float kept)
{
  const int least = floors[aperture / 2];
  const int64_t level = (int64_t)((float)least * kept * ONE) / 4;
  const bool is_content = quiet.are_few || (quiet.are_a_patch && now[0] > level * 100);
  const int64_t most[] = {level * (is_content ? 20 : 200), level * 200};

  for (int i = 0; i < 2; i++)
    now[i] = now[i] > most[i] ? most[i] : now[i];
}

/* `now` moves toward the pair `before`, if that is known. It is remembered unless it is blank. */
static void follow(int64_t now[2], int64_t after[2], const int64_t before[2], bool known,
                   bool blank, double smoothing)
{
  for (int i = 0; i < 2; i++) {
    now[i] += known && !blank ? (before[i] - now[i]) * lround(smoothing * ONE) / ONE : 0;
    after[i] = blank ? before[i] : now[i];
  }
}

EkCannyStats ref_choose_thresholds(const EkImage *src, const EkCannyParams *params,
                                   const EkCannyHistory *before, EkCannyHistory *after)
{
  const EkImage gx = plane_like(src, EK_SAMPLE_S16), gy = plane_like(src, EK_SAMPLE_S16);
  EkCannyParams l1 = *params;
  l1.norm = EK_NORM_L1;
  ref_canny_gradients(&gx, &gy, src, &l1);

  const int rows = rows_of(src), across = src->width / PIECE,
            grain = params->aperture == 3 ? 2 : 24;
  int *samples = allocate((size_t)rows * src->width, sizeof *samples), n = 0;
  Piece *pieces = allocate((size_t)rows * across, sizeof *pieces);
  for (int row = 0; row < rows; row++)
    for (int x = 0, y = row_at(src, row); x < src->width; x++) {
      const int magnitude =
          abs((int16_t)ref_get(&gx, 0, x, y)) + abs((int16_t)ref_get(&gy, 0, x, y));
      samples[n++] = magnitude / grain * grain;
      if (x / PIECE < across) {
        pieces[row * across + x / PIECE].sum += magnitude;
        pieces[row * across + x / PIECE].zeros += magnitude == 0;
      }
    }
  qsort(samples, n, sizeof *samples, compare);

  const int fifths = params->norm == EK_NORM_L2 ? 4 : 5, unit = params->aperture == 7 ? 16 : 1;
  const int64_t strong = larger(samples[n * 9 / 10], (int64_t)3 * samples[n / 2]) * fifths / 5;
  const Quiet quiet = quiet_sums(pieces, across, rows);
  const int64_t ceiling = noise_ceiling(quiet);
  int64_t now[] = {ceiling * fifths / 5, larger(strong, floors[params->aperture / 2]) * ONE};
  limit(now, quiet, params->aperture, (float[]){1, 0.75F, 0.625F, 0.5F}[params->blur / 2]);
  follow(now, after->opaque, before->opaque, before->opaque[1], !samples[n * 9 / 10] && !ceiling,
         params->smoothing);
  free(samples);
  plane_free(&gx);
  plane_free(&gy);

  const int64_t noise = now[0] / lround(params->sensitivity * ONE);
  const int64_t high = larger(now[1] / lround(params->sensitivity * ONE), noise);
  const int64_t low = larger(high * 2 / 5, noise / 2);
  return (EkCannyStats){0, (double)(low * unit), (double)(high * unit)};
}

/* A float that is not negative as an int of the same order, with so many bits of its mantissa. */
static int truncated(float value, int bits)
{
  int code;
  memcpy(&code, &value, sizeof code);
  return code >> (23 - bits) << (23 - bits);
}

static float float_of(int code)
{
  float value;
  memcpy(&value, &code, sizeof value);
  return value;
}

static Piece precise_piece(const float *levels)
{
  float sums[PIECE];
  Piece piece = {0};

  for (int i = 0; i < PIECE; i++) {
    sums[i] = levels[i];
    piece.zeros += levels[i] == 0;
  }
  for (int gap = 1; gap < PIECE; gap *= 2)
    for (int i = 0; i < PIECE; i += 2 * gap)
      sums[i] += sums[i + gap];
  piece.sum = truncated(sums[0], 12);
  return piece;
}

EkCannyStats ref_choose_precise_thresholds(const EkImage *src, const float *levels, float per_level,
                                           float kept, const EkCannyParams *params,
                                           const EkCannyHistory *before, EkCannyHistory *after)
{
  const int rows = rows_of(src), across = src->width / PIECE;
  int *samples = allocate((size_t)rows * src->width, sizeof *samples), n = 0;
  Piece *pieces = allocate((size_t)rows * across, sizeof *pieces);

  for (int row = 0; row < rows; row++) {
    const float *line = levels + (ptrdiff_t)row_at(src, row) * src->width;
    for (int x = 0; x < src->width; x++)
      samples[n++] = line[x] < 0x1.08p-17F ? 0 : truncated(line[x], 5);
    for (int i = 0; i < across; i++)
      pieces[row * across + i] = precise_piece(line + (ptrdiff_t)i * PIECE);
  }
  qsort(samples, n, sizeof *samples, compare);

  const Quiet quiet = quiet_sums(pieces, across, rows);
  const float ceiling =
      fminf((9 - 2.5F * kept) * float_of(quiet.tenth), 4.75F * float_of(quiet.median)) / PIECE;
  const float strong = fmaxf(float_of(samples[n * 9 / 10]), 3 * float_of(samples[n / 2]));
  const int radius = params->aperture / 2;
  const float least = (float)floors[radius] * kept / per_level;
  const float norm = params->norm == EK_NORM_L2 ? 0.8F : 1;
  int64_t now[] = {(int64_t)(ceiling * norm * ONE), (int64_t)(fmaxf(strong * norm, least) * ONE)};
  limit(now, quiet, params->aperture, kept);
  follow(now, after->opaque, before->opaque, before->opaque[1], strong == 0 && ceiling == 0,
         params->smoothing);
  free(samples);

  const float sensitivity = (float)lround(params->sensitivity * ONE);
  const float noise = (float)now[0] / sensitivity, high = fmaxf((float)now[1] / sensitivity, noise);
  const float low = fmaxf(high * 0.4F, noise / 2);
  const double unit = params->aperture == 7 ? 16 : 1;
  return (EkCannyStats){0, low * unit, high * unit};
}

static EkRange survey(const EkImage *src, EkRange *bulk, int64_t *noise)
{
  const int rows = rows_of(src) * (src->format.rgb ? 3 : 1),
            across = (src->width + PIECE - 1) / PIECE;
  const int n = rows * across;
  int *lows = allocate(n, sizeof *lows), *highs = allocate(n, sizeof *highs);
  Piece *pieces = allocate(n, sizeof *pieces);

  for (int i = 0; i < n; i++) {
    const int c = i / across / rows_of(src), y = row_at(src, i / across % rows_of(src));
    int medians[PIECE];
    for (int j = 0; j < PIECE; j++) {
      int v[3];
      for (int k = -1; k <= 1; k++)
        v[k + 1] = (int)(ref_get(src, c,
                                 ref_border_index(i % across * PIECE + j + 2 * k, src->width,
                                                  EK_BORDER_WRAP),
                                 ref_border_index(y + 2 * k, src->height, EK_BORDER_WRAP)) >>
                         src->format.shift);
      pieces[i].sum += abs(v[0] - v[1]);
      qsort(v, 3, sizeof *v, compare);
      pieces[i].zeros += v[0] == v[2];
      medians[j] = v[1];
    }
    qsort(medians, PIECE, sizeof *medians, compare);
    lows[i] = medians[0];
    highs[i] = medians[PIECE - 1];
  }
  qsort(lows, n, sizeof *lows, compare);
  qsort(highs, n, sizeof *highs, compare);

  const EkRange found = {lows[n / 256], highs[n - 1 - n / 256]};
  const int outliers = ref_clamp(16 + n / 64, 0, n / 8);
  *bulk = (EkRange){lows[outliers], highs[n - 1 - outliers]};
  const Quiet quiet = quiet_sums(pieces, across, rows);
  *noise = quiet.are_few ? 0 : noise_ceiling(quiet);
  free(lows);
  free(highs);
  return found;
}

EkRange ref_canny_survey(const EkImage *src)
{
  int64_t noise;
  EkRange bulk;
  return survey(src, &bulk, &noise);
}

static EkRange widened(int64_t low, int64_t high, int64_t least, int most)
{
  const int span = ref_clamp(larger(high - low, least), 0, most);
  const int start = ref_clamp((low + high - span) / 2, 0, most - span);
  return (EkRange){start, start + span};
}

EkRange ref_choose_range(const EkImage *src, const EkCannyParams *params,
                         const EkCannyHistory *before, EkCannyHistory *after)
{
  const int64_t *was = before->opaque + 2;
  int64_t noise;
  EkRange bulk, found = survey(src, &bulk, &noise);
  const int64_t least = larger(12 * noise / ONE, 64);
  const int most = (1 << ref_depth(&src->format)) - 1, width = bulk.high - bulk.low;
  const bool blank = found.low == found.high;

  if (width > least / 6)
    found = (EkRange){ref_clamp(bulk.low - width, found.low, found.high),
                      ref_clamp(bulk.high + width, found.low, found.high)};
  found = widened(found.low, found.high, least, most);

  int64_t now[] = {(int64_t)found.low * ONE, (int64_t)found.high * ONE};
  follow(now, after->opaque + 2, was, now[0] < was[1] && was[0] < now[1], blank, params->smoothing);
  return widened((now[0] + ONE / 2) / ONE, (now[1] + ONE / 2) / ONE, least * 3 / 4, most);
}
