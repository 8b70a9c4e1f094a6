/* Edge pixels as points, a lane for each. arithmetic.h has the same steps for one. */
#include "rows.h"
#include "simd/vec.h"

enum {
  LANES = VEC_SIZE / 4,
  STEPS = 6,
  AHEAD = 256, /* points; the hardware fetches their lines too late */
};

#if VEC_HAS_QUADS
EK_INLINE int list_columns(uint16_t *xs, const uint64_t *words, int width)
{
  uint16_t *to = xs;
  vu16 first = {0};

  for (int x = 0; x < width; x += 64, words++, first += 64) {
    const uint64_t word = *words;
    vec_store_bit_places(to, word, first);
    to += __builtin_popcountll(word);
  }
  return (int)(to - xs);
}
#else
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
#endif

/* ek_pair_place(), in pairs and not in bytes, from so many padded rows on: a multiple of 4. */
EK_INLINE vs32 pair_places(vs32 x, vs32 rows, vs32 pitch)
{
  return vec_add_pairs(x >> 2, (vs16)((x & 3) | rows), (vs16)pitch);
}

EK_INLINE vf32 to_floats(vs32 v)
{
  return __builtin_convertvector(v, vf32);
}

EK_INLINE vf32 lengths(vs16 pairs)
{
  vf32 roots = to_floats(vec_madd(pairs, pairs));
  for (int i = 0; i < LANES; i++)
    roots[i] = sqrtf(roots[i]);
  return roots;
}

/* Compilers would make these anew in each turn of the loop. */
typedef struct {
  vs16 one, four, minus_two;
  vs32 left;
  vf32 y;
} Constants;

/* ek_peak_offset() of pairs, before its limits. For L1, only the division rounds, so the sums may
 * be integers. */
EK_INLINE vf32 peak_offsets(vs16 before, vs16 peak, vs16 after, const Constants *c, bool l2)
{
  if (l2) {
    const vf32 top = lengths(peak), rise = top - lengths(before), fall = top - lengths(after);
    return (rise - fall) / (2 * (rise + fall) + EK_TINY);
  }
  const vs16 a = vec_abs_s16(after), b = vec_abs_s16(before);
  const vs32 top = vec_madd(vec_abs_s16(peak), c->four);
  return to_floats(vec_madd(a - b, c->one)) /
         (to_floats(vec_add_pairs(top, a + b, c->minus_two)) + EK_TINY);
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

/* A vector of points on its way. */
typedef struct {
  vs32 x;
  vs32 peak, before, after; /* places, until fetch() puts the pairs there */
  Steps steps;
  vf32 offsets;
} Batch;

/* Plain loads and stores leave the vector units to the other steps. `volatile` keeps the compiler
 * from making a vector of them. */
EK_INLINE void fetch(vs32 *places, const int32_t *pairs)
{
  if (vec_try_gather(places, pairs))
    return;

  volatile int32_t *lanes = (int32_t *)places;
  UNROLLED
  for (int i = 0; i < LANES; i++)
    lanes[i] = pairs[lanes[i]];
}

EK_INLINE void store_points(EkEdgePoint *to, const Batch *batch, const Constants *c)
{
  const vf32 most = (vf32){0} + EK_MOST_OFFSET, offset = vec_clamp_f32(batch->offsets, -most, most);
  const vs32 gx = vec_madd((vs16)batch->peak, (vs16)((vs32){0} + 1)), gy = batch->peak >> 16;

  vec_store_quads(to, to_floats(batch->x + c->left) + (0.5F + offset * to_floats(batch->steps.dx)),
                  c->y + (0.5F + (vf32)((vs32)offset & batch->steps.sloped)), to_floats(gx),
                  to_floats(gy));
}

/* Each turn of the loop takes six batches one step further. So no step waits for the one before,
 * and those that load run beside those that compute. An index below 0 wraps past `count`. */
EK_INLINE int locate_in(bool l2, EkEdgePoint *to, const EkPointRow *given)
{
  const EkPointRow row = *given;
  const int32_t *pairs = (const int32_t *)row.here;
  const int bytes = (int)ek_padded_pitch(row.width);
  const vs32 zero = {0}, pitch = zero + bytes / 4;
  const vs32 up = zero + (int)(row.above - row.here) / bytes;
  const vs32 down = zero + (int)(row.below - row.here) / bytes;
  const size_t count = list_columns(row.columns, row.edges, row.width);
  const Constants c = {vec_hold(vec_splat_s16(1)), vec_hold(vec_splat_s16(4)),
                       vec_hold(vec_splat_s16(-2)), vec_hold(zero + row.left),
                       vec_hold((vf32){0} + (float)row.y)};
  EkEdgePoint last[LANES];
  Batch batches[STEPS], *at[STEPS];

  vec_store(row.columns + count, zero);
  UNROLLED
  for (int step = 0; step < STEPS; step++)
    at[step] = &batches[step];

  for (size_t i = 0; i < count + (STEPS - 1) * LANES; i += LANES) {
    if (i < count) {
      at[0]->x = vec_widen_u16(row.columns + i);
      at[0]->peak = pair_places(at[0]->x, zero, pitch);
      UNROLLED
      for (size_t k = 0; k < LANES; k += EK_ALIGN / sizeof *to)
        ek_prefetch((uintptr_t)to + (i + k + AHEAD) * sizeof *to);
    }
    if (i - LANES < count)
      fetch(&at[1]->peak, pairs);
    if (i - 2 * LANES < count) {
      const Steps steps = at[2]->steps = steps_of(at[2]->peak);
      at[2]->before = pair_places(at[2]->x - steps.dx, steps.sloped & up, pitch);
      at[2]->after = pair_places(at[2]->x + steps.dx, steps.sloped & down, pitch);
    }
    if (i - 3 * LANES < count) {
      fetch(&at[3]->before, pairs);
      fetch(&at[3]->after, pairs);
    }
    if (i - 4 * LANES < count)
      at[4]->offsets =
          peak_offsets((vs16)at[4]->before, (vs16)at[4]->peak, (vs16)at[4]->after, &c, l2);
    if (i - 5 * LANES < count)
      store_points(i - 4 * LANES <= row.room ? to + (i - 5 * LANES) : last, at[5], &c);

    Batch *done = at[STEPS - 1];
    UNROLLED
    for (int step = STEPS - 1; step > 0; step--)
      at[step] = at[step - 1];
    at[0] = done;
  }
  if (ek_round_up(count, LANES) > row.room)
    memcpy(to + count - count % LANES, last, count % LANES * sizeof *to);
  return (int)count;
}

static int locate(EkEdgePoint *to, const EkPointRow *row)
{
  return row->l2 ? locate_in(true, to, row) : locate_in(false, to, row);
}

void VEC_SYMBOL(ek_point_rows)(EkPointRows *rows)
{
  rows->locate = locate;
}
