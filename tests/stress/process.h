/* What the test process holds. */
#pragma once

#include <gst/check/gstcheck.h>

gsize virtual_bytes(void);
gsize resident_bytes(void);

/* Fails if GStreamer's leak tracer is off, or knows of a living object. */
void assert_no_leaks(void);
