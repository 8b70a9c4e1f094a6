/* totensor's caps: video in, and NNStreamer's other/tensors out. */
#pragma once

#include "plan.h"

GstCaps *to_tensor_src_template(void);

/* For GstBaseTransform. The shape is left to to_tensor_caps(), which can say what does not fit. */
GstCaps *to_tensor_transform_caps(GstPadDirection from, GstCaps *caps, GstCaps *filter);

/* Puts the inputs first that suit a tensor best, or leaves only those if `upstream_is_known`. */
void to_tensor_prefer_inputs(GstCaps **inputs, GstEkScale scale, gboolean upstream_is_known);

/* The tensor's caps for frames of `input`; or NULL, with the reason, if the peer of `srcpad` takes
 * none. */
GstCaps *to_tensor_caps(const ToTensorPlan *plan, GstCaps *input, GstPad *srcpad, GError **error);

/* A video frame of one row that has room for the tensor. Pools of CUDA memory make only video, and
 * pad its rows. */
GstVideoInfo to_tensor_carrier(const ToTensorPlan *plan);
