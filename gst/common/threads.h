/* The kernel layer's parallel-for. */
#pragma once

#include <gst/gst.h>

/* Starts as all zeros. Unlike a GstTaskPool, it has its threads before it hands out work, so a
 * thread that cannot start leaves no task behind to wait for. */
typedef struct {
  int limit;            /* the caller's own thread counts */
  GThreadPool *helpers; /* started when they are first needed */
  GError *failure;      /* why there are fewer; the owner takes it */
} GstEkThreads;

void gst_ek_threads_set_limit(GstEkThreads *threads, int limit);
void gst_ek_threads_stop(GstEkThreads *threads);

/* Starts them, and returns how many there are. */
int gst_ek_threads_count(GstEkThreads *threads);

/* An EkParallelFor, whose user data is the GstEkThreads. */
void gst_ek_threads_run(void *user, void (*task)(void *data, int index), void *data, int count);
