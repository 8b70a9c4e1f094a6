/* A batch spans one frame duration from the earliest frame, its anchor, and takes each input's
 * frame that starts in that span. Live inputs add three things:
 *
 *  - Inputs of one rate that shared the last batch stay together through jitter.
 *  - A frame whose batch has left, and could not have waited for it, is late. It rides with the
 *    next batch, or goes at once if more are waiting behind it.
 *  - A batch waits for a silent input only until its deadline, and for a stalled one not at all. */
#include "timeline.h"

#include "jumps.h"

/* Applications reconnect on a stall, so a hiccup is none. */
#define SHORTEST_STALL (500 * GST_MSECOND)

#define NEVER GST_CLOCK_TIME_NONE

#define FOR_EACH_INPUT(input, timeline)                                                            \
  for (PadStackInput **next_ = (timeline)->inputs, *(input) = NULL;                                \
       next_ != (timeline)->inputs + (timeline)->count && ((input) = *next_); next_++)

/* Inputs ======================================================================================= */

void pad_stack_timeline_restart(PadStackTimeline *timeline)
{
  timeline->has_begun = FALSE;
  timeline->end = timeline->earliest = 0;
}

/* A frame with no timestamp follows the one before it, but is never late. */
static GstClockTime guess_start(const PadStackTimeline *timeline, const PadStackInput *input)
{
  const GstClockTime start =
      MAX(MAX(timeline->end, timeline->earliest), timeline->is_live ? input->head.arrival : 0);

  return GST_CLOCK_TIME_IS_VALID(input->last_start) &&
                 GST_CLOCK_TIME_IS_VALID(pad_stack_input_known_period(input))
             ? MAX(start, input->last_start + pad_stack_input_known_period(input))
             : start;
}

/* What ends before the earliest time becomes a gap that is over, and the rest is cut to it. */
static PadStackHead from_earliest(const PadStackTimeline *timeline, PadStackHead head)
{
  if (head.stamp >= timeline->earliest)
    return head;
  if (head.end <= timeline->earliest + PAD_STACK_ROUNDING)
    return (PadStackHead){.arrival = head.arrival, .is_gap = TRUE};
  head.stamp = timeline->earliest;
  return head;
}

void pad_stack_timeline_offer(const PadStackTimeline *timeline, PadStackInput *input,
                              PadStackHead head)
{
  input->head = head = from_earliest(timeline, head);
  input->is_suspect = FALSE;
  if (input->is_stalled)
    input->events |= PAD_STACK_RESUMED;
  input->is_stalled = FALSE;

  if (!GST_CLOCK_TIME_IS_VALID(head.stamp)) {
    input->start = input->head.stamp = input->head.end = guess_start(timeline, input);
    return;
  }
  if (head.is_gap) {
    input->start = (GstClockTime)MAX((GstClockTimeDiff)head.stamp + input->offset, 0);
    return;
  }
  pad_stack_place_head(input, timeline->is_live, timeline->inputs, timeline->count);
  if (!input->is_suspect && input->start > input->last_start)
    input->spacing = input->start - input->last_start;
}

static GstClockTime head_end(const PadStackInput *input)
{
  return input->start + (input->head.end - input->head.stamp);
}

static gboolean has_frame(const PadStackInput *input)
{
  return input->has_head && !input->head.is_gap;
}

static void take(const PadStackTimeline *timeline, PadStackInput *input)
{
  input->has_head = FALSE;
  input->events |= PAD_STACK_TAKEN;
  input->heard = timeline->now;
  input->last_end = input->head.is_gap ? MAX(input->last_end, head_end(input)) : head_end(input);
  if (input->head.is_gap)
    return;
  input->earlier_start = input->last_start;
  input->last_start = input->start;
  input->last_arrival = input->head.arrival;
}

/* Running time seems to go on during a pause, and falls back after it. An input that has yet to
 * speak is timed from the first frame of another. */
static void follow_the_clock(const PadStackTimeline *timeline)
{
  gboolean any_head = FALSE;

  FOR_EACH_INPUT (input, timeline)
    any_head |= input->has_head;
  FOR_EACH_INPUT (input, timeline) {
    input->head.arrival = MIN(input->head.arrival, timeline->now);
    if (any_head || GST_CLOCK_TIME_IS_VALID(input->heard))
      input->heard = MIN(input->heard, timeline->now);
  }
}

