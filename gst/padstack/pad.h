/* A sink pad of padstack: its offsets, its caps, and the times of what waits on it. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "common/format.h"

#define GST_TYPE_PAD_STACK_PAD (gst_pad_stack_pad_get_type())
G_DECLARE_FINAL_TYPE(GstPadStackPad, gst_pad_stack_pad, GST, PAD_STACK_PAD, GstAggregatorPad)

typedef struct {
  GstCaps *caps; /* NULL until there are any */
  GstVideoInfo info;
} PadStackInput;

/* The next buffer in a pad's queue, in running time. */
typedef struct {
  gboolean known;
  gboolean
      is_gap; /* or a frame outside the segment: it only says that nothing comes before `end` */
  GstClockTime start, end;
} PadStackHead;

struct _GstPadStackPad {
  GstAggregatorPad parent;
  guint number;

  /* Under the pad's object lock. */
  gint left, top;
  GstBuffer *kept; /* the last frame, for missing=repeat */

  /* The rest belongs to the aggregator's thread. Caps can arrive several batches before their first
   * frame is due, so a slot follows `shown`. */
  PadStackInput coming, shown;
  PadStackHead head;
  GstClockTime frame_duration; /* of the last frame; GST_CLOCK_TIME_NONE if unknown */
  GstClockTime last_start;     /* of the last frame in this segment, or GST_CLOCK_TIME_NONE */
  gboolean missed_deadline;
};

/* Posts an error, and leaves the pad with no caps, if they are of no use. */
gboolean pad_stack_pad_set_caps(GstPadStackPad *pad, GstElement *element, GstCaps *caps);

/* Takes the frame at the head of the queue, and its caps. NULL if it was flushed meanwhile. */
GstBuffer *pad_stack_pad_take_frame(GstPadStackPad *pad);

void pad_stack_pad_keep(GstPadStackPad *pad, GstBuffer *frame);
GstBuffer *pad_stack_pad_get_kept(GstPadStackPad *pad);

/* Replaces the kept frame with a copy, so that upstream gets its buffer back. */
void pad_stack_pad_return_buffers(GstPadStackPad *pad);

/* Forgets the stream, and keeps the properties. */
void pad_stack_pad_reset(GstPadStackPad *pad);

/* The element's pads as they are now, in the order of their numbers. The array holds them. */
GPtrArray *pad_stack_list_pads(gpointer element);
