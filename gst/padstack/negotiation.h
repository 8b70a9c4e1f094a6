/* padstack's caps and buffer pools. */
#pragma once

#include "padstack/gstpadstack.h"

/* Overrides GstAggregator's methods for caps and allocation. */
void pad_stack_negotiation_class_init(GstAggregatorClass *klass);

void pad_stack_answer_caps_query(GstPadStack *self, GstPad *pad, GstQuery *query);

/* Checks the batch's placement. Where that leaves a side or the pixels' shape free, it takes what
 * downstream has fixed. */
gboolean pad_stack_adopt_placement(GstPadStack *self, PadStackBatch *batch);

/* Makes downstream ready for the batch. If it refuses a new size, the batch gets the old one. */
GstFlowReturn pad_stack_negotiate(GstPadStack *self, PadStackBatch *batch);

void pad_stack_output_clear(PadStackOutput *output);
