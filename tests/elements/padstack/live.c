/* Live inputs that are late, stall, never start or come back, on a test clock. */
#include "stack.h"

static Stack *live_stack(int count, int started, const char *properties)
{
  Stack *stack = stack_new_live(count, properties);

  for (int i = 0; i < started; i++)
    stack_set_rate(stack, i, 30);
  return stack;
}

static void set_clock(Stack *stack, GstClockTime time)
{
  gst_test_clock_set_time(GST_TEST_CLOCK(stack->clock), time);
}

/* Checks that the element waits until that time, and lets it pass. */
static void pass_time(Stack *stack, GstClockTime time)
{
  GstTestClock *clock = GST_TEST_CLOCK(stack->clock);
  GstClockID id = NULL;

  gst_test_clock_wait_for_next_pending_id(clock, &id);
  fail_unless_equals_uint64(gst_clock_id_get_time(id), time);
  fail_unless_equals_int(gst_harness_buffers_in_queue(stack->out), 0);
  gst_clock_id_unref(id);
  fail_unless(gst_test_clock_crank(clock));
}

/* The same for the deadline of a batch at `start`. */
static void pass_deadline(Stack *stack, GstClockTime start)
{
  pass_time(stack, start + LIVE_LATENCY + tick(1));
}

static void expect_message(Stack *stack, const char *name, const char *pad)
{
  g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(stack->element),
                                                             20 * GST_SECOND, GST_MESSAGE_ELEMENT);

  fail_unless(message && gst_message_has_name(message, name), "no %s", name);
  fail_unless_equals_string(gst_structure_get_string(gst_message_get_structure(message), "pad"),
                            pad);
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
  set_clock(stack, GST_SECOND);
  stack_push_digit(stack, 1, 2, GST_SECOND);
  pass_deadline(stack, GST_SECOND);
  stack_expect(stack, GST_SECOND, "-2");
  stack_expect_size(stack, 4, 4);

  stack_set_input(stack, 0, "GRAY8", 8, 6, NULL);
  stack_push_digit(stack, 0, 1, tick(34));
  stack_push_digit(stack, 1, 2, tick(34));
  stack_expect(stack, tick(34), "12");
  stack_expect_size(stack, 8, 12);
}
GST_END_TEST

