/* Pads, events and buffers. */
#include "trip.h"

#define LETTERBOX "padborder width=100 height=100 scale=fit attach-frames=true"
#define THREE_BATCHES "cropstack regions=tiles width=20 height=20 slots=1 attach-frames=true"

static const char *const attachers[] = {LETTERBOX, THREE_BATCHES, "padborder attach-frames=true",
                                        "padstack attach-frames=true"};

/* The last event of that type that has come, or NULL. */
static GstEvent *last_event(GstHarness *rig, GstEventType type)
{
  GstEvent *last = NULL;

  for (GstEvent *event; (event = gst_harness_try_pull_event(rig)); gst_event_unref(event))
    if (GST_EVENT_TYPE(event) == type)
      gst_event_replace(&last, event);
  return last;
}

/* With a network that finds nothing. */
static GstBuffer *round_trip(Trip *trip, GstBuffer *frame)
{
  GstBuffer *result = trip_start(trip, frame);

  for (GstBuffer *next; (next = gst_harness_try_pull(trip->there)); result = next)
    trip_return(trip, result);
  return trip_finish(trip, result);
}

static const char *const plain[] = {"identity", "padborder left=2", "cropstack regions=tiles",
                                    "padstack", "totensor"};

GST_START_TEST(without_an_attached_frame_the_error_names_the_property)
{
  g_autoptr(Trip) trip = trip_new(60, 20, plain[__i__], "");

  rig_expect_refusal(trip->back, trip_start(trip, trip_frame(trip, 0)));
  rig_expect_error(trip->back, "attach-frames=true");
}
GST_END_TEST

/* videocrop leaves the meta as it was. */
GST_START_TEST(a_picture_that_has_been_cut_since_gets_a_warning)
{
  g_autoptr(Trip) trip = trip_new(60, 20, LETTERBOX, "");

  gst_harness_set_src_caps_str(trip->back, "video/x-raw,format=RGB,width=100,height=90");
  gst_buffer_unref(round_trip(trip, trip_frame(trip, 0)));
  rig_expect_warning(trip->back, "100x90", "100x100");
}
GST_END_TEST

/* Each bit says that one of the first frame's three batches is dropped. */
GST_START_TEST(a_frame_comes_out_once_whichever_batches_are_dropped)
{
  g_autoptr(Trip) trip = trip_new(60, 20, THREE_BATCHES, "");
  int n_kept = 0;

  fail_unless_equals_int(gst_harness_push(trip->there, trip_frame(trip, 0)), GST_FLOW_OK);
  for (int i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) result = trip_next(trip);

    add_region(result, "cat", i, (EkRect){1, 1, 5, 5});
    if (!(__i__ >> i & 1) && ++n_kept)
      trip_return(trip, g_steal_pointer(&result));
  }
  fail_unless_equals_int(gst_harness_buffers_in_queue(trip->back), !(__i__ & 4));
  trip_return(trip, trip_start(trip, trip_frame(trip, 1)));
  fail_unless_equals_int(gst_harness_buffers_in_queue(trip->back), 1);
  gst_harness_push_event(trip->back, gst_event_new_eos());

  for (int n = 0; n < 2; n++) {
    g_autoptr(GstBuffer) back = gst_harness_try_pull(trip->back);
    fail_unless(back && GST_BUFFER_PTS(back) == tick(n) && count_regions(back) == (n ? 0 : n_kept));
  }
  fail_unless_equals_int(gst_harness_buffers_in_queue(trip->back), 0);
}
GST_END_TEST

static void flush(GstHarness *rig, GstEvent *segment)
{
  gst_harness_push_event(rig, gst_event_new_flush_start());
  gst_harness_push_event(rig, gst_event_new_flush_stop(TRUE));
  gst_harness_push_event(rig, gst_event_ref(segment));
}

GST_START_TEST(a_flush_drops_the_frame_that_waits)
{
  g_autoptr(Trip) trip = trip_new(60, 20, THREE_BATCHES, "");
  g_autoptr(GstBuffer) frame = trip_frame(trip, 0);
  GstSegment segment;

  trip_return(trip, trip_start(trip, gst_buffer_ref(frame)));
  gst_buffer_unref(trip_next(trip));
  gst_buffer_unref(trip_next(trip));
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = segment.time = tick(30);

  g_autoptr(GstEvent) sought = gst_event_new_segment(&segment);
  flush(trip->there, sought);
  flush(trip->back, sought);
  ASSERT_BUFFER_REFCOUNT(frame, "the frame", 1);

  g_autoptr(GstBuffer) back = round_trip(trip, trip_frame(trip, 30));
  g_autoptr(GstEvent) sent = last_event(trip->back, GST_EVENT_SEGMENT);
  gst_event_copy_segment(sent, &segment);
  fail_unless(GST_BUFFER_PTS(back) == tick(30) && segment.start == tick(30));
  fail_unless_equals_int(gst_event_get_seqnum(sent), gst_event_get_seqnum(sought));

  gst_buffer_unref(round_trip(trip, trip_frame(trip, 31)));
  fail_unless_equals_int(gst_harness_events_in_queue(trip->back), 0);
}
GST_END_TEST