/* Stalls ======================================================================================= */

static GstClockTime stall_time(const PadStackTimeline *timeline, const PadStackInput *input)
{
  const GstClockTime period = pad_stack_input_period(input);
  const GstClockTime wait = timeline->timeout ? timeline->timeout : timeline->latency;

  if (!timeline->is_live || !timeline->is_playing || input->has_head || input->is_stalled ||
      !GST_CLOCK_TIME_IS_VALID(input->heard))
    return NEVER;
  return input->heard + MAX(MAX(SHORTEST_STALL, 3 * period), wait + period);
}

static gboolean is_awaited(const PadStackTimeline *timeline, const PadStackInput *input)
{
  return !input->has_head && !input->has_ended && !(timeline->is_live && input->is_stalled);
}

/* The next batch =============================================================================== */

typedef struct {
  GstClockTime duration;
  GstClockTime least_wait;  /* however late a frame comes, the rest of its batch may come too */
  PadStackInput *anchor;    /* the earliest frame that is not late */
  PadStackInput *first_gap; /* the one that ends first */
  gboolean any_late, any_awaited;
  gboolean has_backlog; /* a late frame has more behind it */
} Candidates;

static gboolean has_missed_its_span(const PadStackTimeline *timeline, const PadStackInput *input)
{
  return timeline->is_live && timeline->has_begun && has_frame(input) &&
         input->start + PAD_STACK_ROUNDING < timeline->end;
}

static gboolean is_late(const PadStackTimeline *timeline, const PadStackInput *input)
{
  return has_missed_its_span(timeline, input) &&
         input->head.arrival > input->start + timeline->longest_wait;
}

static Candidates find_candidates(const PadStackTimeline *timeline)
{
  Candidates next = {.duration = NEVER};
  gboolean awaits_last_partner = FALSE;

  FOR_EACH_INPUT (input, timeline) {
    next.duration = MIN(next.duration, pad_stack_input_known_period(input));
    next.any_awaited |= is_awaited(timeline, input);
    awaits_last_partner |= is_awaited(timeline, input) && input->was_in_last_batch;
    if (is_late(timeline, input)) {
      next.any_late = TRUE;
      next.has_backlog |= input->has_more;
    } else if (has_frame(input)) {
      if (!next.anchor || input->start < next.anchor->start)
        next.anchor = input;
    } else if (input->has_head) {
      if (!next.first_gap || head_end(input) < head_end(next.first_gap))
        next.first_gap = input;
    }
  }
  next.duration = pad_stack_period_or_fallback(next.duration);
  next.least_wait = awaits_last_partner ? next.duration * 3 / 2 : next.duration;
  return next;
}

static GstClockTime span_end(const Candidates *next)
{
  return next->anchor
             ? next->anchor->start + next->duration - MIN(PAD_STACK_ROUNDING, next->duration / 2)
             : NEVER;
}

/* Having dropped no frame, it is at most half a frame past the span. */
static gboolean stays_with_anchor(const PadStackTimeline *timeline, const Candidates *next,
                                  const PadStackInput *input)
{
  const GstClockTime reach = next->duration * 3 / 2;

  return timeline->is_live && input->was_in_last_batch && next->anchor &&
         next->anchor->was_in_last_batch &&
         pad_stack_input_period(input) <= next->duration + next->duration / 100 &&
         input->start < MIN(input->last_start, next->anchor->start) + reach;
}

static gboolean belongs(const PadStackTimeline *timeline, const Candidates *next,
                        const PadStackInput *input)
{
  return is_late(timeline, input) ||
         (has_frame(input) && !next->has_backlog &&
          (input->start < span_end(next) || stays_with_anchor(timeline, next, input)));
}

/* The frames of a file among cameras come early, and count from their start. */
static GstClockTime deadline(const PadStackTimeline *timeline, const Candidates *next,
                             const PadStackInput *input)
{
  const GstClockTime due = input->head.is_gap ? head_end(input) : input->start;
  const GstClockTime arrival = MAX(input->head.arrival, input->is_live ? 0 : due);

  if (timeline->timeout)
    return arrival + timeline->timeout;
  return MAX(due + timeline->latency, input->head.is_gap ? 0 : arrival + next->least_wait);
}

/* The frame behind such a gap may belong to the batch. */
static gboolean gap_goes_first(const Candidates *next)
{
  return next->first_gap && !next->has_backlog && head_end(next->first_gap) < span_end(next) &&
         (next->anchor || !next->any_late);
}

