/* Judges the chain's frames by the reference. */
#pragma once

#include "chain.h"

static const GstVideoResamplerMethod scale_methods[] = {
    GST_VIDEO_RESAMPLER_METHOD_NEAREST, GST_VIDEO_RESAMPLER_METHOD_LINEAR,
    GST_VIDEO_RESAMPLER_METHOD_CUBIC, GST_VIDEO_RESAMPLER_METHOD_LANCZOS};

/* The settings of a round. Another thread switches each element between its two variants at any
 * moment, so a frame is right if all of it equals either. */
typedef struct {
  EkBorderMode border_modes[2];
  GstVideoResamplerMethod scale_method;
  EkRankParams ranks[2];
  EkCannyParams cannies[2];
  EkBorderMode stack_modes[2];
} Variants;

void check_record(const Variants *variants, const Record *record);

/* `inputs` are the frames that the two slots should show. */
void check_batch(const Variants *variants, const Frame *batch, const Frame *const inputs[2]);

void check_tensor(GstBuffer *tensor, const Frame *crop);
