/* A source's frame, which collects its results and then takes on what they have found. */
#pragma once

#include "result.h"

typedef struct {
  GstSample *sample;
  const GstEkOrigin *origin; /* the sample's */
  GArray *objects;           /* the frame's own */
  GPtrArray *results;
  gboolean is_complete, is_first_slot;
} UnpadFrame;

UnpadFrame *unpad_frame_new(GstSample *sample);
void unpad_frame_free(UnpadFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UnpadFrame, unpad_frame_free)

/* It keeps the result if that has a slot of the frame. */
void unpad_frame_add_result(UnpadFrame *frame, UnpadResult *result);

/* Adds the findings to `output`, which is writable and has the frame's metas. */
void unpad_frame_add_findings(const UnpadFrame *frame, GstBuffer *output, const GstVideoInfo *info,
                              double merge_overlap);
