#pragma once

#include "batch/output.h"
#include "contents.h"
#include "placement/placer.h"
#include "properties.h"

G_DECLARE_FINAL_TYPE(GstCropStack, gst_crop_stack, GST, CROP_STACK, GstEkPlacer)

/* A frame whose batches are on their way. It may have thousands of metas, and each look-up goes
 * through them all, so those that every batch needs are picked out once. */
typedef struct {
  GstBuffer *frame;   /* NULL between frames */
  GstBuffer *picture; /* its memory, with the metas that say where the picture lies */
  GstBuffer *notes;   /* no memory, and the metas that go with each batch */
  GstBuffer *lent;    /* what attach-frames gives away, or NULL */
  guint serial;
  CropStackRegions regions;
  CropStackContents contents;
  gboolean misses_detections; /* this build cannot read them */
  gint next_batch;
} CropStackJob;

struct _GstCropStack {
  GstEkPlacer parent;
  CropStackSettings requested, active;

  /* The streaming thread's own. */
  GstEkOutput output;
  CropStackJob job;
};

/* negotiation.c ================================================================================ */

/* For GstEkPlacerClass. The first agrees with downstream on `output`. */
GstCaps *crop_stack_negotiate(GstEkPlacer *placer, GError **error);
gboolean crop_stack_would_place(GstEkPlacer *placer, const GstEkInput *input, GError **error);

/* An empty batch, as it was agreed. */
GstEkBatch crop_stack_new_batch(GstCropStack *self);

/* batches.c ==================================================================================== */

GstFlowReturn crop_stack_generate_output(GstBaseTransform *trans, GstBuffer **output);
void crop_stack_end_job(GstCropStack *self);
