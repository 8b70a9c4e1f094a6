/* Gradients and their suppression, a block of VEC_SIZE pixels at a time.
 *
 * L1 magnitudes take 16 bits and lie in two phases; L2 ones take 32 bits and lie in four. One
 * template serves both, with the number of phases, which is also a lane's size, as its constant.
 *
 * For L1, a gradient is kept as one part: |gx|, negated if the signs of gx and gy differ. The
 * magnitude tells |gy|, and a second part would crowd the cache. For L2 the parts are gx and gy,
 * or at aperture 3 they are "turned": p and q, with gx = p + q and gy = p - q. Those come sooner,
 * and their squares sum to half the magnitude, which is then what is kept. */
#include "columns_vec.h"

enum {
  L1 = 2,
  L2 = 4,
  PAIRS = 0,           /* no magnitudes are kept, but gradients, which lie as those of L2 do */
  LEAST_SHARE = 19195, /* tan 22.5 / (1 + tan 22.5), times 2^16 */
};

EK_INLINE vu8 splat(int32_t value, int phases)
{
  return phases == L1 ? (vu8)vec_splat_s16(value) : (vu8)((vs32){0} + value);
}

EK_INLINE vu8 larger(vu8 a, vu8 b, int phases)
{
  return phases == L1 ? (vu8)vec_max_s16((vs16)a, (vs16)b) : (vu8)vec_max_s32((vs32)a, (vs32)b);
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
  int n_parts;
  bool narrow, turned; /* the first means aperture 3 */
  bool l2, merge;      /* for PAIRS */
} Row;

EK_INLINE Row row_open(const EkGradients *arrays, const EkGradientSetup *setup, int phases,
                       bool narrow)
{
  const bool turned = narrow && phases == L2;
  return (Row){.arrays = *arrays,
               .pitch = ek_padded_pitch(setup->width),
               .width = setup->width,
               .low = splat(setup->thresholds.low >> turned, phases),
               .n_parts = phases / 2,
               .narrow = narrow,
               .turned = turned,
               .l2 = setup->l2};
}

/* Calls a template with the setup's number of phases, and whether it is narrow, as constants. */
#define FOR_NORM(setup, template, ...)                                                             \
  ((setup)->l2 ? template(L2, __VA_ARGS__) : template(L1, __VA_ARGS__))
#define FOR_SETUP(setup, template, ...)                                                            \
  ((setup)->aperture == 3 ? FOR_NORM(setup, template, true, __VA_ARGS__)                           \
                          : FOR_NORM(setup, template, false, __VA_ARGS__))

EK_INLINE vu8 row_magnitudes(const Row *row, int phases, ptrdiff_t x, int at)
{
  return load_phase(row->arrays.magnitude, row->pitch, phases, x, at);
}

/* A block of parts is those of its even pixels, and then of its odd ones. */
EK_INLINE int16_t *part_at(const Row *row, ptrdiff_t x, ptrdiff_t odd, ptrdiff_t part)
{
  return row->arrays.parts + row->n_parts * x + (row->n_parts * odd + part) * (VEC_SIZE / 2);
}

EK_INLINE vs16 load_part(const Row *row, ptrdiff_t x, int odd, int part)
{
  return (vs16)vec_load(part_at(row, x, odd, part));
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
  *row->arrays.busy = (uint16_t)x;
  row->arrays.busy += vec_any_greater(largest, row->low, phases);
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
    vs16 pairs = phase < 2 ? vec_zip_even(across, down) : vec_zip_odd(across, down);
    if (row->merge) {
      const vs16 old = (vs16)row_magnitudes(row, L2, x, phase);
      pairs =
          vec_select(pair_magnitudes(pairs, row->l2) > pair_magnitudes(old, row->l2), pairs, old);
    }
    vec_store(row->arrays.magnitude + phase * row->pitch + x, pairs);
  }
}

