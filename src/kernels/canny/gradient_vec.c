/* Gradients and their suppression, a block of VEC_SIZE pixels at a time.
 *
 * L1 magnitudes take 16 bits and lie in two phases; L2 ones take 32 bits and lie in four. One
 * template serves both, with the number of phases, which is also a lane's size, as its constant. */
#include "columns_vec.h"

enum {
  L1 = 2,
  L2 = 4,
  PAIRS = 0, /* no magnitudes are kept, but gradients, which lie as those of L2 do */
};

EK_INLINE vu8 splat(int32_t value, int phases)
{
  return phases == L1 ? (vu8)vec_splat_s16(value) : (vu8)((vs32){0} + value);
}

EK_INLINE vu8 larger(vu8 a, vu8 b, int phases)
{
  return phases == L1 ? (vu8)vec_max_s16((vs16)a, (vs16)b) : (vu8)vec_max_s32((vs32)a, (vs32)b);
}

EK_INLINE vu8 exceeds(vu8 a, vu8 b, int phases)
{
  return phases == L1 ? (vu8)((vs16)a > (vs16)b) : (vu8)((vs32)a > (vs32)b);
}

EK_INLINE vu8 less_one(vu8 a, int phases)
{
  return phases == L1 ? (vu8)((vs16)a - 1) : (vu8)((vs32)a - 1);
}

/* A row's arrays, copied to where stores cannot alias them. */
typedef struct {
  EkGradients arrays;
  ptrdiff_t pitch, width;
  vu8 low;
  const uint8_t *upcoming;
  ptrdiff_t pixel_size;
  bool l2, merge; /* for PAIRS */
} Row;

EK_INLINE Row row_open(const EkGradients *arrays, const EkGradientSetup *setup, int phases)
{
  return (Row){*arrays,         ek_padded_pitch(setup->width),
               setup->width,    splat(setup->thresholds.low, phases),
               setup->upcoming, setup->pixel_size,
               setup->l2,       false};
}

EK_INLINE vu8 row_magnitudes(const Row *row, int phases, ptrdiff_t x, int at)
{
  return load_phase(row->arrays.magnitude, row->pitch, phases, x, at);
}

/* A block of `run` or `rise` is its even pixels, then its odd ones. */
EK_INLINE int16_t *half_block(int16_t *array, ptrdiff_t x, ptrdiff_t odd)
{
  return array + x + odd * (VEC_SIZE / 2);
}

/* Every block is written to the list and only busy ones are kept, so there is no branch. */
EK_INLINE void store_magnitudes(Row *row, int phases, ptrdiff_t x, const vu8 magnitudes[4])
{
  vu8 largest = magnitudes[0];
  UNROLLED
  for (int phase = 0; phase < phases; phase++) {
    vec_store(row->arrays.magnitude + phase * row->pitch + x, magnitudes[phase]);
    largest = phase ? larger(largest, magnitudes[phase], phases) : largest;
  }
  row->arrays.busy[row->arrays.n_busy] = (uint16_t)x;
  row->arrays.n_busy += vec_any(exceeds(largest, row->low, phases));
}

EK_INLINE vs32 pair_magnitudes(vs16 pairs, bool l2)
{
  return l2 ? vec_madd(pairs, pairs) : vec_madd(vec_abs_s16(pairs), vec_splat_s16(1));
}

EK_INLINE void store_pairs(const Row *row, ptrdiff_t x, const vs16 gx[2], const vs16 gy[2])
{
  UNROLLED
  for (int phase = 0; phase < 4; phase++) {
    const vs16 across = gx[phase % 2], down = gy[phase % 2];
    vs16 pairs = phase < 2 ? vec_mix_lanes(across, (vs16)((vu32)down << 16))
                           : vec_mix_lanes((vs16)((vu32)across >> 16), down);
    if (row->merge) {
      const vs16 old = (vs16)row_magnitudes(row, L2, x, phase);
      pairs =
          vec_select(pair_magnitudes(pairs, row->l2) > pair_magnitudes(old, row->l2), pairs, old);
    }
    vec_store(row->arrays.magnitude + phase * row->pitch + x, pairs);
  }
}

