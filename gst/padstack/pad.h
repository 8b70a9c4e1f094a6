/* A sink pad of padstack: its offsets, its caps, and what waits on it. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "arrivals.h"
#include "batch/batch.h"
#include "placement/tags.h"
#include "timeline.h"

#define GST_TYPE_PAD_STACK_PAD (gst_pad_stack_pad_get_type())
G_DECLARE_FINAL_TYPE(GstPadStackPad, gst_pad_stack_pad, GST, PAD_STACK_PAD, GstAggregatorPad)

struct _GstPadStackPad {
  GstAggregatorPad parent;
  guint number;

  /* Under the pad's object lock. */
  gint left, top;
  GstBuffer *kept;     /* the last frame, for missing=repeat */
  GstSample *selected; /* while `samples-selected` is emitted */
  GstEkLoans *lent;    /* attached frames that downstream may still hold, or NULL */
  PadStackArrivals arrivals;
  gboolean is_live, was_flushed;
  EkOrientation tagged; /* as in `shown` */

  /* The rest belongs to the aggregator's thread. Caps and tags can arrive several batches before
   * their first frame is due, so a slot follows `shown`. */
  GstEkInput coming, shown;
  GstEkTags tags;
  GstEkRangeMemory range;
  PadStackInput input;
  gboolean head_is_known;
  GstSegment segment;      /* of the last frame */
  gboolean segment_is_new; /* the output's has yet to be compared with it */
  GstClockTime running_time;
  guint64 n_frames;
  gint buffers_promised; /* how many upstream was told that we hold */
};

/* Posts an error, and leaves the pad with no caps, if they are of no use. */
gboolean pad_stack_pad_set_caps(GstPadStackPad *pad, GstElement *element, GstCaps *caps);

/* For each event that has come through the queue. */
void pad_stack_pad_note_event(GstPadStackPad *pad, GstEvent *event);

/* GST_CLOCK_TIME_NONE if the caps do not tell. */
GstClockTime pad_stack_pad_nominal_duration(const GstPadStackPad *pad);

/* Brings pad->input up to date with the queue, which may hold frames for `queue_time`. */
void pad_stack_pad_look(GstPadStackPad *pad, const PadStackTimeline *timeline,
                        GstClockTime queue_time);

/* Takes what the timeline has picked. NULL for a gap, or if it was flushed meanwhile. */
GstBuffer *pad_stack_pad_take(GstPadStackPad *pad);

/* The pad's slot, with a frame that is new, or repeated, or NULL. It takes the frame. */
GstEkSlot pad_stack_pad_slot(GstPadStackPad *pad, GstBuffer *frame, gboolean is_new);

/* For `selected`; `frame` may be NULL. */
void pad_stack_pad_select(GstPadStackPad *pad, GstBuffer *frame);

void pad_stack_pad_keep(GstPadStackPad *pad, GstBuffer *frame);
GstBuffer *pad_stack_pad_get_kept(GstPadStackPad *pad);

/* gst_ek_lend_frame(), with the pad's loans. */
GstBuffer *pad_stack_pad_lend(GstPadStackPad *pad, GstBuffer *frame, int promised, int most);
void pad_stack_pad_forget_lent(GstPadStackPad *pad);

/* Replaces the kept frame with a copy, so that upstream gets its buffer back. */
void pad_stack_pad_return_buffers(GstPadStackPad *pad);

/* Forgets the stream, and keeps the properties. */
void pad_stack_pad_reset(GstPadStackPad *pad);

/* The element's pads as they are now, in the order of their numbers. The array holds them. */
GPtrArray *pad_stack_list_pads(gpointer element);
