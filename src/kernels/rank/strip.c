#include "strip.h"

#include <string.h>

enum {
  PIECE = EK_MIN_BLOCK_SIZE,
  PREFETCH_ROWS = 4
};

static size_t picture_size(const EkStrip *strip)
{
  return (size_t)strip->width * strip->view->pixel_size;
}

static void find_rim_sources(const EkRankView *view, int *sources, int first_x, int size)
{
  for (int i = 0; i < size; i++) {
    const int x = ek_border_index(first_x + i / view->pixel_size, view->width, view->border_mode);
    sources[i] = ek_stored_at(&view->src, x * view->pixel_size + i % view->pixel_size);
  }
}

void ek_strip_open(EkStrip *strip, EkCarver *carver)
{
  const EkRankView *view = strip->view;
  const int radius = strip->window->radius_x;

  strip->size = ek_max((int)picture_size(strip), strip->block_size);
  strip->before = ek_max(0, radius - strip->x) * view->pixel_size;
  strip->after = ek_max(0, strip->x + strip->width + radius - view->width) * view->pixel_size;
  strip->constant_row = ek_strip_carve_ring(strip, carver, 1).rows;
  strip->spare_rows = ek_strip_carve_ring(strip, carver, strip->rows_under_way);
  strip->plain_row = ek_strip_carve_ring(strip, carver, 1).rows;
  if (ek_is_measuring(carver))
    return;

  strip->dst_offset = (size_t)strip->x * view->pixel_size << view->dst.woven;
  strip->straight = ek_store_is_plain(&view->dst) && strip->size == picture_size(strip);
  strip->finished =
      strip->straight && view->holes.invalid < 0 && !view->difference && !view->threshold;

  if (view->border_mode == EK_BORDER_CONSTANT) {
    const int size = (strip->width + 2 * radius) * view->pixel_size;
    memcpy(strip->constant_row, view->border_pixel, view->pixel_size);
    for (int done = view->pixel_size; done < size; done *= 2)
      memcpy(strip->constant_row + done, strip->constant_row, ek_min(done, size - done));
  } else {
    find_rim_sources(view, strip->rim_sources[0], strip->x - radius, strip->before);
    find_rim_sources(view, strip->rim_sources[1], view->width, strip->after);
  }
}

EK_INLINE void read_rim(const EkStrip *strip, uint8_t *restrict rim, const uint8_t *row, int side)
{
  const int size = side ? strip->after : strip->before;
  if (strip->view->border_mode == EK_BORDER_CONSTANT)
    memcpy(rim, strip->constant_row, size);
  else
    for (int i = 0; i < size; i++)
      rim[i] = row[strip->rim_sources[side][i]];
}

static void copy_swapped(uint8_t *restrict dst, const uint8_t *src, size_t size)
{
  for (size_t i = 0; i < size; i += 2) {
    uint16_t sample;
    memcpy(&sample, src + i, 2);
    sample = (uint16_t)(sample << 8 | sample >> 8);
    memcpy(dst + i, &sample, 2);
  }
}

/* Woven bytes are moved in pairs, which compilers turn into vector code. This is the place of the
 * view's byte within its pair. */