/* gx and gy are of the even pixels and of the odd ones. */
EK_INLINE void store_gradients(Row *row, int phases, ptrdiff_t x, const vs16 gx[2],
                               const vs16 gy[2])
{
  __builtin_prefetch(row->upcoming + x * row->pixel_size);

  if (phases == PAIRS) {
    store_pairs(row, x, gx, gy);
    return;
  }
  vu8 magnitudes[4];
  UNROLLED
  for (int odd = 0; odd < 2; odd++) {
    vec_store(half_block(row->arrays.run, x, odd), vec_flip_sign(gx[odd], gy[odd]));
    if (phases == L1) {
      magnitudes[odd] = (vu8)((vu16)vec_abs_s16(gx[odd]) + (vu16)vec_abs_s16(gy[odd]));
    } else {
      const VecWide squares = vec_dot(gx[odd], gx[odd], gy[odd], gy[odd]);
      magnitudes[odd] = (vu8)squares.even;
      magnitudes[odd + 2] = (vu8)squares.odd;
      vec_store(half_block(row->arrays.rise, x, odd), vec_abs_s16(gy[odd]));
    }
  }
  store_magnitudes(row, phases, x, magnitudes);
}

/* The last block may reach past the image, where the gradient is 0. */
EK_INLINE void clear_past_end(const Row *row, int phases)
{
  const uint8_t inside = row->width % VEC_SIZE;
  const ptrdiff_t x = row->width - inside;

  for (int phase = 0; inside && phase < phases; phase++) {
    const vu8 kept = (vu8)((vec_lane_numbers() & (uint8_t)-phases) + (uint8_t)phase < inside);
    vec_store(row->arrays.magnitude + phase * row->pitch + x,
              row_magnitudes(row, phases, x, phase) & kept);
    if (phases == L1) {
      int16_t *run = half_block(row->arrays.run, x, phase);
      vec_store(run, vec_load(run) & kept);
    }
  }
}

/* A pixel lies where four boxes of 2x2 overlap. The differences of their sums along the two
 * diagonals add up to gx, and differ by gy.
 *
 *   upper[0]   upper[1]
 *            x
 *   lower[0]   lower[1]   */
EK_INLINE void sobel_3(Row *row, int phases, const EkLine *window)
{
  for (int index = 0; index < 3; index++) {
    const Part part = line_part(index, row->width, row->width);
    const uint8_t *up = line_row(window[0], part), *middle = line_row(window[1], part);
    const uint8_t *down = line_row(window[2], part);

    for (ptrdiff_t x = part.start; x < part.end; x += VEC_SIZE) {
      vs16 upper[3], lower[3], gx[2], gy[2];
      UNROLLED
      for (int i = 0; i < 3; i++) {
        const vs16 shared = vec_pair_sums(vec_load(middle + x + i - 1));
        upper[i] = shared + vec_pair_sums(vec_load(up + x + i - 1));
        lower[i] = shared + vec_pair_sums(vec_load(down + x + i - 1));
      }
      UNROLLED
      for (int odd = 0; odd < 2; odd++) {
        const vs16 falling = (vs16)vec_hold((vu8)(lower[odd + 1] - upper[odd]));
        const vs16 rising = (vs16)vec_hold((vu8)(upper[odd + 1] - lower[odd]));
        gx[odd] = falling + rising;
        gy[odd] = falling - rising;
      }
      store_gradients(row, phases, x, gx, gy);
    }
  }
}

/* -1 -2 0 2 1 or -1 -4 -5 0 5 4 1, modulo 2^16. */
EK_INLINE vu16 derivative(const Folded *folded, int radius)
{
  const vu16 *d = folded->difference;
  return radius == 2 ? d[1] + d[1] + d[2] : 4 * (d[1] + d[2]) + d[1] + d[3];
}

/* ek_scale_gradient() of each sum. */
EK_INLINE vs16 scale_gradients(VecWide sums)
{
  return vec_narrow((VecWide){(sums.even + 7 + (sums.even >> 4 & 1)) >> 4,
                              (sums.odd + 7 + (sums.odd >> 4 & 1)) >> 4});
}

/* Aperture 7's sums need 19 bits, but each is a weighted sum of two terms that fit 16: smoothed
 * columns differ by at most 16320, and derived ones are at most 2550. */
EK_INLINE void sobel_across(vs16 *gx, vs16 *gy, const Folded *smoothed, const Folded *derived,
                            int radius)
{
  const vu16 *d = smoothed->difference, *s = derived->sum;
  if (radius == 2) {
    *gx = (vs16)derivative(smoothed, radius);
    *gy = (vs16)binomial(derived, radius);
  } else {
    *gx = scale_gradients(weigh(d[1] + d[2], 4, d[1] + d[3], 1));
    *gy = scale_gradients(weigh(4 * s[0] + 3 * s[1] + s[2], 5, s[2] + s[3], 1));
  }
}

