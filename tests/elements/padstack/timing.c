/* Which frames share a batch when the inputs are not live. */
#include "stack.h"

typedef enum {
  STAMPS_EXACT,
  STAMPS_CUT,     /* down to a millisecond */
  STAMPS_ROUNDED, /* to the nearest one */
  STAMPS_MISSING,
  N_STAMPS,
} Stamps;

static GstClockTime stamp(GstClockTime time, Stamps stamps)
{
  if (stamps == STAMPS_EXACT || stamps == STAMPS_MISSING)
    return stamps == STAMPS_EXACT ? time : GST_CLOCK_TIME_NONE;
  return (time + (stamps == STAMPS_ROUNDED ? GST_MSECOND / 2 : 0)) / GST_MSECOND * GST_MSECOND;
}

static Stack *stack_of_rates(int first, int second, const char *properties)
{
  Stack *stack = stack_new(2, properties);

  stack_set_rate(stack, 0, first);
  stack_set_rate(stack, 1, second);
  return stack;
}

GST_START_TEST(half_the_rate_fills_every_other_batch)
{
  const Stamps fast = __i__ / N_STAMPS, slow = __i__ % N_STAMPS;
  g_autoptr(Stack) stack = stack_of_rates(30, 15, "");

  for (int n = 0; n < 9; n++) {
    stack_push_digit(stack, 0, n + 1, stamp(tick(n), fast));
    if (n % 2 == 0)
      stack_push_digit(stack, 1, n + 1, stamp(tick(n), slow));
  }
  stack_end_inputs(stack);

  for (int n = 0; n < 9; n++) {
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    fail_unless(ABS(GST_CLOCK_DIFF(tick(n), GST_BUFFER_PTS(batch))) < GST_MSECOND);
    fail_unless(batch_slot(batch, 0).valid && batch_slot(batch, 1).valid == (n % 2 == 0));
    fail_unless_equals_uint64(batch_slot(batch, 0).pts, stamp(tick(n), fast));
    fail_unless(n % 2 || batch_slot(batch, 1).pts == stamp(tick(n), slow));
  }
  stack_expect_end(stack);
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* Random rates, starts, jitter and lengths. Each pad's frames must come out once each, in order,
 * in a batch whose span holds their start. */
GST_START_TEST(every_frame_is_in_exactly_one_batch)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  g_autoptr(Stack) stack = stack_new(4, "");
  GstClockTime sent[4][30];
  int counts[4], received[4] = {0}, remaining = 0;

  for (int i = 0; i < 4; i++) {
    const int rate = g_rand_int_range(random, 5, 120);
    GstClockTime time = g_rand_int_range(random, 0, 200) * GST_MSECOND;

    stack_set_rate(stack, i, rate);
    remaining += counts[i] = g_rand_int_range(random, 1, G_N_ELEMENTS(sent[i]));
    for (int n = 0; n < counts[i]; n++) {
      stack_push_digit(stack, i, 1, sent[i][n] = stamp(time, STAMPS_ROUNDED));
      time += GST_SECOND / rate * g_rand_int_range(random, 7, 14) / 10;
    }
  }
  stack_end_inputs(stack);

  while (remaining > 0) {
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    GstClockTime earliest = GST_CLOCK_TIME_NONE;

    for (int i = 0; i < 4; i++) {
      const Slot slot = batch_slot(batch, i);
      if (received[i] < counts[i])
        earliest = MIN(earliest, sent[i][received[i]]);
      if (!slot.valid)
        continue;
      fail_unless(received[i] < counts[i] && slot.pts == sent[i][received[i]++]);
      fail_unless(slot.pts - GST_BUFFER_PTS(batch) < GST_BUFFER_DURATION(batch));
      remaining--;
    }
    fail_unless_equals_uint64(GST_BUFFER_PTS(batch), earliest);
  }
  stack_expect_end(stack);
}
GST_END_TEST

GST_START_TEST(with_no_frame_rate_the_buffers_tell_the_duration)
{
  g_autoptr(Stack) stack = stack_of_rates(0, 0, "");

  for (int n = 0; n < 3; n++) {
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], n + 1);
    GST_BUFFER_DURATION(frame) = 10 * GST_MSECOND;
    stack_push(stack, 0, frame, GST_MSECOND * 10 * n);
  }
  stack_push_digit(stack, 1, 9, 15 * GST_MSECOND);
  stack_end_inputs(stack);
  stack_expect(stack, 0, "1-");
  stack_expect(stack, 10 * GST_MSECOND, "29");
  stack_expect(stack, 20 * GST_MSECOND, "3-");
  stack_expect_end(stack);
}
GST_END_TEST

