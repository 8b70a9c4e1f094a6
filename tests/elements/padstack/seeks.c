/* Seeks, positions and durations. */
#include <gst/controller/controller.h>

#include "stack.h"

/* Pulls to the end, and expects the 10 fps input's frames from `from` on, by `step`. */
static void expect_frames(GstElement *sink, int from, int count, int step, double rate)
{
  const GstClockTime tenth = GST_SECOND / 10;

  for (int n = 0; n <= count; n++) {
    g_autoptr(GstSample) sample = NULL;

    g_signal_emit_by_name(sink, "try-pull-sample", 60 * GST_SECOND, &sample);
    fail_unless((sample != NULL) == (n < count), "at batch %d of %d", n, count);
    if (!sample)
      break;
    GstBuffer *batch = gst_sample_get_buffer(sample);
    const GstSegment *segment = gst_sample_get_segment(sample);
    const int frame = from + n * step;

    fail_unless_equals_uint64(batch_slot(batch, 0).pts, frame * tenth);
    fail_unless(step < 0 || GST_BUFFER_PTS(batch) == frame * tenth);
    fail_unless_equals_uint64(
        gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(batch)),
        (GstClockTime)((double)(n * tenth) / rate));
    fail_unless(step < 0 || batch_slot(batch, 1).valid == (frame % 2 == 0));
  }
}

