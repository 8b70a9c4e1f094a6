#include "cpu.h"

#include <stdlib.h>
#include <strings.h>

static EkIsa best_isa(void)
{
#if defined(__x86_64__)
  /* These also ask whether the system saves the wide registers. */
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
    return EK_ISA_AVX2;
  return __builtin_cpu_supports("sse4.1") ? EK_ISA_SSE4 : EK_ISA_SCALAR;
#elif defined(__AARCH64EL__)
  return EK_ISA_NEON;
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
  if (cap && best == EK_ISA_AVX2 && strncasecmp(cap, "sse4", 4) == 0) /* or "sse4.1" */
    return EK_ISA_SSE4;
  return best;
}

const char *ek_isa_name(EkIsa isa)
{
  static const char *const names[] = {"scalar", "sse4", "avx2", "neon"};
  return names[isa];
}
