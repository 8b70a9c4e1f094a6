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

/* Where a view's samples lie: in an image, or in a ring of its last few rows. */
typedef struct EkStore {
  EkPlane plane;
  int row_mask; /* all ones for an image */
  bool swapped;
  bool woven; /* it has only every other byte of a row, starting at `first_byte` */
  int first_byte;
} EkStore;

static inline bool ek_store_is_plain(const EkStore *store)
{
  return !store->woven && !store->swapped;
}

/* Where byte `index` of a plain row lies in a row of the store. */
static inline int ek_stored_at(const EkStore *store, int index)
{
  return store->woven ? store->first_byte + 2 * index : index ^ store->swapped;
}

static inline uint8_t *ek_store_row(const EkStore *store, int y)
{
  return ek_row(&store->plane, y & store->row_mask);
}

/* Samples that are filtered together: a plane, or the luma or the chroma of packed 4:2:2. */
typedef struct EkRankView {
  EkStore dst, src;
  int width, height;
  int sample_size, pixel_size;
  EkBorderMode border_mode;
  uint8_t border_pixel[EK_MAX_PIXEL_SIZE];
  bool has_outer_rows; /* src has those of the border too */

  /* What is done to each row of results, in this order. */
  EkHoles holes;
  EkDifference difference;
  EkStore other; /* of the difference */
  EkLevels levels;
  int threshold;
  EkStore original; /* that the threshold keeps */
} EkRankView;

/* Whether kernels can read src where it lies. */
static inline bool ek_view_is_plain(const EkRankView *view)
{
  return ek_store_is_plain(&view->src) && view->holes.invalid < 0;
}

typedef struct EkStrip {
  const EkRankView *view;
  const EkWindow *window;
  const EkRankRows *kernels;
  int block_size;        /* of their instruction set */
  const uint16_t *ranks; /* by the number of valid cells, if the window has holes */
  int x, width, top, bottom;
  int rows_under_way; /* a power of two */

  /* ek_strip_open() sets the rest. */
  size_t size;                         /* of a row as the kernels see it: at least a block */
  int before, after;                   /* bytes of a padded row that lie outside the view */
  int rim_sources[2][EK_MAX_RIM_SIZE]; /* where in a source row each of them comes from */
  uint8_t *constant_row;               /* a padded row in the border's colour */
  EkRing spare_rows;                   /* for results that do not go straight to dst */
  uint8_t *plain_row;                  /* for one of `other` or `original` */
  size_t dst_offset;                   /* of the strip's left edge */
  bool straight;                       /* results can go straight to dst */
  bool finished;                       /* and need nothing more */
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
    return ek_store_row(&strip->view->dst, y) + strip->dst_offset;
  return strip->spare_rows.rows + (y & (strip->rows_under_way - 1)) * strip->spare_rows.pitch;
}

static inline void ek_strip_commit(const EkStrip *strip, int y)
{
  if (!strip->finished && y >= strip->top && y < strip->bottom)
    ek_strip_write(strip, y);
}
