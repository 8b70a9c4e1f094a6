/* The test process's start, memory and living objects. */
#pragma once

#include <gst/check/gstcheck.h>

/* For main(), in place of gst_check_init(). */
void start_gstreamer(int *argc, char ***argv);

gsize virtual_bytes(void);
gsize resident_bytes(void);

/* Fails if GStreamer's leak tracer is off, or knows of a living object. */
void assert_no_leaks(void);
