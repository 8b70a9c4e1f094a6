/* Regions, drawn widths, sharpness and points. */
#include <math.h>

#include "expected.h"
#include "scenes.h"

/* Regions and drawing ========================================================================== */

GST_START_TEST(the_settings_reach_the_kernels_in_every_format)
{
  const GstVideoInfo info = video_info(format_name(__i__), 77, 23, NULL);
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(&info, 0)) - 1;
  g_autoptr(GstBuffer) input = frame_new_random(&info, __i__);

  for (EkCannyOutput output = 0; output <= EK_CANNY_DIRECTION; output++) {
    g_autofree char *element = g_strdup_printf(
        "cannyedge output=%s high-threshold=1100 low-threshold=900 input-range=<9,%d> "
        "region=<5,3,67,99> edge-width=%d edge-opacity=0.3",
        output_names[output], most - 30, 2 + __i__ % 2);
    EkCannyParams params = params_for(output);
    GstVideoInfo out_info;
    g_autoptr(GstBuffer) result = rig_run_once(element, &info, input, &out_info);

    params.low = 900;
    params.high = 1100;
    params.range = (EkRange){9, most - 30};
    params.region = (EkRect){5, 3, 67, 20};
    params.edge_width = 3;
    params.opacity = 0.3;
    expect_canny(&out_info, result, &info, input, params, 1);
  }
}
GST_END_TEST

static double moved(int x, int y, gconstpointer photo)
{
  return (double)ref_get(photo, 0, x + 101, y + 51);
}

GST_START_TEST(a_region_is_as_if_it_were_the_frame)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo("camera.png", &info);
  const EkImage view = frame_view(&info, photo);
  const GstVideoInfo part_info = video_info("GRAY8", 203, 157, NULL);
  g_autoptr(GstBuffer) part = expose(&part_info, moved, &view, 0, 0);
  const Report alone = report_once("threshold-mode=auto auto-range=true blur=3", &part_info, part);
  const Report within = report_once(
      "threshold-mode=auto auto-range=true blur=3 region=<101,51,203,157>", &info, photo);

  fail_unless(alone.edge_pixels > 500 && within.edge_pixels == alone.edge_pixels);
  fail_unless(within.high == alone.high && within.sharpness == alone.sharpness &&
              within.range_low == alone.range_low);
}
GST_END_TEST

GST_START_TEST(a_region_of_fields_has_the_frames_rows)
{
  const GstVideoInfo info = video_info("GRAY8", 40, 12, "interlace-mode=interleaved");
  const int top = __i__ % 4, height = 1 + __i__ / 4;
  g_autofree char *element =
      g_strdup_printf("cannyedge output=magnitude region=<2,%d,30,%d>", top, height);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) output = rig_run_once(element, &info, input, NULL);
  const EkImage view = frame_view(&info, output);

  for (int y = 0; y < info.height; y++) {
    const EkImage row = ref_crop(&view, (EkRect){0, y, info.width, 1});
    fail_unless_equals_int(count_samples(&row, 0, 0) < info.width, y >= top && y < top + height);
  }
}
GST_END_TEST

