/* The parts of a frame that cropstack cuts out. */
#pragma once

#include "batch/batch.h"

typedef enum {
  CROP_STACK_META,
  CROP_STACK_TILES,
} CropStackSource;

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  CropStackSource source;
  GQuark label; /* 0 takes all */
  double margin, overlap;
} CropStackChoice;

typedef struct {
  EkRect box; /* in the stored frame, inside the picture and on the grid; or empty */
  int id;
  GQuark label;
  const GstVideoRegionOfInterestMeta *roi; /* or NULL */
  gboolean is_detection; /* of that id, in the frame's analytics; it may be both */
} CropStackRegion;

/* Tiles may be very many, so they are worked out one by one. */
typedef struct {
  int count;
  GstEkView view;             /* of the whole picture */
  GstMeta *analytics;         /* the frame's, or NULL */
  gboolean missed_detections; /* this build cannot read it */
  gboolean has_details;       /* it has more than detections */

  /*< private >*/
  GArray *boxes;
  GstEkSize grid;
  EkTileParams tiles; /* of the upright picture */
} CropStackRegions;

/* For a batch that has its size. They are valid as long as `frame` is, which tiles do not need. */
CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, const GstEkBatch *batch,
                                         GstBuffer *frame);
CropStackRegion crop_stack_region(const CropStackRegions *regions, int index);
void crop_stack_regions_clear(CropStackRegions *regions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CropStackRegions, crop_stack_regions_clear)
