/* The size of a batch's slots, and where each picture lies in its own. Some slot must have caps. */
#pragma once

#include "batch.h"

/* Sets slot_size and room. It fails for inputs that cannot be stacked, and a batch that is too
 * large. */
gboolean gst_ek_layout_slots(GstEkBatch *batch, GError **error);

/* What a slot's height must be a multiple of. */
gint gst_ek_layout_row_grid(const GstEkBatch *batch);

/* Sets the mapping of each slot that has a frame. */
void gst_ek_layout_pictures(GstEkBatch *batch);
