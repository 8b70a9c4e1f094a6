/* Runs the timeline on the pads, and makes GstAggregator wake when it asks. */
#include "common/log.h"
#include "gstpadstack.h"

/* Latency ====================================================================================== */

void pad_stack_note_latency(GstPadStack *self)
{
  const GstClockTime latency = gst_aggregator_get_latency(&self->parent);
  GstClockTime queue_time = latency;

  if (!GST_CLOCK_TIME_IS_VALID(latency))
    g_object_get(self, "latency", &queue_time, NULL);
  GST_OBJECT_LOCK(self);
  self->latency = latency;
  self->queue_time = queue_time;
  GST_OBJECT_UNLOCK(self);
}

/* A batch's last frame may start one duration after its first. */
void pad_stack_update_own_latency(GstPadStack *self)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  GstClockTime shortest = GST_CLOCK_TIME_NONE;

  for (guint i = 0; i < pads->len; i++)
    shortest = MIN(shortest, pad_stack_pad_nominal_duration(pads->pdata[i]));
  GST_OBJECT_LOCK(self);
  const GstClockTime latency =
      MAX(GST_CLOCK_TIME_IS_VALID(shortest) ? shortest : PAD_STACK_FALLBACK_DURATION,
          self->requested.timeout);
  GST_OBJECT_UNLOCK(self);

  if (latency != self->own_latency)
    gst_aggregator_set_latency(&self->parent, latency, latency);
  self->own_latency = latency;
  pad_stack_note_latency(self);
}

/* Picking ====================================================================================== */

/* GstAggregator notes the start time in a segment, which only subclasses with a fixed rate follow.
 * The default, and `first`, are what batches do anyway. */
void pad_stack_select_start_time(GstPadStack *self)
{
  GstAggregatorStartTimeSelection selection;
  GstClockTime start_time;

  g_object_get(self, "start-time-selection", &selection, "start-time", &start_time, NULL);
  if (selection == GST_AGGREGATOR_START_TIME_SELECTION_SET && GST_CLOCK_TIME_IS_VALID(start_time))
    self->timeline.earliest = MIN(start_time, G_MAXINT64 / 4);
  self->starts_now = selection > GST_AGGREGATOR_START_TIME_SELECTION_SET; /* from 1.28 on */
}

static void look(GstPadStack *self, GPtrArray *pads, PadStackInput **inputs)
{
  const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT(self));
  PadStackTimeline *timeline = &self->timeline;

  GST_OBJECT_LOCK(self);
  timeline->latency = self->latency;
  timeline->timeout = self->requested.timeout;
  const GstClockTime queue_time = self->queue_time;
  timeline->is_playing = GST_STATE(self) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK(self);

  timeline->is_live = GST_CLOCK_TIME_IS_VALID(timeline->latency);
  timeline->now = GST_CLOCK_TIME_IS_VALID(now) ? now : 0;
  if (self->starts_now && GST_CLOCK_TIME_IS_VALID(now)) {
    timeline->earliest = now;
    self->starts_now = FALSE;
  }
  timeline->inputs = inputs;
  timeline->count = (gint)pads->len;
  for (guint i = 0; i < pads->len; i++)
    inputs[i] = &GST_PAD_STACK_PAD(pads->pdata[i])->input;
  for (guint i = 0; i < pads->len; i++)
    pad_stack_pad_look(pads->pdata[i], timeline, queue_time);
}

/* GstAggregator adds its latency to this. The difference may be negative, and wraps back. */
static GstClockTime get_next_time(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  g_autofree PadStackInput **inputs = g_new(PadStackInput *, pads->len);

  look(self, pads, inputs);

  const GstClockTime due = pad_stack_timeline_due(&self->timeline);
  if (!self->timeline.is_live || !GST_CLOCK_TIME_IS_VALID(due))
    return GST_CLOCK_TIME_NONE;

  const GstClockTime time = due - self->timeline.latency;
  return GST_CLOCK_TIME_IS_VALID(time) ? time : 0;
}

static void post_about(GstPadStack *self, GstPadStackPad *pad, const char *name)
{
  GST_EK_DEBUG(self, "%s: %s", GST_PAD_NAME(pad), name);
  gst_element_post_message(
      GST_ELEMENT(self),
      gst_message_new_element(GST_OBJECT(self), gst_structure_new(name, "pad", G_TYPE_STRING,
                                                                  GST_PAD_NAME(pad), NULL)));
}

