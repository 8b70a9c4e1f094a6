#include "check.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "buffers.h"

enum {
  MAX_ENTRIES = 64, /* a bit for each */
  MAX_CHOICES = 4,
  SHORT_WIDTHS = 3 * EK_MAX_VECTOR_SIZE + 8,
  TIMED_WIDTH = 1920,
  TIMED_ROUNDS = 9,
  LEAST_ROUND_NS = 50000,
};

#define LIST_ROW_TEST(name) {#name, test_##name, false},
const Test row_tests[] = {EACH_ROW_TABLE(LIST_ROW_TEST){0}};

EkIsa tested_isa;
int block_size;

/* A table is taken as words, each of which is an entry. Sets of entries have a bit for each. */
static const RowTable *table;
static uint64_t checked_entries;

/* One run of a check. */
static struct Run {
  enum Mode {
    RECORD,
    COMPARE,
    TIME
  } mode;
  int width, n_choices;
  char variant[128];
  size_t result_size;
  uint64_t called;
  const char *names[MAX_ENTRIES];
  double times[MAX_ENTRIES]; /* of one call, in nanoseconds */
} run;

static uintptr_t word_of(int entry)
{
  uintptr_t word;
  memcpy(&word, (const uintptr_t *)table->entries + entry, sizeof word);
  return word;
}

static int entry_at(const void *field)
{
  return (int)(((const char *)field - (const char *)table->entries) / sizeof(uintptr_t));
}

void note_setting(const void *field)
{
  checked_entries |= UINT64_C(1) << entry_at(field);
}

/* Variants ===================================================================================== */

/* They count up like the digits of a number. */
static struct {
  int index, count;
} choices[MAX_CHOICES];

int each(const char *name, int first, int last, int step)
{
  if (run.n_choices == MAX_CHOICES)
    fail("the check has too many choices");
  const int value = first + step * choices[run.n_choices].index;
  const size_t length = strlen(run.variant);

  choices[run.n_choices++].count = (last - first) / step + 1;
  (void)snprintf(run.variant + length, sizeof run.variant - length, " %s=%d", name, value);
  return value;
}

bool both(const char *name)
{
  return each(name, 0, 1, 1);
}

/* False after the last, when all choices are back at their first. */
static bool next_variant(void)
{
  for (int i = run.n_choices - 1; i >= 0; i--) {
    if (++choices[i].index < choices[i].count)
      return true;
    choices[i].index = 0;
  }
  return false;
}

/* Calls ======================================================================================== */

/* A round doubles its calls until it lasts long enough. The quickest round counts. */
static struct Timer {
  int entry, rounds_left;
  long calls, calls_left;
  double start;
} timer;

static double nanoseconds(void)
{
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void begin_calls(const void *entry, const char *name)
{
  const int index = entry_at(entry);
  const bool is_new = !(run.called >> index & 1);

  run.called |= UINT64_C(1) << index;
  run.names[index] = name;
  timer = (struct Timer){index, .calls = 1, .calls_left = 1};
  if (run.mode != TIME) {
    describe("%s%s, width %d%s", name, run.variant, run.width,
             run.mode == RECORD ? ", in plain C" : "");
  } else if (is_new) {
    run.times[index] = INFINITY;
    timer.rounds_left = TIMED_ROUNDS;
    timer.start = nanoseconds();
  }
}

bool call_again(void)
{
  if (timer.calls_left-- > 0)
    return true;
  if (!timer.rounds_left)
    return false;

  const double elapsed = nanoseconds() - timer.start;
  if (elapsed < LEAST_ROUND_NS) {
    timer.calls *= 2;
  } else {
    run.times[timer.entry] = fmin(run.times[timer.entry], elapsed / (double)timer.calls);
    timer.rounds_left--;
  }
  timer.calls_left = timer.calls - 1;
  timer.start = nanoseconds();
  return timer.rounds_left > 0;
}

/* Results ====================================================================================== */

void expect(const char *name, const void *bytes, size_t size)
{
  static uint8_t recorded[1 << 20];
  const uint8_t *ours = bytes;
  uint8_t *right = recorded + run.result_size;

  if (size > sizeof recorded - run.result_size)
    fail("the test has no room for %s", name);
  run.result_size += size;
  if (run.mode == RECORD)
    memcpy(right, ours, size);
  if (run.mode != COMPARE)
    return;

  n_checks++;
  checked_entries |= run.called;
  for (size_t i = 0; i < size; i++)
    if (ours[i] != right[i])
      fail("byte %zu of %s is %d; it should be %d", i, name, ours[i], right[i]);
}

/* Cases ======================================================================================== */

static void run_check(RowCheck check, enum Mode mode, EkIsa isa, int width, uint32_t seed)
{
  run = (struct Run){.mode = mode, .width = width};
  table->load(isa);
  random_start(seed);
  buffers_begin(mode == TIME);
  check(width);
  buffers_end();
}

static void compare(RowCheck check, int width)
{
  const uint32_t seed = random_bits();
  run_check(check, RECORD, EK_ISA_SCALAR, width, seed);
  const size_t recorded_size = run.result_size;
  run_check(check, COMPARE, tested_isa, width, seed);
  if (run.result_size != recorded_size)
    fail("%zu bytes of results should be %zu", run.result_size, recorded_size);
}

/* Prints each entry that the instruction set overrides, beside the one that it replaces. */
static void time_variant(RowCheck check)
{
  const uint32_t seed = random_bits();
  struct Run before = {0};
  uintptr_t replaced[MAX_ENTRIES] = {0};

  if (tested_isa != EK_ISA_SCALAR) {
    run_check(check, TIME, tested_isa - 1, TIMED_WIDTH, seed);
    before = run;
    memcpy(replaced, table->entries, table->size);
  }
  run_check(check, TIME, tested_isa, TIMED_WIDTH, seed);
  for (int i = 0; i < MAX_ENTRIES; i++) {
    if (!(run.called >> i & 1) || word_of(i) == replaced[i])
      continue;
    printf("# %-8s %9.0f ns", ek_isa_name(tested_isa), run.times[i]);
    if (before.called >> i & 1)
      printf(" %6.2fx %-8s", before.times[i] / run.times[i], ek_isa_name(tested_isa - 1));
    else
      printf("%17s", "");
    printf(" %s%s\n", run.names[i], run.variant);
  }
}

void check_table(const Path *path, const RowTable *given)
{
  const int step = by_effort(path, 23, 3, 1);

  table = given;
  tested_isa = path->context->isa;
  block_size = ek_isa_block_size(tested_isa);
  checked_entries = 0;
  memset(choices, 0, sizeof choices);
  if (table->size > MAX_ENTRIES * sizeof(uintptr_t))
    fail("the table has too many entries");

  for (const RowCheck *check = table->checks; *check; check++)
    do {
      for (int width = random_in(1, step); width <= SHORT_WIDTHS; width += step)
        compare(*check, width);
      compare(*check, random_in(SHORT_WIDTHS, TIMED_WIDTH));
      if (path->bench)
        time_variant(*check);
    } while (next_variant());

  describe("the whole table");
  for (int i = 0; i < (int)(table->size / sizeof(uintptr_t)); i++)
    if (word_of(i) && !(checked_entries >> i & 1))
      fail("nothing checks the entry at byte %zu", i * sizeof(uintptr_t));
}
