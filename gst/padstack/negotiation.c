/* padstack's caps and buffer pools. */
#include "batch/layout.h"
#include "batch/offers.h"
#include "common/caps.h"
#include "common/log.h"
#include "common/pools.h"
#include "gstpadstack.h"

enum {
  FRAMES_IN_HAND = 3 /* two that wait, and one that is kept or being drawn */
};

static void clear_input(gpointer input)
{
  gst_clear_caps(&((GstEkInput *)input)->caps);
}

/* They hold their caps. */
static GArray *new_inputs(guint count)
{
  GArray *inputs = g_array_sized_new(FALSE, TRUE, sizeof(GstEkInput), count);

  g_array_set_clear_func(inputs, clear_input);
  return g_array_set_size(inputs, count);
}

/* Upstream ===================================================================================== */

void pad_stack_answer_caps_query(GstPadStack *self, GstPad *pad, GstQuery *query)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  g_autoptr(GstCaps) other = NULL;

  GST_OBJECT_LOCK(self);
  const GstEkPlacement placement = self->requested.placement;
  GST_OBJECT_UNLOCK(self);

  for (guint i = 0; i < pads->len && !other; i++)
    other = pads->pdata[i] == pad ? NULL : gst_pad_get_current_caps(pads->pdata[i]);
  gst_ek_batch_answer_caps_query(query, pad, self->parent.srcpad, &placement, other);
}

/* As far as another thread can tell. It takes the caps, which may be NULL. */
static GstEkInput input_of(GstPadStackPad *pad, GstCaps *caps)
{
  GstEkInput input = {.caps = caps};

  if (caps && !gst_ek_parse_caps(&input.info, caps))
    gst_clear_caps(&input.caps);
  GST_OBJECT_LOCK(pad);
  input.tagged = pad->tagged;
  GST_OBJECT_UNLOCK(pad);
  return input;
}

void pad_stack_check_follow_query(GstPadStack *self, GstPad *pad, GstQuery *query)
{
  GstCaps *caps = NULL;
  int n_slots = 0;

  if (!gst_ek_parse_follow_query(query, &caps, &n_slots))
    return;

  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  g_autoptr(GArray) inputs = new_inputs(pads->len);
  g_auto(GstEkBatch) batch = gst_ek_batch_new(GST_ELEMENT(self), (gint)pads->len);
  g_autoptr(GError) refusal = NULL;

  for (guint i = 0; i < pads->len; i++) {
    GstEkInput *input = &g_array_index(inputs, GstEkInput, i);
    gpointer each = pads->pdata[i];

    *input = input_of(each, each == pad ? gst_caps_ref(caps) : gst_pad_get_current_caps(each));
    batch.slots[i] = gst_ek_slot_new(each, input, NULL);
  }
  GST_OBJECT_LOCK(self);
  batch.placement = self->requested.placement;
  GST_OBJECT_UNLOCK(self);

  /* Before the first batch, more inputs may come. Those of another format may be about to follow.
   */
  if (gst_pad_has_current_caps(self->parent.srcpad) && gst_ek_batch_first_input(&batch) &&
      gst_ek_layout_check_inputs(&batch, NULL) &&
      !gst_ek_output_would_agree(&self->output, &batch, &refusal))
    gst_ek_refuse_follow_query(query, refusal);
}

static gint frames_held(const GstPadStack *self)
{
  return FRAMES_IN_HAND + self->batches_held;
}

static gboolean propose_allocation(GstAggregator *aggregator, GstAggregatorPad *aggregator_pad,
                                   GstQuery *decide_query, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  if (!gst_ek_engine_propose_allocation(&self->engine, query))
    return FALSE;
  GST_OBJECT_LOCK(self);
  pad->buffers_promised =
      self->requested.placement.attach_frames ? frames_held(self) : FRAMES_IN_HAND;
  GST_OBJECT_UNLOCK(self);

  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, pad->coming.info.size, 0, 0);
  gst_ek_query_hold_buffers(query, pad->buffers_promised);
  return TRUE;
}

