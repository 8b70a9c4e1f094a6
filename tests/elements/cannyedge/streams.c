/* cannyedge in a stream: caps, buffers, live changes, messages and presets. */
#include <gst/controller/controller.h>

#include "expected.h"

static GstHarness *rig_between(const char *element, const GstVideoInfo *info, const char *out_caps)
{
  GstHarness *rig = rig_new("%s", element);

  if (out_caps)
    gst_harness_set_sink_caps_str(rig, out_caps);
  rig_set_input(rig, info);
  return rig;
}

static void expect_output(GstHarness *rig, const GstVideoInfo *info, EkCannyParams params,
                          const char *format)
{
  g_autoptr(GstBuffer) input = frame_new_random(info, 1);
  g_autoptr(GstBuffer) output = rig_process(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);

  fail_unless_equals_string(GST_VIDEO_INFO_NAME(&out_info), format);
  expect_canny(&out_info, output, info, input, params, 1);
}

GST_START_TEST(the_best_format_that_downstream_takes_is_chosen)
{
  static const char *const cases[][2] = {
      {"video/x-raw", "GRAY8"},
      {"video/x-raw,format={RGB,NV12,I420,YUY2,GRAY8}", "GRAY8"},
      {"video/x-raw,format={RGB,NV12,I420,YUY2}", "YUY2"},
      {"video/x-raw,format={Y444,I420,YUY2,GRAY8}", "I420"},
      {"video/x-raw,format={GRAY8,I420}", "GRAY8"},
      {"video/x-raw,format=NV12;video/x-raw,format=I420", "NV12"},
      {"video/x-raw,format={RGB,NV12}", "NV12"},
  };
  const GstVideoInfo info = video_info("YUY2", 16, 8, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    GstHarness *rig = rig_between("cannyedge", &info, cases[i][0]);
    expect_output(rig, &info, params_for(EK_CANNY_EDGES), cases[i][1]);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(colorimetry_is_kept_except_in_grey)
{
  const GstVideoInfo info = video_info("Y42B", 16, 8, "colorimetry=1:3:5:1,chroma-site=mpeg2");
  GstHarness *color = rig_between("cannyedge", &info, "video/x-raw,format=I420");
  GstHarness *gray = rig_between("cannyedge", &info, NULL);
  const GstVideoInfo color_info = rig_output_info(color);
  g_autoptr(GstCaps) gray_caps = gst_pad_get_current_caps(gray->sinkpad);

  fail_unless(gst_video_colorimetry_is_equal(&color_info.colorimetry, &info.colorimetry));
  fail_unless_equals_int(color_info.chroma_site, info.chroma_site);
  fail_if(gst_structure_has_field(gst_caps_get_structure(gray_caps, 0), "colorimetry"));
  fail_if(gst_structure_has_field(gst_caps_get_structure(gray_caps, 0), "chroma-site"));

  g_autoptr(GstBuffer) flat = rig_process_owned(color, frame_new(&info, 99));
  const EkImage view = frame_view(&color_info, flat);
  fail_unless_equals_int(count_samples(&view, 0, 0), 16 * 8); /* the full range's black */
  gst_harness_teardown(color);
  gst_harness_teardown(gray);
}
GST_END_TEST

GST_START_TEST(painting_is_in_place_only_where_that_is_safe)
{
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  const gboolean peer_reads_meta = __i__;
  GstHarness *rig = rig_new("cannyedge output=mask");
  g_autoptr(GstBuffer) held = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) original = gst_buffer_copy_deep(held);

  if (peer_reads_meta)
    gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_META_API_TYPE, NULL);
  rig_set_input(rig, &info);

  GstBuffer *inputs[] = {gst_buffer_ref(held), gst_buffer_copy(held), gst_buffer_copy_deep(held),
                         frame_restride(&info, held)};
  const gboolean in_place[] = {FALSE, FALSE, TRUE, peer_reads_meta};
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    const guintptr pixels = (guintptr)frame_view(&info, inputs[i]).planes[0].data;
    g_autoptr(GstBuffer) output = rig_process_owned(rig, inputs[i]);

    fail_unless_equals_int((guintptr)frame_view(&info, output).planes[0].data == pixels,
                           in_place[i]);
    expect_canny(&info, output, &info, original, params_for(EK_CANNY_MASK), 1);
  }
  assert_frames_equal(&info, held, original);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_new_output_brings_its_format_with_the_next_frame)
{
  const GstVideoInfo info = video_info("RGB", 16, 8, NULL);
  GstHarness *rig = rig_between("cannyedge", &info, NULL);

  for (int i = 0; i < 12; i++) {
    const EkCannyOutput output = i * 5 % 6;
    const gboolean painted = output == EK_CANNY_OVERLAY || output == EK_CANNY_MASK;
    rig_set(rig, "output=%s", output_names[output]);
    expect_output(rig, &info, params_for(output), painted ? "RGB" : "GRAY8");
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(an_output_that_downstream_refuses_is_one_warning)
{
  const GstVideoInfo info = video_info("YUY2", 16, 8, NULL);
  GstHarness *rig = rig_between("cannyedge", &info, "video/x-raw,format=GRAY8");

  rig_set(rig, "output=overlay");
  expect_output(rig, &info, params_for(EK_CANNY_EDGES), "GRAY8");
  expect_output(rig, &info, params_for(EK_CANNY_EDGES), "GRAY8");
  rig_expect_warning(rig, "output=overlay", "old value stays", "videoconvert");
  rig_expect_silence(rig);

  rig_set(rig, "output=direction");
  expect_output(rig, &info, params_for(EK_CANNY_DIRECTION), "GRAY8");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(color_on_yuv_is_an_error_at_the_start_and_a_warning_later)
{
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  GstHarness *at_start = rig_between("cannyedge source=color", &info, NULL);
  GstHarness *later = rig_between("cannyedge", &info, NULL);

  rig_expect_error(at_start, "source=color", "NV12", "RGB");
  rig_expect_refusal(at_start, frame_new(&info, 0));

  rig_set(later, "source=color");
  expect_output(later, &info, params_for(EK_CANNY_EDGES), "GRAY8");
  expect_output(later, &info, params_for(EK_CANNY_EDGES), "GRAY8");
  rig_expect_warning(later, "source=color", "NV12");
  rig_expect_silence(later);
  gst_harness_teardown(at_start);
  gst_harness_teardown(later);
}
GST_END_TEST

GST_START_TEST(color_makes_a_converter_deliver_rgb)
{
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  GstHarness *rig = gst_harness_new_parse("videoconvert ! cannyedge");
  g_autoptr(GstElement) canny = gst_harness_find_element(rig, "cannyedge");

  rig_set_input(rig, &info);
  gst_util_set_object_arg(G_OBJECT(canny), "source", "color");
  for (int i = 0; i < 2; i++)
    gst_buffer_unref(gst_harness_push_and_pull(rig, frame_new(&info, 0)));
  fail_unless(GST_VIDEO_INFO_IS_RGB(&GST_VIDEO_FILTER_CAST(canny)->in_info));
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(aperture_4_is_refused)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) element =
      gst_parse_launch_full("cannyedge aperture=4", NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  fail_unless(g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_COULD_NOT_SET_PROPERTY));
  fail_unless(element == NULL);
}
GST_END_TEST

GST_START_TEST(messages_follow_a_controller_curve)
{
  const GstVideoInfo info = video_info("GRAY8", 32, 16, "interlace-mode=interleaved");
  GstHarness *rig = rig_between("cannyedge post-messages=true", &info, NULL);
  g_autoptr(GstControlSource) curve = gst_interpolation_control_source_new();
  GstSegment segment;

  g_object_set(curve, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), 0, 200);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), 4 * GST_SECOND, 1000);
  gst_object_add_control_binding(
      GST_OBJECT(rig->element),
      gst_direct_control_binding_new_absolute(GST_OBJECT(rig->element), "high-threshold", curve));
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.base = 10 * GST_SECOND;
  gst_harness_push_event(rig, gst_event_new_segment(&segment));

  for (int second = 0; second <= 4; second++) {
    GstBuffer *input = frame_new_random(&info, 1);
    GST_BUFFER_PTS(input) = second * GST_SECOND;
    g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
    const EkImage edges = frame_view(&info, output);
    g_autoptr(GstMessage) message = rig_pop(rig, GST_MESSAGE_ELEMENT);
    g_autoptr(GstStructure) expected = gst_structure_new(
        "cannyedge", "running-time", G_TYPE_UINT64, (10 + second) * GST_SECOND, "edge-pixels",
        G_TYPE_UINT64, (guint64)count_samples(&edges, 0, 255), "low-threshold", G_TYPE_DOUBLE, 50.0,
        "high-threshold", G_TYPE_DOUBLE, 200.0 + 200 * second, NULL);

    fail_unless(message && gst_structure_is_subset(gst_message_get_structure(message), expected));
  }
  rig_set(rig, "post-messages=false");
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  fail_if(rig_pop(rig, GST_MESSAGE_ELEMENT));
  gst_harness_teardown(rig);
}
GST_END_TEST