GST_START_TEST(the_caps_follow_the_source)
{
  g_autoptr(Trip) trip = trip_new(60, 20, attachers[__i__], "");

  for (int n = 0; n < 3; n++) {
    trip->info = video_info(n == 1 ? "NV12" : "RGB", 60 + 20 * n, 20, NULL);
    rig_set_input(trip->there, &trip->info);
    gst_buffer_unref(round_trip(trip, trip_frame(trip, n)));

    const GstVideoInfo info = rig_output_info(trip->back);
    fail_unless(gst_video_info_is_equal(&info, &trip->info));
  }
}
GST_END_TEST

GST_START_TEST(a_sink_that_refuses_the_frames_is_told_of_videoconvert)
{
  g_autoptr(Trip) trip = trip_new(60, 20, LETTERBOX, "");

  gst_harness_set_sink_caps_str(trip->back, "video/x-raw,format=I420");
  rig_expect_refusal(trip->back, trip_start(trip, trip_frame(trip, 0)));
  rig_expect_error(trip->back, "RGB", "videoconvert");
}
GST_END_TEST

static const char *const orientations[] = {"rotate-90",       "rotate-180",     "rotate-270",
                                           "flip-rotate-0",   "flip-rotate-90", "flip-rotate-180",
                                           "flip-rotate-270", "rotate-0"};

GST_START_TEST(a_turned_frame_gets_its_tag_back)
{
  const GstVideoInfo info = video_info("RGB", 60, 20, NULL);
  GstHarness *rig = rig_new(LETTERBOX " ! unpad");
  g_autofree char *orientation = NULL;
  GstTagList *tags = NULL;

  rig_set_input(rig, &info);
  gst_harness_push_event(
      rig, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientations[__i__],
                                              GST_TAG_TITLE, "t", NULL)));
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));

  g_autoptr(GstEvent) event = last_event(rig, GST_EVENT_TAG);
  gst_event_parse_tag(event, &tags);
  fail_unless(gst_tag_list_get_string(tags, GST_TAG_IMAGE_ORIENTATION, &orientation));
  fail_unless_equals_string(orientation, orientations[__i__]);
  fail_unless_equals_int(gst_tag_list_get_tag_size(tags, GST_TAG_TITLE), 1);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(strides_go_only_to_a_sink_that_reads_them)
{
  g_autoptr(Trip) trip = trip_new(60, 20, LETTERBOX, "");

  trip->info = video_info("I420", 61, 21, NULL);
  rig_set_input(trip->there, &trip->info);
  if (__i__)
    gst_harness_add_propose_allocation_meta(trip->back, GST_VIDEO_META_API_TYPE, NULL);

  g_autoptr(GstBuffer) frame = frame_new_random(&trip->info, 1);
  g_autoptr(GstBuffer) strided = frame_restride(&trip->info, frame);
  add_region(strided, "cat", 1, (EkRect){1, 2, 30, 4});

  g_autoptr(GstBuffer) back = round_trip(trip, gst_buffer_ref(strided));
  assert_frames_equal(&trip->info, back, frame);
  fail_unless_equals_int(gst_buffer_get_video_meta(back) != NULL, __i__);
  fail_unless_equals_int(gst_buffer_peek_memory(back, 0) == gst_buffer_peek_memory(strided, 0),
                         __i__);
  fail_unless_equals_int(count_regions(back), 1);
}
GST_END_TEST

