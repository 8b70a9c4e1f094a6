/* totensor's caps: video in, and NNStreamer's other/tensors out. */
#pragma once

#include "properties.h"

typedef struct {
  EkTensorParams params;
  gint count;
  gsize dims[4]; /* the outermost first */
  gsize size;
} ToTensorShape;

GstCaps *to_tensor_src_template(void);

/* For GstBaseTransform. The shape is left to to_tensor_plan(), which can say what does not fit. */
GstCaps *to_tensor_transform_caps(GstPadDirection from, GstCaps *caps, GstCaps *filter);

/* The tensor for `count` stacked pictures, and its caps among downstream's `offers`; or NULL, with
 * the reason. */
GstCaps *to_tensor_plan(ToTensorShape *shape, const ToTensorSettings *settings,
                        const GstVideoInfo *input, gint count, GstCaps *offers, GError **error);

/* A video frame of one row that has room for the tensor. Pools of CUDA memory make only video, and
 * pad its rows. */
GstVideoInfo to_tensor_carrier(const ToTensorShape *shape);
