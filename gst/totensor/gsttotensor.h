/* The element, for the files that it is made of. */
#pragma once

#include "placement/padder.h"
#include "plan.h"

G_DECLARE_FINAL_TYPE(GstToTensor, gst_to_tensor, GST, TO_TENSOR, GstEkPadder)

/* To GstEkFilter, the output is the frame of to_tensor_carrier(). */
struct _GstToTensor {
  GstEkPadder parent;
  ToTensorSettings requested, active;

  /* The streaming thread's own. */
  ToTensorPlan plan;
  guint64 n_plans; /* any change of a property or of the input's picture makes a new one */
};

/* frames.c */

gboolean to_tensor_process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in);