/* An encoder holds many frames, and does not say so to the camera. */
GST_START_TEST(a_camera_with_few_buffers_does_not_run_out)
{
  g_autoptr(Trip) trip = trip_new(60, 20, attachers[__i__], "");
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  g_autoptr(GstBufferList) held = gst_buffer_list_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  const guint count = rig_buffers_asked_for(trip->there) + 2;
  GstBufferPoolAcquireParams no_waiting = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

  gst_buffer_pool_config_set_params(config, NULL, trip->info.size, count, count);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  for (int n = 0; n < 20; n++) {
    GstBuffer *frame = NULL;

    fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &frame, &no_waiting), GST_FLOW_OK);
    gst_buffer_memset(frame, 0, 0, trip->info.size);
    GST_BUFFER_PTS(frame) = tick(n);

    const GstMemory *memory = gst_buffer_peek_memory(frame, 0);
    GstBuffer *back = round_trip(trip, frame);
    fail_unless(n > 0 || gst_buffer_peek_memory(back, 0) == memory);
    gst_buffer_list_add(held, back);
  }
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(a_click_reaches_the_source_as_it_is)
{
  const GstVideoInfo info = video_info("RGB", 60, 20, NULL);
  GstHarness *rig = rig_new("%s ! unpad", attachers[__i__]);
  double x = 0, y = 0;

  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  gst_harness_push_upstream_event(rig, gst_navigation_event_new_mouse_move(7, 9, 0));
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig)); gst_event_unref(event))
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates(event, &x, &y);
  fail_unless(x == 7 && y == 9, "(%g, %g)", x, y);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The batch of two tiles is as tall as the frame. */
GST_START_TEST(the_frame_is_no_batch_to_the_next_element)
{
  const GstVideoInfo info = video_info("RGB", 20, 40, NULL);
  GstHarness *rig =
      rig_new("cropstack regions=tiles width=20 height=20 attach-frames=true ! unpad ! totensor");

  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  for (GstEvent *event; (event = gst_harness_try_pull_event(rig)); gst_event_unref(event)) {
    GstCaps *caps = NULL;

    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS)
      continue;
    gst_event_parse_caps(event, &caps);
    fail_unless_equals_string(
        gst_structure_get_string(gst_caps_get_structure(caps, 0), "dimensions"), "20:40:3:1");
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Cameras ====================================================================================== */

/* The second camera is late, ends early, and has its own format, size and times. */
GST_START_TEST(each_camera_has_its_own_pad_again)
{
  g_autoptr(Stack) stack =
      stack_new(2, "width=20 height=20 scale=fit format=RGB missing=repeat attach-frames=true");
  g_autoptr(GstElement) unpad = gst_object_ref_sink(gst_element_factory_make("unpad", NULL));
  GstHarness *outs[] = {gst_harness_new_with_element(unpad, "sink", "src_0"),
                        gst_harness_new_with_element(unpad, NULL, "src_1")};
  GstSegment segment;

  gst_harness_set_src_caps_str(outs[0], "application/x-result");
  stack_set_input(stack, 0, "RGB", 40, 40, NULL);
  stack_set_input(stack, 1, "NV12", 80, 40, NULL);
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = GST_SECOND;
  stack_push_event(stack, 1, gst_event_new_segment(&segment));

  g_autoptr(GstBuffer) later = frame_new(&stack->infos[1], 0);
  add_region(later, "own", 3, (EkRect){1, 1, 33, 33});
  for (int n = 0; n < 3; n++) {
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 0);

    stack_push(stack, 0, frame, tick(n));
  }
  stack_push(stack, 1, later, GST_SECOND + tick(1));
  stack_end_inputs(stack);

  for (int n = 0; n < 3; n++) {
    GstBuffer *batch = stack_pull(stack);

    add_region(batch, "cat", 1, (EkRect){2, 4, 6, 8});
    add_region(batch, "dog", 2, (EkRect){2, 26, 6, 8});
    fail_unless_equals_int(gst_harness_push(outs[0], batch), GST_FLOW_OK);

    g_autoptr(GstBuffer) back = gst_harness_try_pull(outs[0]);
    g_autoptr(GstBuffer) other = gst_harness_try_pull(outs[1]);
    g_autoptr(GstEvent) absence = last_event(outs[1], n < 2 ? GST_EVENT_GAP : GST_EVENT_EOS);
    expect_region(back, 0, "cat", 1, (EkRect){4, 8, 12, 16});
    fail_unless(GST_BUFFER_PTS(back) == tick(n) && count_regions(back) == 1);
    fail_unless((other != NULL) == (n == 1) && (absence != NULL) == (n != 1));
    if (!other)
      continue;
    expect_region(other, 1, "dog", 2, (EkRect){8, 4, 24, 32});
    fail_unless(GST_BUFFER_PTS(other) == GST_SECOND + tick(1) && count_regions(other) == 2);
  }

  g_autoptr(GstEvent) sent = gst_pad_get_sticky_event(outs[1]->sinkpad, GST_EVENT_SEGMENT, 0);
  g_autofree char *id = gst_pad_get_stream_id(outs[0]->sinkpad);
  g_autofree char *other_id = gst_pad_get_stream_id(outs[1]->sinkpad);
  gst_event_copy_segment(sent, &segment);
  fail_unless(segment.start == GST_SECOND && strcmp(id, other_id) != 0);
  for (int i = 1; i >= 0; i--) {
    const GstVideoInfo info = rig_output_info(outs[i]);

    fail_unless(gst_video_info_is_equal(&info, &stack->infos[i]));
    gst_harness_teardown(outs[i]);
  }
}
GST_END_TEST

