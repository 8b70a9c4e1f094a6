/* Canny's row kernels in plain C. Arrays are in pixel order, and a gradient's parts are gx and gy.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "loops.h"

typedef int16_t Taps[EK_MAX_WINDOW];

/* By radius. */
static const Taps gauss[] = {{1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}};
static const Taps smooth[] = {{1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
static const Taps derive[] = {{0}, {-1, 0, 1}, {-1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};

/* Sums each column of the window, from -radius on. The taps sum to at most 64, so that fits. */
EK_INLINE void filter_down(int16_t *restrict sums, const EkLine *window, const Taps taps,
                           int radius, int width)
{
  for (int i = 0; i < width + 2 * radius; i++) {
    int sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
      sum += taps[k] * window[k].ends[i - radius];
    sums[i] = (int16_t)sum;
  }
}

EK_INLINE int filter_across(const int16_t *sums, const Taps taps, int radius)
{
  int sum = 0;
  for (int k = 0; k <= 2 * radius; k++)
    sum += taps[k] * sums[k];
  return sum;
}

static void blur_across(uint8_t *to, EkLine line, int size, int width)
{
  int16_t *sums = (int16_t *)to;
  for (int x = 0; x < width; x++) {
    int sum = 0;
    for (int k = 0; k < size; k++)
      sum += gauss[size / 2][k] * line.ends[x + k - size / 2];
    sums[x] = (int16_t)sum;
  }
}

static void blur_down(uint8_t *to, const uint8_t *const *sums, int size, int width)
{
  const int shift = 4 * (size / 2);
  for (int x = 0; x < width; x++) {
    int sum = (1 << shift) / 2;
    for (int k = 0; k < size; k++)
      sum += gauss[size / 2][k] * ((const int16_t *)sums[k])[x];
    to[x] = (uint8_t)(sum >> shift);
  }
}

void ek_input_rows_scalar(EkInputRows *rows)
{
  rows->reads_inner = false;
  rows->blur_across = blur_across;
  rows->blur_down = blur_down;
}

/* 16 bits for L1, 32 for L2. */
EK_INLINE int magnitude_at(const uint8_t *row, int x, bool l2)
{
  return l2 ? ((const int32_t *)row)[x] : ((const int16_t *)row)[x];
}

EK_INLINE void set_magnitude(const EkGradients *row, int x, bool l2)
{
  const int gx = row->parts[2 * x], gy = row->parts[2 * x + 1];
  if (l2)
    ((int32_t *)row->magnitude)[x] = gx * gx + gy * gy;
  else
    ((int16_t *)row->magnitude)[x] = (int16_t)(abs(gx) + abs(gy));
}

EK_INLINE void sobel(int16_t *restrict to, const EkLine *window, const Taps across, const Taps down,
                     int radius, const EkGradientSetup *setup)
{
  int16_t *sums = (int16_t *)setup->work;
  filter_down(sums, window, down, radius, setup->width);
  for (int x = 0; x < setup->width; x++) {
    const int sum = filter_across(sums + x, across, radius);
    to[2 * x] = (int16_t)(radius == 3 ? ek_scale_gradient(sum) : sum);
  }
}

EK_INLINE void sobels(EkGradients *to, const EkLine *window, int radius,
                      const EkGradientSetup *setup)
{
  sobel(to->parts, window, derive[radius], smooth[radius], radius, setup);
  sobel(to->parts + 1, window, smooth[radius], derive[radius], radius, setup);
}

static void find_sobels(EkGradients *to, const EkLine *window, const EkGradientSetup *setup)
{
  if (setup->aperture == 3)
    sobels(to, window, 1, setup);
  else if (setup->aperture == 5)
    sobels(to, window, 2, setup);
  else
    sobels(to, window, 3, setup);
}

static void gradient(EkGradients *to, const EkLine *window, const EkGradientSetup *setup)
{
  find_sobels(to, window, setup);
  for (int x = 0; x < setup->width; x++)
    set_magnitude(to, x, setup->l2);
}

static void keep_stronger(EkGradients *to, const EkGradients *other, const EkGradientSetup *setup)
{
  for (int x = 0; x < setup->width; x++)
    if (magnitude_at(other->magnitude, x, setup->l2) > magnitude_at(to->magnitude, x, setup->l2)) {
      to->parts[2 * x] = other->parts[2 * x];
      to->parts[2 * x + 1] = other->parts[2 * x + 1];
      set_magnitude(to, x, setup->l2);
    }
}

static void set_bit(uint64_t *row, int x, bool value)
{
  row[x / 64] |= (uint64_t)value << x % 64;
}

static void suppress(uint64_t *candidates, uint64_t *edges, const uint8_t *above,
                     const EkGradients *row, const uint8_t *below, const EkGradientSetup *setup)
{
  const EkGradientSetup s = *setup;
  for (int x = 0; x < s.width; x++) {
    const int magnitude = magnitude_at(row->magnitude, x, s.l2);
    if (magnitude <= s.thresholds.low)
      continue;
    const EkStep step = ek_direction_step(ek_direction(row->parts[2 * x], row->parts[2 * x + 1]));
    const int before = magnitude_at(step.dy ? above : row->magnitude, x - step.dx, s.l2);
    const int after = magnitude_at(step.dy ? below : row->magnitude, x + step.dx, s.l2);
    const bool peak = ek_is_peak(magnitude, before, after, step);
    set_bit(candidates, x, peak);
    set_bit(edges, x, peak && magnitude > s.thresholds.high);
  }
}

static void magnitudes(uint16_t *to, const EkGradients *row, const EkGradientSetup *setup)
{
  for (int x = 0; x < setup->width; x++) {
    const int magnitude = magnitude_at(row->magnitude, x, setup->l2);
    to[x] = (uint16_t)(setup->l2 ? lrint(sqrt(magnitude)) : magnitude);
  }
}

static void directions(uint16_t *to, const EkGradients *row, const EkGradientSetup *setup)
{
  for (int x = 0; x < setup->width; x++)
    to[x] = (uint16_t)ek_direction(row->parts[2 * x], row->parts[2 * x + 1]);
}

static uint64_t energy(const EkGradients *row, const EkGradientSetup *setup)
{
  uint64_t sum = 0;
  for (int x = 0; x < setup->width; x++)
    sum += ek_magnitude(row->parts[2 * x], row->parts[2 * x + 1], true);
  return sum;
}

static void pairs(uint8_t *to, const EkLine *window, bool merge, const EkGradientSetup *setup)
{
  const ptrdiff_t pitch = ek_padded_pitch(setup->width);
  EkGradients row = {.parts = (int16_t *)(setup->work + 2 * pitch)};

  find_sobels(&row, window, setup);
  for (int x = 0; x < setup->width; x++) {
    int16_t *pair = (int16_t *)(to + ek_pair_place(x, (int)pitch));
    if (!merge || ek_magnitude(row.parts[2 * x], row.parts[2 * x + 1], setup->l2) >
                      ek_magnitude(pair[0], pair[1], setup->l2)) {
      pair[0] = row.parts[2 * x];
      pair[1] = row.parts[2 * x + 1];
    }
  }
}

void ek_gradient_rows_scalar(EkGradientRows *rows)
{
  rows->gradient = gradient;
  rows->keep_stronger = keep_stronger;
  rows->suppress = suppress;
  rows->magnitudes = magnitudes;
  rows->directions = directions;
  rows->energy = energy;
  rows->pairs = pairs;
}

static void pack(uint64_t *candidates, uint64_t *edges, const uint8_t *map, int width)
{
  for (int x = 0; x < width; x++) {
    set_bit(candidates, x, map[x] == EK_EDGE || map[x] == EK_MAYBE);
    set_bit(edges, x, map[x] == EK_EDGE);
  }
}

/* The set pixels of a word, and their neighbours on either side. */
static uint64_t widened(const uint64_t *word)
{
  return word[0] | word[0] << 1 | word[0] >> 1 | word[-1] >> 63 | word[1] << 63;
}

static void sweep(uint64_t *edges, const uint64_t *candidates, const uint64_t *neighbour, int words)
{
  for (int i = 0; i < words; i++)
    edges[i] = ek_fill_runs(edges[i] | (candidates[i] & widened(neighbour + i)), candidates[i]);
}

static int find_seeds(uint64_t *seeds, uint16_t *list, const uint64_t *candidates,
                      const uint64_t *const edges[3], int words)
{
  int count = 0;
  for (int i = 0; i < words; i++) {
    seeds[i] = candidates[i] & ~edges[1][i] &
               (widened(edges[0] + i) | widened(edges[1] + i) | widened(edges[2] + i));
    if (seeds[i])
      list[count++] = (uint16_t)i;
  }
  return count;
}

static void paint_row(uint8_t *to, const uint8_t *source, const uint64_t *bits,
                      const EkPaint *paint, int size)
{
  for (int start = 0, first = 0; start < size; start += paint->period, first += paint->advance)
    for (int i = 0; i < ek_min(paint->period, size - start); i++) {
      const unsigned byte = first + paint->index[i], kept = source ? source[start + i] : 0;
      const bool edge = bits[byte / 8] >> byte % 8 * 8 & paint->bits[i];
      const unsigned on = paint->on[i] | (kept & paint->keep_on[i]);
      const unsigned off = paint->off[i] | (kept & paint->keep_off[i]);
      to[start + i] = (uint8_t)(edge ? on : off);
    }
}

void ek_bit_rows_scalar(EkBitRows *rows)
{
  rows->pack = pack;
  rows->sweep = sweep;
  rows->find_seeds = find_seeds;
  rows->paint = paint_row;
  use_loops(rows);
}

static const int16_t *pair_at(const uint8_t *pairs, int x, const EkPointRow *row)
{
  return (const int16_t *)(pairs + ek_pair_place(x, (int)ek_padded_pitch(row->width)));
}

static int locate(EkEdgePoint *to, const EkPointRow *row)
{
  int count = 0;
  for (int x = 0; x < row->width; x++) {
    if (!(row->edges[x / 64] >> x % 64 & 1))
      continue;
    const int16_t *peak = pair_at(row->here, x, row);
    const EkStep step = ek_gradient_step(peak[0], peak[1]);
    const int16_t *before = pair_at(step.dy ? row->above : row->here, x - step.dx, row);
    const int16_t *after = pair_at(step.dy ? row->below : row->here, x + step.dx, row);
    const float offset = ek_peak_offset(ek_strength(before[0], before[1], row->l2),
                                        ek_strength(peak[0], peak[1], row->l2),
                                        ek_strength(after[0], after[1], row->l2));
    to[count++] = ek_edge_point(row->left + x, row->y, peak[0], peak[1], offset);
  }
  return count;
}

void ek_point_rows_scalar(EkPointRows *rows)
{
  rows->locate = locate;
}
