/* Turns what the timeline picked into buffers and events for downstream. */
#include "batch/metas.h"
#include "batch/render.h"
#include "common/log.h"
#include "common/pools.h"
#include "gstpadstack.h"
#include "placement/analytics.h"

static GstClockTime timestamp(const GstPadStack *self)
{
  return pad_stack_timestamp(self, self->timeline.start);
}

static GstClockTime duration(const GstPadStack *self)
{
  return pad_stack_timestamp(self, self->timeline.start + self->timeline.duration) -
         timestamp(self);
}

static void take_settings(GstPadStack *self, GPtrArray *pads)
{
  const GstClockTime time =
      gst_segment_to_stream_time(&self->segment, GST_FORMAT_TIME, timestamp(self));

  gst_ek_engine_snapshot(&self->engine, time);
  for (guint i = 0; i < pads->len && GST_CLOCK_TIME_IS_VALID(time); i++)
    gst_object_sync_values(pads->pdata[i], time);
}

/* Takes the frames, and the settings as they are for this batch. */
static GstEkBatch batch_of(GstPadStack *self, GPtrArray *pads, GstBuffer **frames)
{
  GstEkBatch batch = gst_ek_batch_new(GST_ELEMENT(self), (gint)pads->len);

  pad_stack_follow_segments(self, pads, frames);
  take_settings(self, pads);

  const gboolean repeats = self->active.missing == PAD_STACK_MISSING_REPEAT;
  for (gint i = 0; i < batch.count; i++) {
    GstPadStackPad *pad = pads->pdata[i];

    if (frames[i] || !repeats)
      pad_stack_pad_keep(pad, repeats ? frames[i] : NULL);
    batch.slots[i] = pad_stack_pad_slot(pad, frames[i] ? frames[i] : pad_stack_pad_get_kept(pad),
                                        frames[i] != NULL);
  }
  return batch;
}

static gboolean check_caps(const GstEkBatch *batch)
{
  for (const GstEkSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++)
    if (slot->frame && !slot->input->caps) {
      GST_EK_ERROR(batch->element, CORE, NEGOTIATION, "%s has a frame, but no usable caps",
                   GST_PAD_NAME(slot->pad));
      return FALSE;
    }
  return TRUE;
}

static GstFlowReturn acquire_output(GstPadStack *self, GstEkBatch *batch, GstBuffer **output)
{
  GstFlowReturn flow = check_caps(batch) ? pad_stack_negotiate(self, batch) : GST_FLOW_ERROR;

  if (flow == GST_FLOW_OK &&
      gst_ek_engine_follow(&self->engine, gst_ek_batch_first_picture(batch)->frame))
    flow = pad_stack_send_caps(self);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr(GstBufferPool) pool = gst_aggregator_get_buffer_pool(&self->parent);
  return gst_ek_pool_acquire(batch->element, pool, output);
}

static void announce_samples(GstPadStack *self, const GstEkBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    pad_stack_pad_select(GST_PAD_STACK_PAD(batch->slots[i].pad), batch->slots[i].frame);
  gst_aggregator_selected_samples(&self->parent, timestamp(self), GST_CLOCK_TIME_NONE,
                                  duration(self), NULL);
  for (gint i = 0; i < batch->count; i++)
    pad_stack_pad_select(GST_PAD_STACK_PAD(batch->slots[i].pad), NULL);
}

static void attach_frames(GstPadStack *self, GstEkBatch *batch)
{
  const gboolean attaches = self->active.placement.attach_frames;

  for (GstEkSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
    GstPadStackPad *pad = GST_PAD_STACK_PAD(slot->pad);

    if (!attaches)
      pad_stack_pad_forget_lent(pad);
    if (!attaches || !slot->frame)
      continue;
    g_autoptr(GstBuffer) frame = pad_stack_hold_frame(self, pad, slot->frame);

    slot->sample = gst_ek_attachment_new(frame, slot->pad, slot->input, &pad->segment,
                                         gst_ek_place_in(frame, (EkRect){0}).to_source);

    GstEkOrigin *origin = gst_ek_origin_of(slot->sample);
    origin->slot_size = batch->slot_size;
    origin->is_repeat = !slot->valid;
    origin->entries = g_array_new(FALSE, FALSE, sizeof(GstEkMovedEntry));
  }
}

static void move_metas(GstPadStack *self, const GstEkBatch *batch, GstBuffer *output)
{
  gsize n_entries = 0;

  for (gint i = 0; i < batch->count; i++)
    n_entries += batch->slots[i].frame ? gst_ek_analytics_count(batch->slots[i].frame) : 0;
  gst_ek_analytics_reserve(output, n_entries);
  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    if (!slot->frame)
      continue;

    const GstEkMove move = gst_ek_slot_move(batch, i, &self->output.info);
    gst_ek_merge_metas(output, slot->frame, &move,
                       slot->sample ? gst_ek_origin_of(slot->sample)->entries : NULL);
  }
  gst_ek_batch_move_edges(batch, NULL, &self->output.info, output);
}

/* Upstream may have ended, and then nobody else would tell. */
static GstFlowReturn check_flow(GstPadStack *self, GstFlowReturn flow)
{
  if (flow != GST_FLOW_NOT_NEGOTIATED)
    return flow;

  g_autofree char *caps = gst_caps_to_string(self->output.caps);
  GST_EK_ERROR(self, CORE, NEGOTIATION, "Downstream refuses the batches, which are %s", caps);
  return GST_FLOW_ERROR;
}

GstFlowReturn pad_stack_push_frames(GstPadStack *self, GPtrArray *pads, GstBuffer **frames)
{
  g_auto(GstEkBatch) batch = batch_of(self, pads, frames);
  g_autoptr(GstBuffer) output = NULL;
  const GstFlowReturn flow = acquire_output(self, &batch, &output);

  if (flow != GST_FLOW_OK)
    return check_flow(self, flow);
  GST_BUFFER_PTS(output) = timestamp(self);
  GST_BUFFER_DURATION(output) = duration(self);
  announce_samples(self, &batch);
  attach_frames(self, &batch);
  if (!gst_ek_batch_render(&batch, &self->engine, &self->output.info, output))
    return GST_FLOW_ERROR;
  move_metas(self, &batch, output);
  gst_ek_output_note_pictures(&self->output, &batch);

  /* Upstream gets its buffers back now, since downstream may block. */
  gst_ek_batch_clear(&batch);
  return check_flow(self, gst_aggregator_finish_buffer(&self->parent, g_steal_pointer(&output)));
}

GstFlowReturn pad_stack_push_gap(GstPadStack *self, GPtrArray *pads, GstBuffer **frames)
{
  g_auto(GstEkBatch) batch = batch_of(self, pads, frames);
  GstPad *srcpad = self->parent.srcpad;

  if (!gst_ek_batch_first_input(&batch)) /* a gap cannot come before caps */
    return GST_FLOW_OK;
  const GstFlowReturn flow = pad_stack_negotiate(self, &batch);
  if (flow != GST_FLOW_OK)
    return check_flow(self, flow);

  /* GstAggregator sends its segment only with a buffer. */
  g_autoptr(GstEvent) segment = gst_pad_get_sticky_event(srcpad, GST_EVENT_SEGMENT, 0);
  if (!segment)
    gst_pad_push_event(srcpad, gst_event_new_segment(&self->segment));
  gst_pad_push_event(srcpad, gst_event_new_gap(timestamp(self), duration(self)));
  return GST_FLOW_OK;
}
