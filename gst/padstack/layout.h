/* The size of a batch's slots, and where each picture lies in its own. Some pad must have caps. */
#pragma once

#include "padstack/batch.h"

/* Sets slot_size and room. Inputs that cannot be stacked, and a batch that is too large, post an
 * error. */
gboolean pad_stack_layout_slots(PadStackBatch *batch);

/* What a slot's height must be a multiple of. */
gint pad_stack_layout_row_grid(const PadStackBatch *batch);

/* Sets the mapping of each slot that has a frame. */
void pad_stack_layout_pictures(PadStackBatch *batch);
