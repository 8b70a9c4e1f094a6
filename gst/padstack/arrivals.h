/* When each frame on a pad's queue arrived, and a bound on that queue. */
#pragma once

#include "input.h"

/* It goes through a pad's queue, and so returns once all before it has been taken. */
#define PAD_STACK_QUERY_CATCH_UP                                                                   \
  ((GstQueryType)GST_QUERY_MAKE_TYPE(4242, GST_QUERY_TYPE_DOWNSTREAM | GST_QUERY_TYPE_SERIALIZED))

typedef struct {
  GstPadChainFunction queue_frame; /* GstAggregator's own */
  gboolean holds_up;               /* upstream waited in it last time; its thread's own */

  /* Under the pad's object lock. */
  GQueue frames; /* that have yet to reach the head of the queue */
  GstClockTime last_stamp;
  guint64 n_timeless;    /* of them, those whose timestamps are missing or stand still */
  guint64 most_timeless; /* that may wait; the pad keeps this true */
  guint64 n_scarce;      /* those that upstream has few of */
} PadStackArrivals;

/* For the pad's chain function: notes the frame, and queues it. */
GstFlowReturn pad_stack_arrivals_chain(PadStackArrivals *arrivals, GstPad *pad, GstElement *element,
                                       GstBuffer *frame);

/* Fills in how the frame that has reached the head of the queue arrived. */
void pad_stack_arrivals_take(PadStackArrivals *arrivals, const GstBuffer *frame,
                             PadStackHead *head);

void pad_stack_arrivals_clear(PadStackArrivals *arrivals);

/* The buffer that GstAggregator makes of a gap event. */
gboolean pad_stack_is_gap(GstBuffer *buffer);
