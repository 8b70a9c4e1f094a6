/* Any two of our elements in a row, behind an application that writes as few caps fields as it can.
 */
#include "rig.h"

static const char *const elements[] = {
    "cannyedge output=overlay",
    "cannyedge",
    "nonlinearfilter",
    "padborder",
    "padborder width=48 height=48 scale=fit format=RGB",
    "padstack",
    "padstack width=48 height=48 scale=fit format=RGBP",
    "cropstack regions=tiles",
    "cropstack regions=tiles width=16 height=16 scale=none",
    "totensor", /* nothing follows it */
};

enum {
  N_ELEMENTS = G_N_ELEMENTS(elements)
};

/* The bytes of the one result. */
static GBytes *play(const char *fields, const char *first, const char *second)
{
  const GstVideoInfo info = video_info("BGR", 32, 32, NULL);
  g_autofree char *description = g_strdup_printf(
      "appsrc name=in format=time caps=video/x-raw,format=BGR,width=32,height=32%s ! %s ! %s ! "
      "appsink name=out sync=false wait-on-eos=false",
      fields, first, second);
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 1);
  g_autoptr(GstSample) sample = NULL;
  GstFlowReturn flow;

  GST_BUFFER_PTS(frame) = 0;
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name(source, "push-buffer", frame, &flow);
  g_signal_emit_by_name(source, "end-of-stream", &flow);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), 60 * GST_SECOND,
                                 GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  if (end && GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS)
    g_object_get(sink, "last-sample", &sample, NULL);
  gst_element_set_state(pipeline, GST_STATE_NULL);

  fail_unless(sample != NULL, "%s does not run", description);
  return bytes_of(gst_sample_get_buffer(sample));
}

GST_START_TEST(plain_caps_give_what_full_caps_do)
{
  const char *first = elements[__i__ / N_ELEMENTS], *second = elements[__i__ % N_ELEMENTS];
  g_autoptr(GBytes) full = play(",framerate=30/1,pixel-aspect-ratio=1/1,colorimetry=sRGB,"
                                "interlace-mode=progressive",
                                first, second);
  g_autoptr(GBytes) with_rate = play(",framerate=30/1", first, second);
  g_autoptr(GBytes) bare = play("", first, second);

  fail_unless(g_bytes_equal(with_rate, full) && g_bytes_equal(bare, full), "%s ! %s", first,
              second);
}
GST_END_TEST

/* As a display behind a tee would tell it, while another branch records. */
GST_START_TEST(a_late_sink_costs_no_frame)
{
  const GstVideoInfo info = video_info("BGR", 32, 32, NULL);
  GstHarness *rig = rig_new("%s", elements[__i__]);
  gboolean told_upstream = FALSE;

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, &info);
  for (int n = 0; n < 3; n++) {
    GstBuffer *frame = frame_new(&info, 0);

    GST_BUFFER_PTS(frame) = n * GST_SECOND / 30;
    gst_buffer_unref(rig_process_owned(rig, frame));
    gst_harness_push_upstream_event(rig,
                                    gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 5, GST_SECOND, 0));
  }
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig)); gst_event_unref(event))
    told_upstream |= GST_EVENT_TYPE(event) == GST_EVENT_QOS;
  fail_unless(told_upstream);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *pairs_suite(void)
{
  Suite *suite = suite_create("pairs");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, plain_caps_give_what_full_caps_do, 0, (N_ELEMENTS - 1) * N_ELEMENTS);
  tcase_add_loop_test(tests, a_late_sink_costs_no_frame, 0, N_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN(pairs)
