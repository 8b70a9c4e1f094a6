/* What cannyedge should put out, by the reference. */
#pragma once

#include "rig.h"

/* `fields` is 1, or 2 for an interleaved frame. The colours of `params` are replaced by the
 * output's white and black, or for the overlay its red. */
void expect_canny(const GstVideoInfo *out_info, GstBuffer *output, const GstVideoInfo *in_info,
                  GstBuffer *input, EkCannyParams params, int fields);

EkCannyParams params_for(EkCannyOutput output);

/* The `output` property's values, in order. */
extern const char *const output_names[6];