static int pair_shift(const EkStore *store)
{
  return 8 * (store->first_byte ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
}

static void unweave(uint8_t *restrict dst, const uint8_t *pairs, size_t size, int shift)
{
  for (size_t i = 0; i < size; i++) {
    uint16_t pair;
    memcpy(&pair, pairs + 2 * i, 2);
    dst[i] = (uint8_t)(shift ? pair >> 8 : pair);
  }
}

static void weave(uint8_t *restrict pairs, const uint8_t *src, size_t size, int shift)
{
  for (size_t i = 0; i < size; i++) {
    uint16_t pair;
    memcpy(&pair, pairs + 2 * i, 2);
    pair = (uint16_t)(shift ? (pair & 0x00ff) | src[i] << 8 : (pair & 0xff00) | src[i]);
    memcpy(pairs + 2 * i, &pair, 2);
  }
}

/* `start` and `size` are in bytes of a plain row. */
static void read_plain(uint8_t *to, const EkStore *store, const uint8_t *row, size_t start,
                       size_t size)
{
  if (store->woven)
    unweave(to, row + 2 * start, size, pair_shift(store));
  else if (store->swapped)
    copy_swapped(to, row + start, size);
  else
    memcpy(to, row + start, size);
}

/* NULL in a constant border. */
EK_INLINE const uint8_t *source_row(const EkRankView *view, int y)
{
  if (view->has_outer_rows)
    return ek_store_row(&view->src, y);
  y = ek_border_index(y, view->height, view->border_mode);
  return y < 0 ? NULL : ek_store_row(&view->src, y);
}

void ek_strip_read(const EkStrip *strip, uint8_t *padded, int y)
{
  const EkRankView *view = strip->view;
  const size_t rim = ek_strip_rim_size(strip), padded_size = picture_size(strip) + 2 * rim;
  const size_t size = padded_size - strip->before - strip->after;
  const uint8_t *row = source_row(view, y);

  if (row) {
    read_rim(strip, padded, row, 0);
    read_plain(padded + strip->before, &view->src, row,
               (size_t)strip->x * view->pixel_size + strip->before - rim, size);
    read_rim(strip, padded + strip->before + size, row, 1);
  } else {
    memcpy(padded, strip->constant_row, padded_size);
  }
  if (view->holes.invalid >= 0)
    strip->kernels->encode_holes(padded, view->holes, strip->size + 2 * rim);
}

/* Quicker than memcpy() for a few pieces. The last overlaps the one before. */
EK_INLINE void copy_pieces(uint8_t *dst, const uint8_t *src, size_t size)
{
  for (size_t i = 0; i + PIECE < size; i += PIECE)
    memcpy(dst + i, src + i, PIECE);
  memcpy(dst + size - PIECE, src + size - PIECE, PIECE);
}

const uint8_t *ek_strip_read_ends(const EkStrip *strip, uint8_t *padded, int y, size_t head,
                                  size_t tail)
{
  const EkRankView *view = strip->view;
  const size_t rim = ek_strip_rim_size(strip), last = strip->size - tail;
  const uint8_t *row = source_row(view, y);
  if (!row) {
    ek_strip_read(strip, padded, y);
    return padded + rim;
  }

  const uint8_t *pixels = row + (size_t)strip->x * view->pixel_size;
  if (y >= 0 && y + PREFETCH_ROWS < view->height && view->src.row_mask < 0) {
    const uint8_t *later = pixels + PREFETCH_ROWS * view->src.plane.stride;
    __builtin_prefetch(later);
    __builtin_prefetch(later + head + rim);
    __builtin_prefetch(later + last - rim);
    __builtin_prefetch(later + strip->size - 1);
  }

  read_rim(strip, padded, row, 0);
  copy_pieces(padded + strip->before, pixels + strip->before - rim, head + 2 * rim - strip->before);
  copy_pieces(padded + last, pixels + last - rim, tail + 2 * rim - strip->after);
  read_rim(strip, padded + strip->size + 2 * rim - strip->after, row, 1);
  return pixels;
}

/* The strip's part of a row, as kernels can read it. */
static const uint8_t *row_beside(const EkStrip *strip, const EkStore *store, int y)
{
  const size_t start = (size_t)strip->x * strip->view->pixel_size;

  if (ek_store_is_plain(store) && strip->size == picture_size(strip))
    return ek_store_row(store, y) + start;
  read_plain(strip->plain_row, store, ek_store_row(store, y), start, picture_size(strip));
  return strip->plain_row;
}

void ek_strip_write(const EkStrip *strip, int y)
{
  const EkRankView *view = strip->view;
  const EkRankRows *kernels = strip->kernels;
  const int invalid = view->holes.invalid;
  uint8_t *result = ek_strip_target(strip, y),
          *row = ek_store_row(&view->dst, y) + strip->dst_offset;

  if (invalid >= 0)
    kernels->decode_holes(result, view->holes, strip->size);
  if (view->difference)
    kernels->subtract(result, row_beside(strip, &view->other, y),
                      view->difference == EK_DIFFERENCE_FROM_SOURCE, view->levels, invalid,
                      strip->size);
  if (view->threshold)
    kernels->keep_close(result, row_beside(strip, &view->original, y), view->threshold, invalid,
                        strip->size);

  if (view->dst.woven)
    weave(row, result, picture_size(strip), pair_shift(&view->dst));
  else if (view->dst.swapped)
    copy_swapped(row, result, picture_size(strip));
  else if (!strip->straight)
    memcpy(row, result, picture_size(strip));
}
