/* Instruction sets: which one to use, and each one's table of row kernels. */
#pragma once

typedef enum EkIsa {
  EK_ISA_SCALAR,
  EK_ISA_SSE4,
  EK_ISA_AVX2,
  EK_ISA_NEON,
} EkIsa;

/* The best that this CPU runs, capped by EDGEKIT_CPU. */
EkIsa ek_isa_detect(void);
const char *ek_isa_name(EkIsa isa);

/* An operation's row kernels are one constant table per instruction set: table_scalar in plain C,
 * and VEC_SYMBOL(table) from the template in simd/. */
#define EK_DECLARE_ROWS(Type, table)                                                               \
  extern const Type table##_scalar, table##_sse4, table##_avx2, table##_neon

#if defined(__x86_64__)
#define EK_ROWS(table, isa)                                                                        \
  ((isa) == EK_ISA_AVX2 ? &table##_avx2 : (isa) == EK_ISA_SSE4 ? &table##_sse4 : &table##_scalar)
#elif defined(__AARCH64EL__)
#define EK_ROWS(table, isa) ((isa) == EK_ISA_NEON ? &table##_neon : &table##_scalar)
#else
#define EK_ROWS(table, isa) ((void)(isa), &table##_scalar)
#endif
