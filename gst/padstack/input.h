/* What the timeline knows of one input. All times are running times, and GST_CLOCK_TIME_NONE is
 * later than any. */
#pragma once

#include <gst/gst.h>

/* Containers round timestamps to this, which can pull a frame into the span before its own. */
#define PAD_STACK_ROUNDING GST_MSECOND

/* For inputs that tell neither a frame rate nor durations, until their spacing shows. */
#define PAD_STACK_FALLBACK_DURATION (GST_SECOND / 30)

typedef struct {
  GstClockTime stamp;   /* of a frame, as upstream gave it; GST_CLOCK_TIME_NONE if it gave none */
  GstClockTime end;     /* as far as it is known, or else the stamp */
  GstClockTime arrival; /* by the clock */
  gboolean is_gap;      /* it only says that nothing comes before `end` */
  gboolean was_held_up; /* upstream had to wait with the frame before it */
} PadStackHead;

/* What a pick has found out about an input. The caller clears it. */
typedef enum {
  PAD_STACK_TAKEN = 1 << 0, /* the head is in the batch, or is a gap that is over */
  PAD_STACK_LATE = 1 << 1,
  PAD_STACK_JUMPED = 1 << 2,
  PAD_STACK_STALLED = 1 << 3,
  PAD_STACK_RESUMED = 1 << 4,
  PAD_STACK_AHEAD = 1 << 5, /* of the clock, by more than jitter explains */
} PadStackEvents;

typedef struct {
  /* The caller keeps these true. */
  gboolean has_head, has_more, has_ended;
  gboolean is_live;
  GstClockTime duration; /* of a frame, if the stream tells it */

  PadStackHead head;
  GstClockTime start; /* of the head, on the batches' time */
  PadStackEvents events;

  /*< private >*/
  GstClockTimeDiff offset;                /* from stamps to starts, since a jump */
  GstClockTimeDiff gained;                /* by its clock, and taken off the offset */
  GstClockTime last_start, earlier_start; /* of the two frames before the head */
  GstClockTime last_end, last_arrival;
  GstClockTime spacing; /* of the last two frames */
  GstClockTime heard;   /* when it last showed that it is alive */
  gboolean is_suspect;  /* the head jumps, and the other inputs have yet to judge that */
  gboolean was_in_last_batch, is_stalled;
} PadStackInput;

/* For a new input, and after a flush: forgets its times. */
void pad_stack_input_restart(PadStackInput *input);

/* Its frame duration, or GST_CLOCK_TIME_NONE while that is unknown. */
GstClockTime pad_stack_input_known_period(const PadStackInput *input);

/* That, or a common one. */
GstClockTime pad_stack_input_period(const PadStackInput *input);
GstClockTime pad_stack_period_or_fallback(GstClockTime period);
