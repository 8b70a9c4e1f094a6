/* Instruction sets, and how an operation gets its table of row kernels for one. */
#pragma once

/* EK_EACH_ISA(X, ...) is X(NAME, name, vector_size, ...) for each instruction set of the build,
 * from the least to the best. src/kernels/meson.build writes it, and an EK_HAS_<NAME> for each. */
#include "isa_list.h"

#define EK_ISA_ID(NAME, ...) EK_ISA_##NAME,
typedef enum EkIsa {
  EK_ISA_SCALAR,
  EK_EACH_ISA(EK_ISA_ID, ) EK_ISA_COUNT
} EkIsa;

enum {
  /* Bytes in the widest vector that margins and fixed arrays have room for. It sizes no work. */
  EK_MAX_VECTOR_SIZE = 64,
  /* Narrower vectors take the same strips and steps as those of this size. */
  EK_MIN_BLOCK_SIZE = 32,
};

#define EK_BLOCK_SIZE(vector_size)                                                                 \
  ((vector_size) > EK_MIN_BLOCK_SIZE ? (vector_size) : EK_MIN_BLOCK_SIZE)

/* The best that this CPU runs, capped by EDGEKIT_CPU. */
EkIsa ek_isa_detect(void);
const char *ek_isa_name(EkIsa isa);

/* Drivers cut rows into blocks of so many bytes, which are whole vectors for every kernel in that
 * instruction set's tables. */
int ek_isa_block_size(EkIsa isa);

/* Defines `Type name(EkIsa)`, which gives a table of row kernels. name_scalar() fills it with plain
 * C. Then each instruction set up to the given one overrides the entries that it does better, in
 * VEC_SYMBOL(name)() of a *_vec.c file, and leaves the others as they are.
 *
 * Entries that share a private layout of their data must be overridden together. The table's
 * header says which those are. */
#define EK_DECLARE_ROWS(Type, name)                                                                \
  EK_DECLARE_FILLER(SCALAR, scalar, 1, Type, name)                                                 \
  EK_EACH_ISA(EK_DECLARE_FILLER, Type, name)                                                       \
  static inline Type name(EkIsa isa)                                                               \
  {                                                                                                \
    Type rows = {0};                                                                               \
    name##_scalar(&rows);                                                                          \
    EK_EACH_ISA(EK_CALL_FILLER, name)                                                              \
    return rows;                                                                                   \
  }

/* NOLINTNEXTLINE(bugprone-macro-parentheses): Type is a type */
#define EK_DECLARE_FILLER(ISA, suffix, size, Type, name) void name##_##suffix(Type *rows);
#define EK_CALL_FILLER(ISA, suffix, size, name)                                                    \
  if (isa >= EK_ISA_##ISA)                                                                         \
    name##_##suffix(&rows);
