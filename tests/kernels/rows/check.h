/* Checks each row kernel alone, and with --bench times it.
 *
 * A check makes its input, calls kernels of its table with CALL(), and names their results with
 * EXPECT(). It runs twice on the same random numbers, with the plain C table and then with the
 * path's, and the results must be equal. Where plain C lacks an entry, the check gets the result
 * in another way. An entry that no check calls fails the test. */
#pragma once

#include <string.h>

#include "../harness.h"
#include "core/scratch.h"

typedef void (*RowCheck)(int width);

typedef struct {
  const void *entries; /* the variable that the checks take their kernels from */
  size_t size;
  void (*load)(EkIsa isa);
  const RowCheck *checks; /* and then NULL */
} RowTable;

void check_table(const Path *path, const RowTable *given);

/* Every function that EK_DECLARE_ROWS() defines; tables.py sees to that. */
#define EACH_ROW_TABLE(X)                                                                          \
  X(ek_border_rows)                                                                                \
  X(ek_input_rows)                                                                                 \
  X(ek_gradient_rows)                                                                              \
  X(ek_bit_rows)                                                                                   \
  X(ek_point_rows)                                                                                 \
  X(ek_precise_rows)                                                                               \
  X(ek_rank_rows8)                                                                                 \
  X(ek_rank_rows16)                                                                                \
  X(ek_pixel_rows)                                                                                 \
  X(ek_scale_rows)

#define DECLARE_ROW_TEST(name) void test_##name(const Path *path);
EACH_ROW_TABLE(DECLARE_ROW_TEST)

/* Defines the test of one of those, from the variable that holds its table and from its checks. */
#define ROW_TEST(name, variable, ...) ROW_TEST_OF(name, name(isa), variable, __VA_ARGS__)

/* The same, where the expression `table` gives the table for `isa`. */
#define ROW_TEST_OF(name, table, variable, ...)                                                    \
  static void load_##name(EkIsa isa)                                                               \
  {                                                                                                \
    (variable) = table;                                                                            \
  }                                                                                                \
  void test_##name(const Path *path)                                                               \
  {                                                                                                \
    static const RowCheck checks[] = {__VA_ARGS__, NULL};                                          \
    check_table(path, &(RowTable){&(variable), sizeof(variable), load_##name, checks});            \
  }

/* The path's, in both runs. */
extern EkIsa tested_isa;
extern int block_size;

/* A check runs for every combination of what these return. They also name it. */
int each(const char *name, int first, int last, int step);
bool both(const char *name);

/* Random bytes with a guard page at one end and a canary at the other, valid until the check
 * returns. They are aligned as far as their size is. */
void *exact(size_t size);
void *zeros(size_t size);

/* The first of `count` padded rows (core/scratch.h), with no more than their margins around them.
 */
void *padded(int count, size_t size);
void *padded_zeros(int count, size_t size);

/* Calls an entry of the table. To time it, it evaluates the whole call many times. */
#define CALL(entry, ...) REPEATED(entry)(entry)(__VA_ARGS__)
#define CALL_FOR(result, entry, ...) REPEATED(entry)(result) = (entry)(__VA_ARGS__)
#define REPEATED(entry) for (begin_calls(&(entry), #entry); call_again();)
void begin_calls(const void *entry, const char *name);
bool call_again(void);

/* Reads a field of the table that is no kernel. */
#define SETTING(field) (note_setting(&(field)), (field))
void note_setting(const void *field);

#define EXPECT(bytes, size) expect(#bytes, bytes, size)
void expect(const char *name, const void *bytes, size_t size);
