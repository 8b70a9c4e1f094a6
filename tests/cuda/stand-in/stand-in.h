/* What the stand-in offers to tests, beside the driver's API. */
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* GStreamer makes its contexts with this version, which newer headers no longer declare. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);

/* Calls so far to the functions whose names start with `prefix`. */
unsigned stand_in_calls(const char *prefix);

/* Those functions succeed `after` more times, and then return `result`. NULL ends that. */
void stand_in_fail(const char *prefix, unsigned after, CUresult result);

/* The device's 10 * major + minor, whether it is a Tegra, and the driver's version. */
void stand_in_pose_as(int capability, int integrated, int version);

/* Contexts, modules, streams, events and allocations that have not been freed. */
int stand_in_live_objects(void);

size_t stand_in_bytes_downloaded(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
