/* The CPU filters a plane in upright strips, narrow enough for a method's state to stay in cache.
 * A strip hides the format and the border: methods read and write plain rows of interleaved
 * samples in the host's byte order. */
#pragma once

#include "core/ring.h"
#include "job.h"
#include "rows.h"

enum {
  EK_MAX_PIXEL_SIZE = 8,
  EK_MAX_RIM_SIZE = EK_MAX_MASK_SIDE / 2 * EK_MAX_PIXEL_SIZE,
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

static inline bool ek_view_is_plain(const EkRankView *view)
{
  return !view->woven && !view->swapped;
}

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
  int rows_under_way; /* a power of two */

  /* ek_strip_open() sets the rest. */
  size_t size;                         /* of a row as the kernels see it: at least a vector */
  int before, after;                   /* bytes of a padded row that lie outside the view */
  int rim_sources[2][EK_MAX_RIM_SIZE]; /* where in a source row each of them comes from */
  uint8_t *constant_row;               /* a padded row in the border's colour */
  EkRing spare_rows;                   /* for results that do not go straight to dst */
  EkPlane dst;                         /* from the strip's left edge on */
  bool straight;                       /* results can go straight to dst */
} EkStrip;

static inline size_t ek_strip_rim_size(const EkStrip *strip)
{
  return (size_t)strip->window->radius_x * strip->view->pixel_size;
}

/* Rows that hold the strip and its rims. */
static inline EkRing ek_strip_carve_ring(const EkStrip *strip, EkCarver *carver, int depth)
{
  return ek_carve_ring(carver, depth, strip->size + 2 * ek_strip_rim_size(strip));
}

void ek_strip_open(EkStrip *strip, EkCarver *carver);

/* Fills a padded row, which starts at the left rim. Any y will do. */
void ek_strip_read(const EkStrip *strip, uint8_t *padded, int y);

/* The same for a plain view, but only what the first `head` and the last `tail` bytes of the result
 * need. Returns the strip's first pixel in the image's row, or in a row of the border's colour. */
const uint8_t *ek_strip_read_ends(const EkStrip *strip, uint8_t *padded, int y, size_t head,
                                  size_t tail);

/* For ek_strip_commit(). */
void ek_strip_write(const EkStrip *strip, int y);

/* Where to put row y of the result before ek_strip_commit(). Rows outside the strip are dropped. */
static inline uint8_t *ek_strip_target(const EkStrip *strip, int y)
{
  if (strip->straight && y >= strip->top && y < strip->bottom)
    return ek_row(&strip->dst, y);
  return strip->spare_rows.rows + (y & (strip->rows_under_way - 1)) * strip->spare_rows.pitch;
}

static inline void ek_strip_commit(const EkStrip *strip, int y)
{
  if (!strip->straight && y >= strip->top && y < strip->bottom)
    ek_strip_write(strip, y);
}
