/* The CPU filters a plane in upright strips, narrow enough for a method's state to stay in cache.
 * A strip hides the format and the border: methods read and write plain rows of interleaved
 * samples in the host's byte order. */
#pragma once

#include "filter.h"
#include "rows.h"

enum {
  EK_MAX_PIXEL_SIZE = 8,
  EK_MAX_RIM_SIZE = EK_MAX_MASK_SIDE / 2 * EK_MAX_PIXEL_SIZE,
  EK_STRIP_LEAD = 256, /* bytes before a padded row's first pixel: the rim, rounded up to align */
};

/* Samples that are filtered together: a plane, or the luma or the chroma of packed 4:2:2. */
typedef struct EkRankView {
  EkPlane dst, src;
  int width, height;
  int sample_size, pixel_size;
  bool swapped;
  bool woven; /* it has only every other byte of a row, starting at `first_byte` */
  int first_byte;
  EkBorderMode border_mode;
  uint8_t border_pixel[EK_MAX_PIXEL_SIZE];
} EkRankView;

/* Where byte `index` of a plain row lies in a row of the image. */
static inline int ek_view_stored_at(const EkRankView *view, int index)
{
  return view->woven ? view->first_byte + 2 * index : index ^ view->swapped;
}

typedef struct EkStrip {
  const EkRankView *view;
  const EkWindow *window;
  const EkRankRows *kernels;
  int x, width, top, bottom;

  /* ek_strip_open() sets the rest. */
  size_t size;                         /* of a row as the kernels see it: at least a vector */
  int before, after;                   /* bytes of a padded row that lie outside the view */
  int rim_sources[2][EK_MAX_RIM_SIZE]; /* where in a source row each of them comes from */
  uint8_t *constant_row;               /* a padded row in the border's colour */
  uint8_t *spare_rows;                 /* for results that cannot go straight to dst */
} EkStrip;

/* The distance between rows that hold a strip and its rims, with room for a last whole vector. */
size_t ek_strip_pitch(const EkStrip *strip);

size_t ek_strip_scratch_size(const EkStrip *strip);
void ek_strip_open(EkStrip *strip, uint8_t *scratch);

/* Fills a padded row, which starts at the left rim. Any y will do. */
void ek_strip_read(const EkStrip *strip, uint8_t *padded, int y);

/* Where to put row y of the result before ek_strip_commit(). Up to EK_MAX_STEP_ROWS rows may be
 * under way at once. Those outside the strip are dropped. */
uint8_t *ek_strip_target(const EkStrip *strip, int y);
void ek_strip_commit(const EkStrip *strip, int y);

/* The last `depth` rows of some stage. */
typedef struct EkRing {
  uint8_t *rows;
  size_t pitch;
  int depth, newest;
} EkRing;

static inline uint8_t *ek_ring_row(const EkRing *ring, int age)
{
  const int slot = ring->newest - age;
  return ring->rows + (slot < 0 ? slot + ring->depth : slot) * ring->pitch;
}

/* Drops the oldest row, and returns the place of a new one. */
static inline uint8_t *ek_ring_push(EkRing *ring)
{
  ring->newest = ring->newest + 1 == ring->depth ? 0 : ring->newest + 1;
  return ek_ring_row(ring, 0);
}

/* A ring of padded rows, placed so that the pixels between the rims are aligned. */
size_t ek_strip_ring_size(const EkStrip *strip, int depth);
EkRing ek_strip_ring(const EkStrip *strip, uint8_t *memory, int depth);
