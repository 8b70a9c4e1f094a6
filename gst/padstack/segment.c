/* Downstream's timestamps only ever grow from flush to flush, since running time does. It is the
 * inputs that stop, loop or play backwards, and downstream's stream time follows them. */
#include "gstpadstack.h"

GstClockTime pad_stack_timestamp(const GstPadStack *self, GstClockTime running_time)
{
  return gst_segment_position_from_running_time(&self->segment, GST_FORMAT_TIME,
                                                MAX(running_time, self->segment.base));
}

/* GstAggregator notes it too, but in the segment that the streaming thread replaces. */
void pad_stack_note_seek(GstPadStack *self, GstEvent *seek)
{
  gdouble rate;
  GstFormat format;
  GstSeekFlags flags;
  GstSeekType start_type;
  gint64 start;

  gst_event_parse_seek(seek, &rate, &format, &flags, &start_type, &start, NULL, NULL);
  GST_OBJECT_LOCK(self);
  GstSegment *sought = &self->sought;
  self->was_sought = TRUE;
  if (rate < 0)
    gst_segment_init(sought, GST_FORMAT_TIME);
  else if (format == GST_FORMAT_TIME && flags & GST_SEEK_FLAG_FLUSH)
    gst_segment_do_seek(sought, rate, format, flags, start_type, start, GST_SEEK_TYPE_SET, -1,
                        NULL);
  GST_OBJECT_UNLOCK(self);
}

void pad_stack_restart_segment(GstPadStack *self, gboolean after_seek)
{
  gst_segment_init(&self->segment, GST_FORMAT_UNDEFINED);
  gst_segment_init(&self->origin, GST_FORMAT_TIME);
  GST_OBJECT_LOCK(self);
  if (after_seek)
    self->origin = self->sought;
  GST_OBJECT_UNLOCK(self);
  self->origin.offset = 0;
}

static GstClockTime stream_time(const GstSegment *segment, GstClockTime running_time)
{
  return gst_segment_to_stream_time(
      segment, GST_FORMAT_TIME,
      gst_segment_position_from_running_time(segment, GST_FORMAT_TIME, running_time));
}

/* TRUE if that takes a new segment. It starts with the batch, which may be before the input's. */
static gboolean follow(GstPadStack *self, const GstPadStackPad *pad)
{
  const GstSegment *theirs = &pad->segment;
  GstSegment *ours = &self->segment;
  const GstClockTime position = stream_time(theirs, pad->running_time);
  const gdouble speed = theirs->rate * theirs->applied_rate;
  const GstClockTime shown = stream_time(ours, pad->running_time);

  if (!GST_CLOCK_TIME_IS_VALID(position) ||
      (speed == ours->rate * ours->applied_rate &&
       ABS(GST_CLOCK_DIFF(position, shown)) <= PAD_STACK_ROUNDING))
    return FALSE;

  const GstClockTime base = self->timeline.start;
  const gdouble lead = (gdouble)GST_CLOCK_DIFF(base, pad->input.start) * speed;
  const GstClockTime time = (GstClockTime)MAX((gdouble)position - lead, 0);

  ours->position = ours->start = pad_stack_timestamp(self, base);
  ours->base = base;
  ours->applied_rate = speed / ours->rate;
  /* Backwards, stream time counts from the stop. */
  ours->time = speed > 0 ? time : 0;
  ours->stop = speed > 0 ? GST_CLOCK_TIME_NONE
                         : ours->start + (GstClockTime)((gdouble)time / -ours->applied_rate);
  return TRUE;
}

/* The first input to show a new segment leads. A camera that reconnects moves nothing. */
void pad_stack_follow_segments(GstPadStack *self, GPtrArray *pads, GstBuffer *const *frames)
{
  const gboolean is_first = self->segment.format != GST_FORMAT_TIME;
  const GstPadStackPad *leader = NULL;

  if (is_first)
    self->segment = self->origin;

  /* Backwards, another input may be longer than the one that led. */
  const gboolean is_over = pad_stack_timestamp(self, self->timeline.start) >= self->segment.stop;
  for (guint i = 0; i < pads->len; i++) {
    GstPadStackPad *pad = pads->pdata[i];

    pad->segment_is_new |= is_first || is_over;
    if (!frames[i])
      continue;
    if (!leader && pad->segment_is_new && pad->segment.format == GST_FORMAT_TIME)
      leader = pad;
    pad->segment_is_new = FALSE;
  }

  GST_OBJECT_LOCK(self);
  const gboolean may_move = !self->timeline.is_live || self->was_sought;
  GST_OBJECT_UNLOCK(self);
  gboolean changed = leader && may_move && follow(self, leader);

  /* Time has gone back on all inputs, to before this segment. */
  if (self->timeline.start < self->segment.base) {
    self->segment = self->origin;
    changed = TRUE;
  }
  if (changed || is_first)
    gst_aggregator_update_segment(&self->parent, &self->segment);
}
