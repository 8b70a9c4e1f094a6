/* The size of a batch's slots, and the place of a crop in one. */
#pragma once

#include "affine.h"

/* `set` has `width` and `height`, of which 0 is free. `largest` is the most that a picture takes on
 * each axis once it is scaled into `room`. A sizing that fills the slot makes the room that. */
EkSize gst_ek_slot_size(const EkPlaceParams *params, EkSize set, int multiple, EkSize largest,
                        EkSize *room);

/* A grown box has the slot's shape to within a pixel, and is to leave no bars. */
static inline EkSizing gst_ek_sizing_of_grown(EkSizing sizing)
{
  return sizing == EK_SIZING_FIT ? EK_SIZING_STRETCH : sizing;
}

/* Where the part `from` lies, if all of `mapping` does as it says. Its corner is on the grid. */
GstEkMapping gst_ek_mapping_of_part(const GstEkMapping *mapping, EkRect from, EkSize grid);