GST_START_TEST(with_no_durations_either_the_spacing_tells_it)
{
  g_autoptr(Stack) stack = stack_of_rates(0, 0, "");

  for (int n = 0; n < 3; n++)
    stack_push_digit(stack, 0, n + 1, n * GST_SECOND);
  stack_push_digit(stack, 1, 9, 1500 * GST_MSECOND);
  stack_end_inputs(stack);
  stack_expect(stack, 0, "1-");
  stack_expect(stack, GST_SECOND, "29");
}
GST_END_TEST

enum {
  FLOOD_FRAMES = 100,
  MOST_QUEUED = 3, /* a pad holds one frame, and on newer releases the element's latency more */
};

typedef struct {
  Stack *stack;
  gint pushed;
} Flood;

static gpointer flood_first_input(gpointer data)
{
  Flood *flood = data;

  for (int n = 0; n < FLOOD_FRAMES; n++) {
    stack_push_digit(flood->stack, 0, 1, tick(n));
    g_atomic_int_inc(&flood->pushed);
  }
  return NULL;
}

GST_START_TEST(a_slow_input_holds_the_others_back_instead_of_memory)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");
  Flood flood = {stack, 0};

  g_object_set(stack->element, "latency", (guint64)0, NULL);
  GThread *thread = g_thread_new("flood", flood_first_input, &flood);
  for (int n = 0; n < FLOOD_FRAMES; n++) {
    fail_unless(g_atomic_int_get(&flood.pushed) <= n + MOST_QUEUED);
    stack_push_digit(stack, 1, 2, tick(n));
    stack_expect(stack, tick(n), "12");
  }
  g_thread_join(thread);
}
GST_END_TEST

GST_START_TEST(an_input_that_has_ended_keeps_its_slot)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, __i__ ? "missing=repeat" : "");

  stack_push_digit(stack, 0, 1, 0);
  stack_push_event(stack, 0, gst_event_new_eos());
  for (int n = 0; n < 2; n++)
    stack_push_digit(stack, 1, n + 4, tick(n));
  stack_push_event(stack, 1, gst_event_new_eos());
  stack_expect(stack, 0, "14");
  stack_expect(stack, tick(1), __i__ ? "a5" : "-5");
  stack_expect_end(stack);
}
GST_END_TEST

static void push_segment(Stack *stack, int input, GstClockTime start, GstClockTime stop,
                         double rate)
{
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = start;
  segment.stop = stop;
  segment.rate = rate;
  stack_push_event(stack, input, gst_event_new_segment(&segment));
}

/* One input starts late in its file, and one plays backwards. */
GST_START_TEST(frames_meet_by_running_time)
{
  g_autoptr(Stack) stack = stack_of_rates(10, 10, "");
  const GstClockTime tenth = GST_SECOND / 10;

  push_segment(stack, 0, 50 * tenth, 52 * tenth, 1);
  push_segment(stack, 1, 0, 3 * tenth, -1);
  for (int n = 0; n < 4; n++)
    stack_push_digit(stack, 0, n + 1, (49 + n) * tenth);
  for (int n = 0; n < 3; n++)
    stack_push_digit(stack, 1, n + 7, (2 - n) * tenth);
  stack_end_inputs(stack);
  stack_expect(stack, 0, "27");
  stack_expect(stack, tenth, "38");
  stack_expect(stack, 2 * tenth, "-9");
  stack_expect_end(stack);
}
GST_END_TEST

GST_START_TEST(a_gap_on_one_input_lets_the_others_go_on)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");

  stack_push_event(stack, 1, gst_event_new_gap(0, tick(2)));
  for (int n = 0; n < 3; n++)
    stack_push_digit(stack, 0, n + 1, tick(n));
  stack_expect(stack, 0, "1-");
  stack_expect(stack, tick(1), "2-");
  stack_push_digit(stack, 1, 9, tick(2));
  stack_expect(stack, tick(2), "39");
}
GST_END_TEST

