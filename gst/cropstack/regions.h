/* The parts of a frame that cropstack cuts out. */
#pragma once

#include "batch/batch.h"
#include "placement/objects.h"

typedef enum {
  CROP_STACK_META,
  CROP_STACK_TILES,
} CropStackSource;

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  CropStackSource source;

  GQuark labels; /* the property's text; 0 takes all */
  int min_size;
  double min_confidence, margin;
  gboolean grow;

  GstEkSize tile; /* a side of 0 goes by the slot */
  double overlap;
  gboolean full_frame;
} CropStackChoice;

typedef struct {
  /* In the stored frame. It is empty, or oriented, or inside the picture and on the grid. */
  GstEkBox cut;
  EkRect grown; /* as in GstEkSlot */
  const GstEkInputPicture *within;
  int object; /* its number in `objects`, or -1 for a tile */
} CropStackRegion;

/* Tiles may be very many, so they are worked out one by one. */
typedef struct {
  int count;
  GstEkView view;  /* of the whole picture; for tiles of a batch, of its first slot */
  GArray *objects; /* all of the frame's */
  GArray *boxes;   /* NULL for tiles */
  GstEkInputPicture *pictures;

  /*< private >*/
  int n_pictures;
  GstEkSize grid;
  EkTileParams tiles; /* of the upright picture */
  int n_tiles;        /* of one picture, without the full frame */
} CropStackRegions;

/* For a batch that has its size. They are valid as long as `frame` is. */
CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, const GstEkBatch *batch,
                                         GstBuffer *frame);

/* Only their count and view, before there is a frame. It will hold `n_pictures`. */
CropStackRegions crop_stack_plan_tiles(const CropStackChoice *choice, const GstEkBatch *batch,
                                       int n_pictures);

CropStackRegion crop_stack_region(const CropStackRegions *regions, int index);
void crop_stack_regions_clear(CropStackRegions *regions);

static inline const GstEkObject *crop_stack_object(const CropStackRegions *regions, guint number)
{
  return &g_array_index(regions->objects, GstEkObject, number);
}