static void count_frame(GstElement *sink, GstBuffer *frame, GstPad *pad, gpointer count)
{
  g_atomic_int_inc((int *)count);
}

/* A pipeline starts only once each of its sinks has had something. */
GST_START_TEST(a_camera_that_never_delivers_holds_up_neither_the_start_nor_a_seek)
{
  g_autofree char *description =
      g_strdup_printf("padstack name=stack attach-frames=true ! queue ! unpad name=back "
                      "videotestsrc ! video/x-raw,width=32,height=16,framerate=10/1 ! stack.sink_0 "
                      "videotestsrc %s ! stack.sink_1 "
                      "back. ! queue ! fakesink name=out signal-handoffs=true "
                      "back. ! queue ! videoconvert ! video/x-raw,format=BGR ! fakesink",
                      __i__ ? "! identity drop-probability=1" : "num-buffers=0");
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GstElement) out = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  int count = 0;

  g_signal_connect(out, "handoff", G_CALLBACK(count_frame), &count);
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int(gst_element_get_state(pipeline, NULL, NULL, 60 * GST_SECOND),
                         GST_STATE_CHANGE_SUCCESS);
  fail_unless(gst_element_seek(pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                               GST_SECOND, GST_SEEK_TYPE_SET, 1450 * GST_MSECOND));
  gst_element_set_state(pipeline, GST_STATE_PLAYING);

  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), 60 * GST_SECOND,
                                                         GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless(end && GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  fail_unless_equals_int(count, 5);
}
GST_END_TEST

static void expect_ends_and_starts(GstHarness *out, int n_ends, int n_starts)
{
  for (GstEvent *event; (event = gst_harness_try_pull_event(out)); gst_event_unref(event)) {
    n_ends -= GST_EVENT_TYPE(event) == GST_EVENT_EOS;
    n_starts -= GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START;
  }
  fail_unless_equals_int(n_ends, 0);
  fail_unless_equals_int(n_starts, 0);
}

/* A muxer of all cameras waits for each, and no gap passes an encoder. The first batch comes again
 * in place of a camera that is plugged in anew. */
GST_START_TEST(a_camera_ends_once_and_without_the_others_and_may_come_back)
{
  g_autoptr(Stack) stack = stack_new(2, "attach-frames=true");
  g_autoptr(GstElement) unpad = gst_object_ref_sink(gst_element_factory_make("unpad", NULL));
  GstHarness *outs[] = {gst_harness_new_with_element(unpad, "sink", "src"),
                        gst_harness_new_with_element(unpad, NULL, "src_1")};
  GstHarness *early = outs[__i__], *late = outs[1 - __i__];
  GstBuffer *batches[3];

  gst_harness_set_src_caps_str(outs[0], "application/x-result");
  for (int input = 0; input < 2; input++) {
    stack_set_rate(stack, input, 30);
    for (int n = 0; n < (input == __i__ ? 1 : 3); n++)
      stack_push_digit(stack, input, 1, tick(n));
  }
  stack_end_inputs(stack);
  for (int n = 0; n < 3; n++) {
    batches[n] = stack_pull(stack);
    fail_unless_equals_int(gst_harness_push(outs[0], gst_buffer_ref(batches[n])), GST_FLOW_OK);
  }
  expect_ends_and_starts(early, 1, 1);
  expect_ends_and_starts(late, 0, 1);

  for (int n = 0; n < 3; n++)
    fail_unless_equals_int(gst_harness_push(outs[0], batches[n]), GST_FLOW_OK);
  gst_harness_push_event(outs[0], gst_event_new_eos());
  expect_ends_and_starts(early, 1, 1);
  expect_ends_and_starts(late, 1, 0);
  fail_unless_equals_int(gst_harness_buffers_in_queue(early), 2);
  gst_harness_teardown(outs[1]);
  gst_harness_teardown(outs[0]);
}
GST_END_TEST

