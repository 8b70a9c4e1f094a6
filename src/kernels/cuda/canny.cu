/* Canny's kernels, as one module. canny.c says in which order they run. */
#include "canny_detect.cuh"
#include "canny_input.cuh"
#include "canny_output.cuh"
#include "canny_stages.cuh"
#include "canny_thresholds.cuh"
#include "canny_trace.cuh"