/* gx and gy are of the even pixels and of the odd ones. They are p and q if the row is turned. */
EK_INLINE void store_gradients(Row *row, int phases, ptrdiff_t x, const vs16 gx[2],
                               const vs16 gy[2])
{
  if (phases == PAIRS) {
    store_pairs(row, x, gx, gy);
    return;
  }
  vu8 magnitudes[4];
  UNROLLED
  for (int odd = 0; odd < 2; odd++) {
    if (phases == L1) {
      vec_store(part_at(row, x, odd, 0), vec_flip_sign(gx[odd], gy[odd]));
      magnitudes[odd] = (vu8)((vu16)vec_abs_s16(gx[odd]) + (vu16)vec_abs_s16(gy[odd]));
    } else {
      const VecWide squares = vec_dot(gx[odd], gx[odd], gy[odd], gy[odd]);
      vec_store(part_at(row, x, odd, 0), gx[odd]);
      vec_store(part_at(row, x, odd, 1), gy[odd]);
      magnitudes[odd] = (vu8)squares.even;
      magnitudes[odd + 2] = (vu8)squares.odd;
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
    if (phases == L1)
      vec_store(part_at(row, x, phase, 0), load_part(row, x, phase, 0) & (vs16)kept);
  }
}

EK_INLINE void prefetch(EkUpcoming upcoming, ptrdiff_t x, int count)
{
  UNROLLED
  for (int k = 0; k < count; k++)
    __builtin_prefetch(upcoming.row + k * upcoming.stride + x * upcoming.pixel_size);
}

/* A pixel lies where four boxes of 2x2 overlap, and p and q are differences of their sums.
 *
 *   upper[0]   upper[1]      -p     +q
 *            x                   x
 *   lower[0]   lower[1]      -q     +p   */
EK_INLINE void store_diagonals(Row *row, int phases, ptrdiff_t x, const vs16 upper[3],
                               const vs16 lower[3])
{
  vs16 gx[2], gy[2];
  UNROLLED
  for (int odd = 0; odd < 2; odd++) {
    const vs16 p = vec_hold(lower[odd + 1] - upper[odd]);
    const vs16 q = vec_hold(upper[odd + 1] - lower[odd]);
    gx[odd] = row->turned ? p : p + q;
    gy[odd] = row->turned ? q : p - q;
  }
  store_gradients(row, phases, x, gx, gy);
}

EK_INLINE void sobel_3(Row *rows, int count, int phases, const EkLine *window, EkUpcoming upcoming)
{
  for (int index = 0; index < 3; index++) {
    const Part part = line_part(index, rows->width, rows->width);
    const uint8_t *lines[4];
    UNROLLED
    for (int k = 0; k < count + 2; k++)
      lines[k] = line_row(window[k], part);

    for (ptrdiff_t x = part.start; x < part.end; x += VEC_SIZE) {
      vs16 boxes[3][3];
      prefetch(upcoming, x, count);
      UNROLLED
      for (int i = 0; i < 3; i++) {
        vs16 above = vec_pair_sums(vec_load(lines[0] + x + i - 1));
        UNROLLED
        for (int k = 0; k <= count; k++) {
          const vs16 below = vec_pair_sums(vec_load(lines[k + 1] + x + i - 1));
          boxes[k][i] = above + below;
          above = below;
        }
      }
      UNROLLED
      for (int k = 0; k < count; k++)
        store_diagonals(&rows[k], phases, x, boxes[k], boxes[k + 1]);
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
                          uint8_t *restrict work, EkUpcoming upcoming)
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
    prefetch(upcoming, x, 1);
    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const Folded for_gx = fold_across(smoothed, pitch, radius, x, odd);
      const Folded for_gy = fold_across(derived, pitch, radius, x, odd);
      sobel_across(&gx[odd], &gy[odd], &for_gx, &for_gy, radius);
    }
    store_gradients(row, phases, x, gx, gy);
  }
}

/* `count` may be 2 at aperture 3. */
EK_INLINE void sobel(Row *rows, int count, int phases, const EkLine *window,
                     const EkGradientSetup *setup)
{
  if (rows->narrow)
    sobel_3(rows, count, phases, window, setup->upcoming);
  else if (setup->aperture == 5)
    sobel_wide(rows, phases, window, 2, setup->work, setup->upcoming);
  else
    sobel_wide(rows, phases, window, 3, setup->work, setup->upcoming);
  UNROLLED
  for (int k = 0; k < count; k++)
    clear_past_end(&rows[k], phases == PAIRS ? L2 : phases);
}

EK_INLINE void gradients_in(int phases, bool narrow, EkGradients *to, int count,
                            const EkLine *window, const EkGradientSetup *setup)
{
  Row rows[2];
  UNROLLED
  for (int k = 0; k < count; k++)
    rows[k] = row_open(&to[k], setup, phases, narrow);
  sobel(rows, count, phases, window, setup);
  UNROLLED
  for (int k = 0; k < count; k++)
    to[k].n_busy = (int)(rows[k].arrays.busy - to[k].busy);
}

