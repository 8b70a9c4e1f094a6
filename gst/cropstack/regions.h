/* The parts of a frame that cropstack cuts out. */
#pragma once

#include "placement/geometry.h"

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
  EkRect box; /* inside the frame and on the grid, or empty if nothing of it is */
  int id;
  GQuark label;
  GstMeta *meta; /* a region of interest, or NULL */
} CropStackRegion;

/* Tiles may be very many, so they are worked out one by one. */
typedef struct {
  int count;
  gboolean missed_detections; /* the frame has analytics, which this build cannot read */

  /*< private >*/
  GArray *boxes;
  GstEkSize frame, grid, tile, step;
  int columns;
} CropStackRegions;

/* They are valid as long as `frame` is. */
CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, GstBuffer *frame,
                                         GstEkSize size, GstEkSize grid, GstEkSize tile);
CropStackRegion crop_stack_region(const CropStackRegions *regions, int index);
void crop_stack_regions_clear(CropStackRegions *regions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CropStackRegions, crop_stack_regions_clear)