/* No lock may be held: a synchronous handler may release the pad. */
static void report(GstPadStack *self, GstPadStackPad *pad)
{
  const PadStackInput *input = &pad->input;
  const PadStackEvents events = input->events;

  pad->input.events = 0;
  if (events & PAD_STACK_RESUMED)
    post_about(self, pad, "padstack-resumed");
  if (events & PAD_STACK_STALLED)
    post_about(self, pad, "padstack-stalled");
  if (events & PAD_STACK_TAKEN && !input->head.is_gap)
    GST_EK_LOG(self, "%s gives its frame of %" GST_TIME_FORMAT, GST_PAD_NAME(pad),
               GST_TIME_ARGS(input->head.stamp));
  if (events & PAD_STACK_AHEAD && gst_ek_first_time(pad, "jump"))
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "The timestamps of %s are %.2f s ahead of the clock; its frames go by their "
                   "arrival, in step with the other inputs'",
                   GST_PAD_NAME(pad), (gdouble)-input->offset / GST_SECOND);
  if (events & PAD_STACK_JUMPED && gst_ek_first_time(pad, "jump"))
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "The timestamps of %s jump to %" GST_TIME_FORMAT
                   "; its frames go on in step with the other inputs'",
                   GST_PAD_NAME(pad), GST_TIME_ARGS(input->head.stamp));
  if (events & PAD_STACK_LATE && !input->offset && gst_ek_first_time(pad, "late"))
    GST_EK_WARNING(self, CORE, CLOCK,
                   "A frame of %s came after its batch had left, and goes in a later one; a larger "
                   "`%s` would wait for it",
                   GST_PAD_NAME(pad), self->timeline.timeout ? "timeout" : "latency");
}

static GstFlowReturn flush(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);

  pad_stack_timeline_restart(&self->timeline);
  pad_stack_restart_segment(self, TRUE);
  return GST_FLOW_OK;
}

/* From 1.24 on, another stream may follow. */
static GstFlowReturn end_stream(GstPadStack *self, GPtrArray *pads)
{
  for (guint i = 0; i < pads->len; i++)
    pad_stack_input_restart(&GST_PAD_STACK_PAD(pads->pdata[i])->input);
  pad_stack_timeline_restart(&self->timeline);
  pad_stack_restart_segment(self, FALSE);
  return GST_FLOW_EOS;
}

static GstFlowReturn aggregate(GstAggregator *aggregator, gboolean timeout)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  g_autofree PadStackInput **inputs = g_new(PadStackInput *, pads->len);
  g_autofree GstBuffer **frames = g_new0(GstBuffer *, pads->len);
  gint n_frames = 0;

  pad_stack_update_own_latency(self);
  g_mutex_lock(&self->pads_lock);
  look(self, pads, inputs);
  const PadStackPick pick = pad_stack_timeline_pick(&self->timeline);
  for (guint i = 0; i < pads->len; i++) {
    frames[i] = inputs[i]->events & PAD_STACK_TAKEN ? pad_stack_pad_take(pads->pdata[i]) : NULL;
    n_frames += frames[i] != NULL;
  }
  g_mutex_unlock(&self->pads_lock);

  for (guint i = 0; i < pads->len; i++)
    report(self, pads->pdata[i]);
  if (pick == PAD_STACK_PICK_END)
    return end_stream(self, pads);
  if (pick != PAD_STACK_PICK_GAP && !n_frames)
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  GST_EK_DEBUG(self, "batch at %" GST_TIME_FORMAT " for %" GST_TIME_FORMAT " has %d of %u frames",
               GST_TIME_ARGS(self->timeline.start), GST_TIME_ARGS(self->timeline.duration),
               n_frames, pads->len);
  return n_frames ? pad_stack_push_frames(self, pads, frames)
                  : pad_stack_push_gap(self, pads, frames);
}

/* Each buffer passes here once, as it reaches the head of its queue. */
static GstBuffer *clip(GstAggregator *aggregator, GstAggregatorPad *pad, GstBuffer *buffer)
{
  GST_PAD_STACK_PAD(pad)->head_is_known = FALSE;
  return buffer;
}

void pad_stack_timing_class_init(GstAggregatorClass *klass)
{
  klass->aggregate = aggregate;
  klass->get_next_time = get_next_time;
  klass->clip = clip;
  klass->flush = flush;
}
