/* Which frames make the next batch. All times are running times. */
#pragma once

#include "padstack/batch.h"

/* Starts as all zeros, and again after a flush. */
typedef struct {
  gboolean live;
  GstClockTime last_start; /* of the last batch, as it was stamped */
  GstClockTime end;        /* of all batches and gaps so far */
} PadStackTimeline;

typedef enum {
  PAD_STACK_PICK_WAIT,   /* for more input */
  PAD_STACK_PICK_FRAMES, /* the batch has its frames, start and duration */
  PAD_STACK_PICK_GAP,    /* no input has a frame for the batch's start and duration */
  PAD_STACK_PICK_END,
} PadStackPick;

/* The shortest frame duration by the inputs' caps. */
GstClockTime pad_stack_nominal_duration(const PadStackBatch *batch);

/* When something is due even if some pads stay silent, before latency; or GST_CLOCK_TIME_NONE. */
GstClockTime pad_stack_timeline_next_time(const PadStackTimeline *timeline,
                                          const PadStackBatch *batch);

/* With `timeout`, pads that have nothing are not waited for. */
PadStackPick pad_stack_timeline_pick(PadStackTimeline *timeline, PadStackBatch *batch,
                                     gboolean timeout);

/* Logs that pick and warns of late frames. No lock may be held. */
void pad_stack_timeline_report(const PadStackBatch *batch, PadStackPick pick, gboolean timeout);
