/* Timestamps that jump or run ahead. An offset then keeps the input's frames on the batches' time.
 */
#pragma once

#include "input.h"

/* Sets the start of a new head that has a stamp. Live, the clock tells whether it has jumped. */
void pad_stack_place_head(PadStackInput *input, gboolean is_live, PadStackInput *const *all,
                          gint count);

/* Otherwise only the other inputs can, once all have a head. */
void pad_stack_judge_jumps(PadStackInput *const *all, gint count);
