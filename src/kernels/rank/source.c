#include "source.h"

enum {
  MIN_BORROWED_BLOCKS = 10,
};

/* The middle stretch's windows lie within the image, with room for a kernel to read a block on. It
 * starts where stores to dst are aligned, if its samples allow that. All three stretches are whole
 * blocks, so the outer two may overlap it. */
static void choose_stretches(EkSource *source, bool may_borrow)
{
  const EkStrip *strip = source->strip;
  const size_t block = strip->block_size, rim = ek_strip_rim_size(strip);
  source->n_stretches = 1;
  source->stretches[0] = (EkStretch){0, strip->size};
  if (!may_borrow || !ek_view_is_plain(strip->view) ||
      strip->size < 2 * rim + MIN_BORROWED_BLOCKS * block)
    return;

  const size_t least = ek_max((int)rim, strip->view->sample_size);
  const size_t skew = -((uintptr_t)ek_strip_target(strip, strip->top) + least) % block;
  const size_t start = least + skew - skew % strip->view->sample_size;
  const size_t size = (strip->size - start - rim - block) / block * block;
  const size_t tail = ek_round_up(strip->size - start - size, block);
  source->n_stretches = EK_MAX_STRETCHES;
  source->stretches[EK_STRETCH_HEAD] = (EkStretch){0, ek_round_up(start, block)};
  source->stretches[EK_STRETCH_MIDDLE] = (EkStretch){start, size};
  source->stretches[EK_STRETCH_TAIL] = (EkStretch){strip->size - tail, tail};
}

void ek_source_open(EkSource *source, const EkStrip *strip, EkCarver *carver, int depth,
                    bool may_borrow)
{
  source->strip = strip;
  source->ring = ek_strip_carve_ring(strip, carver, depth);
  if (ek_is_measuring(carver))
    return;

  source->ring.rows -= ek_strip_rim_size(strip) % EK_ROW_MARGIN; /* aligns the first pixel */
  choose_stretches(source, may_borrow);
  for (int s = 0; s < source->n_stretches; s++)
    for (int i = 0; i < depth; i++)
      source->starts[s][i] = source->starts[s][depth + i] =
          source->ring.rows + i * source->ring.pitch + source->stretches[s].start;
}

void ek_source_push(EkSource *source, int y)
{
  uint8_t *padded = ek_ring_push(&source->ring);
  if (source->n_stretches == 1) {
    ek_strip_read(source->strip, padded, y);
    return;
  }
  const uint8_t **borrowed = &source->starts[EK_STRETCH_MIDDLE][source->ring.newest];
  borrowed[0] = borrowed[source->ring.depth] =
      ek_strip_read_ends(source->strip, padded, y, source->stretches[EK_STRETCH_HEAD].size,
                         source->stretches[EK_STRETCH_TAIL].size) +
      source->stretches[EK_STRETCH_MIDDLE].start - ek_strip_rim_size(source->strip);
}
