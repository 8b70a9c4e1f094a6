/* The rule that says which frames make the next batch, and when. It sees only the head of each
 * input's queue. */
#pragma once

#include "input.h"

typedef struct {
  /* The caller keeps these true. */
  PadStackInput **inputs;
  gint count;
  gboolean is_live, is_playing;
  GstClockTime now;
  GstClockTime latency;  /* from a frame's start to its batch's deadline */
  GstClockTime timeout;  /* unless 0, from its arrival instead */
  GstClockTime earliest; /* no batch starts before it */

  GstClockTime start, duration; /* of what was picked */

  /*< private >*/
  gboolean has_begun;
  GstClockTime end;          /* of the spans that have left */
  GstClockTime left;         /* when the last of them did */
  GstClockTime longest_wait; /* how long after its start that one could have waited */
} PadStackTimeline;

typedef enum {
  PAD_STACK_PICK_WAIT,
  PAD_STACK_PICK_FRAMES,
  PAD_STACK_PICK_GAP, /* no input has a frame for the start and duration */
  PAD_STACK_PICK_END,
} PadStackPick;

/* For a new stream, and after a flush of all inputs. */
void pad_stack_timeline_restart(PadStackTimeline *timeline);

/* Call once for each frame or gap, when it has reached the head of its queue. */
void pad_stack_timeline_offer(const PadStackTimeline *timeline, PadStackInput *input,
                              PadStackHead head);

/* When to pick, if no input changes before. */
GstClockTime pad_stack_timeline_due(PadStackTimeline *timeline);

/* If every input has a head or has ended, this takes something or gives the end. */
PadStackPick pad_stack_timeline_pick(PadStackTimeline *timeline);
