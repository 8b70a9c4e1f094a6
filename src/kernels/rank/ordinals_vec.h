/* The row kernel of ordinal.c. */
#pragma once

#include "lanes_vec.h"
#include "rows.h"

/* How many of `side` words are below `word`. It reads whole vectors. */
EK_INLINE int count_below(const uint8_t *words, int side, int word)
{
  const vu8 limit = (vu8){0} + (uint8_t)word;
  int others = 0;

  for (int i = 0; i < side; i += VEC_SIZE) {
    const uint64_t bits = vec_bits(vec_at_least_u8(vec_load(words + i), limit));
    others += __builtin_popcountll(bits & ((UINT64_C(1) << (side - i)) - 1));
  }
  return side - others;
}

EK_INLINE Sample select_ordinal(const EkOrdinalRow *row, int x, const uint64_t *in_columns)
{
  EkCursor at = row->cursors[x];
  const uint8_t *entering = row->entering + x, *leaving = row->leaving + x;
  int rank = row->rank;

  at.below += count_below(entering, row->side, at.word) - count_below(leaving, row->side, at.word);
  if (row->ranks) {
    at.valid +=
        count_below(entering, row->side, EK_NO_WORD) - count_below(leaving, row->side, EK_NO_WORD);
    rank = row->ranks[at.valid];
    row->cursors[x] = at;
    if (!at.valid)
      return SAMPLE_MAX;
  }

  uint64_t members = row->in_rows[at.word] & in_columns[at.word];
  while (at.below > rank) {
    at.word--;
    members = row->in_rows[at.word] & in_columns[at.word];
    at.below -= __builtin_popcountll(members);
  }
  while (at.below + __builtin_popcountll(members) <= rank) {
    at.below += __builtin_popcountll(members);
    at.word++;
    members = row->in_rows[at.word] & in_columns[at.word];
  }
  row->cursors[x] = at;
  return (Sample)(row->sorted[64 * at.word + vec_nth_bit(members, rank - at.below)] >> 16);
}

static void select_ordinals(uint8_t *dst, const EkOrdinalRow *given)
{
  const EkOrdinalRow row = *given;
  for (ptrdiff_t x = 0; x < row.width; x++) {
    const Sample result = select_ordinal(&row, (int)x, row.in_columns + x * row.words);
    memcpy(dst + x * row.step, &result, sizeof result);
  }
}
