#include "jumps.h"

/* Files have real holes, and so nothing shorter counts as a jump. */
#define LONGEST_HOLE (60 * GST_SECOND)

/* What jitter and a dropped frame or two can explain. */
static GstClockTimeDiff slack(const PadStackInput *input)
{
  return (GstClockTimeDiff)MAX(100 * GST_MSECOND, 3 * pad_stack_input_period(input));
}

static GstClockTimeDiff shifted(const PadStackInput *input)
{
  return (GstClockTimeDiff)input->head.stamp + input->offset;
}

static void move_to(PadStackInput *input, GstClockTime start)
{
  input->offset = GST_CLOCK_DIFF(input->head.stamp, start);
  input->start = start;
}

static gboolean has_history(const PadStackInput *input)
{
  return GST_CLOCK_TIME_IS_VALID(input->last_start);
}

/* Live ========================================================================================= */

/* Forwards, it must be in the future, and further on than the wait for it explains. */
static gboolean jumps_by_the_clock(const PadStackInput *input, GstClockTimeDiff start)
{
  const GstClockTimeDiff allowed = input->is_live ? slack(input) : LONGEST_HOLE;
  const GstClockTimeDiff early = GST_CLOCK_DIFF(input->head.arrival, start);

  if (!has_history(input))
    return early > allowed;

  const GstClockTimeDiff step = GST_CLOCK_DIFF(input->last_start, start);
  const GstClockTimeDiff waited = GST_CLOCK_DIFF(input->last_arrival, input->head.arrival);
  return start < 0 || step < -slack(input) || (early > allowed && step > waited + allowed);
}

/* A whole number of periods on, which keeps its phase among the others. */
static GstClockTime start_by_arrival(const PadStackInput *input)
{
  if (!has_history(input))
    return input->head.arrival;

  const GstClockTime period = pad_stack_input_period(input);
  const GstClockTime waited = input->head.arrival - MIN(input->last_arrival, input->head.arrival);
  return input->last_start + MAX((waited + period / 4) / period, 1) * period;
}

/* Whether another input is a camera with a right clock. */
static gboolean has_witness(const PadStackInput *input, PadStackInput *const *all, gint count)
{
  for (gint i = 0; i < count; i++)
    if (all[i] != input && all[i]->is_live && has_history(all[i]) &&
        GST_CLOCK_DIFF(all[i]->last_arrival, all[i]->last_start) + all[i]->gained <=
            (GstClockTimeDiff)PAD_STACK_ROUNDING)
      return TRUE;
  return FALSE;
}

/* No camera's frame is taken after it has arrived, so a stamp that says so is from a clock that
 * gains. The frame would wait for its time, and those behind it would pile up upstream, where no
 * arrival shows it. So even a small lead is taken off. A burst says nothing of the clock.
 *
 * With no witness, an application may be feeding all inputs ahead of time, and would be sped up.
 * It shows by a large lead, or by frames that come only when we let them. */
static void take_off_lead(PadStackInput *input, PadStackInput *const *all, gint count)
{
  const GstClockTimeDiff step = GST_CLOCK_DIFF(input->last_start, input->start);
  const GstClockTimeDiff waited = GST_CLOCK_DIFF(input->last_arrival, input->head.arrival);
  const GstClockTimeDiff lead = GST_CLOCK_DIFF(input->head.arrival, input->start);

  if (!input->is_live || !has_history(input) || lead <= (GstClockTimeDiff)PAD_STACK_ROUNDING ||
      waited <= MAX(step, 0) / 2)
    return;
  if ((lead >= step || input->head.was_held_up) && !has_witness(input, all, count))
    return;
  move_to(input, input->head.arrival);
  input->gained += lead;
  if (input->gained > slack(input))
    input->events |= PAD_STACK_AHEAD;
}

static void place_live(PadStackInput *input, PadStackInput *const *all, gint count)
{
  if (!jumps_by_the_clock(input, shifted(input))) {
    take_off_lead(input, all, count);
    return;
  }
  if (!jumps_by_the_clock(input, (GstClockTimeDiff)input->head.stamp)) {
    move_to(input, input->head.stamp);
    return;
  }
  move_to(input, start_by_arrival(input));
  input->events |= has_history(input) ? PAD_STACK_JUMPED : PAD_STACK_AHEAD;
}

/* Not live ===================================================================================== */

/* A step back that only undoes the last step is the end of a jump. */
static gboolean jumps_from_its_own(const PadStackInput *input, GstClockTimeDiff start)
{
  const gboolean returns = GST_CLOCK_TIME_IS_VALID(input->earlier_start) &&
                           GST_CLOCK_DIFF(input->earlier_start, start) > 0;

  return has_history(input) &&
         (start < 0 || (GST_CLOCK_DIFF(input->last_start, start) < -slack(input) && !returns) ||
          GST_CLOCK_DIFF(input->last_end, start) > MAX(LONGEST_HOLE, slack(input)));
}

static void place_by_stamps(PadStackInput *input)
{
  input->is_suspect = jumps_from_its_own(input, shifted(input));
  if (input->is_suspect && !jumps_from_its_own(input, (GstClockTimeDiff)input->head.stamp)) {
    move_to(input, input->head.stamp);
    input->is_suspect = FALSE;
  }
}

void pad_stack_place_head(PadStackInput *input, gboolean is_live, PadStackInput *const *all,
                          gint count)
{
  input->start = (GstClockTime)MAX(shifted(input), 0);
  if (is_live)
    place_live(input, all, count);
  else
    place_by_stamps(input);
}

/* If all inputs jump, time goes with the earliest. */
void pad_stack_judge_jumps(PadStackInput *const *all, gint count)
{
  GstClockTime steady = GST_CLOCK_TIME_NONE, jumped = GST_CLOCK_TIME_NONE;

  for (gint i = 0; i < count; i++) {
    const PadStackInput *input = all[i];

    if (input->has_head && input->is_suspect)
      jumped = MIN(jumped, input->head.stamp);
    else if (input->has_head)
      steady = MIN(steady, input->start);
  }

  const gboolean all_jump = !GST_CLOCK_TIME_IS_VALID(steady);
  for (gint i = 0; i < count; i++) {
    PadStackInput *input = all[i];
    if (!input->has_head || !input->is_suspect)
      continue;

    const GstClockTimeDiff ahead = GST_CLOCK_DIFF(all_jump ? jumped : steady, input->head.stamp);
    if (ahead >= -slack(input) && ahead <= LONGEST_HOLE)
      move_to(input, input->head.stamp);
    else
      move_to(input, all_jump ? jumped : input->last_start + pad_stack_input_period(input));
    input->is_suspect = FALSE;
    input->events |= PAD_STACK_JUMPED;
  }
}
