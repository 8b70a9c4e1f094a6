/* A frame's way to a network and back. The test plays the network, between two harnesses. */
#pragma once

#include "stack.h"

typedef struct {
  GstVideoInfo info;
  GstHarness *there, *back;
} Trip;

/* For RGB frames of that size. `unpad` has that element's properties. */
Trip *trip_new(int width, int height, const char *elements, const char *unpad);
void trip_free(Trip *trip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trip, trip_free)

/* A black frame with the time tick(n). */
GstBuffer *trip_frame(const Trip *trip, int n);

/* These take their buffers. The first gives the frame's first result, and the second the next. */
GstBuffer *trip_start(Trip *trip, GstBuffer *frame);
GstBuffer *trip_next(Trip *trip);
void trip_return(Trip *trip, GstBuffer *result);

/* Returns the result, and gives the one frame that must come of it. */
GstBuffer *trip_finish(Trip *trip, GstBuffer *result);

typedef GstVideoRegionOfInterestMeta Region;

Region *add_region(GstBuffer *buffer, const char *label, int id, EkRect box);
void set_number(Region *region, const char *param, const char *field, double value);
double number_of(Region *region, const char *param, const char *field);
int count_regions(GstBuffer *buffer);

/* Fails unless the buffer's region at `index` is such. */
Region *expect_region(GstBuffer *buffer, int index, const char *label, int id, EkRect box);

TCase *box_tests(void);
TCase *detection_tests(void);
TCase *stream_tests(void);