EK_INLINE void keep_stronger_in(int phases, EkGradients *to, const EkGradients *from,
                                const EkGradientSetup *setup)
{
  const Row other = row_open(from, setup, phases, setup->aperture == 3);
  Row row = row_open(to, setup, phases, setup->aperture == 3);

  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE) {
    vu8 magnitudes[4], stronger[4];
    UNROLLED
    for (int phase = 0; phase < phases; phase++) {
      const vu8 ours = row_magnitudes(&row, phases, x, phase);
      const vu8 theirs = row_magnitudes(&other, phases, x, phase);
      stronger[phase] = vec_greater(theirs, ours, phases);
      magnitudes[phase] = larger(theirs, ours, phases);
    }
    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
      const vu8 taken = phases == L1
                            ? stronger[odd]
                            : (vu8)vec_mix_lanes((vs16)stronger[odd], (vs16)stronger[odd + 2]);
      UNROLLED
      for (int part = 0; part < row.n_parts; part++)
        vec_store(part_at(&row, x, odd, part), vec_select(taken, load_part(&other, x, odd, part),
                                                          load_part(&row, x, odd, part)));
    }
    store_magnitudes(&row, phases, x, magnitudes);
  }
  to->n_busy = (int)(row.arrays.busy - to->busy);
}

/* Where value >= bound, a gradient has this direction, in steps of 45 degrees. */
typedef struct {
  vs16 value, bound;
  int direction;
} Rule;

/* Of the rules that hold, the last one counts. */
typedef struct {
  int otherwise;
  Rule rules[3];
} Directions;

/* With t = floor(X * tan 22.5), 2^15 Y < 13573 X is Y <= t, since 13573 is odd and X < 2^15. The
 * exception, X = Y = 0, has direction 0 as well. X is at most 12240, so t + 2 X fits.
 *
 * Aperture 3 has shorter ways. A gradient is 45 or 135 where one of |p| and |q| is below tan 22.5
 * of the other, and 0 or 90 where |gy| or |gx| is below LEAST_SHARE of their sum. The rounded
 * factors draw these lines a little elsewhere, but no gradient of that aperture lies in between. */
EK_INLINE Directions find_directions(const Row *row, int phases, ptrdiff_t x, int odd)
{
  const vs16 first = load_part(row, x, odd, 0), a = vec_abs_s16(first), zero = {0};
  const vs16 second = phases == L1 ? zero : load_part(row, x, odd, 1), signs = first ^ second;
  const vs16 sum = (vs16)row_magnitudes(row, L1, x, odd);
  const vs16 b = phases == L1 ? (vs16)((vu16)sum - (vu16)a) : vec_abs_s16(second);
  const vs16 t = vec_mulhi_u15(a, 2 * EK_TAN_22);

  if (row->turned)
    return (Directions){2, {{signs, zero, 0}, {t, b, 1}, {vec_mulhi_u15(b, 2 * EK_TAN_22), a, 3}}};
  if (row->narrow) {
    const vs16 least = vec_mulhi_s16(sum, vec_splat_s16(LEAST_SHARE));
    return (Directions){3, {{signs, zero, 1}, {least, a, 2}, {least, b, 0}}};
  }
  return (Directions){3, {{signs, zero, 1}, {b, (vs16)((vu16)t + 2 * (vu16)a + 1), 2}, {t, b, 0}}};
}

/* For one phase, one of four values by direction. A phase of L2 has every other lane of the rules.
 */
EK_INLINE vu8 by_direction(Directions directions, int phases, int phase, const vu8 values[4])
{
  vu8 chosen = values[directions.otherwise];
  UNROLLED
  for (int i = 0; i < 3; i++) {
    const Rule rule = directions.rules[i];
    const vu8 other = values[rule.direction];
    if (phases == L1)
      chosen = (vu8)vec_if_at_least_s16(rule.value, rule.bound, (vs16)other, (vs16)chosen);
    else
      chosen = (vu8)vec_if_clear_s32((vs32)((vu16)rule.value - (vu16)rule.bound),
                                     phase < 2 ? 15 : 31, (vs32)other, (vs32)chosen);
  }
  return chosen;
}

/* What a pixel must exceed to be a peak. m >= n is m > n - 1, so one value tells for both sides. */
EK_INLINE vu8 rival(const uint8_t *const rows[3], ptrdiff_t pitch, int phases, ptrdiff_t x,
                    int phase, EkStep step)
{
  const vu8 before = load_phase(rows[1 - step.dy], pitch, phases, x, phase - step.dx);
  const vu8 after = load_phase(rows[1 + step.dy], pitch, phases, x, phase + step.dx);
  return larger(before, step.dx && step.dy ? after : less_one(after, phases), phases);
}

