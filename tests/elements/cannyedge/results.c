/* cannyedge's pixels: every format, output and setting against the reference, and known cases. */
#include "expected.h"

/* So that random frames have weak, strong and suppressed pixels. */
#define NOISE_THRESHOLDS "low-threshold=300 high-threshold=600"

static EkCannyParams noise_params(EkCannyOutput output)
{
  EkCannyParams params = params_for(output);
  params.low = 300;
  params.high = 600;
  return params;
}

static void check_output(const GstVideoInfo *info, EkCannyOutput output, const char *out_format,
                         int fields)
{
  GstHarness *rig = rig_new("cannyedge " NOISE_THRESHOLDS " output=%s", output_names[output]);
  g_autoptr(GstBuffer) input = frame_new_random(info, output);
  g_autofree char *caps = g_strconcat("video/x-raw,format=", out_format, NULL);

  gst_harness_set_sink_caps_str(rig, caps);
  rig_set_input(rig, info);
  const GstVideoInfo out_info = rig_output_info(rig);

  /* Held by another, then strided, then free to be written over. */
  GstBuffer *inputs[] = {gst_buffer_ref(input), frame_restride(info, input),
                         gst_buffer_copy_deep(input)};
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autoptr(GstBuffer) result = rig_process_owned(rig, inputs[i]);
    expect_canny(&out_info, result, info, input, noise_params(output), fields);
  }
  gst_harness_teardown(rig);
}

GST_START_TEST(every_format_gives_every_output)
{
  const char *format = format_name(__i__);
  const GstVideoInfo info = video_info(format, 37, 11, NULL);

  check_output(&info, EK_CANNY_EDGES, "GRAY8", 1);
  check_output(&info, EK_CANNY_EDGES, format, 1);
  check_output(&info, EK_CANNY_EDGES, "I420", 1);
  check_output(&info, EK_CANNY_EDGES, "NV12", 1);
  check_output(&info, EK_CANNY_OVERLAY, format, 1);
  check_output(&info, EK_CANNY_MASK, format, 1);
  check_output(&info, EK_CANNY_CANDIDATES, "GRAY8", 1);
  check_output(&info, EK_CANNY_MAGNITUDE, "GRAY8", 1);
  check_output(&info, EK_CANNY_MAGNITUDE, "GRAY16_LE", 1);
  check_output(&info, EK_CANNY_DIRECTION, "GRAY8", 1);
}
GST_END_TEST

GST_START_TEST(interleaved_frames_go_field_by_field)
{
  const char *format = format_name(__i__);

  for (int height = 1; height <= 8; height++) {
    const GstVideoInfo info = video_info(format, 10, height, "interlace-mode=interleaved");
    if (!has_room_for_fields(&info))
      continue;
    check_output(&info, EK_CANNY_EDGES, "I420", MIN(height, 2));
    check_output(&info, EK_CANNY_OVERLAY, format, MIN(height, 2));
  }
}
GST_END_TEST