GST_START_TEST(settings_that_cannot_work_are_named)
{
  static const char *const cases[][2] = {
      {"input-range=<5>", "two numbers"}, {"input-range=<9,9>", "less than"},
      {"region=<1,2,3>", "four numbers"}, {"region=<1,2,0,4>", "at least 1x1"},
      {"region=<16,0,4,4>", "outside"},   {"input-range=<300,900>", "end at 255"}};
  const GstVideoInfo info = video_info("GRAY8", 16, 16, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  GstHarness *rig = rig_new("cannyedge");

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) before = rig_process(rig, input);
  rig_set(rig, "%s", cases[__i__][0]);
  gst_buffer_unref(rig_process(rig, input));
  g_autoptr(GstBuffer) after = rig_process(rig, input);
  const EkImage edges = frame_view(&info, after);
  rig_expect_warning(rig, cases[__i__][1]);
  rig_expect_silence(rig);

  if (__i__ < 4) {
    assert_frames_equal(&info, after, before);
    gst_element_set_state(rig->element, GST_STATE_READY);
    rig_set(rig, "%s", cases[__i__][0]);
    fail_unless(gst_element_set_state(rig->element, GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE);
    rig_expect_error(rig, cases[__i__][1]);
    rig_set(rig, "input-range=<> region=<>");
    gst_element_set_state(rig->element, GST_STATE_PLAYING);
  } else {
    fail_unless_equals_int(count_samples(&edges, 0, 255), 0);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Focus ======================================================================================== */

/* A box from `from` to `to`, through a lens. */
static double defocused(double x, double from, double to, double sigma)
{
  return (erf((to - x) / (sigma * G_SQRT2 + 1e-9)) - erf((from - x) / (sigma * G_SQRT2 + 1e-9))) /
         2;
}

static double backlit_part(int x, int y, gconstpointer data)
{
  const double sigma = *(const double *)data;
  return 240 - 220 * defocused(x, 50.5, 110.5, sigma) * defocused(y, 30.5, 90.5, sigma);
}

/* Lines of strokes, two pixels wide. */
static double page(int x, int y, gconstpointer data)
{
  const double sigma = *(const double *)data;
  double across = 0, down = 0;

  for (int k = -3; k <= 3; k++) {
    across += defocused(x % 7 + 7 * k, 1.5, 3.5, sigma);
    down += defocused(y % 16 + 16 * k, 2.5, 12.5, sigma);
  }
  return 220 - 190 * across * down;
}

GST_START_TEST(sharpness_falls_with_every_step_out_of_focus)
{
  static const double sigmas[] = {0, 0.5, 1, 2, 4};
  const GstVideoInfo info = video_info("GRAY8", 160, 120, NULL);
  double last = INFINITY;

  for (gsize i = 0; i < G_N_ELEMENTS(sigmas); i++) {
    g_autoptr(GstBuffer) input = expose(&info, __i__ ? page : backlit_part, &sigmas[i], 2, i);
    const double sharpness = report_once("", &info, input).sharpness;
    fail_unless(sharpness < 0.9 * last, "%g at %g, after %g", sharpness, sigmas[i], last);
    last = sharpness;
  }
}
GST_END_TEST

static guint step(int x, int y)
{
  return x < 8 ? 10 : 20;
}

/* Two columns of 16 have a gx of 40. */
GST_START_TEST(sharpness_is_the_mean_square)
{
  const GstVideoInfo info = video_info("GRAY8", 16, 5, __i__ ? "interlace-mode=interleaved" : NULL);
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, step);

  fail_unless_equals_float(report_once("", &info, input).sharpness, 40.0 * 40 * 2 / 16);
}
GST_END_TEST

/* Points ======================================================================================= */

static const EkEdgePoint *points_of(GstBuffer *buffer, gsize *count)
{
  GBytes *bytes = edge_field(buffer, "points");
  fail_unless(bytes != NULL);

  const EkEdgePoint *points = g_bytes_get_data(bytes, count);
  *count /= sizeof *points;
  return points;
}

#define DISC_X 80.3
#define DISC_Y 59.8
#define DISC_RADIUS 40.4

static double disc(int x, int y, gconstpointer softness)
{
  const double distance = hypot(x + 0.5 - DISC_X, y + 0.5 - DISC_Y);
  return 30 + 190 * defocused(distance, -99, DISC_RADIUS, *(const double *)softness);
}

GST_START_TEST(points_lie_within_a_tenth_of_a_pixel)
{
  static const char *const chains[] = {"",
                                       "norm=l2",
                                       "blur=5",
                                       "region=<21,7,120,110> output=overlay",
                                       "aperture=5 low-threshold=600 high-threshold=1800",
                                       "! videoconvert ! capsfilter caps=video/x-raw,format=RGB"};
  const double softness = 0.7 + 0.6 * (__i__ % 3);
  const GstVideoInfo info = video_info("GRAY8", 160, 120, NULL);
  g_autoptr(GstBuffer) input = expose(&info, disc, &softness, 0, 0);
  g_autofree char *element = g_strconcat("cannyedge edge-points=true ", chains[__i__ / 3], NULL);
  g_autoptr(GstBuffer) output = rig_run_once(element, &info, input, NULL);
  gsize count;
  const EkEdgePoint *points = points_of(output, &count);
  double squares = 0;

  for (gsize i = 0; i < count; i++) {
    const double x = points[i].x - DISC_X, y = points[i].y - DISC_Y, distance = hypot(x, y);
    const double inward = -(x * points[i].gx + y * points[i].gy) / distance;
    squares += pow(distance - DISC_RADIUS, 2);
    fail_unless(inward > 0.99 * hypotf(points[i].gx, points[i].gy));
  }
  const double rms = sqrt(squares / (double)count);
  fail_unless(count > 220 && rms < 0.1, "%zu points, off by %g", count, rms);
}
GST_END_TEST

GST_START_TEST(each_edge_pixel_has_a_point_in_row_order)
{
  const GstVideoInfo info =
      video_info("NV12", 70, 20, __i__ % 2 ? "interlace-mode=interleaved" : NULL);
  g_autoptr(GstBuffer) input = __i__ < 2 ? frame_new_random(&info, 1) : frame_new(&info, 0);
  GstVideoInfo out_info;
  g_autoptr(GstBuffer) output =
      rig_run_once("cannyedge edge-points=true output=mask ! cannyedge edge-points=true", &info,
                   input, &out_info);
  const EkImage edges = frame_view(&out_info, output);
  gsize count, i = 0;
  const EkEdgePoint *points = points_of(output, &count);

  fail_unless_equals_uint64(count, count_samples(&edges, 0, 255));
  fail_unless_equals_int(count > 0, __i__ < 2);
  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      if (ref_get(&edges, 0, x, y)) {
        fail_unless((int)points[i].x == x && fabs(points[i].y - (y + 0.5)) < (__i__ ? 1 : 0.5));
        i++;
      }
}
GST_END_TEST

GST_START_TEST(points_end_where_another_element_moves_pixels)
{
  static const char *const chains[] = {
      "cannyedge", "cannyedge edge-points=true ! videoscale ! capsfilter caps=video/x-raw,width=8"};
  const GstVideoInfo info = video_info("GRAY8", 16, 16, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) output = rig_run_once(chains[__i__], &info, input, NULL);

  fail_if(gst_buffer_get_custom_meta(output, "GstCannyEdgeMeta"));
}
GST_END_TEST

static Suite *cannyedge_measuring_suite(void)
{
  Suite *suite = suite_create("cannyedge-measuring");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, the_settings_reach_the_kernels_in_every_format, 0, N_FORMATS);
  tcase_add_test(tests, a_region_is_as_if_it_were_the_frame);
  tcase_add_loop_test(tests, a_region_of_fields_has_the_frames_rows, 0, 16);
  tcase_add_loop_test(tests, settings_that_cannot_work_are_named, 0, 6);
  tcase_add_loop_test(tests, sharpness_falls_with_every_step_out_of_focus, 0, 2);
  tcase_add_loop_test(tests, sharpness_is_the_mean_square, 0, 2);
  tcase_add_loop_test(tests, points_lie_within_a_tenth_of_a_pixel, 0, 18);
  tcase_add_loop_test(tests, each_edge_pixel_has_a_point_in_row_order, 0, 4);
  tcase_add_loop_test(tests, points_end_where_another_element_moves_pixels, 0, 2);
  return suite;
}

GST_CHECK_MAIN(cannyedge_measuring)
