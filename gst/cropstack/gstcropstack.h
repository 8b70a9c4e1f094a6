#pragma once

#include "batch/output.h"
#include "regions.h"

G_DECLARE_FINAL_TYPE(GstCropStack, gst_crop_stack, GST, CROP_STACK, GstElement)

struct _GstCropStack {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstEkEngine engine;

  /* Under the object lock. */
  GstEkPlacement placement;
  CropStackChoice choice;
  guint n_slots;

  /* The streaming thread's own. */
  GstEkInput input;
  GstSegment segment;
  guint64 n_frames;
  GstEkOutput output;
  GstBufferPool *pool;
};

/* stream.c: what comes in on the sink pad. */
GstFlowReturn crop_stack_chain(GstPad *pad, GstObject *parent, GstBuffer *buffer);
gboolean crop_stack_sink_event(GstPad *pad, GstObject *parent, GstEvent *event);
void crop_stack_forget_stream(GstCropStack *self);
