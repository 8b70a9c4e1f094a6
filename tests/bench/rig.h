/* What the benchmark's Python calls through ctypes; rig.py repeats these signatures. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A pipeline that is fed through the pads of its element "in", and ends in a fakesink "out". */
typedef struct Rig Rig;

/* NULL, with the cause on stderr, if the description does not parse. */
Rig *rig_new(const char *description);
void rig_free(Rig *rig);

/* `frame` has the default layout of `caps` and outlives the rig. It is pushed as it lies,
 * read-only, unless `drawn`: then it is first copied into the element's pool, as a camera would
 * fill it. */
void rig_add_input(Rig *rig, const char *caps, void *frame, bool drawn);

/* Pushes a frame into each input. Returns the seconds until the result arrived, or -1. */
double rig_step(Rig *rig);

/* One more step, whose result is copied out in the default layout, which must have `size` bytes. */
bool rig_capture(Rig *rig, void *frame, size_t size);

/* Plays a whole pipeline, which is no rig. FALSE, with the cause on stderr, unless it ends well. */
bool rig_play(const char *description);

/* The element's active-backend. Valid until the next call. */
const char *rig_backend(Rig *rig);

/* A field of the next element message on the bus, or -1. */
double rig_message_field(Rig *rig, const char *field);

const char *rig_gstreamer_version(void);

/* The heap that a new context holds after one call on a GRAY8 frame, in bytes, or -1. */
int64_t scratch_of_canny(uint8_t *frame, int width, int height);
int64_t scratch_of_rank_filter(uint8_t *frame, int width, int height, int radius, int percentile);

/* Regions of interest for the first input's frames, as x, y, width and height. `angles` may be
 * NULL.
 */
void rig_set_regions(Rig *rig, const int (*boxes)[4], const double *angles, int count);

/* Such regions for each buffer that reaches the element "back", as a network would add them. A step
 * is then timed from there. */
void rig_set_findings(Rig *rig, const int (*boxes)[4], int count);

/* How many regions the last result had. */
int rig_count_regions(Rig *rig);