EK_INLINE void sobel_wide(Row *row, int phases, const EkLine *window, int radius,
                          uint8_t *restrict work)
{
  const ptrdiff_t pitch = row->pitch;
  uint8_t *smoothed = work, *derived = work + 2 * pitch;

  for (int index = 0; index < 3; index++) {
    const Part part = line_part(index, row->width, row->width + 2 * COLUMN_LEAD);
    const uint8_t *rows[EK_MAX_WINDOW];
    UNROLLED
    for (int k = 0; k <= 2 * radius; k++)
      rows[k] = line_row(window[k], part);

    for (ptrdiff_t x = part.start; x < part.end; x += VEC_SIZE) {
      UNROLLED
      for (int odd = 0; odd < 2; odd++) {
        const Folded columns = fold_down(rows, radius, x, odd);
        vec_store(smoothed + odd * pitch + x, binomial(&columns, radius));
        vec_store(derived + odd * pitch + x, derivative(&columns, radius));
      }
    }
  }
  for (ptrdiff_t x = 0; x < row->width; x += VEC_SIZE) {
    vs16 gx[2], gy[2];
    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const Folded for_gx = fold_across(smoothed, pitch, radius, x, odd);
      const Folded for_gy = fold_across(derived, pitch, radius, x, odd);
      sobel_across(&gx[odd], &gy[odd], &for_gx, &for_gy, radius);
    }
    store_gradients(row, phases, x, gx, gy);
  }
}

EK_INLINE void sobel(Row *row, int phases, const EkLine *window, const EkGradientSetup *setup)
{
  if (setup->aperture == 3)
    sobel_3(row, phases, window);
  else if (setup->aperture == 5)
    sobel_wide(row, phases, window, 2, setup->work);
  else
    sobel_wide(row, phases, window, 3, setup->work);
  clear_past_end(row, phases == PAIRS ? L2 : phases);
}

EK_INLINE void gradient_in(int phases, EkGradients *to, const EkLine *window,
                           const EkGradientSetup *setup)
{
  Row row = row_open(to, setup, phases);
  row.arrays.n_busy = 0;
  sobel(&row, phases, window, setup);
  to->n_busy = row.arrays.n_busy;
}

EK_INLINE void take_half_block(int16_t *to, int16_t *from, ptrdiff_t x, int odd, vu8 taken)
{
  vec_store(half_block(to, x, odd), vec_select(taken, vec_load(half_block(from, x, odd)),
                                               vec_load(half_block(to, x, odd))));
}

EK_INLINE void keep_stronger_in(int phases, EkGradients *to, const EkGradients *from,
                                const EkGradientSetup *setup)
{
  const Row other = row_open(from, setup, phases);
  Row row = row_open(to, setup, phases);

  row.arrays.n_busy = 0;
  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE) {
    vu8 magnitudes[4], stronger[4];
    UNROLLED
    for (int phase = 0; phase < phases; phase++) {
      const vu8 ours = row_magnitudes(&row, phases, x, phase);
      const vu8 theirs = row_magnitudes(&other, phases, x, phase);
      stronger[phase] = exceeds(theirs, ours, phases);
      magnitudes[phase] = larger(theirs, ours, phases);
    }
    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const vu8 taken = phases == L1
                            ? stronger[odd]
                            : (vu8)vec_mix_lanes((vs16)stronger[odd], (vs16)stronger[odd + 2]);
      take_half_block(row.arrays.run, other.arrays.run, x, odd, taken);
      if (phases == L2)
        take_half_block(row.arrays.rise, other.arrays.rise, x, odd, taken);
    }
    store_magnitudes(&row, phases, x, magnitudes);
  }
  to->n_busy = row.arrays.n_busy;
}

/* Masks that tell the direction: steep is 90 degrees, else sloped is 135 or 45, else it is 0. */
typedef struct {
  vs16 sloped, steep, falling;
} Directions;

/* With t = floor(X * tan 22.5), 2^15 Y < 13573 X is Y <= t, since 13573 is odd and X < 2^15. The
 * exception, X = Y = 0, has direction 0 as well. X is at most 12240, so t + 2 X fits. */
