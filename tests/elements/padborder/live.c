/* Changes while PLAYING. */
#include <gst/controller/controller.h>

#include "checks.h"

static GstVideoInfo small_info(void)
{
  return video_info("I420", 16, 12, NULL);
}

static GstHarness *start(const char *settings, const char *downstream)
{
  const GstVideoInfo info = small_info();
  GstHarness *rig = rig_new("padborder " SOME_VALUES " %s", settings);

  if (downstream)
    gst_harness_set_sink_caps_str(rig, downstream);
  rig_set_input(rig, &info);
  return rig;
}

/* Gives the pool that the frame came from, for comparison only. */
static const void *check_next_frame(GstHarness *rig, int left, int top, int width, int height)
{
  const GstVideoInfo info = small_info();
  g_autoptr(GstBuffer) input = frame_new_random(&info, left);
  g_autoptr(GstBuffer) output = rig_process(rig, input);

  assert_output_size(rig, width, height);
  assert_padded(rig, output, &info, input, left, top, EK_BORDER_CONSTANT);
  if (width == info.width && height == info.height)
    fail_unless(output == input);
  else
    assert_rect(meta_picture(output), left, top, info.width, info.height);
  return output->pool;
}

GST_START_TEST(move_keeps_the_pool)
{
  GstHarness *rig = start("left=8", NULL);
  g_autoptr(GstObject) pool = gst_object_ref((gpointer)check_next_frame(rig, 8, 0, 24, 12));

  rig_set(rig, "left=0 right=8");
  fail_unless(check_next_frame(rig, 0, 0, 24, 12) == pool);
  rig_set(rig, "borders=<2,0,6,0>");
  fail_unless(check_next_frame(rig, 2, 0, 24, 12) == pool);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(size_changes_from_the_next_frame_and_not_upstream)
{
  GstHarness *rig = start("", NULL);

  check_next_frame(rig, 0, 0, 16, 12);
  const guint upstream_events = gst_harness_upstream_events_received(rig);
  rig_set(rig, "top=4");
  check_next_frame(rig, 0, 4, 16, 16);
  rig_set(rig, "width=32");
  check_next_frame(rig, 8, 4, 32, 16);
  rig_set(rig, "top=0 width=0");
  check_next_frame(rig, 0, 0, 16, 12);
  fail_unless_equals_int(gst_harness_upstream_events_received(rig), upstream_events);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(passthrough_ends_without_a_new_size)
{
  const GstVideoInfo info = small_info();
  GstHarness *rig = start("scale=fit", "video/x-raw,width=16,height=12");

  check_next_frame(rig, 0, 0, 16, 12);
  rig_set(rig, "left=8");
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new(&info, 0));
  assert_rect(meta_picture(output), 8, 2, 8, 6);
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *change, *downstream, *word;
} refusals[] = {
    {"right=2", "video/x-raw,width=20,height=12", "22x12"},
    {"width=8", NULL, "width=8"},
    {"bottom=32768", NULL, "32768"},
};

GST_START_TEST(refused_size_warns_once_and_the_stream_goes_on)
{
  const GstVideoInfo info = small_info();
  GstHarness *rig = start("left=4", refusals[__i__].downstream);

  check_next_frame(rig, 4, 0, 20, 12);
  rig_set(rig, "%s", refusals[__i__].change);
  check_next_frame(rig, 4, 0, 20, 12);
  rig_expect_warning(rig, "old value stays", refusals[__i__].word);

  gst_harness_push_upstream_event(rig, gst_event_new_reconfigure());
  check_next_frame(rig, 4, 0, 20, 12);
  rig_set_input(rig, &info);
  check_next_frame(rig, 4, 0, 20, 12);
  rig_set(rig, "width=0 borders=<2,0,2,0>");
  check_next_frame(rig, 2, 0, 20, 12);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The first value alone would be refused. */
GST_START_TEST(values_that_are_set_together_apply_together)
{
  GstHarness *rig = start("left=4", "video/x-raw,width=20");

  g_object_freeze_notify(G_OBJECT(rig->element)); /* as g_object_set() does */
  rig_set(rig, "right=2");
  check_next_frame(rig, 4, 0, 20, 12);
  rig_set(rig, "left=2");
  g_object_thaw_notify(G_OBJECT(rig->element));
  check_next_frame(rig, 2, 0, 20, 12);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(borders_needs_four_values)
{
  GstHarness *rig = start("borders=<2,4,6,8>", NULL);
  g_auto(GValue) borders = G_VALUE_INIT;

  rig_set(rig, "borders=<1,1>");
  rig_expect_warning(rig, "borders", "2 values");
  check_next_frame(rig, 2, 4, 24, 24);

  rig_set(rig, "right=5");
  g_object_get_property(G_OBJECT(rig->element), "borders", g_value_init(&borders, GST_TYPE_ARRAY));
  g_autofree char *text = gst_value_serialize(&borders);
  fail_unless_equals_string(text, "< (int)2, (int)4, (int)5, (int)8 >");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(input_changes_in_mid_stream)
{
  const GstVideoInfo infos[] = {video_info("NV12", 64, 48, NULL), video_info("NV12", 32, 24, NULL),
                                video_info("RGB", 32, 24, NULL)};
  const gboolean fixed = __i__;
  GstHarness *rig = rig_new("padborder left=4 halign=0 valign=0 " SOME_VALUES " %s",
                            fixed ? "width=80 height=80" : "");

  for (guint i = 0; i < G_N_ELEMENTS(infos); i++) {
    g_autoptr(GstBuffer) input = frame_new_random(&infos[i], i);

    rig_set_input(rig, &infos[i]);
    g_autoptr(GstBuffer) output = rig_process(rig, input);
    assert_output_size(rig, fixed ? 80 : infos[i].width + 4, fixed ? 80 : infos[i].height);
    assert_padded(rig, output, &infos[i], input, 4, 0, EK_BORDER_CONSTANT);
    assert_meta_source(output, infos[i].width, infos[i].height);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

static void add_ramp(GstHarness *rig, const char *property, double end)
{
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();

  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, 0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 4 * GST_SECOND, end);
  gst_object_add_control_binding(
      GST_OBJECT(rig->element),
      gst_direct_control_binding_new_absolute(GST_OBJECT(rig->element), property, source));
}

GST_START_TEST(curves_apply_to_their_own_frame)
{
  const GstVideoInfo info = small_info();
  GstHarness *rig = start("width=32", NULL);

  add_ramp(rig, "halign", 1);
  add_ramp(rig, "top", 8);
  for (int i = 0; i <= 4; i++) {
    GstBuffer *input = frame_new(&info, 0);

    GST_BUFFER_PTS(input) = i * GST_SECOND;
    g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
    assert_rect(meta_picture(output), 4 * i, 2 * i, 16, 12);
    assert_output_size(rig, 32, 12 + 2 * i);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

typedef struct {
  GstHarness *rig;
  int stop;
} Meddler;

/* All four borders are equal, so a frame shows whether it saw half of a change. */
static gpointer meddle(gpointer data)
{
  Meddler *meddler = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  while (!g_atomic_int_get(&meddler->stop)) {
    const int side = g_rand_int_range(random, 0, 6);

    rig_set(meddler->rig, "borders=<%d,%d,%d,%d> n-threads=%d", side, side, side, side, side);
    gst_caps_unref(gst_pad_peer_query_caps(meddler->rig->srcpad, NULL));
    gst_pad_push_event(meddler->rig->sinkpad,
                       gst_navigation_event_new_mouse_move(1, 1, GST_NAVIGATION_MODIFIER_NONE));
    g_thread_yield();
  }
  return NULL;
}

GST_START_TEST(frames_agree_with_caps_and_meta_under_a_changing_thread)
{
  const GstVideoInfo info = small_info();
  Meddler meddler = {start("border-mode=reflect", NULL), FALSE};
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  GThread *thread = g_thread_new("meddler", meddle, &meddler);

  for (int changes = 0, last = 0; changes < 100; g_thread_yield()) {
    g_autoptr(GstBuffer) output = rig_process(meddler.rig, input);
    const int side = output == input ? 0 : meta_picture(output).x;

    assert_output_size(meddler.rig, info.width + 2 * side, info.height + 2 * side);
    assert_padded(meddler.rig, output, &info, input, side, side, EK_BORDER_REFLECT);
    changes += side != last;
    last = side;
  }
  g_atomic_int_set(&meddler.stop, TRUE);
  g_thread_join(thread);
  rig_expect_no_fault(meddler.rig);
  gst_harness_teardown(meddler.rig);
}
GST_END_TEST

static Suite *live_suite(void)
{
  Suite *suite = suite_create("padborder-live");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, move_keeps_the_pool);
  tcase_add_test(tests, size_changes_from_the_next_frame_and_not_upstream);
  tcase_add_test(tests, passthrough_ends_without_a_new_size);
  tcase_add_loop_test(tests, refused_size_warns_once_and_the_stream_goes_on, 0,
                      G_N_ELEMENTS(refusals));
  tcase_add_test(tests, values_that_are_set_together_apply_together);
  tcase_add_test(tests, borders_needs_four_values);
  tcase_add_loop_test(tests, input_changes_in_mid_stream, 0, 2);
  tcase_add_test(tests, curves_apply_to_their_own_frame);
  tcase_add_test(tests, frames_agree_with_caps_and_meta_under_a_changing_thread);
  return suite;
}

GST_CHECK_MAIN(live)