/* GstPreset skips a name or a value that it cannot read, so each is checked against the file. */
GST_START_TEST(presets_set_all_that_they_list)
{
  g_autofree char *path = g_build_filename(g_getenv("GST_PRESET_PATH"), "GstCannyEdge.prs", NULL);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make("cannyedge", NULL));

  fail_unless(g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL));
  g_key_file_remove_group(file, "_presets_", NULL);
  g_auto(GStrv) presets = g_key_file_get_groups(file, NULL);
  fail_unless(g_strv_contains((const char *const *)presets, "focus-peaking"));

  for (char **preset = presets; *preset; preset++) {
    fail_unless(gst_preset_load_preset(GST_PRESET(element), *preset));
    fail_unless(g_key_file_remove_key(file, *preset, "_meta/comment", NULL));

    g_auto(GStrv) names = g_key_file_get_keys(file, *preset, NULL, NULL);
    for (char **name = names; *name; name++) {
      g_autofree char *text = g_key_file_get_value(file, *preset, *name, NULL);
      g_auto(GValue) actual = G_VALUE_INIT, expected = G_VALUE_INIT;

      g_object_get_property(G_OBJECT(element), *name, &actual);
      fail_unless(gst_value_deserialize(g_value_init(&expected, G_VALUE_TYPE(&actual)), text));
      fail_unless(gst_value_compare(&actual, &expected) == GST_VALUE_EQUAL, "%s", *name);
    }
  }
}
GST_END_TEST

static Suite *cannyedge_streams_suite(void)
{
  Suite *suite = suite_create("cannyedge-streams");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, the_best_format_that_downstream_takes_is_chosen);
  tcase_add_test(tests, colorimetry_is_kept_except_in_grey);
  tcase_add_loop_test(tests, painting_is_in_place_only_where_that_is_safe, 0, 2);
  tcase_add_test(tests, a_new_output_brings_its_format_with_the_next_frame);
  tcase_add_test(tests, an_output_that_downstream_refuses_is_one_warning);
  tcase_add_test(tests, color_on_yuv_is_an_error_at_the_start_and_a_warning_later);
  tcase_add_test(tests, color_makes_a_converter_deliver_rgb);
  tcase_add_test(tests, aperture_4_is_refused);
  tcase_add_test(tests, messages_follow_a_controller_curve);
  tcase_add_test(tests, presets_set_all_that_they_list);
  return suite;
}

GST_CHECK_MAIN(cannyedge_streams)
