/* Canny's kernels, as one module. cuda.c says in which order they run. */
#include "automatic.cuh"
#include "detect.cuh"
#include "input.cuh"
#include "measure.cuh"
#include "output.cuh"
#include "stages.cuh"
#include "trace.cuh"
