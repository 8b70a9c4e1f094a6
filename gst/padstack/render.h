/* Draws a batch that has been laid out. */
#pragma once

#include "padstack/batch.h"

/* `info` describes `output`. A failure has posted its error. */
gboolean pad_stack_render(const PadStackBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                          GstBuffer *output);
