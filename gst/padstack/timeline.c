#include "padstack/timeline.h"

#include "common/log.h"

/* For inputs that tell neither a frame rate nor durations, until their spacing shows. */
#define FALLBACK_DURATION (GST_SECOND / 30)

/* Containers round timestamps to this, which can pull a frame into the span before its own. */
#define ROUNDING GST_MSECOND

/* What waits at the heads of all pads. GST_CLOCK_TIME_NONE is later than any time. */
typedef struct {
  GstClockTime first_frame, first_gap_end;
  GstPadStackPad *first_gap; /* the one that ends first */
  gboolean any_silent;       /* a pad has nothing, and has not ended */
} Survey;

static GstSegment segment_of(GstPadStackPad *pad)
{
  GST_OBJECT_LOCK(pad);
  const GstSegment segment = pad->parent.segment;
  GST_OBJECT_UNLOCK(pad);
  return segment;
}

static GstClockTime duration_by_caps(const GstPadStackPad *pad)
{
  const GstVideoInfo *info = &pad->coming.info;
  return pad->coming.caps && info->fps_n > 0
             ? gst_util_uint64_scale_int(GST_SECOND, info->fps_d, info->fps_n)
             : GST_CLOCK_TIME_NONE;
}

static GstClockTime duration_as_seen(const GstPadStackPad *pad)
{
  return GST_CLOCK_TIME_IS_VALID(pad->frame_duration) ? pad->frame_duration : duration_by_caps(pad);
}

static GstClockTime shortest_duration(const PadStackBatch *batch,
                                      GstClockTime (*duration_of)(const GstPadStackPad *))
{
  GstClockTime shortest = GST_CLOCK_TIME_NONE;

  for (gint i = 0; i < batch->count; i++)
    shortest = MIN(shortest, duration_of(batch->slots[i].pad));
  return GST_CLOCK_TIME_IS_VALID(shortest) ? MAX(shortest, 1) : FALLBACK_DURATION;
}

GstClockTime pad_stack_nominal_duration(const PadStackBatch *batch)
{
  return shortest_duration(batch, duration_by_caps);
}

/* FALSE if the buffer lies outside the segment. */
static gboolean find_running_times(PadStackHead *head, const GstSegment *segment, GstClockTime pts,
                                   GstClockTime duration)
{
  guint64 start, stop;

  if (!gst_segment_clip(segment, GST_FORMAT_TIME, pts,
                        GST_CLOCK_TIME_IS_VALID(duration) ? pts + duration : pts, &start, &stop))
    return FALSE;
  start = gst_segment_to_running_time(segment, GST_FORMAT_TIME, start);
  stop = gst_segment_to_running_time(segment, GST_FORMAT_TIME, stop);
  head->end = GST_CLOCK_TIME_IS_VALID(start) && GST_CLOCK_TIME_IS_VALID(stop) ? MAX(start, stop)
                                                                              : MIN(start, stop);
  head->start = MIN(start, stop); /* a reverse segment plays `stop` first */
  return GST_CLOCK_TIME_IS_VALID(head->start);
}

/* A frame with no timestamp follows the one before it, but is never late. */
static GstClockTime guess_start(const PadStackTimeline *timeline, GstElement *element,
                                const GstPadStackPad *pad)
{
  const GstClockTime now =
      timeline->live ? gst_element_get_current_running_time(element) : GST_CLOCK_TIME_NONE;
  GstClockTime start = MAX(timeline->end, GST_CLOCK_TIME_IS_VALID(now) ? now : 0);

  if (GST_CLOCK_TIME_IS_VALID(pad->last_start) && GST_CLOCK_TIME_IS_VALID(pad->frame_duration))
    start = MAX(start, pad->last_start + pad->frame_duration);
  return start;
}

/* The caps go first, since buffers' durations are often rounded. */
static GstClockTime frame_duration(const GstPadStackPad *pad, const GstBuffer *frame)
{
  const GstClockTime by_caps = duration_by_caps(pad), own = GST_BUFFER_DURATION(frame);
  return GST_CLOCK_TIME_IS_VALID(by_caps) || own == 0 ? by_caps : own;
}

static void time_head(const PadStackTimeline *timeline, GstElement *element, GstPadStackPad *pad,
                      GstBuffer *buffer)
{
  const GstSegment segment = segment_of(pad);
  const gboolean timed = segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer);
  const gboolean is_gap =
      GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
  const GstClockTime duration = is_gap ? GST_BUFFER_DURATION(buffer) : frame_duration(pad, buffer);
  PadStackHead *head = &pad->head;

  *head = (PadStackHead){.known = TRUE, .is_gap = is_gap};
  if (!timed)
    head->start = head->end = guess_start(timeline, element, pad);
  else if (!find_running_times(head, &segment, GST_BUFFER_PTS(buffer),
                               MIN(duration, GST_BUFFER_DURATION(buffer))))
    *head = (PadStackHead){.known = TRUE, .is_gap = TRUE};
  if (head->is_gap)
    return;

  if (GST_CLOCK_TIME_IS_VALID(duration))
    pad->frame_duration = (GstClockTime)((gdouble)duration / ABS(segment.rate));
  else if (timed && head->start > pad->last_start)
    pad->frame_duration = head->start - pad->last_start;
  pad->last_start = head->start;
}

