/* Turns what the timeline picked into buffers and events for downstream. */
#pragma once

#include "padstack/gstpadstack.h"

GstFlowReturn pad_stack_push_frames(GstPadStack *self, PadStackBatch *batch);
GstFlowReturn pad_stack_push_gap(GstPadStack *self, PadStackBatch *batch);
