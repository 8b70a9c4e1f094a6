/* One batch on its way through padstack or cropstack. The element fills its slots; output.h agrees
 * on its size with downstream, layout.h places the pictures, render.h draws them, and metas.h
 * describes them. */
#pragma once

#include "common/engine.h"
#include "placement/input.h"

#define GST_EK_MAX_SLOTS 256

typedef struct {
  GstPad *pad;
  const GstEkInput *input;
  GstEkRangeMemory *range; /* the input's */
  GstBuffer *frame;        /* NULL for an empty slot */
  EkRect from;    /* the part of it that is shown, on the grid; if this is empty, its picture */
  gint left, top; /* added to the aligned position */

  gboolean valid; /* the frame is new, not a repeat */
  GstClockTime running_time;
  guint64 frame_number;
  GstStructure *fields; /* the element's own for the meta, or NULL */

  GstEkMapping mapping; /* from what is shown to the slot's own coordinates */
} GstEkSlot;

typedef struct {
  GstElement *element;
  gint count;
  GstEkSlot *slots;      /* which hold their pads, frames and fields */
  gint index, n_batches; /* among those that one frame's regions fill */

  GstEkPlacement placement;
  GstVideoInfo info; /* the output's format, colours, pixel aspect ratio and interlacing */
  GstEkSize slot_size;
  GstEkSize room; /* what pictures are scaled into; 0 is no bound */
} GstEkBatch;

GstEkBatch gst_ek_batch_new(GstElement *element, gint count);
void gst_ek_batch_clear(GstEkBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstEkBatch, gst_ek_batch_clear)

/* An empty slot of that pad. */
GstEkSlot gst_ek_slot_new(gpointer pad, const GstEkInput *input, GstEkRangeMemory *range);

/* What a slot with caps shows, in a batch that has its `info`. */
GstEkView gst_ek_slot_view(const GstEkBatch *batch, const GstEkSlot *slot);

/* The first slot that has caps, which sets the batch's format and colours, or NULL. */
const GstEkSlot *gst_ek_batch_first_input(const GstEkBatch *batch);

/* The first slot that has a frame, or NULL. */
const GstEkSlot *gst_ek_batch_first_picture(const GstEkBatch *batch);

/* Warns of the shared properties that are set and have no effect on a batch. */
void gst_ek_batch_warn(GstEkProperties *properties, const GstEkPlacement *placement);
