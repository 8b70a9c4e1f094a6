/* A row's images, on the card and on the host. */
#pragma once

#include "bench.h"
#include "gpu.h"

/* A set is a call's sources and then its destination. The card has equal sets one after another:
 * going round them all keeps the frames out of its cache, and staying with the first keeps them in.
 */
typedef struct {
  Row row;
  EkImage source, dst; /* their planes are offsets in a set */
  size_t source_size, dst_offset, set_size;
  size_t moved; /* bytes of rows that a call reads and writes */
  int n_sets;
  CUdeviceptr device;
  CUstream stream;
  uint8_t *expected, *found; /* a set on the host each: for the CPU's result, and for the card's */
} Frames;

/* The sets take at least `room` bytes of rows. */
Frames frames_new(Row row, size_t room, CUstream stream);
void frames_free(Frames *frames);

static inline CUdeviceptr frames_set(const Frames *frames, int set)
{
  return frames->device + set * frames->set_size;
}

/* Describes the set at `address`. */
void frames_describe(Call *call, const Frames *frames, uintptr_t address, EkMemory memory);

/* Fills the first set's destination with a byte that shows what a call did not write. */
void frames_spoil_dst(const Frames *frames);

/* These wait for the card, and compare the first set's destination with `expected`'s. Likeness is
 * the least correlation of a plane's samples: 1 for equal ones, and 0 for a blank. */
bool frames_are_equal(const Frames *frames);
double frames_likeness(const Frames *frames);
