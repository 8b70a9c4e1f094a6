/* Pipelines as users write them, with the frames that pass one point of them. */
#pragma once

#include "rig.h"

/* For a description: the point. It hands on upstream's buffers and queries as they are. */
#define TAP "identity name=tap"

typedef struct {
  GstElement *pipeline;
  GPtrArray *samples; /* deep copies of what passed */
} Tap;

Tap *tap_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
void tap_free(Tap *tap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tap, tap_free)

/* Plays to the end. An error or a hang fails the test. */
void tap_play(Tap *tap);

GstBuffer *tap_frame(const Tap *tap, guint index);
GstVideoInfo tap_info(const Tap *tap, guint index);

/* Fails unless both have the same frames, and some. */
void assert_taps_equal(const Tap *actual, const Tap *expected);

/* FALSE, with a skip printed, if a description needs an element that not every GStreamer has. */
gboolean can_build(const char *description);