GST_START_TEST(a_gap_on_all_inputs_goes_downstream)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");
  GstClockTime start, duration;

  stack_push_event(stack, 0, gst_event_new_gap(0, tick(5)));
  stack_push_event(stack, 1, gst_event_new_gap(0, tick(3)));
  gst_event_unref(stack_pull_event(stack, GST_EVENT_SEGMENT));
  g_autoptr(GstEvent) gap = stack_pull_event(stack, GST_EVENT_GAP);
  gst_event_parse_gap(gap, &start, &duration);
  fail_unless(start == 0 && duration == tick(3));

  stack_push_digit(stack, 1, 2, tick(3));
  stack_expect(stack, tick(3), "-2");
}
GST_END_TEST

static void flush_inputs(Stack *stack, int count)
{
  const guint32 seqnum = gst_util_seqnum_next();

  for (int i = 0; i < 2 * count; i++) {
    GstEvent *event = i < count ? gst_event_new_flush_start() : gst_event_new_flush_stop(TRUE);
    gst_event_set_seqnum(event, seqnum);
    stack_push_event(stack, i % count, event);
  }
  for (int i = 0; i < count; i++)
    push_segment(stack, i, 0, GST_CLOCK_TIME_NONE, 1);
}

GST_START_TEST(a_flush_forgets_time_and_pictures)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "missing=repeat");

  stack_push_digit(stack, 0, 1, GST_SECOND);
  stack_push_digit(stack, 1, 2, GST_SECOND);
  stack_expect(stack, GST_SECOND, "12");
  stack_push_digit(stack, 0, 3, 2 * GST_SECOND);

  flush_inputs(stack, 2);
  stack_push_digit(stack, 0, 4, 0);
  stack_push_digit(stack, 1, 5, tick(1));
  stack_expect(stack, 0, "4-");
}
GST_END_TEST

GST_START_TEST(a_flush_of_one_input_leaves_the_others)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");

  stack_push_digit(stack, 0, 1, 0);
  stack_push_digit(stack, 1, 2, 0);
  stack_expect(stack, 0, "12");
  stack_push_digit(stack, 0, 3, tick(5));

  flush_inputs(stack, 1);
  stack_push_digit(stack, 0, 4, tick(1));
  stack_push_digit(stack, 1, 5, tick(1));
  stack_expect(stack, tick(1), "45");
}
GST_END_TEST

/* A decoder drains before it frees its buffers. */
GST_START_TEST(a_drain_gives_the_repeated_frame_back)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "missing=repeat");
  g_autoptr(GstBuffer) frame = frame_new(&stack->infos[1], 2);
  g_autoptr(GstQuery) drain = gst_query_new_drain();

  stack_push_digit(stack, 0, 1, 0);
  stack_push(stack, 1, frame, 0);
  stack_expect(stack, 0, "12");
  ASSERT_BUFFER_REFCOUNT(frame, "kept", 2);
  gst_pad_peer_query(stack->inputs[1]->srcpad, drain);
  ASSERT_BUFFER_REFCOUNT(frame, "drained", 1);

  stack_push_event(stack, 1, gst_event_new_eos());
  stack_push_digit(stack, 0, 3, tick(1));
  stack_expect(stack, tick(1), "3b");
}
GST_END_TEST

/* One frame is wild on one input, or on both; or one input starts again from 0. */
GST_START_TEST(timestamps_jump)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");
  const GstClockTime far = 3000 * GST_SECOND;

  for (int n = 30; n < 36; n++) {
    stack_push_digit(stack, 0, 1, tick(n) + (__i__ == 1 && n == 32 ? far : 0));
    stack_push_digit(stack, 1, 2,
                     __i__ == 2 ? tick(n < 32 ? n : n - 32) : tick(n) + (n == 32 ? far : 0));
    stack_expect(stack, tick(n) + (__i__ == 1 && n == 32 ? far : 0), "12");
  }
  for (int i = 0; i < (__i__ == 1 ? 2 : 1); i++)
    rig_expect_warning(stack->out, "jump");
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(a_hole_in_a_file_is_no_jump)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");

  for (int n = 0; n < 3; n++)
    stack_push_digit(stack, 0, 1, n < 2 ? tick(n) : 50 * GST_SECOND);
  stack_push_digit(stack, 1, 2, 0);
  stack_push_digit(stack, 1, 2, 50 * GST_SECOND);
  stack_expect(stack, 0, "12");
  stack_expect(stack, tick(1), "1-");
  stack_expect(stack, 50 * GST_SECOND, "12");
  rig_expect_silence(stack->out);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 24, 0)
