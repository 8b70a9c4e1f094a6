/* Edge pixels as points, a lane for each. arithmetic.h has the same steps for one. */
#include "rows.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / 4
};

/* Eight at a time whether or not a word has so many, since a branch for each would be guessed
 * wrong. `xs` is volatile, or compilers would gather the eight in a vector, at twice the cost. */
EK_INLINE int list_columns(volatile int32_t *xs, const uint64_t *bits, int width)
{
  int count = 0;
  for (int first = 0; first < width; first += 64) {
    uint64_t word = *bits++;
    volatile int32_t *to = xs + count;
    count += __builtin_popcountll(word);
    for (; word; to += 8) {
      UNROLLED
      for (int i = 0; i < 8; i++, word &= word - 1)
        to[i] = first + __builtin_ctzll(word | 1ULL << 63);
    }
  }
  return count;
}

EK_INLINE vs32 pair_places(vs32 x, int pitch)
{
  return (x & 3) * pitch + (x & ~3);
}

EK_INLINE vf32 to_floats(vs32 v)
{
  return __builtin_convertvector(v, vf32);
}

EK_INLINE vf32 strengths(vs32 pairs, bool l2)
{
  if (!l2)
    return to_floats(vec_madd(vec_abs_s16((vs16)pairs), vec_splat_s16(1)));

  vf32 roots = to_floats(vec_madd((vs16)pairs, (vs16)pairs));
  for (int i = 0; i < LANES; i++)
    roots[i] = sqrtf(roots[i]);
  return roots;
}

EK_INLINE vf32 peak_offsets(vf32 before, vf32 peak, vf32 after)
{
  const vf32 rise = peak - before, fall = peak - after, most = (vf32){0} + EK_MOST_OFFSET;
  const vf32 offset = (rise - fall) / (2 * (rise + fall) + EK_TINY);
  return vec_select(offset > most, most, vec_select(offset < -most, -most, offset));
}

/* Replaces places by their pairs. Plain loads beat the gathers of AVX2. */
EK_INLINE void look_up(volatile int32_t *places, const uint8_t *pairs, int count)
{
  for (int i = 0; i < count; i += LANES) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
      int32_t pair;
      memcpy(&pair, pairs + places[i + lane], sizeof pair);
      places[i + lane] = pair;
    }
  }
}

typedef struct {
  vs32 dx, sloped; /* a mask: dy is 1 */
} Steps;

/* ek_gradient_step(). The product is |gx| tan 22.5 - |gy|, times 2^15. */
EK_INLINE Steps steps_of(vs32 pairs)
{
  const vs16 sizes = vec_abs_s16((vs16)pairs);
  const vs32 lean = -vec_madd(sizes, (vs16)((vu32){0} + (0x8000U << 16 | EK_TAN_22)));
  const vs32 sloped = lean > 0, steep = lean > (vs32)((vu32)sizes << 16);
  const vs32 falling = (pairs ^ (vs32)((vu32)pairs << 16)) >> 31;
  return (Steps){~steep & ((sloped & falling) | 1), sloped};
}

EK_INLINE vs32 load_lanes(const int32_t *from)
{
  return (vs32)vec_load(from);
}

/* Each step is a loop of its own, since together they would wait on each other's loads. */
EK_INLINE int locate_in(bool l2, EkEdgePoint *to, const EkPointRow *given)
{
  const EkPointRow row = *given;
  const int pitch = (int)ek_padded_pitch(row.width);
  const int up = (int)(row.above - row.here), down = (int)(row.below - row.here);
  int32_t *xs = row.work, *peaks = xs + pitch, *before = peaks + pitch, *after = before + pitch;
  const int count = list_columns(xs, row.edges, row.width);
  EkEdgePoint last[LANES];

  vec_store(xs + count, (vs32){0});
  for (int i = 0; i < count; i += LANES)
    vec_store(peaks + i, pair_places(load_lanes(xs + i), pitch));
  look_up(peaks, row.here, count);

  for (int i = 0; i < count; i += LANES) {
    const Steps steps = steps_of(load_lanes(peaks + i));
    const vs32 x = load_lanes(xs + i);
    vec_store(before + i, pair_places(x - steps.dx, pitch) + (steps.sloped & up));
    vec_store(after + i, pair_places(x + steps.dx, pitch) + (steps.sloped & down));
  }
  look_up(before, row.here, count);
  look_up(after, row.here, count);

  for (int i = 0; i < count; i += LANES)
    vec_store(after + i, peak_offsets(strengths(load_lanes(before + i), l2),
                                      strengths(load_lanes(peaks + i), l2),
                                      strengths(load_lanes(after + i), l2)));
  for (int i = 0; i < count; i += LANES) {
    const vs32 peak = load_lanes(peaks + i), offset = load_lanes(after + i);
    const Steps steps = steps_of(peak);
    vec_store_quads(i + LANES <= count ? to + i : last,
                    to_floats(load_lanes(xs + i) + row.left) +
                        (0.5F + (vf32)offset * to_floats(steps.dx)),
                    (float)row.y + (0.5F + (vf32)(offset & steps.sloped)),
                    to_floats((vs32)((vu32)peak << 16) >> 16), to_floats(peak >> 16));
  }
  memcpy(to + count - count % LANES, last, count % LANES * sizeof *to);
  return count;
}

static int locate(EkEdgePoint *to, const EkPointRow *row)
{
  return row->l2 ? locate_in(true, to, row) : locate_in(false, to, row);
}

void VEC_SYMBOL(ek_point_rows)(EkPointRows *rows)
{
  rows->locate = locate;
}
