/* The part of a picture that a box or a tile cuts out. */
#pragma once

#include "box.h"

#define GST_EK_MAX_TILES                                                                           \
  EK_MAX_SIDE /* of a frame; also the most pictures that the kernels stack                         \
               */

typedef struct {
  EkRect bounds; /* the picture, in its frame as that is stored */
  EkSize grid;
  EkOrientation orientation;
  double margin;
  bool grow;
  double slot_shape, pixel_shape; /* for `grow`: widths over heights, as they are shown */
} GstEkCutParams;

/* Returns what is cut out for `box`, which is empty if the box is empty or lies outside. With
 * `grow`, all of `grown` is placed in the slot, and the result is the part of it that there is. */
GstEkBox gst_ek_cut_box(const GstEkCutParams *params, GstEkBox box, EkRect *grown);

/* An oriented box says itself which way is up, so only a mirror is left to undo. Mirrored boxes
 * keep the direction of their width. */
static inline EkOrientation gst_ek_orientation_of_oriented(EkOrientation picture)
{
  return picture >= EK_ORIENTATION_MIRROR ? EK_ORIENTATION_FLIP : EK_ORIENTATION_UPRIGHT;
}

/* Moves the corner left and up to the grid, and keeps the opposite one. */
EkRect gst_ek_with_corner_on_grid(EkRect box, EkSize grid);

/* A side that is not `given` has the slot's, in the ratio that the other has. */
EkSize gst_ek_tile_size(EkSize given, EkSize slot);

/* Tiles of the slot's size show the frame at its own, also one that is smaller than a tile. */
static inline bool gst_ek_tiles_keep_size(EkSize given)
{
  return !given.width && !given.height;
}