GST_START_TEST(a_source_that_restarts_after_the_end_has_its_own_stamps)
{
  g_autoptr(Stack) stack = stack_new(1, "");

  stack_set_rate(stack, 0, 30);
  for (int round = 0; round < 2; round++) {
    for (int n = 0; n < 3; n++) {
      stack_push_digit(stack, 0, 1, tick(n));
      stack_expect(stack, tick(n), "1");
    }
    stack_end_inputs(stack);
    stack_expect_end(stack);
    while (gst_pad_get_task_state(stack->element->srcpads->data) == GST_TASK_STARTED)
      g_thread_yield();
    stack_push_event(stack, 0, gst_event_new_stream_start("again"));
    push_segment(stack, 0, 0, GST_CLOCK_TIME_NONE, 1);
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST
#endif

static GstFlowReturn refuse(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  gst_buffer_unref(buffer);
  return GST_FLOW_NOT_NEGOTIATED;
}

GST_START_TEST(a_refusal_of_the_only_batch_is_an_error)
{
  g_autoptr(Stack) stack = stack_of_rates(30, 30, "");

  gst_pad_set_chain_function(stack->out->sinkpad, refuse);
  stack_push_digit(stack, 0, 1, 0);
  stack_end_inputs(stack);
  gst_event_unref(stack_pull_event(stack, GST_EVENT_EOS));
  rig_expect_error(stack->out, "Downstream refuses");
}
GST_END_TEST

/* Frame 3 is over by then, or reaches past it. */
GST_START_TEST(nothing_comes_before_a_start_time_that_is_set)
{
  const GstClockTime start = __i__ ? tick(3) + 10 * GST_MSECOND : tick(4);
  g_autofree char *settings =
      g_strdup_printf("start-time-selection=set start-time=%" G_GUINT64_FORMAT, start);
  g_autoptr(Stack) stack = stack_new(2, settings);

  for (int i = 0; i < 2; i++) {
    stack_set_rate(stack, i, 30);
    for (int n = 0; n < 6; n++)
      stack_push_digit(stack, i, n, tick(n));
  }
  stack_end_inputs(stack);
  if (__i__)
    stack_expect(stack, start, "33");
  stack_expect(stack, tick(4), "44");
  stack_expect(stack, tick(5), "55");
  stack_expect_end(stack);
  rig_expect_silence(stack->out);
}
GST_END_TEST

TCase *timing_tests(void)
{
  TCase *tests = tcase_create("timing");

  tcase_add_loop_test(tests, half_the_rate_fills_every_other_batch, 0, N_STAMPS * N_STAMPS);
  tcase_add_loop_test(tests, every_frame_is_in_exactly_one_batch, 0, 10);
  tcase_add_test(tests, with_no_frame_rate_the_buffers_tell_the_duration);
  tcase_add_test(tests, with_no_durations_either_the_spacing_tells_it);
  tcase_add_test(tests, a_slow_input_holds_the_others_back_instead_of_memory);
  tcase_add_loop_test(tests, an_input_that_has_ended_keeps_its_slot, 0, 2);
  tcase_add_test(tests, frames_meet_by_running_time);
  tcase_add_test(tests, a_gap_on_one_input_lets_the_others_go_on);
  tcase_add_test(tests, a_gap_on_all_inputs_goes_downstream);
  tcase_add_test(tests, a_flush_forgets_time_and_pictures);
  tcase_add_test(tests, a_flush_of_one_input_leaves_the_others);
  tcase_add_test(tests, a_drain_gives_the_repeated_frame_back);
  tcase_add_loop_test(tests, timestamps_jump, 0, 3);
  tcase_add_test(tests, a_hole_in_a_file_is_no_jump);
#if GST_CHECK_VERSION(1, 24, 0)
  tcase_add_test(tests, a_source_that_restarts_after_the_end_has_its_own_stamps);
#endif
  tcase_add_test(tests, a_refusal_of_the_only_batch_is_an_error);
  tcase_add_loop_test(tests, nothing_comes_before_a_start_time_that_is_set, 0, 2);
  return tests;
}
