#include "isa.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__arm__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#ifdef EK_HAS_PORTABLE
static bool cpu_has_portable(void)
{
#if defined(__arm__) && defined(__linux__)
  return getauxval(AT_HWCAP) & HWCAP_ARM_NEON; /* there it is compiled for NEON */
#else
  return true;
#endif
}
#endif

#ifdef EK_HAS_SSE4
static bool cpu_has_sse4(void)
{
  return __builtin_cpu_supports("sse4.1");
}
#endif

#if defined(EK_HAS_AVX2) || defined(EK_HAS_AVX512) || defined(EK_HAS_AVX512_SIMDE)
/* The builtin also asks whether the system saves the wide registers. Not every compiler's knows
 * F16C. */
static bool cpu_has_avx2(void)
{
  /* If a result is unused, Clang 14 may give its register to another, and read the wrong leaf. */
  volatile unsigned a, b, c, d;
  __cpuid(1, a, b, c, d);
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && c & bit_F16C;
}
#endif

#ifdef EK_HAS_AVX512
/* Ice Lake's set. The older CPUs, which slow their clock for wide vectors, lack VBMI. */
static bool cpu_has_avx512(void)
{
  return cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
}
#endif

#ifdef EK_HAS_AVX512_SIMDE
static bool cpu_has_avx512_simde(void)
{
  return cpu_has_avx2();
}
#endif

#ifdef EK_HAS_NEON
static bool cpu_has_neon(void)
{
  return true;
}
#endif

#define ISA_ENTRY(NAME, name, vector_size, ...) {#name, vector_size, cpu_has_##name},
static const struct {
  const char *name;
  int vector_size;
  bool (*cpu_has)(void);
} isas[EK_ISA_COUNT] = {{"scalar", 1, NULL}, EK_EACH_ISA(ISA_ENTRY, )};

/* A version may follow the name, as in "sse4.1". */
static bool is_named(EkIsa isa, const char *text)
{
  const size_t length = strcspn(text, ".");
  return length == strlen(isas[isa].name) && strncasecmp(text, isas[isa].name, length) == 0;
}

EkIsa ek_isa_detect(void)
{
  const char *cap = getenv("EDGEKIT_CPU");
  EkIsa isa = EK_ISA_SCALAR;

  while (isa + 1 < EK_ISA_COUNT && !(cap && is_named(isa, cap)) && isas[isa + 1].cpu_has())
    isa++;
  return isa;
}

const char *ek_isa_name(EkIsa isa)
{
  return isas[isa].name;
}

int ek_isa_block_size(EkIsa isa)
{
  return EK_BLOCK_SIZE(isas[isa].vector_size);
}