GST_START_TEST(a_late_frame_rides_with_the_next_batch)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  stack_push_digit(stack, 0, 1, 0);
  pass_deadline(stack, 0);
  stack_expect(stack, 0, "1-");
  set_clock(stack, tick(5));
  stack_push_digit(stack, 1, 5, 0);
  stack_push_digit(stack, 0, 2, tick(1));
  stack_expect(stack, tick(1), "25");
  rig_expect_warning(stack->out, "sink_1", "`latency`");
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* Upstream has 2 s of latency, as a jitter buffer gives it. */
GST_START_TEST(the_timeout_counts_from_arrival_and_a_stall_ends_the_waiting)
{
  g_autoptr(Stack) stack = live_stack(2, 0, "timeout=50000000");
  const GstClockTime step = 100 * GST_MSECOND;

  for (int i = 0; i < 2; i++) {
    gst_harness_set_upstream_latency(stack->inputs[i], 2 * GST_SECOND);
    stack_set_rate(stack, i, 10);
    stack_push_digit(stack, i, i + 1, 0);
  }
  stack_expect(stack, 0, "12");
  for (int n = 1; n < 5; n++) {
    set_clock(stack, n * step);
    stack_push_digit(stack, 0, 1, n * step);
    pass_time(stack, n * step + step / 2);
    stack_expect(stack, n * step, "1-");
  }
  pass_time(stack, 5 * step);
  expect_message(stack, "padstack-stalled", "sink_1");

  stack_push_digit(stack, 0, 1, 5 * step);
  pass_time(stack, 0); /* at once */
  stack_expect(stack, 5 * step, "1-");

  set_clock(stack, 6 * step);
  stack_push_digit(stack, 1, 2, 6 * step);
  stack_push_digit(stack, 0, 1, 6 * step);
  stack_expect(stack, 6 * step, "12");
  expect_message(stack, "padstack-resumed", "sink_1");
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(the_only_input_is_reported_when_it_stalls)
{
  g_autoptr(Stack) stack = live_stack(1, 1, "");

  stack_push_digit(stack, 0, 1, 0);
  stack_expect(stack, 0, "1");
  pass_time(stack, GST_SECOND / 2);
  expect_message(stack, "padstack-stalled", "sink_0");
}
GST_END_TEST

GST_START_TEST(a_wild_timestamp_costs_one_warning)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int n = 0; n < 5; n++) {
    set_clock(stack, tick(n));
    stack_push_digit(stack, 0, 1, tick(n));
    stack_push_digit(stack, 1, 2, tick(n) + (n == 2 ? 3000 * GST_SECOND : 0));
    stack_expect(stack, tick(n), "12");
  }
  rig_expect_warning(stack->out, "sink_1", "jump");
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* Its frame comes first, so no other input can tell that it is ahead. */
GST_START_TEST(a_camera_that_starts_ahead_is_in_step_with_the_others)
{
  const GstClockTime lead = (__i__ ? 30 : 3) * GST_SECOND;
  g_autoptr(Stack) stack = live_stack(2, 2, __i__ ? "timeout=50000000" : "");

  for (int n = 0; n < 5; n++) {
    set_clock(stack, tick(n));
    stack_push_digit(stack, 1, n + 1, tick(n) + lead);
    stack_push_digit(stack, 0, n + 1, tick(n));
    stack_expect(stack, tick(n), (const char[]){(char)('1' + n), (char)('1' + n), '\0'});
  }
  rig_expect_warning(stack->out, "sink_1", __i__ ? "30.00 s ahead" : "3.00 s ahead");
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* The inputs say that they are live, but run at ten times the clock, and pause once. */
GST_START_TEST(inputs_that_all_outrun_the_clock_keep_their_timestamps)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int n = 0; n < 30; n++) {
    set_clock(stack, tick(n) / 10 + (n < 20 ? 0 : tick(2)));
    stack_push_digit(stack, 0, 1, tick(n));
    stack_push_digit(stack, 1, 2, tick(n));
    stack_expect(stack, tick(n), "12");
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* As an application that pushes the next frame whenever the sink has shown one. */
GST_START_TEST(nor_are_inputs_sped_up_that_stay_ahead_of_it)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int n = 0; n < 30; n++) {
    set_clock(stack, tick(MAX(n - 2, 0)));
    stack_push_digit(stack, 0, 1, tick(n));
    stack_push_digit(stack, 1, 2, tick(n));
    stack_expect(stack, tick(n), "12");
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

static GstPadProbeReturn drop_frame(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_PAD_PROBE_DROP;
}

/* A pool hands out the same buffer again. */
GST_START_TEST(a_frame_that_a_probe_drops_leaves_no_trace)
{
  g_autoptr(Stack) stack = live_stack(1, 1, "");
  g_autoptr(GstPad) pad = gst_element_get_static_pad(stack->element, "sink_0");
  GstBuffer *frame = frame_new(&stack->infos[0], 1);
  const gulong probe = gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, drop_frame, NULL, NULL);

  stack_push(stack, 0, frame, 0);
  gst_pad_remove_probe(pad, probe);
  set_clock(stack, tick(30));
  stack_push(stack, 0, frame, tick(30));
  gst_buffer_unref(frame);
  stack_expect(stack, tick(30), "1");
  rig_expect_silence(stack->out);
}
GST_END_TEST

typedef struct {
  Stack *stack;
  GstClockTime pts;
  gint n_pushed;
} Flood;

enum {
  FLOOD_FRAMES = 200
};

static gpointer flood(gpointer data)
{
  Flood *self = data;
  GstFlowReturn flow = GST_FLOW_OK;

  for (int n = 0; n < FLOOD_FRAMES && flow == GST_FLOW_OK; n++) {
    GstBuffer *frame = frame_new(&self->stack->infos[0], 1);

    GST_BUFFER_PTS(frame) = self->pts;
    flow = gst_harness_push(self->stack->inputs[0], frame);
    g_atomic_int_inc(&self->n_pushed);
  }
  return NULL;
}

static GstPadProbeReturn wait_for_turn(GstPad *pad, GstPadProbeInfo *probe, gpointer turns)
{
  g_async_queue_pop(turns);
  return GST_PAD_PROBE_OK;
}

/* Downstream takes a batch only when it is told to. However the threads run, no more frames can
 * have gone in than the latency holds: four, and a few in hand. */
GST_START_TEST(frames_whose_time_stands_still_do_not_pile_up)
{
  g_autoptr(Stack) stack = live_stack(1, 1, "");
  Flood source = {stack, __i__ ? 0 : GST_CLOCK_TIME_NONE, 0};
  int most_waiting = 0;
  g_autoptr(GAsyncQueue) turns = g_async_queue_new();

  gst_pad_add_probe(stack->out->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, wait_for_turn, turns, NULL);
  GThread *thread = g_thread_new("flood", flood, &source);
  for (int n_pulled = 0; n_pulled < FLOOD_FRAMES / 2; n_pulled++) {
    g_usleep(500); /* the source's chance to run ahead */
    most_waiting = MAX(most_waiting, g_atomic_int_get(&source.n_pushed) - n_pulled);
    g_async_queue_push(turns, turns);
    gst_buffer_unref(stack_pull(stack));
  }
  for (int n = 0; n < FLOOD_FRAMES; n++)
    g_async_queue_push(turns, turns);
  gst_element_set_state(stack->element, GST_STATE_NULL);
  g_thread_join(thread);
  fail_unless(most_waiting <= 8, "%d frames were waiting", most_waiting);
}
GST_END_TEST

