/* The kernel layer's parallel-for, on a GstTaskPool. */
#pragma once

#include <gst/gst.h>

/* A prepared pool, which starts threads only when it gets work. */
GstTaskPool *gst_ek_threads_new(void);
void gst_ek_threads_free(GstTaskPool *pool);

/* An EkParallelFor, whose user data is the pool. */
void gst_ek_threads_run(void *pool, void (*task)(void *data, int index), void *data, int count);
