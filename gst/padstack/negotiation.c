/* padstack's caps and buffer pools. */
#include "batch/offers.h"
#include "common/log.h"
#include "common/pools.h"
#include "gstpadstack.h"

enum {
  FRAMES_IN_HAND = 3 /* two that wait, and one that is kept or being drawn */
};

/* Upstream ===================================================================================== */

void pad_stack_answer_caps_query(GstPadStack *self, GstPad *pad, GstQuery *query)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  g_autoptr(GstCaps) other = NULL;

  GST_OBJECT_LOCK(self);
  const GstEkPlacement placement = self->placement;
  GST_OBJECT_UNLOCK(self);

  for (guint i = 0; i < pads->len && !other; i++)
    other = pads->pdata[i] == pad ? NULL : gst_pad_get_current_caps(pads->pdata[i]);
  gst_ek_batch_answer_caps_query(query, self->parent.srcpad, &placement, other);
}

/* Downstream holds the batch that it works on, whatever it says. */
static gint frames_held(const GstPadStack *self)
{
  return FRAMES_IN_HAND + MAX(self->batches_held, 1);
}

static gboolean propose_allocation(GstAggregator *aggregator, GstAggregatorPad *aggregator_pad,
                                   GstQuery *decide_query, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  if (!gst_ek_engine_propose_allocation(&self->engine, query))
    return FALSE;
  GST_OBJECT_LOCK(self);
  pad->buffers_promised = self->attach_frames ? frames_held(self) : 0;
  GST_OBJECT_UNLOCK(self);

  if (pad->buffers_promised && gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, pad->coming.info.size, 0, 0);
  gst_ek_query_hold_buffers(query, pad->buffers_promised);
  return TRUE;
}

/* A pool that is streaming may be unable to grow, so only its size tells that it has. */
GstBuffer *pad_stack_hold_frame(GstPadStack *self, GstPadStackPad *pad, GstBuffer *frame)
{
  const gint held = frames_held(self), limit = gst_ek_buffer_pool_limit(frame);

  if (pad->buffers_promised < held) {
    pad->buffers_promised = held;
    gst_pad_push_event(GST_PAD(pad), gst_event_new_reconfigure());
  }
  if (!limit || (self->batches_held >= 0 && limit > held))
    return gst_buffer_ref(frame);
  GST_EK_LOG(self, "attaching a copy of the frame of %s, which has few buffers", GST_PAD_NAME(pad));
  return gst_buffer_copy_deep(frame);
}

/* Downstream =================================================================================== */

GstFlowReturn pad_stack_negotiate(GstPadStack *self, GstEkBatch *batch)
{
  if (!gst_ek_output_agree(&self->output, batch))
    return GST_FLOW_ERROR;
  if (!self->output.stale)
    return GST_FLOW_OK;

  self->negotiating = TRUE;
  const gboolean agreed = gst_aggregator_negotiate(&self->parent);
  self->negotiating = FALSE;
  return gst_ek_output_sent(&self->output, agreed);
}

/* GstAggregator would negotiate before the batch's frames, and so its size, are known. */
static gboolean negotiate(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  const GstAggregatorClass *base = g_type_class_peek(GST_TYPE_AGGREGATOR);

  self->output.stale = TRUE;
  return !self->negotiating || base->negotiate(aggregator);
}

static GstFlowReturn update_src_caps(GstAggregator *aggregator, GstCaps *downstream, GstCaps **caps)
{
  *caps = gst_caps_ref(GST_PAD_STACK(aggregator)->output.caps);
  return GST_FLOW_OK;
}

static gboolean decide_allocation(GstAggregator *aggregator, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);

  self->batches_held = gst_ek_query_buffers_held(query);
  return gst_ek_engine_decide_dense_allocation(&self->engine, query);
}

void pad_stack_negotiation_class_init(GstAggregatorClass *klass)
{
  klass->negotiate = negotiate;
  klass->update_src_caps = update_src_caps;
  klass->decide_allocation = decide_allocation;
  klass->propose_allocation = propose_allocation;
}
