/* The boxes of regions and detections, on their way into a frame or a batch. */
#pragma once

#include <rules/box.h>

#include "mapping.h"

/* Moves and clips it. In a batch, a box counts as that slot's in which its centre lies. So an
 * oriented one is also left out if its centre would stray into other rows than its own. */
gboolean gst_ek_move_box(const GstEkMove *move, GstEkBox *box);

/* The slot that a box's centre lies in, or the nearest. */
int gst_ek_box_slot(GstEkBox box, int slot_height, int n_slots);
