/* The compiled .cu files, which modules.py embeds. */
#pragma once

#include <stdint.h>

typedef struct EkModule {
  const char *name;
  const uint64_t *fatbin;
} EkModule;

typedef struct EkKernel {
  const char *name;
  int module;
} EkKernel;

extern const EkModule ek_modules[];
extern const int ek_n_modules;

extern const EkKernel ek_kernels[]; /* sorted by name */
extern const int ek_n_kernels;