GST_START_TEST(seeks_reach_all_inputs)
{
  static const double rates[] = {1, 2, -1};
  g_autoptr(GstElement) pipeline = gst_parse_launch(
      "padstack name=stack sink_1::left=-1 ! appsink name=sink sync=false max-buffers=1 "
      "videotestsrc ! video/x-raw,format=RGB,width=8,height=8,framerate=10/1 ! stack.sink_0 "
      "videotestsrc ! video/x-raw,format=RGB,width=4,height=4,framerate=5/1 ! stack.sink_1",
      NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  for (guint i = 0; i < G_N_ELEMENTS(rates); i++) {
    fail_unless(gst_element_get_state(pipeline, NULL, NULL, 60 * GST_SECOND) ==
                GST_STATE_CHANGE_SUCCESS);
    fail_unless(gst_element_seek(pipeline, rates[i], GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, 2 * GST_SECOND, GST_SEEK_TYPE_SET,
                                 3 * GST_SECOND));
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    expect_frames(sink, rates[i] > 0 ? 20 : 29, 10, rates[i] > 0 ? 1 : -1, ABS(rates[i]));
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(no_input_snaps_to_a_key_frame_of_its_own)
{
  g_autoptr(Stack) stack = stack_new(2, "");
  GstEvent *seek =
      gst_event_new_seek(1, GST_FORMAT_TIME,
                         GST_SEEK_FLAG_SEGMENT | GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_BEFORE,
                         GST_SEEK_TYPE_SET, GST_SECOND, GST_SEEK_TYPE_NONE, -1);
  const guint32 seqnum = gst_event_get_seqnum(seek);

  gst_harness_push_upstream_event(stack->out, seek);
  for (int i = 0; i < 2; i++) {
    g_autoptr(GstEvent) event = NULL;
    GstSeekFlags flags;
    gint64 start;

    while (!event || GST_EVENT_TYPE(event) != GST_EVENT_SEEK) {
      gst_clear_event(&event);
      event = gst_harness_try_pull_upstream_event(stack->inputs[i]);
      fail_unless(event != NULL);
    }
    gst_event_parse_seek(event, NULL, NULL, &flags, NULL, &start, NULL, NULL);
    fail_unless(flags == GST_SEEK_FLAG_SEGMENT && start == GST_SECOND);
    fail_unless(gst_event_get_seqnum(event) == seqnum);
  }
}
GST_END_TEST

GST_START_TEST(the_duration_is_the_longest_inputs)
{
  g_autoptr(GstElement) pipeline =
      gst_parse_launch("padstack name=stack ! fakesink "
                       "videotestsrc num-buffers=30 ! stack. videotestsrc num-buffers=90 ! stack.",
                       NULL);

  /* The second round shows that the element starts afresh. */
  for (int round = 0; round < 2; round++) {
    gint64 duration = 0;

    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    fail_unless(gst_element_get_state(pipeline, NULL, NULL, 60 * GST_SECOND) ==
                GST_STATE_CHANGE_SUCCESS);
    fail_unless(gst_element_query_duration(pipeline, GST_FORMAT_TIME, &duration));
    fail_unless_equals_uint64(duration, 3 * GST_SECOND);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
}
GST_END_TEST

typedef struct {
  GstElement *pipeline, *sink;
  GstClockTime running_time;
} Player;

/* The source's timestamps are its positions, and a curve moves the picture a pixel a second. */
static GstClockTime pull_position(Player *player, gboolean is_backwards)
{
  g_autoptr(GstSample) sample = NULL;

  g_signal_emit_by_name(player->sink, "try-pull-sample", 20 * GST_SECOND, &sample);
  fail_unless(sample != NULL);

  GstBuffer *batch = gst_sample_get_buffer(sample);
  const GstSegment *segment = gst_sample_get_segment(sample);
  const GstClockTime pts = GST_BUFFER_PTS(batch), own = batch_slot(batch, 0).pts;
  const GstClockTime running_time = gst_segment_to_running_time(segment, GST_FORMAT_TIME, pts);
  const GstClockTime position = own + (is_backwards ? GST_SECOND / 10 : 0);

  fail_unless_equals_uint64(gst_segment_to_stream_time(segment, GST_FORMAT_TIME, pts), position);
  fail_unless_equals_int(batch_slot(batch, 0).picture.x, position / GST_SECOND);
  fail_unless(running_time >= player->running_time);
  player->running_time = running_time;
  return own;
}

static void seek(Player *player, double rate, GstSeekFlags flags, gint64 start, gint64 stop)
{
  fail_unless(gst_element_seek(player->pipeline, rate, GST_FORMAT_TIME, flags,
                               start < 0 ? GST_SEEK_TYPE_NONE : GST_SEEK_TYPE_SET, start,
                               GST_SEEK_TYPE_SET, stop));
  if (flags & GST_SEEK_FLAG_FLUSH)
    player->running_time = 0;
}

static void add_curve(GstElement *pipeline)
{
  g_autoptr(GstElement) stack = gst_bin_get_by_name(GST_BIN(pipeline), "stack");
  g_autoptr(GstControlSource) curve = gst_interpolation_control_source_new();

  for (int second = 0; second < 30; second++)
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), second * GST_SECOND,
                                       second);
  gst_object_add_control_binding(stack->sinkpads->data, gst_direct_control_binding_new_absolute(
                                                            stack->sinkpads->data, "left", curve));
}

GST_START_TEST(every_kind_of_seek_reports_upstreams_position)
{
  g_autoptr(GstElement) pipeline = gst_parse_launch(
      "padstack name=stack width=40 halign=0 ! appsink name=sink sync=false max-buffers=1 "
      "videotestsrc ! video/x-raw,format=RGB,width=8,height=8,framerate=10/1 ! stack.",
      NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  const GstClockTime tenth = GST_SECOND / 10;
  Player player = {pipeline, sink, 0};

  add_curve(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pull_position(&player, FALSE);

  /* A loop, whose later rounds are seeks with no flush; the last is at another rate. */
  for (int round = 0; round < 3; round++) {
    seek(&player, round < 2 ? 1 : 2, GST_SEEK_FLAG_SEGMENT | (round ? 0 : GST_SEEK_FLAG_FLUSH),
         10 * GST_SECOND, 12 * GST_SECOND);
    for (int n = 100; n < 120; n++)
      fail_unless_equals_uint64(pull_position(&player, FALSE), n * tenth);
    gst_message_unref(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                 GST_MESSAGE_SEGMENT_DONE));
  }

  seek(&player, 1, GST_SEEK_FLAG_FLUSH, 5 * GST_SECOND, -1);
  while (pull_position(&player, FALSE) < 7 * GST_SECOND)
    ;
  seek(&player, 2, GST_SEEK_FLAG_FLUSH, -1, -1);
  pull_position(&player, FALSE);

  seek(&player, -1, GST_SEEK_FLAG_FLUSH, 0, 3 * GST_SECOND);
  for (int n = 29; n >= 0; n--)
    fail_unless_equals_uint64(pull_position(&player, TRUE), n * tenth);
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

TCase *seek_tests(void)
{
  TCase *tests = tcase_create("seeks");

  tcase_add_test(tests, seeks_reach_all_inputs);
  tcase_add_test(tests, no_input_snaps_to_a_key_frame_of_its_own);
  tcase_add_test(tests, the_duration_is_the_longest_inputs);
  tcase_add_test(tests, every_kind_of_seek_reports_upstreams_position);
  return tests;
}
