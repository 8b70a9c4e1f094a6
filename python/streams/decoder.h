/* Makes uridecodebin give every frame of a source, and give it at once. */
#pragma once

#include <gst/gst.h>

/* Before it starts. */
void decoder_set_up(GstElement *decoder);
