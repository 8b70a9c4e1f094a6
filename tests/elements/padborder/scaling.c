/* Letterboxing: the converter's picture with the reference's rim around it. */
#include "checks.h"

static void check_letterbox(const GstVideoInfo *info, const char *settings)
{
  GstHarness *rig = rig_new("padborder scale=fit " SOME_VALUES " %s", settings);
  g_autoptr(GstBuffer) input = frame_new_random(info, 1);
  g_autoptr(GstBuffer) restrided = frame_restride(info, input);

  rig_set_input(rig, info);
  /* There are as many methods as modes. */
  for (int i = 0; i < 2 * N_MODES; i++) {
    rig_set(rig, "border-mode=%d scale-method=%d", i / 2, i / 2);
    g_autoptr(GstBuffer) output = rig_process(rig, i % 2 ? restrided : input);
    const EkRect picture = meta_picture(output);
    GstVideoInfo scaled_info;
    g_autoptr(GstBuffer) scaled = reference_scaling(&scaled_info, picture, info, input, i / 2);

    assert_padded(rig, output, &scaled_info, scaled, picture.x, picture.y, i / 2);
  }
  gst_harness_teardown(rig);
}

GST_START_TEST(every_format_equals_the_converter)
{
  const GstVideoInfo wide = video_info(format_name(__i__), 45, 19, NULL);
  const GstVideoInfo tall = video_info(format_name(__i__), 8, 12, NULL);

  check_letterbox(&wide, "width=27 height=23 left=1");
  check_letterbox(&tall, "width=32 height=30");
}
GST_END_TEST

