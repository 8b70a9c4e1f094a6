/* The size of a batch's slots, and where each picture lies in its own. Some slot must have caps. */
#pragma once

#include "batch.h"
#include "placement/negotiation.h"

/* Fails for inputs that cannot be stacked. */
gboolean gst_ek_layout_check_inputs(const GstEkBatch *batch, GError **error);

/* gst_ek_target_init() for the batch's placement and its first input, at the highest rate of all.
 */
gboolean gst_ek_layout_target(const GstEkBatch *batch, GstPad *srcpad, GstEkTarget *target,
                              GError **error);

/* Sets info, slot_size and room. A side that the placement leaves free is what downstream has
 * fixed. It fails for a batch that is too large. */
gboolean gst_ek_layout_slots(GstEkBatch *batch, const GstEkTarget *target, GError **error);

/* Sets the mapping of each slot that has a frame. */
void gst_ek_layout_pictures(GstEkBatch *batch);
