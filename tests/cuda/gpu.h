/* The driver for tests and benchmarks: whichever libcuda.so.1 the loader finds. */
#pragma once

#include <stdatomic.h>
#include <string.h>

#include "check.h"
#include "stand-in/stand-in.h"

#define GPU_QUOTE(name) #name

/* A function of the driver or of stand-in.h, under the versioned name that cuda.h gives it. */
#define DRIVER(name) ((__typeof__(name) *)gpu_function(GPU_QUOTE(name)))

/* Calls one, and expects success. */
#define CU(name, ...) gpu_expect_success(DRIVER(name)(__VA_ARGS__), #name, __FILE__, __LINE__)

void *gpu_function(const char *name);
void gpu_expect_success(CUresult result, const char *name, const char *file, int line);

/* Makes the first device's primary context current. */
void gpu_open(void);

double microseconds_now(void);

/* Work on a stream stays behind a closed gate. The gate gives way after some seconds, so a host
 * that waits for the stream is found out instead of hanging. */
typedef struct {
  atomic_bool open, forced;
  int microseconds;
} Gate;

void gate_close(Gate *gate, CUstream stream);
void gate_close_for(Gate *gate, CUstream stream, int microseconds);
