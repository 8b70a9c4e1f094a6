/* What a batch says about itself: GstPadStackMeta and its tensor. */
#pragma once

#include "batch.h"
#include "placement/edgemove.h"
#include "placement/metas.h"

void gst_ek_batch_meta_register(void);

/* `info` describes `output`, which is finished: the tensor shares its memory. */
void gst_ek_batch_metas_add(GstEkBatch *batch, const GstVideoInfo *info, GstBuffer *output);

/* How the metas of a slot's frame move into the batch. */
GstEkMove gst_ek_slot_move(const GstEkBatch *batch, gint index, const GstVideoInfo *info);

/* Moves the edge points and contours of the slots' frames into one meta. For crops, `source` has
 * those of their frame; otherwise it is NULL. */
void gst_ek_batch_move_edges(const GstEkBatch *batch, const GstEkEdgeSource *source,
                             const GstVideoInfo *info, GstBuffer *output);

/* Caps do not tell how many slots a frame has, and come before its meta. So this asks upstream
 * about frames of that height, and gives 1 if nobody there makes them. */
gint gst_ek_query_slots(GstPad *sinkpad, gint height);
gboolean gst_ek_answer_slots_query(GstQuery *query, gint height, gint count);
