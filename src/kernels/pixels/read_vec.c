/* From a source's rows to rows of 8-bit inputs. */
#include "squares_vec.h"

enum {
  /* Where vectors have more than two parts, gathering each part's window costs more than a
   * permutation. */
  WIDEST_WINDOW = VEC_SIZE == EK_WIDE_WINDOW ? EK_WIDE_WINDOW : EK_NARROW_WINDOW,
  NARROW_BLOCK = EK_PICK_BLOCK(EK_NARROW_WINDOW),
};

/* One step's bytes for the vector that starts with part `first` of a run of narrow blocks. A block
 * has two parts, and its steps lie `n_steps` after those of the block before. */
EK_INLINE vu8 narrow_step(const uint8_t *row, const uint8_t *places, const int32_t *windows,
                          int n_steps, int first)
{
  const uint8_t *own_windows[VEC_PARTS], *own_places[VEC_PARTS];
  UNROLLED
  for (int i = 0; i < VEC_PARTS; i++) {
    const ptrdiff_t piece = (first + i) / 2 * 2 * n_steps + (first + i) % 2;
    own_windows[i] = row + windows[piece];
    own_places[i] = places + piece * EK_NARROW_WINDOW;
  }
  return vec_lookup_or_zero(vec_load_parts(own_windows), VEC_SIZE <= NARROW_BLOCK
                                                             ? vec_load(own_places[0])
                                                             : vec_load_parts(own_places));
}

EK_INLINE void pick_narrow(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks,
                           int n_steps)
{
  const uint8_t *places = picks->places;
  const int32_t *windows = picks->windows;

  for (const uint8_t *end = out + picks->count; out < end; out += VEC_BLOCK_SIZE) {
    UNROLLED
    for (int v = 0; v < VEC_BLOCK_SIZE / VEC_SIZE; v++) {
      vu8 picked = {0};
      for (ptrdiff_t i = 0; i < n_steps; i++)
        picked |=
            narrow_step(row, places + i * NARROW_BLOCK, windows + 2 * i, n_steps, v * VEC_PARTS);
      vec_store(out + v * VEC_SIZE, picked);
    }
    if (ahead)
      ek_prefetch((uintptr_t)row + ahead + windows[0]);
    if (ahead && n_steps > 2)
      ek_prefetch((uintptr_t)row + ahead + windows[1]);
    places += VEC_BLOCK_SIZE * n_steps;
    windows += VEC_BLOCK_SIZE / EK_NARROW_WINDOW * n_steps;
  }
}

/* What the first step gives for nothing, a later one replaces. */
EK_INLINE void pick_wide(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks,
                         int n_steps)
{
  const uint8_t *places = picks->places;
  const int32_t *windows = picks->windows;

  for (const uint8_t *end = out + picks->count; out < end; out += VEC_SIZE) {
    vu8 picked = {0};
    for (int i = 0; i < n_steps; i++, places += VEC_SIZE, windows++) {
      const vu8 indices = vec_hold(vec_load(places));
      const vu8 step = vec_permute(vec_load(row + *windows), indices);

      picked = i ? vec_select_u8(vec_at_least_u8((vu8){0} + (VEC_SIZE - 1), indices), step, picked)
                 : step;
      if (ahead)
        ek_prefetch((uintptr_t)row + ahead + *windows);
    }
    vec_store(out, picked);
  }
}

EK_INLINE void pick_by(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks,
                       int n_steps)
{
  if (WIDEST_WINDOW == (int)EK_WIDE_WINDOW)
    pick_wide(out, row, ahead, picks, n_steps);
  else
    pick_narrow(out, row, ahead, picks, n_steps);
}

static void pick(uint8_t *out, const uint8_t *row, ptrdiff_t ahead, const EkPicks *picks)
{
  if (!picks->window)
    ek_pick_bytes(out, row, ahead, picks);
  else if (picks->window < WIDEST_WINDOW)
    pick_narrow(out, row, ahead, picks, picks->n_steps);
  else if (picks->n_steps == 1)
    pick_by(out, row, ahead, picks, 1);
  else if (picks->n_steps == 2)
    pick_by(out, row, ahead, picks, 2);
  else if (picks->n_steps == 3)
    pick_by(out, row, ahead, picks, 3);
  else
    pick_by(out, row, ahead, picks, picks->n_steps);
}

/* A row's last vector overlaps the one before. */
EK_INLINE ptrdiff_t within_row(ptrdiff_t x, ptrdiff_t count)
{
  return x < count - VEC_SIZE ? x : count - VEC_SIZE;
}

EK_INLINE void split_by(uint8_t *const to[4], const uint8_t *from, int step, int width)
{
  uint8_t *const rows[4] = {to[0], to[1], to[2], to[3]};
  for (ptrdiff_t next = 0; next < width; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, width);
    vu8 channels[4];
    vec_load_split(from + x * step, step, channels);
    UNROLLED
    for (int c = 0; c < step; c++)
      if (rows[c])
        vec_store(rows[c] + x, channels[c]);
  }
}

