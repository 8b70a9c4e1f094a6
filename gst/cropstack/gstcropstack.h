#pragma once

#include "batch/output.h"
#include "common/filter.h"
#include "properties.h"

G_DECLARE_FINAL_TYPE(GstCropStack, gst_crop_stack, GST, CROP_STACK, GstEkFilter)

/* A frame whose batches are on their way. It may have thousands of metas, and each look-up goes
 * through them all, so those that every batch needs are picked out once. */
typedef struct {
  GstBuffer *frame;   /* NULL between frames */
  GstBuffer *picture; /* its memory, with the metas that say where the picture lies */
  GstBuffer *notes;   /* no memory, and the metas that go with each batch */
  CropStackRegions regions;
  gint next_batch;
} CropStackJob;

struct _GstCropStack {
  GstEkFilter parent;
  CropStackSettings requested, active;

  /* The streaming thread's own. */
  GstEkInput input;
  GstEkOutput output;
  guint64 n_frames;
  CropStackJob job;
};

/* negotiation.c ================================================================================ */

/* A GstEkApplyFunc: agrees with downstream on `output`, for `input` and the active settings. */
gboolean crop_stack_negotiate(gpointer element, GError **error);

/* An empty batch, as it was agreed. */
GstEkBatch crop_stack_new_batch(GstCropStack *self);

/* batches.c ==================================================================================== */

GstFlowReturn crop_stack_generate_output(GstBaseTransform *trans, GstBuffer **output);
void crop_stack_end_job(GstCropStack *self);