EK_INLINE Directions find_directions(const Row *row, int phases, ptrdiff_t x, int odd)
{
  const vs16 run = (vs16)vec_load(half_block(row->arrays.run, x, odd)), across = vec_abs_s16(run);
  const vs16 rise = phases == L1 ? (vs16)((vu16)row_magnitudes(row, L1, x, odd) - (vu16)across)
                                 : (vs16)vec_load(half_block(row->arrays.rise, x, odd));
  const vs16 t = vec_mulhi_u15(across, 2 * EK_TAN_22);
  return (Directions){rise > t, rise > (vs16)((vu16)t + (vu16)across + (vu16)across), run >> 15};
}

/* Selects for one phase, by a mask over its half of the block. For L2, a phase is every other lane
 * of that mask, and only its sign counts. */
EK_INLINE vu8 select_by(vs16 mask, int phases, int phase, vu8 a, vu8 b)
{
  if (phases == L1)
    return vec_select(mask, a, b);
  return (vu8)vec_select_s32((vs32)(phase < 2 ? (vu32)mask << 16 : (vu32)mask), (vs32)a, (vs32)b);
}

/* Each phase's mask gives one byte of a lane, which puts the pixels back in order. For L1:
 *
 *   masks[0]  0 0 2 2 4 4 ...
 *   masks[1]  1 1 3 3 5 5 ...
 *   result    0 1 2 3 4 5 ...   */
EK_INLINE vu8 merge_phases(const vu8 masks[4], int phases)
{
  const vu8 even_bytes = (vu8)vec_splat_s16(255),
            first = vec_select(even_bytes, masks[0], masks[1]);
  return phases == L1
             ? first
             : (vu8)vec_mix_lanes((vs16)first, (vs16)vec_select(even_bytes, masks[2], masks[3]));
}

/* What a pixel must exceed to be a peak. m >= n is m > n - 1, so one value tells for both sides. */
EK_INLINE vu8 rival(const uint8_t *const rows[3], ptrdiff_t pitch, int phases, ptrdiff_t x,
                    int phase, EkStep step)
{
  const vu8 before = load_phase(rows[1 - step.dy], pitch, phases, x, phase - step.dx);
  const vu8 after = load_phase(rows[1 + step.dy], pitch, phases, x, phase + step.dx);
  return larger(before, step.dx && step.dy ? after : less_one(after, phases), phases);
}

EK_INLINE void suppress_in(int phases, uint8_t *candidates, uint8_t *edges,
                           const uint8_t *const rows[3], const EkGradients *arrays,
                           const EkGradientSetup *setup)
{
  const Row row = row_open(arrays, setup, phases);
  const vu8 high = splat(setup->thresholds.high, phases);

  for (int i = 0; i < row.arrays.n_busy; i++) {
    const ptrdiff_t x = row.arrays.busy[i];
    vu8 peaks[4], strong[4];
    UNROLLED
    for (int phase = 0; phase < phases; phase++) {
      const Directions is = find_directions(&row, phases, x, phase % 2);
      const vu8 magnitude = row_magnitudes(&row, phases, x, phase);
      vu8 bar = select_by(is.falling, phases, phase,
                          rival(rows, row.pitch, phases, x, phase, ek_direction_step(135)),
                          rival(rows, row.pitch, phases, x, phase, ek_direction_step(45)));
      bar = select_by(is.steep, phases, phase,
                      rival(rows, row.pitch, phases, x, phase, ek_direction_step(90)), bar);
      bar = select_by(is.sloped, phases, phase, bar,
                      rival(rows, row.pitch, phases, x, phase, ek_direction_step(0)));
      peaks[phase] = exceeds(magnitude, larger(bar, row.low, phases), phases);
      strong[phase] = exceeds(magnitude, high, phases);
    }
    const vu8 kept = merge_phases(peaks, phases);
    vec_store_bits(candidates + x / 8, kept);
    vec_store_bits(edges + x / 8, kept & merge_phases(strong, phases));
  }
}

/* The nearest root is the r with r^2 - r < m <= r^2 + r. It is below 2^15. */
EK_INLINE vs32 rounded_root(vs32 m)
{
  const vs32 r = vec_sqrt_s32(m), rest = m - r * r;
  return r - (rest > r) + ((rest <= -r) & (r > 0));
}

EK_INLINE vu16 magnitude_levels(const Row *row, int phases, ptrdiff_t x, int odd)
{
  const vu8 first = row_magnitudes(row, phases, x, odd);
  if (phases == L1)
    return (vu16)first;
  const vu8 second = row_magnitudes(row, phases, x, odd + 2);
  return (vu16)vec_narrow((VecWide){rounded_root((vs32)first), rounded_root((vs32)second)});
}