GST_START_TEST(a_single_source_is_camera_0)
{
  g_autoptr(Trip) trip = trip_new(20, 20, attachers[__i__], "");
  GstHarness *out = gst_harness_new_with_padnames("unpad", "sink", "src_0");

  gst_harness_set_src_caps_str(out, "application/x-result");
  fail_unless_equals_int(gst_harness_push(out, trip_start(trip, trip_frame(trip, 0))), GST_FLOW_OK);
  fail_unless_equals_int(gst_harness_buffers_in_queue(out), 1);
  gst_harness_teardown(out);
}
GST_END_TEST

/* The slot shows the middle half of the first camera, and the line's centre lies below that. */
GST_START_TEST(a_slanting_box_at_a_slots_edge_does_not_go_to_the_next_camera)
{
  g_autoptr(Stack) stack = stack_new(2, "width=20 height=20 scale=cover attach-frames=true");
  GstHarness *out = gst_harness_new_with_padnames("unpad", "sink", "src_1");

  gst_harness_set_src_caps_str(out, "application/x-result");
  for (int input = 0; input < 2; input++) {
    stack_set_input(stack, input, "RGB", 20, 40, NULL);

    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[input], 0);
    if (input == 0)
      set_number(add_region(frame, "line", 1, (EkRect){0, 30, 20, 4}), "rotation", "angle", 0.8);
    stack_push(stack, input, frame, 0);
  }
  fail_unless_equals_int(gst_harness_push(out, stack_pull(stack)), GST_FLOW_OK);

  g_autoptr(GstBuffer) back = gst_harness_try_pull(out);
  fail_unless_equals_int(count_regions(back), 0);
  gst_harness_teardown(out);
}
GST_END_TEST

GST_START_TEST(a_camera_with_no_pad_gets_a_warning)
{
  g_autoptr(Stack) stack = stack_new(2, "attach-frames=true");
  g_autoptr(Trip) trip = trip_new(4, 2, "identity", "");

  for (int input = 0; input < 2; input++) {
    stack_set_rate(stack, input, 30);
    stack_push_digit(stack, input, input + 1, 0);
  }
  g_autoptr(GstBuffer) back = trip_finish(trip, stack_pull(stack));
  fail_unless(gst_buffer_memcmp(back, 0, "\1", 1) == 0);
  rig_expect_warning(trip->back, "sink_1", "src_1");
}
GST_END_TEST

TCase *stream_tests(void)
{
  TCase *tests = tcase_create("streams");

  tcase_add_loop_test(tests, without_an_attached_frame_the_error_names_the_property, 0,
                      G_N_ELEMENTS(plain));
  tcase_add_loop_test(tests, a_frame_comes_out_once_whichever_batches_are_dropped, 0, 7);
  tcase_add_test(tests, a_picture_that_has_been_cut_since_gets_a_warning);
  tcase_add_test(tests, a_flush_drops_the_frame_that_waits);
  tcase_add_loop_test(tests, the_caps_follow_the_source, 0, G_N_ELEMENTS(attachers));
  tcase_add_test(tests, a_sink_that_refuses_the_frames_is_told_of_videoconvert);
  tcase_add_loop_test(tests, a_turned_frame_gets_its_tag_back, 0, G_N_ELEMENTS(orientations));
  tcase_add_loop_test(tests, strides_go_only_to_a_sink_that_reads_them, 0, 2);
  tcase_add_loop_test(tests, a_camera_with_few_buffers_does_not_run_out, 0,
                      G_N_ELEMENTS(attachers));
  tcase_add_loop_test(tests, a_click_reaches_the_source_as_it_is, 0, 3);
  tcase_add_test(tests, the_frame_is_no_batch_to_the_next_element);
  tcase_add_test(tests, each_camera_has_its_own_pad_again);
  tcase_add_loop_test(tests, a_camera_that_never_delivers_holds_up_neither_the_start_nor_a_seek, 0,
                      2);
  tcase_add_loop_test(tests, a_camera_ends_once_and_without_the_others_and_may_come_back, 0, 2);
  tcase_add_loop_test(tests, a_single_source_is_camera_0, 0, G_N_ELEMENTS(attachers));
  tcase_add_test(tests, a_slanting_box_at_a_slots_edge_does_not_go_to_the_next_camera);
  tcase_add_test(tests, a_camera_with_no_pad_gets_a_warning);
  return tests;
}
