/* Small arithmetic that C and CUDA sources share. */
#pragma once

#include "edgekit.h"

#ifdef __CUDACC__
#define EK_SHARED static inline __host__ __device__
#else
#define EK_SHARED static inline
#endif

/* For templates: the function vanishes, and its constant arguments with it. */
#define EK_INLINE static inline __attribute__((always_inline))

#define EK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

EK_SHARED int ek_min(int a, int b)
{
  return a < b ? a : b;
}

EK_SHARED int ek_max(int a, int b)
{
  return a > b ? a : b;
}

EK_SHARED int ek_clamp(int value, int low, int high)
{
  return ek_min(ek_max(value, low), high);
}

EK_SHARED int ek_div_up(int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

EK_SHARED int ek_shift_up(int value, int shift)
{
  return (value + (1 << shift) - 1) >> shift;
}

EK_SHARED size_t ek_round_up(size_t value, size_t multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}

/* After how many samples one side of the border repeats. */
EK_SHARED int ek_border_period(int n, EkBorderMode mode)
{
  if (mode == EK_BORDER_CONSTANT || mode == EK_BORDER_REPLICATE || n == 1)
    return 1;
  return mode == EK_BORDER_WRAP ? n : mode == EK_BORDER_REFLECT ? 2 * n : 2 * n - 2;
}

/* Which of n samples position i shows, or -1 for the constant. */
EK_SHARED int ek_border_index(int i, int n, EkBorderMode mode)
{
  if ((unsigned)i < (unsigned)n)
    return i;
  if (mode == EK_BORDER_CONSTANT)
    return -1;
  if (mode == EK_BORDER_REPLICATE || n == 1)
    return i < 0 ? 0 : n - 1;

  const int period = ek_border_period(n, mode);
  int phase = i % period;
  phase += phase < 0 ? period : 0;
  return phase < n ? phase : period - phase - (mode == EK_BORDER_REFLECT);
}
