/* One batch on its way through the element: timeline.h picks its frames, layout.h places them,
 * render.h draws them, metas.h describes them, and push.h runs those steps and sends it on. */
#pragma once

#include "common/engine.h"
#include "padstack/pad.h"
#include "placement/mapping.h"

typedef struct {
  GstPadStackPad *pad;
  GstBuffer *frame;     /* NULL for an empty slot */
  gboolean valid;       /* the frame is new, not a repeat */
  gboolean late;        /* the batch that it belongs to has left */
  GstEkMapping mapping; /* to the slot's own coordinates */
} PadStackSlot;

typedef struct {
  GstElement *element;
  gint count;
  PadStackSlot *slots; /* in the order of the pads' numbers */

  GstClockTime start, duration; /* in running time */

  GstEkPlacement placement;
  GstEkRatio par; /* the pixel aspect ratio */
  GstEkSize slot_size;
  GstEkSize room; /* what pictures are scaled into; 0 is no bound */
} PadStackBatch;

/* An empty slot for each pad that the element has now. */
PadStackBatch pad_stack_batch_new(GstElement *element);
void pad_stack_batch_clear(PadStackBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PadStackBatch, pad_stack_batch_clear)

/* The first pad that has caps, which sets the batch's format and colours, or NULL. */
GstPadStackPad *pad_stack_batch_first_pad(const PadStackBatch *batch);