GST_START_TEST(mixed_video_goes_by_the_flag)
{
  const GstVideoInfo info = video_info("NV12", 20, 12, "interlace-mode=mixed");
  GstHarness *rig = rig_new("cannyedge output=mask " NOISE_THRESHOLDS);

  rig_set_input(rig, &info);
  for (int fields = 1; fields <= 2; fields++) {
    g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
    if (fields == 2)
      GST_BUFFER_FLAG_SET(input, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    g_autoptr(GstBuffer) output = rig_process(rig, input);
    expect_canny(&info, output, &info, input, noise_params(EK_CANNY_MASK), fields);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(every_setting_reaches_the_detector_from_the_next_frame)
{
  const GstVideoInfo info = video_info("BGRx", 41, 23, NULL);
  const GstVideoInfo gray = video_info("GRAY8", 41, 23, NULL);
  GstHarness *rig = rig_new("cannyedge");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  rig_set_input(rig, &info);
  for (int i = 0; i < 200; i++) {
    EkCannyParams params = params_for(i % 4 ? EK_CANNY_EDGES : EK_CANNY_CANDIDATES);
    const int border_value = g_rand_int_range(random, -1, 400) | -(i % 7 == 0);
    const double unit = (double[]){1, 10, 120}[i % 3];

    params.aperture = 3 + i % 3 * 2;
    params.low = unit * g_rand_double_range(random, 0, 400);
    params.high = unit * g_rand_double_range(random, 0, 400);
    params.automatic = i % 5 == 0;
    params.blur = (int[]){0, 3, 5, 7}[g_rand_int_range(random, 0, 4)];
    params.norm = g_rand_int_range(random, 0, 2);
    params.color = g_rand_boolean(random);
    params.border_mode = g_rand_int_range(random, 0, 5);
    params.border_value = CLAMP(border_value, 0, 255);
    g_object_set(rig->element, "output", params.output, "aperture", params.aperture,
                 "low-threshold", params.low, "high-threshold", params.high, "threshold-mode",
                 params.automatic, "blur", params.blur, "norm", params.norm, "source", params.color,
                 "border-mode", params.border_mode, "border-value", border_value, NULL);

    g_autoptr(GstBuffer) output = rig_process(rig, input);
    expect_canny(&gray, output, &info, input, params, 1);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Known cases ================================================================================== */

static guint step(int x, int y)
{
  return x < 10 ? 80 : 190;
}

GST_START_TEST(a_step_is_one_column_from_the_first_row_to_the_last)
{
  const GstVideoInfo info = video_info("GRAY8", 21, 12, NULL);
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, step);
  static const char *const elements[] = {"cannyedge", "cannyedge norm=l2", "cannyedge aperture=5",
                                         "cannyedge aperture=7", "cannyedge aperture=7 norm=l2"};

  for (gsize i = 0; i < G_N_ELEMENTS(elements); i++) {
    g_autoptr(GstBuffer) output = rig_run_once(elements[i], &info, input, NULL);
    const EkImage edges = frame_view(&info, output);

    fail_unless_equals_int(count_samples(&edges, 0, 255), info.height);
    for (int y = 0; y < info.height; y++)
      fail_unless_equals_int(ref_get(&edges, 0, 9, y), 255);
  }
}
GST_END_TEST

/* The sum is 110 * 10 * 64 = 70400, which aperture 7 divides by 16. */
GST_START_TEST(aperture_7_does_not_overflow)
{
  const GstVideoInfo info = video_info("GRAY8", 21, 12, NULL);
  GstHarness *rig = rig_new("cannyedge aperture=7 output=magnitude");

  gst_harness_set_sink_caps_str(rig, "video/x-raw,format=GRAY16_LE");
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new_drawn(&info, step));
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage magnitude = frame_view(&out_info, output);

  fail_unless_equals_int(count_samples(&magnitude, 0, 4400), 2 * info.height);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(row_padding_makes_no_edge_and_no_shear)
{
  const GstVideoInfo info = video_info("RGB", 61 + __i__, 9, NULL);
  g_autoptr(GstBuffer) input = frame_new(&info, 250);
  const EkImage view = frame_view(&info, input);
  GstVideoInfo out_info;

  for (int i = 0; i < 3 * info.width * info.height; i++)
    ref_set(&view, i % 3, i / 3 % info.width, i / 3 / info.width, step(i / 3 % info.width, 0) - 80);
  g_autoptr(GstBuffer) output = rig_run_once("cannyedge", &info, input, &out_info);
  const EkImage edges = frame_view(&out_info, output);

  fail_unless_equals_int(count_samples(&edges, 0, 255), info.height);
  for (int y = 0; y < info.height; y++)
    fail_unless_equals_int(ref_get(&edges, 0, 9, y), 255);
}
GST_END_TEST

static guint light_diamond(int x, int y)
{
  return ABS(x - 20) + ABS(y - 20) <= 14 ? 220 : 30;
}

static guint dark_diamond(int x, int y)
{
  return 250 - light_diamond(x, y);
}

GST_START_TEST(a_diamond_has_all_four_sides)
{
  const GstVideoInfo info = video_info("GRAY8", 41, 41, NULL);
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, __i__ ? dark_diamond : light_diamond);
  g_autoptr(GstBuffer) output = rig_run_once("cannyedge", &info, input, NULL);
  const EkImage edges = frame_view(&info, output);

  for (int side = 0; side < 4; side++) {
    const int dx = side & 1 ? 1 : -1, dy = side & 2 ? 1 : -1;
    for (int along = 2; along <= 12; along++) {
      const int x = 20 + dx * along, y = 20 + dy * (14 - along);
      fail_unless(ref_get(&edges, 0, x, y) || ref_get(&edges, 0, x, y + dy), "(%d, %d)", x, y);
    }
  }
}
GST_END_TEST

GST_START_TEST(the_edge_color_is_written_by_the_streams_matrix)
{
  const GstVideoInfo info = video_info("AYUV", 21, 4, "colorimetry=bt709");
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, step);
  g_autoptr(GstBuffer) output =
      rig_run_once("cannyedge output=overlay edge-color=0x80ff0000", &info, input, NULL);
  const EkImage view = frame_view(&info, output);

  for (int c = 0; c < 4; c++)
    fail_unless_equals_int(ref_get(&view, c, 9, 1), ((int[]){63, 102, 240, 0x80})[c]);
}
GST_END_TEST

static Suite *cannyedge_results_suite(void)
{
  Suite *suite = suite_create("cannyedge-results");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_gives_every_output, 0, N_FORMATS);
  tcase_add_loop_test(tests, interleaved_frames_go_field_by_field, 0, N_FORMATS);
  tcase_add_test(tests, mixed_video_goes_by_the_flag);
  tcase_add_test(tests, every_setting_reaches_the_detector_from_the_next_frame);
  tcase_add_test(tests, a_step_is_one_column_from_the_first_row_to_the_last);
  tcase_add_test(tests, aperture_7_does_not_overflow);
  tcase_add_loop_test(tests, row_padding_makes_no_edge_and_no_shear, 0, 2);
  tcase_add_loop_test(tests, a_diamond_has_all_four_sides, 0, 2);
  tcase_add_test(tests, the_edge_color_is_written_by_the_streams_matrix);
  return suite;
}

GST_CHECK_MAIN(cannyedge_results)
