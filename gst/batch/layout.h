/* The size of a batch's slots, and where each picture lies in its own. Some slot must have caps. */
#pragma once

#include "batch.h"
#include "placement/negotiation.h"

/* Fails for inputs that cannot be stacked. */
gboolean gst_ek_layout_check_inputs(const GstEkBatch *batch, GError **error);

/* Sets par, slot_size and room. A side that the placement leaves free is what downstream has fixed.
 * It fails for a batch that is too large. */
gboolean gst_ek_layout_slots(GstEkBatch *batch, const GstEkTarget *target, GError **error);

/* What a slot's height must be a multiple of. */
gint gst_ek_layout_row_grid(const GstEkBatch *batch);

/* Sets the mapping of each slot that has a frame. */
void gst_ek_layout_pictures(GstEkBatch *batch);
