#include "input.h"

void pad_stack_input_restart(PadStackInput *input)
{
  input->offset = input->gained = 0;
  input->last_start = input->earlier_start = input->spacing = input->heard = GST_CLOCK_TIME_NONE;
  input->is_suspect = input->was_in_last_batch = FALSE;
}

GstClockTime pad_stack_input_known_period(const PadStackInput *input)
{
  return GST_CLOCK_TIME_IS_VALID(input->duration) ? input->duration : input->spacing;
}

GstClockTime pad_stack_period_or_fallback(GstClockTime period)
{
  return GST_CLOCK_TIME_IS_VALID(period) ? MAX(period, 1) : PAD_STACK_FALLBACK_DURATION;
}

GstClockTime pad_stack_input_period(const PadStackInput *input)
{
  return pad_stack_period_or_fallback(pad_stack_input_known_period(input));
}
