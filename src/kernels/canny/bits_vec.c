/* Rows of a bit per pixel: making them, tracing them and painting them. */
#include "loops.h"
#include "simd/vec.h"

enum {
  WORDS = VEC_SIZE / 8,
  PAINT_AHEAD = 2048, /* bytes; the hardware fetches too late for stores that follow so quickly */
};

static void pack(uint64_t *candidates, uint64_t *edges, const uint8_t *map, int width)
{
  for (ptrdiff_t x = 0; x < width; x += VEC_SIZE) {
    const vu8 levels =
        x + VEC_SIZE <= width ? vec_load(map + x) : vec_load_partial(map + x, width - x);
    vec_store_bits((uint8_t *)candidates + x / 8,
                   vec_bits(vec_mask((levels == EK_MAYBE) | (levels == EK_EDGE))));
    vec_store_bits((uint8_t *)edges + x / 8, vec_bits(vec_mask(levels == EK_EDGE)));
  }
}

EK_INLINE vu64 load_words(const uint64_t *from)
{
  return (vu64)vec_load(from);
}

/* The set pixels of some words and their neighbours on either side, given the words beside them. */
EK_INLINE vu64 widened(vu64 before, vu64 words, vu64 after)
{
  return words | (words + words) | words >> 1 | before >> 63 | after << 63;
}

/* As ek_fill_runs(), but downward by 3 pixels at most: the flood is cheaper for longer runs. */
static void sweep(uint64_t *edges, const uint64_t *candidates, const uint64_t *neighbour, int words)
{
  for (ptrdiff_t i = 0; i < words; i += WORDS) {
    const vu64 near = widened(load_words(neighbour + i - 1), load_words(neighbour + i),
                              load_words(neighbour + i + 1));
    vu64 run = load_words(candidates + i), seeds = load_words(edges + i) | (near & run);
    seeds |= ((run + seeds) ^ run) & run;
    for (int shift = 1; shift < 4; shift *= 2) {
      seeds |= run & seeds >> shift;
      run &= run >> shift;
    }
    vec_store(edges + i, seeds);
  }
}

static int find_seeds(uint64_t *restrict seeds, uint16_t *restrict list, const uint64_t *candidates,
                      const uint64_t *const edges[3], int words)
{
  const uint64_t *above = edges[0], *here = edges[1], *below = edges[2];
  int count = 0;

  for (int first = 0; first < words; first += 64) {
    uint64_t seeded = 0;
    for (ptrdiff_t i = first; i < ek_min(words, first + 64); i += WORDS) {
      vu64 columns[3];
      for (int k = -1; k <= 1; k++)
        columns[k + 1] =
            load_words(above + i + k) | load_words(here + i + k) | load_words(below + i + k);
      const vu64 found = load_words(candidates + i) & ~load_words(here + i) &
                         widened(columns[0], columns[1], columns[2]);
      vec_store(seeds + i, found);
      seeded |= (uint64_t)(vec_zero_words(found) ^ ((1U << WORDS) - 1)) << (i - first);
    }
    for (; seeded; seeded &= seeded - 1)
      list[count++] = (uint16_t)(first + __builtin_ctzll(seeded));
  }
  return count;
}

/* One vector's share of an EkPaint. */
typedef struct {
  vu8 index, bits, on, keep_on, off, keep_off;
} Stroke;

/* For each byte of a stroke, the byte of bits that covers it. Four pixels may share a byte of
 * chroma, so a period has up to half a block of bits. */
EK_INLINE vu8 covering_bits(const Stroke *stroke, const uint8_t *bits, size_t advance)
{
  return VEC_BLOCK_SIZE / 2 <= 16 ? vec_lookup(vec_load_table(bits), stroke->index)
                                  : vec_permute(vec_load_partial(bits, advance), stroke->index);
}

EK_INLINE vu8 stroke_apply(const Stroke *stroke, const uint8_t *bits, size_t advance, vu8 source)
{
  const VecMask clear = vec_equal_u8(covering_bits(stroke, bits, advance) & stroke->bits, (vu8){0});
  return vec_select_u8(clear, stroke->off | (source & stroke->keep_off),
                       stroke->on | (source & stroke->keep_on));
}

/* Each vector of the period makes its own pass over the row, so that its stroke stays in registers.
 */
EK_INLINE void paint_over(bool sourced, uint8_t *to, const uint8_t *source, const uint8_t *row,
                          const EkPaint *paint, int size)
{
  const ptrdiff_t period = paint->period, advance = paint->advance;

  for (ptrdiff_t i = 0; i < period; i += VEC_SIZE) {
    const Stroke stroke = {vec_load(paint->index + i), vec_load(paint->bits + i),
                           vec_load(paint->on + i),    vec_load(paint->keep_on + i),
                           vec_load(paint->off + i),   vec_load(paint->keep_off + i)};
    const uint8_t *bits = row;
    ptrdiff_t x = i;
    for (; x + VEC_SIZE <= size; x += period, bits += advance) {
      __builtin_prefetch(to + x + PAINT_AHEAD, 1);
      vec_store(to + x,
                stroke_apply(&stroke, bits, advance, sourced ? vec_load(source + x) : (vu8){0}));
    }
    if (x < size) {
      const vu8 rest = sourced ? vec_load_partial(source + x, size - x) : (vu8){0};
      vec_store_partial(to + x, stroke_apply(&stroke, bits, advance, rest), size - x);
    }
  }
}

static void paint_row(uint8_t *to, const uint8_t *source, const uint64_t *bits,
                      const EkPaint *paint, int size)
{
  if (source)
    paint_over(true, to, source, (const uint8_t *)bits, paint, size);
  else
    paint_over(false, to, NULL, (const uint8_t *)bits, paint, size);
}

void VEC_SYMBOL(ek_bit_rows)(EkBitRows *rows)
{
  rows->pack = pack;
  rows->sweep = sweep;
  rows->find_seeds = find_seeds;
  rows->paint = paint_row;
  use_loops(rows);
}