static const PadStackHead *peek(const PadStackTimeline *timeline, GstElement *element,
                                GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) buffer = gst_aggregator_pad_peek_buffer(&pad->parent);

  if (buffer && !pad->head.known)
    time_head(timeline, element, pad, buffer);
  return buffer ? &pad->head : NULL;
}

static Survey survey_pads(const PadStackTimeline *timeline, const PadStackBatch *batch)
{
  Survey survey = {GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE, NULL, FALSE};

  for (gint i = 0; i < batch->count; i++) {
    GstPadStackPad *pad = batch->slots[i].pad;
    const PadStackHead *head = peek(timeline, batch->element, pad);

    if (!head) {
      survey.any_silent |= !gst_aggregator_pad_is_eos(&pad->parent);
    } else if (!head->is_gap) {
      survey.first_frame = MIN(survey.first_frame, head->start);
    } else if (head->end < survey.first_gap_end) {
      survey.first_gap_end = head->end;
      survey.first_gap = pad;
    }
  }
  return survey;
}

GstClockTime pad_stack_timeline_next_time(const PadStackTimeline *timeline,
                                          const PadStackBatch *batch)
{
  const Survey survey = survey_pads(timeline, batch);
  return MIN(survey.first_frame, survey.first_gap_end);
}

/* Downstream hears of a gap only if it is sure that no input has a frame in it. */
static PadStackPick pass_gap(PadStackTimeline *timeline, PadStackBatch *batch, const Survey *survey)
{
  const PadStackHead gap = survey->first_gap->head;

  gst_aggregator_pad_drop_buffer(&survey->first_gap->parent);
  if (survey->any_silent || GST_CLOCK_TIME_IS_VALID(survey->first_frame) ||
      gap.end <= timeline->end)
    return PAD_STACK_PICK_WAIT;

  batch->start = MAX(gap.start, timeline->end);
  batch->duration = gap.end - batch->start;
  timeline->end = gap.end;
  return PAD_STACK_PICK_GAP;
}

static void take_frames(const PadStackTimeline *timeline, PadStackBatch *batch, GstClockTime limit)
{
  for (PadStackSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
    const PadStackHead *head = peek(timeline, batch->element, slot->pad);

    if (head && !head->is_gap && head->start < limit) {
      slot->frame = pad_stack_pad_take_frame(slot->pad);
      slot->valid = slot->frame != NULL;
      slot->late = slot->pad->missed_deadline && head->start + ROUNDING < timeline->end;
    }
    slot->pad->missed_deadline = !head;
  }
}

PadStackPick pad_stack_timeline_pick(PadStackTimeline *timeline, PadStackBatch *batch,
                                     gboolean timeout)
{
  const Survey survey = survey_pads(timeline, batch);
  const gboolean any_frame = GST_CLOCK_TIME_IS_VALID(survey.first_frame);

  if (batch->count == 0 || (survey.any_silent && !timeout))
    return PAD_STACK_PICK_WAIT;

  const GstClockTime duration = shortest_duration(batch, duration_as_seen);
  const GstClockTime limit =
      any_frame ? survey.first_frame + duration - MIN(ROUNDING, duration / 2) : GST_CLOCK_TIME_NONE;
  /* The frame behind such a gap may belong to this batch. */
  if (survey.first_gap_end < limit)
    return pass_gap(timeline, batch, &survey);
  if (!any_frame)
    return survey.any_silent ? PAD_STACK_PICK_WAIT : PAD_STACK_PICK_END;

  take_frames(timeline, batch, limit);
  /* A late frame does not turn time back. */
  batch->start = timeline->last_start = MAX(survey.first_frame, timeline->last_start);
  batch->duration = duration;
  timeline->end = MAX(timeline->end, batch->start + duration);
  return PAD_STACK_PICK_FRAMES;
}

void pad_stack_timeline_report(const PadStackBatch *batch, PadStackPick pick, gboolean timeout)
{
  gint n_frames = 0;

  for (const PadStackSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
    n_frames += slot->valid;
    if (slot->valid)
      GST_EK_LOG(batch->element, "%s gives its frame of %" GST_TIME_FORMAT, GST_PAD_NAME(slot->pad),
                 GST_TIME_ARGS(slot->pad->head.start));
    if (slot->late && gst_ek_is_news(slot->pad, "late"))
      GST_EK_WARNING(batch->element, CORE, CLOCK,
                     "A frame of %s came after its batch had left, and goes in a batch of its own; "
                     "a larger `latency` would wait for it",
                     GST_PAD_NAME(slot->pad));
  }
  if (pick == PAD_STACK_PICK_FRAMES || pick == PAD_STACK_PICK_GAP)
    GST_EK_DEBUG(batch->element,
                 "batch at %" GST_TIME_FORMAT " for %" GST_TIME_FORMAT " has %d of %d frames; %s",
                 GST_TIME_ARGS(batch->start), GST_TIME_ARGS(batch->duration), n_frames,
                 batch->count, timeout ? "its deadline has come" : "no input is awaited");
}
