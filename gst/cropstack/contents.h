/* What goes into a slot with its crop: its own object, those inside it that get no slot, and
 * edges. */
#pragma once

#include "placement/edgemove.h"
#include "regions.h"

/* Of one frame. */
typedef struct {
  GstBuffer *frame;
  GstMeta *analytics;   /* the frame's, or NULL */
  gboolean has_details; /* it has more than detections */

  /*< private >*/
  GArray *spare;      /* the numbers of the objects that get no slot */
  GstEkBoxTree *tree; /* of those, or NULL if there are none */
  GstEkEdgeSource edges;
} CropStackContents;

CropStackContents crop_stack_find_contents(const CropStackRegions *regions, GstBuffer *frame);
void crop_stack_contents_clear(CropStackContents *contents);

/* Adds them to a batch that has been drawn, and lists them in its attached frames. */
void crop_stack_move_contents(const CropStackContents *contents, const CropStackRegions *regions,
                              const GstEkBatch *batch, const GstVideoInfo *info, GstBuffer *output);
