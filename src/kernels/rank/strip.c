#include "strip.h"

#include <string.h>

enum {
  PIECE = EK_MAX_VECTOR_SIZE,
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
    sources[i] = ek_view_stored_at(view, x * view->pixel_size + i % view->pixel_size);
  }
}

void ek_strip_open(EkStrip *strip, EkCarver *carver)
{
  const EkRankView *view = strip->view;
  const int radius = strip->window->radius_x;

  strip->size = ek_max((int)picture_size(strip), EK_MAX_VECTOR_SIZE);
  strip->before = ek_max(0, radius - strip->x) * view->pixel_size;
  strip->after = ek_max(0, strip->x + strip->width + radius - view->width) * view->pixel_size;
  strip->constant_row = ek_strip_carve_ring(strip, carver, 1).rows;
  strip->spare_rows = ek_strip_carve_ring(strip, carver, strip->rows_under_way);
  if (ek_is_measuring(carver))
    return;

  strip->dst = (EkPlane){ek_row(&view->dst, 0) + (strip->x * view->pixel_size << view->woven),
                         view->dst.stride};
  strip->straight = ek_view_is_plain(view) && strip->size == picture_size(strip);

  if (view->border_mode == EK_BORDER_CONSTANT) {
    for (int x = 0; x < strip->width + 2 * radius; x++)
      memcpy(strip->constant_row + x * view->pixel_size, view->border_pixel, view->pixel_size);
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
static int pair_shift(const EkRankView *view)
{
  return 8 * (view->first_byte ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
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

void ek_strip_read(const EkStrip *strip, uint8_t *padded, int y)
{
  const EkRankView *view = strip->view;
  const size_t padded_size = picture_size(strip) + 2 * ek_strip_rim_size(strip);
  const int source_y = ek_border_index(y, view->height, view->border_mode);
  if (source_y < 0) {
    memcpy(padded, strip->constant_row, padded_size);
    return;
  }

  const uint8_t *row = ek_row(&view->src, source_y);
  const size_t start =
      (size_t)strip->x * view->pixel_size + strip->before - ek_strip_rim_size(strip);
  const size_t size = padded_size - strip->before - strip->after;
  uint8_t *inside = padded + strip->before;

  read_rim(strip, padded, row, 0);
  if (view->woven)
    unweave(inside, row + 2 * start, size, pair_shift(view));
  else if (view->swapped)
    copy_swapped(inside, row + start, size);
  else
    memcpy(inside, row + start, size);
  read_rim(strip, inside + size, row, 1);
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
  const int source_y = ek_border_index(y, view->height, view->border_mode);
  if (source_y < 0) {
    ek_strip_read(strip, padded, y);
    return padded + rim;
  }

  const uint8_t *row = ek_row(&view->src, source_y);
  const uint8_t *pixels = row + (size_t)strip->x * view->pixel_size;
  if (source_y + PREFETCH_ROWS < view->height) {
    const uint8_t *later = pixels + PREFETCH_ROWS * view->src.stride;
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

void ek_strip_write(const EkStrip *strip, int y)
{
  const uint8_t *result = ek_strip_target(strip, y);
  uint8_t *row = ek_row(&strip->dst, y);
  if (strip->view->woven)
    weave(row, result, picture_size(strip), pair_shift(strip->view));
  else if (strip->view->swapped)
    copy_swapped(row, result, picture_size(strip));
  else
    memcpy(row, result, picture_size(strip));
}
