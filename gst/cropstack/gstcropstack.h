#pragma once

#include "batch/output.h"
#include "regions.h"

G_DECLARE_FINAL_TYPE(GstCropStack, gst_crop_stack, GST, CROP_STACK, GstElement)

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  GstEkPlacement placement;
  CropStackChoice choice;
  guint n_slots; /* 0 is automatic */
} CropStackSettings;

struct _GstCropStack {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstEkEngine engine;

  CropStackSettings requested; /* under the object lock */

  /* The streaming thread's own. */
  CropStackSettings active; /* the last that could be used, or that it started with */
  GstEkInput input;
  GstSegment segment;
  guint64 n_frames;
  GstEkOutput output;
  GstBufferPool *pool;
};

/* negotiation.c: takes the settings, sizes the batch, and makes downstream ready for it. */
GstFlowReturn crop_stack_negotiate(GstCropStack *self, GstEkBatch *batch);
void crop_stack_empty_slots(GstCropStack *self, GstEkBatch *batch, gint count);
void crop_stack_set_pool(GstCropStack *self, GstBufferPool *pool);

/* stream.c: what comes in on the sink pad. */
GstFlowReturn crop_stack_chain(GstPad *pad, GstObject *parent, GstBuffer *buffer);
gboolean crop_stack_sink_event(GstPad *pad, GstObject *parent, GstEvent *event);
void crop_stack_forget_stream(GstCropStack *self);
