/* Instruction sets, and how an operation gets its row kernels for one. */
#pragma once

typedef enum EkIsa {
  EK_ISA_SCALAR,
  EK_ISA_PORTABLE,
  EK_ISA_SSE4,
  EK_ISA_AVX2,
  EK_ISA_NEON,
} EkIsa;

/* Bytes in the widest vector. Margins and strips are sized by it, and vec.h asserts it. */
enum {
  EK_MAX_VECTOR_SIZE = 32
};

/* The best that this CPU runs, capped by EDGEKIT_CPU. */
EkIsa ek_isa_detect(void);
const char *ek_isa_name(EkIsa isa);

/* The instruction sets that the build has, beside plain C. */
#if defined(__x86_64__)
#define EK_EACH_ISA(X, ...)                                                                        \
  X(PORTABLE, portable, __VA_ARGS__) X(SSE4, sse4, __VA_ARGS__) X(AVX2, avx2, __VA_ARGS__)
#elif defined(__AARCH64EL__)
#define EK_EACH_ISA(X, ...) X(PORTABLE, portable, __VA_ARGS__) X(NEON, neon, __VA_ARGS__)
#elif __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define EK_EACH_ISA(X, ...) X(PORTABLE, portable, __VA_ARGS__)
#else
#define EK_EACH_ISA(X, ...)
#endif

/* Defines `Type name(EkIsa)`, which gives a table of row kernels. name_scalar() fills all of it
 * with plain C, and VEC_SYMBOL(name)(), from a *_vec.c file, overrides what that instruction set
 * has. */
#define EK_DECLARE_ROWS(Type, name)                                                                \
  EK_DECLARE_FILLER(SCALAR, scalar, Type, name)                                                    \
  EK_EACH_ISA(EK_DECLARE_FILLER, Type, name)                                                       \
  static inline Type name(EkIsa isa)                                                               \
  {                                                                                                \
    Type rows = {0};                                                                               \
    name##_scalar(&rows);                                                                          \
    EK_EACH_ISA(EK_CALL_FILLER, name)                                                              \
    return rows;                                                                                   \
  }

/* NOLINTNEXTLINE(bugprone-macro-parentheses): Type is a type */
#define EK_DECLARE_FILLER(ISA, suffix, Type, name) void name##_##suffix(Type *rows);
#define EK_CALL_FILLER(ISA, suffix, name)                                                          \
  if (isa == EK_ISA_##ISA)                                                                         \
    name##_##suffix(&rows);