GstBuffer *pad_stack_hold_frame(GstPadStack *self, GstPadStackPad *pad, GstBuffer *frame)
{
  const gint held = frames_held(self);

  if (pad->buffers_promised < held) {
    pad->buffers_promised = held;
    gst_pad_push_event(GST_PAD(pad), gst_event_new_reconfigure());
  }
  return pad_stack_pad_lend(pad, frame, held, self->batches_held);
}

/* Downstream =================================================================================== */

static gboolean has_agreed_inputs(const GstPadStack *self, const GstEkBatch *batch)
{
  gboolean same = self->agreed_inputs && (gint)self->agreed_inputs->len == batch->count;

  for (gint i = 0; same && i < batch->count; i++)
    same = gst_ek_input_equal(&g_array_index(self->agreed_inputs, GstEkInput, i),
                              batch->slots[i].input);
  return same;
}

static void note_agreed_inputs(GstPadStack *self, const GstEkBatch *batch)
{
  g_clear_pointer(&self->agreed_inputs, g_array_unref);
  self->agreed_inputs = new_inputs(batch->count);
  for (gint i = 0; i < batch->count; i++) {
    const GstEkInput *input = batch->slots[i].input;

    g_array_index(self->agreed_inputs, GstEkInput, i) = *input;
    if (input->caps)
      gst_caps_ref(input->caps);
  }
}

static gboolean apply(gpointer data, GError **error)
{
  GstEkBatch *batch = data;
  GstPadStack *self = GST_PAD_STACK(batch->element);
  g_autoptr(GstCaps) old = self->output.caps ? gst_caps_ref(self->output.caps) : NULL;

  batch->placement = self->active.placement;
  if (!self->must_send_caps && has_agreed_inputs(self, batch) &&
      !gst_ek_properties_need_negotiation(&self->engine.properties))
    return TRUE;
  if (!gst_ek_output_agree(&self->output, batch, error))
    return FALSE;
  note_agreed_inputs(self, batch);
  self->must_send_caps |= !old || !gst_caps_is_equal(old, self->output.caps);
  return TRUE;
}

GstFlowReturn pad_stack_negotiate(GstPadStack *self, GstEkBatch *batch)
{
  g_autoptr(GError) error = NULL;

  if (!gst_ek_properties_settle(&self->engine.properties, apply, batch, &error)) {
    GST_EK_ERROR_FOR(self, error);
    return GST_FLOW_ERROR;
  }
  gst_ek_output_size_batch(&self->output, batch);
  if (!self->must_send_caps)
    return GST_FLOW_OK;
  return gst_ek_engine_configure(&self->engine, self->output.caps) ? pad_stack_send_caps(self)
                                                                   : GST_FLOW_ERROR;
}

GstFlowReturn pad_stack_send_caps(GstPadStack *self)
{
  self->negotiating = TRUE;
  const gboolean agreed = gst_aggregator_negotiate(&self->parent);
  self->negotiating = FALSE;

  GST_OBJECT_LOCK(self->parent.srcpad);
  const gboolean flushing = GST_PAD_IS_FLUSHING(self->parent.srcpad);
  GST_OBJECT_UNLOCK(self->parent.srcpad);

  self->must_send_caps = flushing || !agreed;
  return flushing ? GST_FLOW_FLUSHING : agreed ? GST_FLOW_OK : GST_FLOW_NOT_NEGOTIATED;
}

/* GstAggregator would negotiate before the batch's frames, and so its size, are known. */
static gboolean negotiate(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  const GstAggregatorClass *base = g_type_class_peek(GST_TYPE_AGGREGATOR);

  self->must_send_caps = TRUE;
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

  /* It holds the batch that it works on, whatever it says. */
  self->batches_held = MAX(gst_ek_query_buffers_held(query), 1);
  return gst_ek_engine_decide_dense_allocation(&self->engine, query);
}

void pad_stack_negotiation_class_init(GstAggregatorClass *klass)
{
  klass->negotiate = negotiate;
  klass->update_src_caps = update_src_caps;
  klass->decide_allocation = decide_allocation;
  klass->propose_allocation = propose_allocation;
}
