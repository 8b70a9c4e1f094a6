/* Canny's kernels, as one module. cuda.c says in which order they run. */
#include "detect.cuh"
#include "input.cuh"
#include "output.cuh"
#include "stages.cuh"
#include "thresholds.cuh"
#include "trace.cuh"
