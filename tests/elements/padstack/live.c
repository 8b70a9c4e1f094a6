/* Live inputs that are late, stall, never start or come back, on a test clock. */
#include "stack.h"

static Stack *live_stack(int count, int started, const char *properties)
{
  Stack *stack = stack_new_live(count, properties);

  for (int i = 0; i < started; i++)
    stack_set_rate(stack, i, 30);
  return stack;
}

/* Checks that the element waits for the deadline of a batch at `start`, and lets that pass. */
static void pass_deadline(Stack *stack, GstClockTime start)
{
  GstTestClock *clock = GST_TEST_CLOCK(stack->clock);
  GstClockID id = NULL;

  gst_test_clock_wait_for_next_pending_id(clock, &id);
  fail_unless_equals_uint64(gst_clock_id_get_time(id), start + LIVE_LATENCY + tick(1));
  fail_unless_equals_int(gst_harness_buffers_in_queue(stack->out), 0);
  gst_clock_id_unref(id);
  fail_unless(gst_test_clock_crank(clock));
}

GST_START_TEST(one_of_four_stalls_and_resumes)
{
  g_autoptr(Stack) stack = live_stack(4, 4, __i__ ? "missing=repeat" : "");

  for (int n = 0; n < 6; n++) {
    const gboolean stalled = n >= 2 && n < 4;

    for (int i = 0; i < 4; i++)
      if (i != 2 || !stalled)
        stack_push_digit(stack, i, i + 1, tick(n));
    if (stalled)
      pass_deadline(stack, tick(n));
    stack_expect(stack, tick(n), !stalled ? "1234" : __i__ ? "12c4" : "12-4");
  }
  fail_unless_equals_uint64(gst_harness_query_latency(stack->out), LIVE_LATENCY + tick(1));
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(an_input_starts_long_after_the_others)
{
  g_autoptr(Stack) stack = live_stack(2, 0, "");

  stack_set_rate(stack, 1, 30);
  stack_push_digit(stack, 1, 2, GST_SECOND);
  pass_deadline(stack, GST_SECOND);
  stack_expect(stack, GST_SECOND, "-2");
  stack_expect_size(stack, 4, 4);

  stack_set_input(stack, 0, "GRAY8", 8, 6, NULL);
  stack_push_digit(stack, 0, 1, 2 * GST_SECOND);
  stack_push_digit(stack, 1, 2, 2 * GST_SECOND);
  stack_expect(stack, 2 * GST_SECOND, "12");
  stack_expect_size(stack, 8, 12);
}
GST_END_TEST

GST_START_TEST(late_frames_come_out_and_their_input_catches_up)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int n = 0; n < 2; n++) {
    stack_push_digit(stack, 0, n + 1, tick(n));
    pass_deadline(stack, tick(n));
    stack_expect(stack, tick(n), n ? "2-" : "1-");
  }
  stack_push_digit(stack, 0, 3, tick(2));
  for (int n = 0; n < 3; n++) {
    stack_push_digit(stack, 1, n + 5, tick(n));
    stack_expect(stack, tick(MAX(n, 1)), (const char *[]){"-5", "-6", "37"}[n]);
  }
  rig_expect_warning(stack->out, "sink_1", "`latency`");
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(frames_with_no_timestamps_count_from_their_arrival)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int second = 5; second < 7; second++) {
    gst_test_clock_set_time(GST_TEST_CLOCK(stack->clock), second * GST_SECOND);
    stack_push_digit(stack, 0, 1, GST_CLOCK_TIME_NONE);
    stack_push_digit(stack, 1, 2, GST_CLOCK_TIME_NONE);
    stack_expect(stack, second * GST_SECOND, "12");
  }
}
GST_END_TEST

GST_START_TEST(a_gap_beside_a_dead_input_holds_nothing_up)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  stack_push_event(stack, 0, gst_event_new_gap(0, tick(3)));
  stack_push_digit(stack, 0, 1, tick(3));
  pass_deadline(stack, tick(3)); /* the gap's */
  pass_deadline(stack, tick(3));
  stack_expect(stack, tick(3), "1-");
}
GST_END_TEST

GST_START_TEST(a_stalled_input_keeps_its_slot_until_it_ends)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  stack_push_event(stack, 0, gst_event_new_eos());
  stack_push_digit(stack, 1, 2, GST_SECOND);
  stack_expect(stack, GST_SECOND, "-2");
  stack_push_event(stack, 1, gst_event_new_eos());
  stack_expect_end(stack);
}
GST_END_TEST

/* No input frame outlives its batch, and the batches reuse a few blocks of memory. The element may
 * still hold one batch when the next is made. */
GST_START_TEST(memory_stays_flat_while_an_input_stalls)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");
  const GQuark seen = g_quark_from_static_string("seen");
  int blocks = 0;

  for (int n = 0; n < 200; n++) {
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 1);

    stack_push(stack, 0, frame, tick(n));
    pass_deadline(stack, tick(n));
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    GstMiniObject *memory = GST_MINI_OBJECT(gst_buffer_peek_memory(batch, 0));

    ASSERT_BUFFER_REFCOUNT(frame, "the input", 1);
    blocks += !gst_mini_object_get_qdata(memory, seen);
    gst_mini_object_set_qdata(memory, seen, &blocks, NULL);
  }
  fail_unless(blocks <= 2, "%d blocks were allocated", blocks);
}
GST_END_TEST

TCase *live_tests(void)
{
  TCase *tests = tcase_create("live");

  tcase_add_loop_test(tests, one_of_four_stalls_and_resumes, 0, 2);
  tcase_add_test(tests, an_input_starts_long_after_the_others);
  tcase_add_test(tests, late_frames_come_out_and_their_input_catches_up);
  tcase_add_test(tests, frames_with_no_timestamps_count_from_their_arrival);
  tcase_add_test(tests, a_gap_beside_a_dead_input_holds_nothing_up);
  tcase_add_test(tests, a_stalled_input_keeps_its_slot_until_it_ends);
  tcase_add_test(tests, memory_stays_flat_while_an_input_stalls);
  return tests;
}
