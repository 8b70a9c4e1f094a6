/* padstack's parts: timing.c runs the rule of timeline.h on the pads, and push.c sends what that
 * picks, once negotiation.c and segment.c have made downstream ready for it. */
#pragma once

#include "batch/output.h"
#include "pad.h"
#include "properties.h"

#define GST_TYPE_PAD_STACK (gst_pad_stack_get_type())
G_DECLARE_FINAL_TYPE(GstPadStack, gst_pad_stack, GST, PAD_STACK, GstAggregator)

struct _GstPadStack {
  GstAggregator parent;
  GstEkEngine engine;
  PadStackSettings requested, active;

  /* Under the object lock. */
  GstClockTime latency;    /* all that GstAggregator adds to a deadline; NONE unless live */
  GstClockTime queue_time; /* how much it lets a pad queue */
  gboolean was_sought;
  GstSegment sought; /* with the start and the rate of the last flushing seek */

  /* Held to take buffers from pads, and to release a pad: in 1.22.0, GstAggregator drops a
   * released pad's buffer without that pad's lock. */
  GMutex pads_lock;

  /* The rest belongs to the aggregator's thread. */
  PadStackTimeline timeline;
  GstClockTime own_latency;
  gboolean starts_now; /* the earliest time is yet to be read from the clock */
  GstEkOutput output;
  GArray *agreed_inputs;   /* the GstEkInput of each slot that `output` was agreed for */
  gboolean must_send_caps; /* and the allocation query, before the next batch */
  gboolean negotiating;    /* it is the element, not its base class, that asks */
  gint batches_held;       /* by downstream */
  GstSegment origin;       /* what downstream's starts as */
  GstSegment segment;      /* downstream's; its format is undefined until the first batch */
};

/* timing.c ===================================================================================== */

void pad_stack_timing_class_init(GstAggregatorClass *klass);

/* For a stream that starts. */
void pad_stack_select_start_time(GstPadStack *self);

/* With no lock held, whenever the latency may have changed. */
void pad_stack_note_latency(GstPadStack *self);
void pad_stack_update_own_latency(GstPadStack *self);

/* push.c ======================================================================================= */

/* For the timeline's start and duration. There is a frame or NULL for each pad; it takes them. */
GstFlowReturn pad_stack_push_frames(GstPadStack *self, GPtrArray *pads, GstBuffer **frames);
GstFlowReturn pad_stack_push_gap(GstPadStack *self, GPtrArray *pads, GstBuffer **frames);

/* negotiation.c ================================================================================ */

void pad_stack_negotiation_class_init(GstAggregatorClass *klass);
void pad_stack_answer_caps_query(GstPadStack *self, GstPad *pad, GstQuery *query);

/* Refuses the query of gst_ek_peer_would_follow() if the stream would end. It ignores others. */
void pad_stack_check_follow_query(GstPadStack *self, GstPad *pad, GstQuery *query);

/* Sets the batch's size, and makes downstream ready for it. */
GstFlowReturn pad_stack_negotiate(GstPadStack *self, GstEkBatch *batch);

/* Sends the agreed caps again, and decides on a pool. */
GstFlowReturn pad_stack_send_caps(GstPadStack *self);

/* For attach-frames: a new reference to the frame, or a copy if upstream cannot spare it. */
GstBuffer *pad_stack_hold_frame(GstPadStack *self, GstPadStackPad *pad, GstBuffer *frame);

/* segment.c ==================================================================================== */

/* From any thread. */
void pad_stack_note_seek(GstPadStack *self, GstEvent *seek);

/* For a flush, or else for a new stream. */
void pad_stack_restart_segment(GstPadStack *self, gboolean after_seek);

/* Starts downstream's segment, or a new one where the inputs have moved in their streams. */
void pad_stack_follow_segments(GstPadStack *self, GPtrArray *pads, GstBuffer *const *frames);

/* In that segment. */
GstClockTime pad_stack_timestamp(const GstPadStack *self, GstClockTime running_time);