EK_INLINE void suppress_in(int phases, bool narrow, uint8_t *candidates, uint8_t *edges,
                           const uint8_t *const rows[3], const EkGradients *arrays,
                           const EkGradientSetup *setup)
{
  const Row row = row_open(arrays, setup, phases, narrow);
  const vu8 high = splat(setup->thresholds.high >> row.turned, phases);

  for (int i = 0; i < row.arrays.n_busy; i++) {
    const ptrdiff_t x = row.arrays.busy[i];
    vu8 magnitudes[4], bars[4];
    UNROLLED
    for (int phase = 0; phase < phases; phase++) {
      vu8 rivals[4];
      UNROLLED
      for (int d = 0; d < 4; d++)
        rivals[d] = rival(rows, row.pitch, phases, x, phase, ek_direction_step(45 * d));
      const Directions directions = find_directions(&row, phases, x, phase % 2);
      bars[phase] = larger(by_direction(directions, phases, phase, rivals), row.low, phases);
      magnitudes[phase] = row_magnitudes(&row, phases, x, phase);
    }
    const VecBits peaks = vec_greater_bits(magnitudes, bars, phases);
    const VecBits strong = vec_greater_bits(magnitudes, (vu8[]){high, high, high, high}, phases);
    vec_store_bits(candidates + x / 8, peaks);
    vec_store_bits(edges + x / 8, peaks & strong);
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
  return (vu16)vec_narrow((VecWide){rounded_root((vs32)first << (int)row->turned),
                                    rounded_root((vs32)second << (int)row->turned)});
}

/* Turned, a gradient of 0 would have 135 degrees. */
EK_INLINE vu16 direction_levels(const Row *row, int phases, ptrdiff_t x, int odd)
{
  const vu8 degrees[4] = {splat(0, L1), splat(45, L1), splat(90, L1), splat(135, L1)};
  const vs16 levels = (vs16)by_direction(find_directions(row, phases, x, odd), L1, odd, degrees);
  return (vu16)(row->turned
                    ? levels & ((load_part(row, x, odd, 0) | load_part(row, x, odd, 1)) != 0)
                    : levels);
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
      const vs16 across = vec_abs_s16(load_part(row, x, phase, 0)), rise = (vs16)magnitude - across;
      squares += (vu32)vec_madd(across, across) + (vu32)vec_madd(rise, rise);
    }
  }
  return squares;
}

/* A square is below 2^21 for aperture 3 and 2^28 for the others, which bounds what a lane sums. */
EK_INLINE uint64_t energy_in(int phases, bool narrow, const EkGradients *arrays,
                             const EkGradientSetup *setup)
{
  const Row row = row_open(arrays, setup, phases, narrow);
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
  return sum << row.turned;
}

static uint64_t energy(const EkGradients *row, const EkGradientSetup *setup)
{
  return FOR_SETUP(setup, energy_in, row, setup);
}

static void pairs(uint8_t *to, const EkLine *window, bool merge, const EkGradientSetup *setup)
{
  Row row = row_open(&(EkGradients){.magnitude = to}, setup, PAIRS, setup->aperture == 3);
  row.merge = merge;
  sobel(&row, 1, PAIRS, window, setup);
}

static void gradient(EkGradients *to, const EkLine *window, const EkGradientSetup *setup)
{
  FOR_SETUP(setup, gradients_in, to, 1, window, setup);
}

static void two_gradients(EkGradients to[2], const EkLine *window, const EkGradientSetup *setup)
{
  gradients_in(L1, true, to, 2, window, setup);
}

static void keep_stronger(EkGradients *to, const EkGradients *other, const EkGradientSetup *setup)
{
  FOR_NORM(setup, keep_stronger_in, to, other, setup);
}

static void suppress(uint64_t *candidates, uint64_t *edges, const uint8_t *above,
                     const EkGradients *row, const uint8_t *below, const EkGradientSetup *setup)
{
  const uint8_t *const rows[] = {above, row->magnitude, below};
  FOR_SETUP(setup, suppress_in, (uint8_t *)candidates, (uint8_t *)edges, rows, row, setup);
}

static void magnitudes(uint16_t *to, const EkGradients *arrays, const EkGradientSetup *setup)
{
  const int phases = setup->l2 ? L2 : L1;
  const Row row = row_open(arrays, setup, phases, setup->aperture == 3);
  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE)
    vec_store_zip_u16(to + x, magnitude_levels(&row, phases, x, 0),
                      magnitude_levels(&row, phases, x, 1));
}

static void directions(uint16_t *to, const EkGradients *arrays, const EkGradientSetup *setup)
{
  const int phases = setup->l2 ? L2 : L1;
  const Row row = row_open(arrays, setup, phases, setup->aperture == 3);
  for (ptrdiff_t x = 0; x < row.width; x += VEC_SIZE)
    vec_store_zip_u16(to + x, direction_levels(&row, phases, x, 0),
                      direction_levels(&row, phases, x, 1));
}

void VEC_SYMBOL(ek_gradient_rows)(EkGradientRows *rows)
{
  *rows = (EkGradientRows){.gradient = gradient,
                           .two_gradients = two_gradients,
                           .keep_stronger = keep_stronger,
                           .suppress = suppress,
                           .magnitudes = magnitudes,
                           .directions = directions,
                           .energy = energy,
                           .pairs = pairs};
}
