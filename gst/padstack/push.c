#include "padstack/push.h"

#include "common/log.h"
#include "common/pools.h"
#include "padstack/layout.h"
#include "padstack/metas.h"
#include "padstack/negotiation.h"
#include "padstack/render.h"

/* Downstream keeps one forward segment from flush to flush, with no stop. It is the inputs that
 * stop, loop or play backwards, and their running times only ever grow. */
static void start_segment(GstPadStack *self)
{
  GST_OBJECT_LOCK(self);
  self->segment = GST_AGGREGATOR_PAD(self->parent.srcpad)->segment;
  GST_OBJECT_UNLOCK(self);

  if (self->segment.rate < 0)
    gst_segment_init(&self->segment, GST_FORMAT_TIME);
  self->segment.stop = GST_CLOCK_TIME_NONE;
  self->segment.base = self->segment.offset = 0;
  self->segment.position = self->segment.start;
  gst_aggregator_update_segment(&self->parent, &self->segment);
}

static GstClockTime timestamp(const GstPadStack *self, GstClockTime running_time)
{
  return gst_segment_position_from_running_time(&self->segment, GST_FORMAT_TIME, running_time);
}

static GstClockTime duration_of(const GstPadStack *self, const PadStackBatch *batch)
{
  return timestamp(self, batch->start + batch->duration) - timestamp(self, batch->start);
}

static void sync_controllers(GstPadStack *self, const PadStackBatch *batch)
{
  const GstClockTime time =
      gst_segment_to_stream_time(&self->segment, GST_FORMAT_TIME, timestamp(self, batch->start));

  if (!GST_CLOCK_TIME_IS_VALID(time))
    return;
  gst_object_sync_values(GST_OBJECT(self), time);
  for (gint i = 0; i < batch->count; i++)
    gst_object_sync_values(GST_OBJECT(batch->slots[i].pad), time);
}

static void repeat_missing_frames(PadStackBatch *batch, PadStackMissing missing)
{
  for (PadStackSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++)
    if (missing == PAD_STACK_MISSING_FILL)
      pad_stack_pad_keep(slot->pad, NULL);
    else if (slot->valid)
      pad_stack_pad_keep(slot->pad, slot->frame);
    else
      slot->frame = pad_stack_pad_get_kept(slot->pad);
}

static const PadStackSlot *first_picture(const PadStackBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].frame)
      return &batch->slots[i];
  return NULL;
}

/* Takes the settings for the batch, and agrees on its size with downstream. */
static GstFlowReturn prepare(GstPadStack *self, PadStackBatch *batch)
{
  if (self->segment.format != GST_FORMAT_TIME)
    start_segment(self);
  sync_controllers(self, batch);

  GST_OBJECT_LOCK(self);
  gst_ek_engine_snapshot(&self->engine);
  batch->placement = self->placement;
  const PadStackMissing missing = self->missing;
  GST_OBJECT_UNLOCK(self);

  repeat_missing_frames(batch, missing);
  return pad_stack_adopt_placement(self, batch) && pad_stack_layout_slots(batch)
             ? pad_stack_negotiate(self, batch)
             : GST_FLOW_ERROR;
}

static gboolean check_caps(const PadStackBatch *batch)
{
  for (const PadStackSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++)
    if (slot->frame && !slot->pad->shown.caps) {
      GST_EK_ERROR(batch->element, CORE, NEGOTIATION, "%s has a frame, but no usable caps",
                   GST_PAD_NAME(slot->pad));
      return FALSE;
    }
  return TRUE;
}

static GstFlowReturn acquire_output(GstPadStack *self, PadStackBatch *batch, GstBuffer **output)
{
  if (gst_ek_engine_follow(&self->engine, first_picture(batch)->frame)) {
    self->output.stale = TRUE;
    const GstFlowReturn flow = pad_stack_negotiate(self, batch);
    if (flow != GST_FLOW_OK)
      return flow;
  }

  g_autoptr(GstBufferPool) pool = gst_aggregator_get_buffer_pool(&self->parent);
  return gst_ek_pool_acquire(batch->element, pool, output);
}

static void stamp(const GstPadStack *self, const PadStackBatch *batch, GstBuffer *output)
{
  const guint field_flags = GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF;

  GST_BUFFER_PTS(output) = timestamp(self, batch->start);
  GST_BUFFER_DURATION(output) = duration_of(self, batch);
  if (GST_VIDEO_INFO_IS_INTERLACED(&self->output.info))
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAGS(first_picture(batch)->frame) & field_flags);
}

GstFlowReturn pad_stack_push_frames(GstPadStack *self, PadStackBatch *batch)
{
  g_autoptr(GstBuffer) output = NULL;

  if (!first_picture(batch)) /* they were flushed */
    return GST_FLOW_OK;
  GstFlowReturn flow = check_caps(batch) ? prepare(self, batch) : GST_FLOW_ERROR;
  if (flow == GST_FLOW_OK)
    flow = acquire_output(self, batch, &output);
  if (flow != GST_FLOW_OK)
    return flow;

  stamp(self, batch, output);
  gst_aggregator_selected_samples(&self->parent, GST_BUFFER_PTS(output), GST_CLOCK_TIME_NONE,
                                  GST_BUFFER_DURATION(output), NULL);
  pad_stack_layout_pictures(batch);
  if (!pad_stack_render(batch, &self->engine, &self->output.info, output))
    return GST_FLOW_ERROR;
  pad_stack_metas_add(batch, &self->output.info, output);

  /* Upstream gets its buffers back now, since downstream may block. */
  for (gint i = 0; i < batch->count; i++)
    gst_clear_buffer(&batch->slots[i].frame);
  return gst_aggregator_finish_buffer(&self->parent, g_steal_pointer(&output));
}

GstFlowReturn pad_stack_push_gap(GstPadStack *self, PadStackBatch *batch)
{
  GstPad *srcpad = self->parent.srcpad;

  if (!pad_stack_batch_first_pad(batch)) /* a gap cannot come before caps */
    return GST_FLOW_OK;
  const GstFlowReturn flow = prepare(self, batch);
  if (flow != GST_FLOW_OK)
    return flow;

  /* GstAggregator sends its segment only with a buffer. */
  g_autoptr(GstEvent) segment = gst_pad_get_sticky_event(srcpad, GST_EVENT_SEGMENT, 0);
  if (!segment)
    gst_pad_push_event(srcpad, gst_event_new_segment(&self->segment));
  gst_pad_push_event(srcpad,
                     gst_event_new_gap(timestamp(self, batch->start), duration_of(self, batch)));
  return GST_FLOW_OK;
}