GST_START_TEST(no_row_is_left_from_the_last_frame)
{
  static const int heights[][2] = {{1, 8},   {4, 8},   {12, 6},  {200, 2},
                                   {32, 64}, {34, 32}, {600, 32}};

  for (guint i = 0; i < G_N_ELEMENTS(heights); i++) {
    const GstVideoInfo info = video_info("P010_10LE", 6, heights[i][0], NULL);
    g_autofree char *element =
        g_strdup_printf("padborder scale=fit height=%d scale-method=%d", heights[i][1], __i__);
    g_autoptr(GstBuffer) input = frame_new_random(&info, 2);
    GstVideoInfo out_info;
    g_autoptr(GstBuffer) fresh = rig_run_once(element, &info, input, &out_info);
    GstHarness *rig = rig_new("%s", element);

    gst_buffer_unref(process_random(rig, &info));
    g_autoptr(GstBuffer) later = rig_process(rig, input);
    assert_frames_equal(&out_info, later, fresh);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

static void assert_flat(const EkImage *view, const EkColor *color, const char *what)
{
  for (int c = 0; c < view->format.n_components; c++)
    for (int y = 0; y < ref_height(view, c); y++)
      for (int x = 0; x < ref_width(view, c); x++) {
        const int error = (int)ref_get(view, c, x, y) - (int)ref_color(&view->format, color, c);

        /* The converter's taps have 6 bits, so their sum is only close to 1. */
        if (abs(error) > 4 << view->format.shift)
          ck_abort_msg("%s: component %d at (%d, %d) is off by %d", what, c, x, y, error);
      }
}

/* Needs no converter to compare with, so it shows the converter's own slips at the edges. */
GST_START_TEST(flat_pictures_stay_flat)
{
  static const int sizes[][2] = {{1, 1},  {1, 9},   {9, 1},  {2, 2},   {3, 5},
                                 {15, 4}, {45, 19}, {5, 31}, {256, 3}, {257, 3}};
  const EkBorderParams flat = {.color = {{100, 150, 200, G_MAXUINT16}}};
  GstHarness *rig = rig_new("padborder scale=fit width=12 height=12 border-mode=replicate");

  for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
    const GstVideoInfo info = video_info(format_name(__i__), sizes[i][0], sizes[i][1], NULL);
    g_autoptr(GstBuffer) input = frame_new(&info, 0);
    const EkImage in_view = frame_view(&info, input);

    ref_copy_with_border(&in_view, NULL, 0, 0, &flat);
    rig_set_input(rig, &info);
    for (int method = 0; method <= GST_VIDEO_RESAMPLER_METHOD_LANCZOS; method++) {
      g_autofree char *what = g_strdup_printf("%s %dx%d, method %d", format_name(__i__), info.width,
                                              info.height, method);

      rig_set(rig, "scale-method=%d", method);
      g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_restride(&info, input));
      const GstVideoInfo out_info = rig_output_info(rig);
      const EkImage view = frame_view(&out_info, output);
      assert_flat(&view, &flat.color, what);
    }
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The converter gives each thread at least 200 rows. */
GST_START_TEST(threads_change_nothing)
{
  const GstVideoInfo info = video_info(format_name(__i__), 24, 804, NULL);
  GstHarness *rig = rig_new("padborder scale=fit height=362");
  g_autoptr(GstBuffer) alone = process_random(rig, &info);
  const GstVideoInfo out_info = rig_output_info(rig);

  rig_set(rig, "n-threads=4");
  g_autoptr(GstBuffer) together = process_random(rig, &info);
  assert_frames_equal(&out_info, together, alone);
  gst_harness_teardown(rig);
}
GST_END_TEST

static void fill_field(const EkImage *frame, int field, guint value)
{
  const EkImage view = field_view(frame, field);
  const EkBorderParams flat = {.color = {{value, value, value, value}}};

  ref_copy_with_border(&view, NULL, 0, 0, &flat);
}

GST_START_TEST(fields_are_scaled_apart)
{
  static const char *const formats[] = {"I420", "NV12", "YUY2", "RGB", "GRAY8"};
  const GstVideoInfo info =
      video_info(formats[__i__], 32, 21 + __i__, "interlace-mode=interleaved");
  GstHarness *rig = rig_new("padborder scale=fit width=20 height=24 border-mode=replicate");
  GstBuffer *input = frame_new(&info, 0);
  const EkImage in_view = frame_view(&info, input);

  fill_field(&in_view, 0, 200);
  fill_field(&in_view, 1, 50);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage view = frame_view(&out_info, output);

  /* The converter's fixed-point taps may be off by one. */
  for (int c = 0; c < view.format.n_components; c++)
    for (int y = 0; y < ref_height(&view, c); y++)
      fail_unless(abs((int)ref_get(&view, c, 3, y) - (y % 2 ? 50 : 200)) <= 1);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_usual_letterbox_works_as_typed)
{
  g_autoptr(GstSample) sample = play_to_sample(
      "videotestsrc num-buffers=1 ! padborder width=640 height=640 scale=fit "
      "border-color=0xff727272 ! videoconvert ! video/x-raw,format=RGB ! fakesink name=sink");
  const GstVideoInfo info = video_info("RGB", 640, 640, NULL);
  const EkImage view = frame_view(&info, gst_sample_get_buffer(sample));

  assert_rect(meta_picture(gst_sample_get_buffer(sample)), 0, 80, 640, 480);
  for (int c = 0; c < 3; c++)
    fail_unless_equals_int(ref_get(&view, c, 639, 79), 114);
}
GST_END_TEST

static Suite *scaling_suite(void)
{
  Suite *suite = suite_create("padborder-scaling");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_equals_the_converter, 0, N_FORMATS);
  tcase_add_loop_test(tests, no_row_is_left_from_the_last_frame, 0,
                      GST_VIDEO_RESAMPLER_METHOD_LANCZOS + 1);
  tcase_add_loop_test(tests, flat_pictures_stay_flat, 0, N_FORMATS);
  tcase_add_loop_test(tests, threads_change_nothing, 0, N_FORMATS);
  tcase_add_loop_test(tests, fields_are_scaled_apart, 0, 5);
  tcase_add_test(tests, the_usual_letterbox_works_as_typed);
  return suite;
}

GST_CHECK_MAIN(scaling)
