/* Keeps uridecodebin from losing frames and errors, from crashing, and from adding a delay. */
#pragma once

#include <gst/gst.h>

/* Before it starts. */
void decoder_set_up(GstElement *decoder);