EK_INLINE vu16 direction_levels(const Row *row, int phases, ptrdiff_t x, int odd)
{
  const Directions is = find_directions(row, phases, x, odd);
  return (vu16)(is.sloped & vec_select(is.steep, vec_splat_s16(90), 45 + (is.falling & 90)));
}

/* Four squares in each lane. */
EK_INLINE vu32 block_energy(const Row *row, int phases, ptrdiff_t x)
{
  vu32 squares = {0};
  UNROLLED
  for (int phase = 0; phase < phases; phase++) {
    const vu8 magnitude = row_magnitudes(row, phases, x, phase);
    if (phases == L2) {
      squares += (vu32)magnitude;
    } else {
      const vs16 across = vec_abs_s16((vs16)vec_load(half_block(row->arrays.run, x, phase)));
      const vs16 rise = (vs16)magnitude - across;
      squares += (vu32)vec_madd(across, across) + (vu32)vec_madd(rise, rise);
    }
  }
  return squares;
}

/* A square is below 2^21 for aperture 3 and 2^28 for the others, which bounds what a lane sums. */
EK_INLINE uint64_t energy_in(int phases, const EkGradients *arrays, const EkGradientSetup *setup)
{
  const Row row = row_open(arrays, setup, phases);
  const int stretch = (setup->aperture == 3 ? 512 : 4) * VEC_SIZE;
  vu64 sums = {0};

  for (int start = 0; start < setup->width; start += stretch) {
    vu32 squares = {0};
    for (ptrdiff_t x = start; x < ek_min(start + stretch, setup->width); x += VEC_SIZE)
      squares += block_energy(&row, phases, x);
    sums += ((vu64)squares & UINT32_MAX) + ((vu64)squares >> 32);
  }

  uint64_t sum = 0;
  for (int i = 0; i < VEC_SIZE / 8; i++)
    sum += sums[i];
  return sum;
}

static uint64_t energy(const EkGradients *row, const EkGradientSetup *setup)
{
  return setup->l2 ? energy_in(L2, row, setup) : energy_in(L1, row, setup);
}

static void pairs(uint8_t *to, const EkLine *window, bool merge, const EkGradientSetup *setup)
{
  Row row = row_open(&(EkGradients){.magnitude = to}, setup, L2);
  row.merge = merge;
  sobel(&row, PAIRS, window, setup);
}

static void gradient(EkGradients *to, const EkLine *window, const EkGradientSetup *setup)
{
  if (setup->l2)
    gradient_in(L2, to, window, setup);
  else
    gradient_in(L1, to, window, setup);
}

static void keep_stronger(EkGradients *to, const EkGradients *other, const EkGradientSetup *setup)
{
  if (setup->l2)
    keep_stronger_in(L2, to, other, setup);
  else
    keep_stronger_in(L1, to, other, setup);
}

static void suppress(uint64_t *candidates, uint64_t *edges, const uint8_t *above,
                     const EkGradients *row, const uint8_t *below, const EkGradientSetup *setup)
{
  const uint8_t *const rows[] = {above, row->magnitude, below};
  if (setup->l2)
    suppress_in(L2, (uint8_t *)candidates, (uint8_t *)edges, rows, row, setup);
  else
    suppress_in(L1, (uint8_t *)candidates, (uint8_t *)edges, rows, row, setup);
}

static void magnitudes(uint16_t *to, const EkGradients *arrays, const EkGradientSetup *setup)
{
  const int phases = setup->l2 ? L2 : L1;
  const Row row = row_open(arrays, setup, phases);
  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE)
    vec_store_zip_u16(to + x, magnitude_levels(&row, phases, x, 0),
                      magnitude_levels(&row, phases, x, 1));
}

static void directions(uint16_t *to, const EkGradients *arrays, const EkGradientSetup *setup)
{
  const int phases = setup->l2 ? L2 : L1;
  const Row row = row_open(arrays, setup, phases);
  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE)
    vec_store_zip_u16(to + x, direction_levels(&row, phases, x, 0),
                      direction_levels(&row, phases, x, 1));
}

void VEC_SYMBOL(ek_gradient_rows)(EkGradientRows *rows)
{
  rows->gradient = gradient;
  rows->keep_stronger = keep_stronger;
  rows->suppress = suppress;
  rows->magnitudes = magnitudes;
  rows->directions = directions;
  rows->energy = energy;
  rows->pairs = pairs;
}
