/* Most words of an edge map are empty, so union-find joins runs of pixels and not single ones. */
#include "groups.h"

#include "bits.h"
#include "core/scratch.h"

enum {
  MAX_WORDS = EK_MAX_SIDE / 64
};

typedef struct {
  /* Where each run starts, and the column after it, in row order. */
  uint16_t *columns;
  /* A run's parent is an earlier run of its group, or itself if it is the first. */
  uint32_t *parents, *sizes;
  uint32_t *first_of_row;
} Runs;

/* A row's changes from clear to set and back, and the place in `columns` of each word's first. */
typedef struct {
  uint64_t changes[MAX_WORDS + 1];
  uint32_t places[MAX_WORDS + 1];
} RowIndex;

static size_t count_runs(const uint64_t *row, int words)
{
  size_t count = 0;
  uint64_t carry = 0;

  for (int i = 0; i < words; i++) {
    count += ek_count_bits(row[i] & ~(row[i] << 1 | carry));
    carry = row[i] >> 63;
  }
  return count;
}

/* Lists a row's runs from number `first` on, and returns the number after them. */
static uint32_t list_runs(uint16_t *columns, uint32_t first, RowIndex *index, const uint64_t *row,
                          int words)
{
  uint32_t place = 2 * first;
  uint64_t carry = 0;

  for (int i = 0; i <= words; i++) {
    const uint64_t word = i < words ? row[i] : 0;
    uint64_t changes = word ^ (word << 1 | carry);

    carry = word >> 63;
    index->changes[i] = changes;
    index->places[i] = place;
    for (; changes; changes &= changes - 1)
      columns[place++] = (uint16_t)(64 * i + __builtin_ctzll(changes));
  }
  return place / 2;
}

static uint32_t find_root(uint32_t *parents, uint32_t run)
{
  while (parents[run] != run)
    run = parents[run] = parents[parents[run]];
  return run;
}

static void join(uint32_t *parents, uint32_t a, uint32_t b)
{
  a = find_root(parents, a);
  b = find_root(parents, b);
  parents[a > b ? a : b] = a > b ? b : a;
}

/* The first run above that can touch a run is found by counting bits. A search would branch in a
 * way that cannot be guessed. */
static void join_to_row_above(const Runs *runs, uint32_t first, uint32_t end, const RowIndex *above)
{
  const uint16_t *columns = runs->columns;

  for (size_t run = first; run < end; run++) {
    const unsigned start = columns[2 * run], after = columns[2 * run + 1];
    size_t other =
        (above->places[start / 64] + ek_count_bits_below(above->changes[start / 64], start % 64)) /
        2;
    const bool touches = (other < first) & (columns[2 * other] <= after);

    runs->parents[run] = (uint32_t)(touches ? other : run);
    while (++other < first && columns[2 * other] <= after)
      join(runs->parents, (uint32_t)run, (uint32_t)other);
  }
}

/* Afterward each run's parent is its group's root, which has the group's size. */
static void measure_groups(const Runs *runs, size_t count)
{
  for (size_t run = 0; run < count; run++) {
    const uint32_t root = runs->parents[run] = runs->parents[runs->parents[run]];
    runs->sizes[run] = 0;
    runs->sizes[root] += runs->columns[2 * run + 1] - runs->columns[2 * run];
  }
}

/* Most runs lie in one word, and are cleared or kept with no branch. */
static void clear_run_if(bool clears, uint64_t *row, unsigned start, unsigned last)
{
  const uint64_t all = -(uint64_t)clears;
  uint64_t pixels = all << start % 64;

  for (unsigned word = start / 64; word < last / 64; word++, pixels = all)
    row[word] &= ~pixels;
  row[last / 64] &= ~(pixels & UINT64_MAX >> (63 - last % 64));
}

static EkStatus reserve_runs(EkContext *context, Runs *runs, size_t count, int height)
{
  const size_t room = ek_room_for(count + height + 1);
  uint32_t *block = ek_scratch(context, EK_SCRATCH_IMAGE, room, 3 * sizeof *block);

  if (!block)
    return EK_ERROR_MEMORY;
  *runs = (Runs){(uint16_t *)block, block + room, block + 2 * room, block + 2 * room + count};
  return EK_OK;
}

EkStatus ek_remove_short_groups(EkContext *context, uint64_t *rows, ptrdiff_t pitch, int width,
                                int height, int32_t least)
{
  const int words = ek_div_up(width, 64);
  RowIndex indices[2] = {0};
  size_t count = 0;
  Runs runs;

  for (int y = 0; y < height; y++)
    count += count_runs(rows + y * pitch, words);
  EK_TRY(reserve_runs(context, &runs, count, height));

  uint32_t *first = runs.first_of_row;
  first[0] = 0;
  for (int y = 0; y < height; y++) {
    first[y + 1] = list_runs(runs.columns, first[y], &indices[y % 2], rows + y * pitch, words);
    join_to_row_above(&runs, first[y], first[y + 1], &indices[1 - y % 2]);
  }
  measure_groups(&runs, count);
  for (int y = 0; y < height; y++)
    for (size_t run = first[y]; run < first[y + 1]; run++)
      clear_run_if(runs.sizes[runs.parents[run]] < (uint32_t)least, rows + y * pitch,
                   runs.columns[2 * run], runs.columns[2 * run + 1] - 1U);
  return EK_OK;
}
