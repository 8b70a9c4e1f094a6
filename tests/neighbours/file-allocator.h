/* Stands in for the shared memory that unixfdsink proposes, which conda-forge's builds of GStreamer
 * cannot allocate. */
#pragma once

#include <gst/gst.h>

/* Makes a sink pad answer allocation queries with an allocator of files, and no pool. */
void pad_propose_files(GstPad *sinkpad);
