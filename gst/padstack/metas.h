/* What a batch says about itself: GstPadStackMeta, its inputs' regions, and its tensor. */
#pragma once

#include "padstack/batch.h"

/* Call from class_init. */
void pad_stack_metas_register(void);

/* `info` describes `output`, which is finished: the tensor shares its memory. */
void pad_stack_metas_add(const PadStackBatch *batch, const GstVideoInfo *info, GstBuffer *output);