/* Nothing is linked to the converter, which therefore fails the latency query. */
GST_START_TEST(a_camera_that_never_connects_stops_nothing)
{
  g_autoptr(GstElement) pipeline =
      gst_parse_launch("padstack name=stack ! appsink name=sink sync=false videoconvert ! stack. "
                       "videotestsrc is-live=true ! video/x-raw,width=8,height=8 ! stack.",
                       NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (guint64 n = 0; n < 3; n++) {
    g_autoptr(GstSample) sample = NULL;
    guint64 number = 0;

    g_signal_emit_by_name(sink, "try-pull-sample", 20 * GST_SECOND, &sample);
    fail_unless(sample != NULL);
    gst_structure_get_uint64(batch_slot_fields(gst_sample_get_buffer(sample), 1), "frame-number",
                             &number);
    fail_unless(number == n && !batch_slot(gst_sample_get_buffer(sample), 0).valid);
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

static GstBusSyncReply release_named_pad(GstBus *bus, GstMessage *message, gpointer element)
{
  if (GST_MESSAGE_TYPE(message) & (GST_MESSAGE_WARNING | GST_MESSAGE_ELEMENT)) {
    g_autoptr(GstPad) pad = gst_element_get_static_pad(element, "sink_1");
    if (pad)
      gst_element_release_request_pad(element, pad);
  }
  gst_message_unref(message);
  return GST_BUS_DROP;
}

/* The messages: a picture is cropped, timestamps jump, and an input stalls. */
GST_START_TEST(a_handler_may_release_the_pad_that_a_message_names)
{
  static const char *const troubles[] = {
      "videotestsrc is-live=true ! video/x-raw,width=16,height=8",
      "videotestsrc is-live=true ! video/x-raw,width=8,height=8", "videoconvert"};
  g_autofree char *description = g_strdup_printf(
      "padstack name=stack width=8 height=8 scale=none ! appsink name=sink sync=false "
      "videotestsrc is-live=true ! video/x-raw,width=8,height=8 ! stack.sink_0 %s ! stack.sink_1",
      troubles[__i__]);
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstElement) stack = gst_bin_get_by_name(GST_BIN(pipeline), "stack");

  if (__i__ == 1)
    gst_pad_set_offset(g_list_last(stack->sinkpads)->data, 3000 * GST_SECOND);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), release_named_pad, stack, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (int count = 2; count > 1;) {
    g_autoptr(GstSample) sample = NULL;

    g_signal_emit_by_name(sink, "try-pull-sample", 20 * GST_SECOND, &sample);
    fail_unless(sample != NULL);
    count = batch_slot_count(gst_sample_get_buffer(sample));
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(frames_with_no_timestamps_count_from_their_arrival)
{
  g_autoptr(Stack) stack = live_stack(2, 2, "");

  for (int second = 5; second < 7; second++) {
    set_clock(stack, second * GST_SECOND);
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
  set_clock(stack, GST_SECOND);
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

  stack_push_digit(stack, 0, 1, 0);
  pass_deadline(stack, 0);
  gst_buffer_unref(stack_pull(stack));
  pass_time(stack, GST_SECOND / 2);
  expect_message(stack, "padstack-stalled", "sink_1");
  for (int n = 15; n < 200; n++) {
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 1);

    set_clock(stack, tick(n));
    stack_push(stack, 0, frame, tick(n));
    pass_time(stack, 0);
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
  tcase_add_test(tests, a_late_frame_rides_with_the_next_batch);
  tcase_add_test(tests, the_timeout_counts_from_arrival_and_a_stall_ends_the_waiting);
  tcase_add_test(tests, the_only_input_is_reported_when_it_stalls);
  tcase_add_test(tests, a_wild_timestamp_costs_one_warning);
  tcase_add_loop_test(tests, a_camera_that_starts_ahead_is_in_step_with_the_others, 0, 2);
  tcase_add_test(tests, inputs_that_all_outrun_the_clock_keep_their_timestamps);
  tcase_add_test(tests, nor_are_inputs_sped_up_that_stay_ahead_of_it);
  tcase_add_test(tests, a_frame_that_a_probe_drops_leaves_no_trace);
  tcase_add_loop_test(tests, frames_whose_time_stands_still_do_not_pile_up, 0, 2);
  tcase_add_test(tests, a_camera_that_never_connects_stops_nothing);
  tcase_add_loop_test(tests, a_handler_may_release_the_pad_that_a_message_names, 0, 3);
  tcase_add_test(tests, frames_with_no_timestamps_count_from_their_arrival);
  tcase_add_test(tests, a_gap_beside_a_dead_input_holds_nothing_up);
  tcase_add_test(tests, a_stalled_input_keeps_its_slot_until_it_ends);
  tcase_add_test(tests, memory_stays_flat_while_an_input_stalls);
  return tests;
}
