#pragma once

#include "padstack/timeline.h"

#define GST_TYPE_PAD_STACK (gst_pad_stack_get_type())
G_DECLARE_FINAL_TYPE(GstPadStack, gst_pad_stack, GST, PAD_STACK, GstAggregator)

typedef enum {
  PAD_STACK_MISSING_FILL,
  PAD_STACK_MISSING_REPEAT,
} PadStackMissing;

typedef struct {
  GstCaps *wanted; /* what the inputs and the properties asked for last */
  GstCaps *caps;   /* what downstream has: those, or older ones if it refused them */
  GstVideoInfo info;
  gint count;
  GstCaps *offers;          /* all that downstream takes */
  GstEkPlacement placement; /* the last that could be used */
  gboolean refused_placement;
  gboolean stale;       /* ask downstream again before the next batch */
  gboolean negotiating; /* it is the element, not its base class, that asks */
} PadStackOutput;

struct _GstPadStack {
  GstAggregator parent;
  GstEkEngine engine;

  /* Under the object lock. */
  GstEkPlacement placement;
  PadStackMissing missing;

  /* Held to take buffers from pads, and to release a pad: in 1.22.0, GstAggregator drops a
   * released pad's buffer without that pad's lock. */
  GMutex pads_lock;

  /* The rest belongs to the aggregator's thread. */
  PadStackTimeline timeline;
  PadStackOutput output;
  GstSegment segment; /* downstream's; its format is undefined until the first batch */
};
