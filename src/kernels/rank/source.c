#include "source.h"

enum {
  LEAD = 256, /* bytes before the first pixel between the rims: the widest rim, aligned */
  MIN_BORROWED_SIZE = 10 * EK_MAX_VECTOR_SIZE,
};

enum {
  HEAD,
  MIDDLE,
  TAIL
};

size_t ek_source_size(const EkStrip *strip, int depth)
{
  return LEAD + depth * ek_strip_pitch(strip);
}

/* The middle span's windows lie within the image, with room for a kernel to read a vector on. It
 * starts where stores to dst are aligned, if its samples allow that. All three spans are whole
 * vectors, so the outer two may overlap it. */
static void choose_spans(EkSource *source, bool may_borrow)
{
  const EkStrip *strip = source->strip;
  const size_t vector = EK_MAX_VECTOR_SIZE, rim = ek_strip_rim_size(strip);
  source->n_spans = 1;
  source->spans[0] = (EkSpan){0, strip->size};
  if (!may_borrow || !ek_view_is_plain(strip->view) || strip->size < 2 * rim + MIN_BORROWED_SIZE)
    return;

  const size_t least = ek_max((int)rim, strip->view->sample_size);
  const size_t skew = -((uintptr_t)ek_strip_target(strip, strip->top) + least) % vector;
  const size_t start = least + skew - skew % strip->view->sample_size;
  const size_t size = (strip->size - start - rim - vector) / vector * vector;
  const size_t tail = ek_round_up(strip->size - start - size, vector);
  source->n_spans = EK_MAX_SPANS;
  source->spans[HEAD] = (EkSpan){0, ek_round_up(start, vector)};
  source->spans[MIDDLE] = (EkSpan){start, size};
  source->spans[TAIL] = (EkSpan){strip->size - tail, tail};
}

void ek_source_open(EkSource *source, const EkStrip *strip, uint8_t *memory, int depth,
                    bool may_borrow)
{
  source->strip = strip;
  source->ring = (EkRing){memory + LEAD - ek_strip_rim_size(strip), strip->pitch, depth, 0};
  choose_spans(source, may_borrow);
  for (int s = 0; s < source->n_spans; s++)
    for (int i = 0; i < 2 * depth; i++)
      source->starts[s][i] = source->ring.rows + i % depth * strip->pitch + source->spans[s].start;
}

void ek_source_push(EkSource *source, int y)
{
  uint8_t *padded = ek_ring_push(&source->ring);
  if (source->n_spans == 1) {
    ek_strip_read(source->strip, padded, y);
    return;
  }
  const uint8_t **borrowed = &source->starts[MIDDLE][source->ring.newest];
  borrowed[0] = borrowed[source->ring.depth] =
      ek_strip_read_ends(source->strip, padded, y, source->spans[HEAD].size,
                         source->spans[TAIL].size) +
      source->spans[MIDDLE].start - ek_strip_rim_size(source->strip);
}
