/* From totensor's settings and its input to the tensor's shape, and the picture's place in it. */
#pragma once

#include "placement/padlayout.h"
#include "properties.h"

typedef struct {
  GstVideoInfo slot; /* a placed picture before it is normalised: 8-bit RGB, or grey */
  GstEkPadLayout layout;
  gboolean only_normalises; /* the input has those samples already, each in its place */
  EkTensorParams params;
  gint count;
  gsize dims[4]; /* the outermost first */
  gsize size;
} ToTensorPlan;

/* `n_slots` is that of a batch, and 0 for a frame that is none. */
gboolean to_tensor_plan(ToTensorPlan *plan, const ToTensorSettings *settings,
                        const GstEkInput *input, gint n_slots, GError **error);

static inline gsize to_tensor_value_size(EkSampleType type)
{
  return type == EK_SAMPLE_F32 ? 4 : type == EK_SAMPLE_F16 ? 2 : 1;
}
