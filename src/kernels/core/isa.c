#include "isa.h"

#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>
#if defined(__ARMEL__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#if defined(__x86_64__)
#include <cpuid.h>

/* Not every compiler's __builtin_cpu_supports() knows it. */
static bool has_f16c(void)
{
  unsigned a, b, c, d;
  return __get_cpuid(1, &a, &b, &c, &d) && c & bit_F16C;
}
#endif

static EkIsa best_isa(void)
{
#if defined(__x86_64__)
  /* These also ask whether the system saves the wide registers. */
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_f16c())
    return EK_ISA_AVX2;
  return __builtin_cpu_supports("sse4.1") ? EK_ISA_SSE4 : EK_ISA_PORTABLE;
#elif defined(__AARCH64EL__)
  return EK_ISA_NEON;
#elif defined(__ARMEL__) && defined(__linux__)
  /* There, the portable path is compiled for NEON. */
  return getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? EK_ISA_PORTABLE : EK_ISA_SCALAR;
#elif __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  return EK_ISA_PORTABLE;
#else
  return EK_ISA_SCALAR;
#endif
}

EkIsa ek_isa_detect(void)
{
  const EkIsa best = best_isa();
  const char *cap = getenv("EDGEKIT_CPU");

  if (cap && strcasecmp(cap, "scalar") == 0)
    return EK_ISA_SCALAR;
  if (cap && best != EK_ISA_SCALAR && strcasecmp(cap, "portable") == 0)
    return EK_ISA_PORTABLE;
  if (cap && best == EK_ISA_AVX2 && strncasecmp(cap, "sse4", 4) == 0) /* or "sse4.1" */
    return EK_ISA_SSE4;
  return best;
}

const char *ek_isa_name(EkIsa isa)
{
  static const char *const names[] = {"scalar", "portable", "sse4", "avx2", "neon"};
  return names[isa];
}