static void split(uint8_t *const to[4], const uint8_t *from, int step, int width)
{
  if (width < VEC_SIZE)
    ek_split_bytes(to, from, step, width);
  else if (step == 2)
    split_by(to, from, 2, width);
  else if (step == 3)
    split_by(to, from, 3, width);
  else
    split_by(to, from, 4, width);
}

static void narrow(uint8_t *to, const uint8_t *from, int shift, bool swapped, int count)
{
  if (count < VEC_SIZE) {
    ek_narrow_samples(to, from, shift, swapped, count);
    return;
  }
  for (ptrdiff_t next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, count);
    vu16 first = (vu16)vec_load(from + 2 * x), second = (vu16)vec_load(from + 2 * x + VEC_SIZE);
    if (swapped) {
      first = vec_swap_bytes(first);
      second = vec_swap_bytes(second);
    }
    vec_store(to + x, vec_pack_u8(first >> shift, second >> shift));
  }
}

/* The dividend is below 2^24, and a quotient lies at least 2^-16 under the next integer, so floats
 * are exact. Saturating the results stands for the clamp. */
EK_INLINE void stretch_as(EkSampleType type, uint8_t *to, const uint8_t *from, int shift,
                          EkRange range, int count)
{
  const int span = range.high - range.low, bias = span / 2 - 255 * range.low;

  for (ptrdiff_t next = 0; next < count; next += VEC_SIZE) {
    const ptrdiff_t x = within_row(next, count);
    vs32 levels[4];
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
      const ptrdiff_t at = x + i * (VEC_SIZE / 4);
      vs32 v = type == EK_SAMPLE_U8 ? vec_widen_u8(from + at) : vec_widen_u16(from + 2 * at);
      v = (type == EK_SAMPLE_U16_SWAPPED ? (vs32)vec_swap_bytes((vu16)v) : v) >> shift;
      levels[i] = __builtin_convertvector(
          __builtin_convertvector(v * 255 + bias, vf32) / (float)span, vs32);
    }
    const vu8 first = vec_in_order((vu8)vec_clip_s16(levels[0], levels[1]));
    const vu8 second = vec_in_order((vu8)vec_clip_s16(levels[2], levels[3]));
    vec_store(to + x, vec_in_order(vec_clip_u8((vs16)first, (vs16)second)));
  }
}

static void stretch(uint8_t *to, const uint8_t *from, EkSampleType type, int shift, EkRange range,
                    int count)
{
  if (count < VEC_SIZE)
    ek_stretch_samples(to, from, type, shift, range, count);
  else if (type == EK_SAMPLE_U8)
    stretch_as(EK_SAMPLE_U8, to, from, 0, range, count);
  else if (type == EK_SAMPLE_U16)
    stretch_as(EK_SAMPLE_U16, to, from, shift, range, count);
  else
    stretch_as(EK_SAMPLE_U16_SWAPPED, to, from, shift, range, count);
}

/* A part from each 16th row. */
EK_INLINE vu8 load_rows(const uint8_t *const *rows, ptrdiff_t x)
{
  const uint8_t *parts[VEC_PARTS];
  UNROLLED
  for (int i = 0; i < VEC_PARTS; i++)
    parts[i] = rows[i * EK_SQUARE_SIDE] + x;
  return vec_load_parts(parts);
}

static void to_columns(uint8_t *columns, ptrdiff_t pitch, const uint8_t *const *rows, int n_rows,
                       int start, int count, int ahead)
{
  if (count < EK_SQUARE_SIDE) {
    ek_bytes_to_columns(columns, pitch, rows, n_rows, start, count, ahead);
    return;
  }
  for (int y = 0; y < n_rows; y += VEC_SIZE)
    for (int next = 0; next < count; next += EK_SQUARE_SIDE) {
      const ptrdiff_t x = ek_min(next, count - EK_SQUARE_SIDE), from = start + x;
      vu8 square[EK_SQUARE_SIDE];
      UNROLLED
      for (int i = 0; i < EK_SQUARE_SIDE; i++)
        square[i] = load_rows(rows + y + i, from);
      UNROLLED
      for (int i = 0; i < VEC_SIZE / 4; i++) /* a square takes a quarter of each row's line */
        __builtin_prefetch(
            (void *)((uintptr_t)rows[y + next / EK_SQUARE_SIDE % 4 * (VEC_SIZE / 4) + i] + from +
                     ahead));
      turn_squares(square);
      UNROLLED
      for (int i = 0; i < EK_SQUARE_SIDE; i++)
        vec_store(columns + (x + i) * pitch + y, square[i]);
    }
}

void VEC_SYMBOL(ek_pixel_rows)(EkPixelRows *rows)
{
  if (VEC_HAS_LOOKUP) {
    rows->pick = pick;
    rows->widest_window = WIDEST_WINDOW;
  }
  rows->split = split;
  rows->narrow = narrow;
  rows->stretch = stretch;
  rows->to_columns = to_columns;
  VEC_SYMBOL(ek_pixel_conversions)(rows);
  VEC_SYMBOL(ek_pixel_mixes)(rows);
  VEC_SYMBOL(ek_pixel_writes)(rows);
}
