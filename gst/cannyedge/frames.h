/* cannyedge's work on one frame, and what it keeps from one to the next. */
#pragma once

#include "common/filter.h"
#include "properties.h"

/* The streaming thread's own. Zeroed, it starts afresh. */
typedef struct {
  GstEkRangeMemory scene;    /* its history has the thresholds too */
  GstCannyEdgeSettings last; /* that the history is of */
} GstCannyEdgeMemory;

/* For GstEkFilterClass.process. `output` is the one that the caps are for. */
gboolean gst_canny_edge_process(GstEkFilter *filter, const GstCannyEdgeSettings *settings,
                                EkCannyOutput output, GstCannyEdgeMemory *memory,
                                const GstEkFrame *out, const GstEkFrame *in);
