/* The one rule for a value that is refused. The stress test tries each property's extremes. */
#include "rig.h"

static GstBuffer *next_result(GstHarness *rig, const GstVideoInfo *info, int n)
{
  GstBuffer *frame = frame_new_random(info, 1);

  GST_BUFFER_PTS(frame) = n * GST_SECOND / 30;
  gst_buffer_add_video_region_of_interest_meta(frame, "thing", 2, 2, 8, 8);
  fail_unless_equals_int(gst_harness_push(rig, frame), GST_FLOW_OK);

  GstBuffer *result = gst_harness_pull(rig);
  fail_unless(result != NULL, "no buffer came out");
  return result;
}

static const struct {
  const char *element, *setting, *cause;
} bad_values[] = {
    {"padborder left=2 border-values=<7,8,9>", "border-values=<1,2>", "2 of the 3 values"},
    {"padborder left=2 no-copy=true", "border-values=<1,2,3,4,5>", "at most 4"},
    {"padstack width=280 border-values=<7,8,9>", "border-values=<1,2>", "2 of the 3 values"},
    {"cropstack width=8 height=8", "border-values=<1>", "1 of the 3 values"},
    {"nonlinearfilter border-mode=constant", "border-values=<1,2>", "2 of the 3 values"},
    {"cropstack width=2048 height=2048 slots=1", "slots=256", "2 GiB"},
    {"cropstack width=8 height=8", "width=32768 height=32768", "2 GiB"},
    {"cropstack regions=tiles width=64 height=64", "width=1 height=1", "the limit is 32768"},
    {"padstack", "width=32768 height=32768", "2 GiB"},
    {"padborder left=2", "width=32768 height=32768", "2 GiB"},
    {"padstack", "format=YUYV", "format is"},
    {"cropstack slots=2 ! capsfilter caps=video/x-raw,height=400", "slots=3 height=8",
     "3 to a batch"},
    {"padborder left=2", "borders=<1,1>", "borders has 2 values"},
    {"padborder left=2", "fill=whit", "#rrggbb"},
    {"nonlinearfilter", "mask=11/11", "must be odd"},
    {"cannyedge", "region=<1,2>", "region"},
    {"totensor", "divisor=1e-60", "divisor is too small"},
    {"totensor", "mean=<1,2>", "mean has 2 values"},
    /* These suit the element, but not the one behind it. */
    {"padborder left=2 ! padborder width=202", "left=4", "do not fit into width=202"},
    {"padborder format=GRAY8 ! nonlinearfilter border-mode=constant border-values=<1>",
     "format=RGB", "1 of the 3 values"},
    {"cropstack regions=tiles width=200 height=200 ! nonlinearfilter", "slots=200", "32768"},
    {"cropstack width=1024 height=1024 slots=1 ! totensor", "slots=256", "2 GiB"},
    {"padborder left=2 ! queue ! totensor", "width=16384 height=16384", "2 GiB"},
    {"padstack ! totensor mean=<0.1,0.2,0.3>", "format=GRAY8", "mean has 3 values"},
    {"padborder left=2 ! totensor ! capsfilter caps=other/tensors,dimensions=202:200:3:1", "left=4",
     "dimensions=204:200:3:1"},
};

/* The value of the setting's first property, as text. */
static char *read_back(GstElement *element, const char *setting)
{
  g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
  g_auto(GValue) value = G_VALUE_INIT;

  g_object_get_property(G_OBJECT(element), name, &value);
  return gst_value_serialize(&value);
}

GST_START_TEST(a_bad_value_is_one_warning_and_the_old_one_stays)
{
  const GstVideoInfo info = video_info("RGB", 200, 200, NULL);
  g_auto(GStrv) parts = g_strsplit(bad_values[__i__].element, " ", 2);
  GstHarness *rig = rig_new("identity ! %s name=subject %s", parts[0], parts[1] ? parts[1] : "");
  g_autoptr(GstElement) subject = gst_bin_get_by_name(GST_BIN(rig->element), "subject");

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) start = next_result(rig, &info, 0);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  g_autofree char *old_value = read_back(subject, bad_values[__i__].setting);
  g_object_freeze_notify(G_OBJECT(subject)); /* as one g_object_set() */
  set_properties(subject, "%s", bad_values[__i__].setting);
  g_object_thaw_notify(G_OBJECT(subject));
  for (int n = 1; n < 4; n++) {
    g_autoptr(GstBuffer) result = next_result(rig, &info, n);

    fail_unless_equals_uint64(gst_buffer_get_size(result), gst_buffer_get_size(start));
    assert_results_equal(caps, result, start);
  }
  rig_expect_warning(rig, bad_values[__i__].cause, "The old value stays");
  rig_expect_silence(rig);

  g_autofree char *value = read_back(subject, bad_values[__i__].setting);
  fail_unless_equals_string(value, old_value);
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *element, *before, *bad, *after;
} neighbours[] = {
    {"padborder", "left=8", "border-values=<1,2>", "top=4"},
    {"padstack", "width=220", "border-values=<1,2>", "height=210"},
    {"cropstack", "width=8", "border-values=<1,2>", "slots=2"},
    {"totensor", "mean=0.5", "std=0", "type=float16"},
};

/* All three are set between two frames. */
GST_START_TEST(good_values_beside_a_bad_one_stay)
{
  const GstVideoInfo info = video_info("RGB", 200, 200, NULL);
  GstHarness *rig = rig_new("%s", neighbours[__i__].element);
  GstHarness *clean = rig_new("%s %s %s", neighbours[__i__].element, neighbours[__i__].before,
                              neighbours[__i__].after);

  gst_harness_use_systemclock(rig);
  gst_harness_use_systemclock(clean);
  rig_set_input(rig, &info);
  rig_set_input(clean, &info);
  gst_buffer_unref(next_result(rig, &info, 0));
  rig_set(rig, "%s %s %s", neighbours[__i__].before, neighbours[__i__].bad,
          neighbours[__i__].after);

  g_autoptr(GstBuffer) result = next_result(rig, &info, 1), expected = next_result(clean, &info, 0);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(clean->sinkpad);
  assert_results_equal(caps, result, expected);
  rig_expect_warning(rig, "The old value stays");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
  gst_harness_teardown(clean);
}
GST_END_TEST

GST_START_TEST(at_the_start_it_is_an_error)
{
  g_auto(GStrv) parts = g_strsplit(bad_values[__i__].element, "!", 2);
  g_autofree char *description = g_strdup_printf(
      "fakesrc num-buffers=1 sizetype=fixed sizemax=120000 format=time ! "
      "video/x-raw,format=RGB,width=200,height=200,framerate=30/1 ! %s %s ! %s ! fakesink",
      parts[0], bad_values[__i__].setting, parts[1] ? parts[1] : "identity");
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GError) error = NULL;

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  fail_unless(GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR, "%s runs", description);
  gst_message_parse_error(end, &error, NULL);
  fail_unless(strstr(error->message, bad_values[__i__].cause) != NULL, "%s", error->message);
}
GST_END_TEST

static Suite *changes_suite(void)
{
  Suite *suite = suite_create("changes");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_bad_value_is_one_warning_and_the_old_one_stays, 0,
                      G_N_ELEMENTS(bad_values));
  tcase_add_loop_test(tests, at_the_start_it_is_an_error, 0, G_N_ELEMENTS(bad_values));
  tcase_add_loop_test(tests, good_values_beside_a_bad_one_stay, 0, G_N_ELEMENTS(neighbours));
  return suite;
}

GST_CHECK_MAIN(changes)