static GstClockTime departure(const PadStackTimeline *timeline, const Candidates *next)
{
  GstClockTime time = NEVER;

  if (!next->anchor && !next->any_late && !next->first_gap)
    return NEVER;
  if (!next->any_awaited || next->has_backlog)
    return 0;
  if (!timeline->is_live)
    return NEVER;
  FOR_EACH_INPUT (input, timeline)
    if (belongs(timeline, next, input) || (input == next->first_gap && gap_goes_first(next)))
      time = MIN(time, deadline(timeline, next, input));
  return time;
}

GstClockTime pad_stack_timeline_due(PadStackTimeline *timeline)
{
  follow_the_clock(timeline);

  const Candidates next = find_candidates(timeline);
  GstClockTime time = departure(timeline, &next);
  FOR_EACH_INPUT (input, timeline)
    time = MIN(time, stall_time(timeline, input));
  return time;
}

/* Downstream hears of a gap only if no input is expected to have a frame in it. */
static PadStackPick pass_gap(PadStackTimeline *timeline, const Candidates *next)
{
  const GstClockTime start = next->first_gap->start, end = head_end(next->first_gap);

  take(timeline, next->first_gap);
  if (next->any_awaited || next->anchor || end <= timeline->end)
    return PAD_STACK_PICK_WAIT;
  timeline->start = MAX(start, timeline->end);
  timeline->duration = end - timeline->start;
  timeline->end = end;
  return PAD_STACK_PICK_GAP;
}

/* Live, time neither turns back nor stands still, and leaves room for the next span. */
static GstClockTime batch_start(const PadStackTimeline *timeline, const Candidates *next)
{
  const GstClockTime own = next->anchor && !next->has_backlog ? next->anchor->start : 0;

  if (!timeline->is_live || !timeline->has_begun || own > timeline->start)
    return own;

  const GstClockTime passed = timeline->now - MIN(timeline->left, timeline->now);
  return timeline->start + MIN(MAX(passed, 2 * PAD_STACK_ROUNDING), next->duration + 1) / 2;
}

static void take_frames(PadStackTimeline *timeline, const Candidates *next)
{
  const PadStackInput *anchor = next->has_backlog ? NULL : next->anchor;

  timeline->start = batch_start(timeline, next);
  timeline->duration = next->duration;
  FOR_EACH_INPUT (input, timeline)
    if (belongs(timeline, next, input))
      input->events |= PAD_STACK_TAKEN | (is_late(timeline, input) ? PAD_STACK_LATE : 0);

  if (anchor && !has_missed_its_span(timeline, anchor))
    timeline->longest_wait =
        (GstClockTime)MAX(GST_CLOCK_DIFF(anchor->start, deadline(timeline, next, anchor)), 0);
  if (anchor)
    timeline->end = MAX(timeline->is_live ? timeline->end : 0, anchor->start + next->duration);
  timeline->left = timeline->now;
  timeline->has_begun = TRUE;

  FOR_EACH_INPUT (input, timeline) {
    if (anchor)
      input->was_in_last_batch =
          (input->events & (PAD_STACK_TAKEN | PAD_STACK_LATE)) == PAD_STACK_TAKEN;
    if (input->events & PAD_STACK_TAKEN)
      take(timeline, input);
  }
}

PadStackPick pad_stack_timeline_pick(PadStackTimeline *timeline)
{
  gboolean all_ended = timeline->count > 0, any_awaited = FALSE;

  follow_the_clock(timeline);
  FOR_EACH_INPUT (input, timeline) {
    if (stall_time(timeline, input) <= timeline->now) {
      input->is_stalled = TRUE;
      input->events |= PAD_STACK_STALLED;
    }
    all_ended &= input->has_ended && !input->has_head;
    any_awaited |= is_awaited(timeline, input);
  }
  if (all_ended)
    return PAD_STACK_PICK_END;
  if (!any_awaited)
    pad_stack_judge_jumps(timeline->inputs, timeline->count);

  const Candidates next = find_candidates(timeline);
  if (departure(timeline, &next) > timeline->now)
    return PAD_STACK_PICK_WAIT;
  if (gap_goes_first(&next))
    return pass_gap(timeline, &next);
  take_frames(timeline, &next);
  return PAD_STACK_PICK_FRAMES;
}
