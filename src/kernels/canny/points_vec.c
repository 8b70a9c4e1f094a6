/* Edge pixels as points, a lane for each. arithmetic.h has the same steps for one. */
#include "rows.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / 4
};

typedef uint16_t Columns __attribute__((vector_size(16)));

/* For each byte, the places of its set bits. Number n lies above each bit up to which at most n
 * are set. */
#define WITHIN(byte, bits, n) (__builtin_popcount((byte) % (1 << (bits))) <= (n))
#define PLACE(b, n)                                                                                \
  WITHIN(b, 1, n) + WITHIN(b, 2, n) + WITHIN(b, 3, n) + WITHIN(b, 4, n) + WITHIN(b, 5, n) +        \
      WITHIN(b, 6, n) + WITHIN(b, 7, n)
/* clang-format off */
#define PLACES(b) {PLACE(b, 0), PLACE(b, 1), PLACE(b, 2), PLACE(b, 3),                             \
                   PLACE(b, 4), PLACE(b, 5), PLACE(b, 6), PLACE(b, 7)}
/* clang-format on */
#define PLACES_4(b) PLACES(b), PLACES((b) + 1), PLACES((b) + 2), PLACES((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)
static const Columns bit_places[] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

/* Byte i is the number of set bits in bytes 0 to i. */
EK_INLINE uint64_t running_counts(uint64_t word)
{
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101;
}

/* Each byte of bits writes eight columns and keeps some, since a branch for each bit would be
 * guessed wrong. */
EK_INLINE int list_columns(uint16_t *xs, const uint64_t *words, int width)
{
  uint16_t *to = xs;
  Columns first = {0};

  for (int x = 0; x < width; x += 64, words++, first += 64) {
    if (!*words)
      continue;
    const uint64_t counts = running_counts(*words);
    UNROLLED
    for (uint16_t i = 0; i < 8; i++) {
      const size_t byte = ((const uint8_t *)words)[i];
      const Columns columns = first + (uint16_t)(8 * i) + bit_places[byte];
      memcpy(to + (counts << 8 >> 8 * i & 255), &columns, sizeof columns);
    }
    to += counts >> 56;
  }
  return (int)(to - xs);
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
  int32_t *peaks = row.work, *before = peaks + pitch, *after = before + pitch;
  uint16_t *xs = (uint16_t *)(after + pitch);
  const int count = list_columns(xs, row.edges, row.width);
  EkEdgePoint last[LANES];

  vec_store(xs + count, (vs32){0});
  for (ptrdiff_t i = 0; i < count; i += LANES)
    vec_store(peaks + i, pair_places(vec_widen_u16(xs + i), pitch));
  for (ptrdiff_t i = 0; i < count; i += LANES) {
    const vs32 peak = vec_gather(row.here, peaks + i);
    vec_store(peaks + i, peak);
    const Steps steps = steps_of(peak);
    const vs32 x = vec_widen_u16(xs + i);
    vec_store(before + i, pair_places(x - steps.dx, pitch) + (steps.sloped & up));
    vec_store(after + i, pair_places(x + steps.dx, pitch) + (steps.sloped & down));
  }
  for (ptrdiff_t i = 0; i < count; i += LANES) {
    vec_store(before + i, strengths(vec_gather(row.here, before + i), l2));
    vec_store(after + i, strengths(vec_gather(row.here, after + i), l2));
  }
  for (ptrdiff_t i = 0; i < count; i += LANES) {
    const vs32 peak = load_lanes(peaks + i);
    const vs32 offset = (vs32)peak_offsets((vf32)load_lanes(before + i), strengths(peak, l2),
                                           (vf32)load_lanes(after + i));
    const Steps steps = steps_of(peak);
    vec_store_quads(i + LANES <= count ? to + i : last,
                    to_floats(vec_widen_u16(xs + i) + row.left) +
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
