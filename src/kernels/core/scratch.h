/* Scratch memory, and how it is cut up.
 *
 * The code that lays out a work area runs twice: first with a carver that has no block, to learn
 * the size, and then for real. So a layout is written once, and its size cannot disagree with it.
 */
#pragma once

#include "context.h"

/* `count` times `size` bytes: EK_ALIGN-aligned, with any contents, valid until the block is asked
 * for again. NULL, with the error recorded, when there is no memory. */
void *ek_block_reserve(EkContext *context, EkBlock *block, size_t count, size_t size);

static inline void *ek_scratch(EkContext *context, EkScratchArea area, size_t count, size_t size)
{
  return ek_block_reserve(context, &context->scratch[area], count, size);
}

/* Fetches a line into the cache. Nothing is read, so any address will do. */
EK_INLINE void ek_prefetch(uintptr_t address)
{
  __builtin_prefetch((const void *)address, 0, 2);
}

typedef struct EkCarver {
  uint8_t *block;
  size_t used;
} EkCarver;

static inline bool ek_is_measuring(const EkCarver *carver)
{
  return !carver->block;
}

/* Turns a carver that has measured what all bands share into one that carves it. */
static inline EkStatus ek_frame_reserve(EkContext *context, EkCarver *carver)
{
  *carver = (EkCarver){ek_scratch(context, EK_SCRATCH_FRAME, 1, carver->used), 0};
  return carver->block ? EK_OK : EK_ERROR_MEMORY;
}

/* Aligned, or NULL while measuring. */
static inline void *ek_carve(EkCarver *carver, size_t size)
{
  const size_t start = carver->used;
  carver->used += ek_round_up(size, EK_ALIGN);
  return carver->block ? carver->block + start : NULL;
}

/* A "padded" row is aligned, and has EK_ROW_MARGIN bytes to spare before it and after its size
 * rounded up to that. Kernels may read and write all of it, so they need no code for a row's end.
 */
enum {
  EK_ROW_MARGIN = EK_ALIGN
};

/* From one padded row to the next: an odd number of cache lines, since rows that lie a power of two
 * apart, as those of 1080p would, evict each other. */
static inline ptrdiff_t ek_padded_pitch(size_t size)
{
  return ((ptrdiff_t)ek_round_up(size, EK_ROW_MARGIN) + EK_ROW_MARGIN + EK_ROW_MARGIN) | EK_ALIGN;
}

/* The first of `count` padded rows, which may also serve as one row of wider values. */
static inline void *ek_carve_rows(EkCarver *carver, int count, size_t size)
{
  uint8_t *rows = ek_carve(carver, (size_t)count * ek_padded_pitch(size));
  return rows ? rows + EK_ROW_MARGIN : NULL;
}
