/* One batch on its way through padstack or cropstack. The element fills its slots; output.h agrees
 * on its size with downstream, layout.h places the pictures, render.h draws them, and metas.h
 * describes them. */
#pragma once

#include "common/engine.h"
#include "placement/attach.h"
#include "placement/box.h"
#include "placement/picturemeta.h"

#define GST_EK_MAX_SLOTS 256

/* One of the pictures in an input frame, which has several if it is a batch itself. */
typedef struct {
  EkRect slot;   /* its share of the frame */
  EkRect bounds; /* of the picture in that; empty if there is none */
  GstEkPlace place;
  const GstStructure *fields; /* of its slot in the frame's meta, or NULL */
} GstEkInputPicture;

typedef struct {
  GstPad *pad;
  const GstEkInput *input;
  GstEkRangeMemory *range; /* the input's */
  GstBuffer *frame;        /* NULL for an empty slot */
  EkRect from;    /* the part of it that is shown, on the grid; if this is empty, its picture */
  gint left, top; /* added to the aligned position */

  /* For a crop. */
  const GstEkInputPicture *within; /* NULL for a slot that shows a whole input */
  double angle;                    /* of `from` */
  EkRect grown; /* unless empty, this is placed, and `from` is the part of it that there is */

  gboolean valid; /* the frame is new, not a repeat */
  GstClockTime running_time;
  guint64 frame_number;
  GstStructure *fields; /* the element's own for the meta, or NULL */
  GstSample *sample;    /* for attach-frames, or NULL */

  GstEkMapping mapping; /* from what is shown to the slot's own coordinates */
} GstEkSlot;

typedef struct {
  GstElement *element;
  gint count;
  GstEkSlot *slots;      /* which hold their pads, frames, fields and samples */
  gint index, n_batches; /* among those that one frame's regions fill */

  GstEkPlacement placement;
  GstVideoInfo info; /* the output's format, colours, pixel aspect ratio and interlacing */
  GstEkSize slot_size;
  GstEkSize room;        /* what pictures are scaled into; 0 is no bound */
  const GstEkSize *tile; /* NULL unless the slots show tiles; a side of 0 is the slot's */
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
