/* Automatic thresholds and ranges, on photos, noise and thermal scenes. */
#include <math.h>

#include "scenes.h"

static const char *const photos[] = {"astronaut.png", "brick.png",  "camera.png",
                                     "chelsea.png",   "coffee.png", "rocket.jpg"};

static const char *const settings[] = {"", "blur=5", "norm=l2", "aperture=5", "aperture=7 norm=l2"};

static int count_edges(const char *setting, const GstVideoInfo *info, GstBuffer *input)
{
  g_autofree char *element = g_strconcat("cannyedge threshold-mode=auto ", setting, NULL);
  g_autoptr(GstBuffer) output = rig_run_once(element, info, input, NULL);
  const EkImage edges = frame_view(info, output);
  return count_samples(&edges, 0, 255);
}

GST_START_TEST(a_quarter_of_the_contrast_keeps_the_edge_count)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo(photos[__i__], &info);
  g_autoptr(GstBuffer) faint = frame_new(&info, 0);
  const EkImage from = frame_view(&info, photo), to = frame_view(&info, faint);

  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      ref_set(&to, 0, x, y, 96 + (ref_get(&from, 0, x, y) + 2) / 4);

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    const int original = count_edges(settings[i], &info, photo);
    const int reduced = count_edges(settings[i], &info, faint);

    fail_unless(original > info.width * info.height / 100 &&
                    4 * ABS(reduced - original) <= original,
                "%s %s: %d edge pixels became %d", photos[__i__], settings[i], original, reduced);
  }
}
GST_END_TEST

GST_START_TEST(noise_of_one_level_has_no_edges)
{
  const GstVideoInfo info = video_info("GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  const EkImage view = frame_view(&info, input);

  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      ref_set(&view, 0, x, y, 127 + ref_get(&view, 0, x, y) % 3);
  fail_unless_equals_int(count_edges(settings[__i__], &info, input), 0);
}
GST_END_TEST

GST_START_TEST(the_posted_thresholds_give_the_same_edges_by_hand)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo("camera.png", &info);
  GstHarness *rig = rig_new("cannyedge threshold-mode=auto post-messages=true %s", settings[__i__]);
  double low = 0, high = 0;

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) automatic = rig_process(rig, photo);
  g_autoptr(GstMessage) message = rig_pop(rig, GST_MESSAGE_ELEMENT);
  fail_unless(gst_structure_get(gst_message_get_structure(message), "low-threshold", G_TYPE_DOUBLE,
                                &low, "high-threshold", G_TYPE_DOUBLE, &high, NULL));

  g_object_set(rig->element, "threshold-mode", 0, "low-threshold", low, "high-threshold", high,
               NULL);
  g_autoptr(GstBuffer) manual = rig_process(rig, photo);
  assert_frames_equal(&info, manual, automatic);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Noise ======================================================================================== */

enum {
  PLAIN,
  LETTERBOXED,
  PILLARBOXED,
  HALF_CLIPPED,
  N_WALLS
};

static double wall(int x, int y, gconstpointer data)
{
  const int kind = GPOINTER_TO_INT(data);

  if ((kind == LETTERBOXED && (y < 120 || y >= 360)) ||
      (kind == PILLARBOXED && (x < 215 || x >= 425)))
    return -16;
  return kind == HALF_CLIPPED && x >= 320 ? 400 : 110;
}

static gboolean is_near_a_boundary(int x, int y, int kind)
{
  return wall(x - 4, y - 4, GINT_TO_POINTER(kind)) != wall(x + 4, y + 4, GINT_TO_POINTER(kind));
}

GST_START_TEST(a_noisy_wall_has_only_its_real_edges)
{
  static const char *const chains[] = {"cannyedge threshold-mode=auto",
                                       "cannyedge threshold-mode=auto blur=5",
                                       "nonlinearfilter ! cannyedge threshold-mode=auto",
                                       "cannyedge threshold-mode=auto aperture=5 norm=l2"};
  static const double sigmas[] = {2, 3.5, 10};
  static const int boundaries[] = {0, 2 * 640, 2 * 480, 480};
  const int kind = __i__ % N_WALLS;
  const GstVideoInfo info = video_info("GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) input =
      expose(&info, wall, GINT_TO_POINTER(kind), sigmas[__i__ / N_WALLS], __i__);

  for (gsize i = 0; i < G_N_ELEMENTS(chains); i++) {
    g_autoptr(GstBuffer) output = rig_run_once(chains[i], &info, input, NULL);
    const EkImage edges = frame_view(&info, output);
    int counts[2] = {0, 0};

    for (int y = 0; y < 480; y++)
      for (int x = 0; x < 640; x++)
        if (ref_get(&edges, 0, x, y))
          counts[is_near_a_boundary(x, y, kind)]++;
    fail_unless(counts[0] < 640 * 480 / 1000 && counts[1] >= boundaries[kind] * 9 / 10,
                "%s: %d edge pixels in noise, and %d on boundaries", chains[i], counts[0],
                counts[1]);
  }
}
GST_END_TEST

static double dimmed(int x, int y, gconstpointer photo)
{
  return 8 + (double)ref_get(photo, 0, x, y) / 4;
}

GST_START_TEST(a_dark_noisy_scene_keeps_its_edge_count)
{
  static const char *const scenes[] = {"astronaut.png", "camera.png", "coffee.png"};
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo(scenes[__i__ / 2], &info);
  const EkImage view = frame_view(&info, photo);
  GstHarness *rig =
      rig_new("cannyedge threshold-mode=auto post-messages=true %s", settings[__i__ % 2]);
  double last = 0;

  rig_set_input(rig, &info);
  for (int frame = 0; frame < 6; frame++) {
    const double count = (double)report_on(rig, expose(&info, dimmed, &view, 3, frame)).edge_pixels;
    fail_unless(count > 3000 && (frame == 0 || fabs(count - last) < last / 10), "%g after %g",
                count, last);
    last = count;
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The counts are those of version 0.1, which took no account of noise. */
GST_START_TEST(texture_is_not_taken_for_noise)
{
  static const int before[][2] = {{20743, 15869}, {19201, 18729}, {28067, 17917},
                                  {18621, 11621}, {23959, 18205}, {20884, 17915}};
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo(photos[__i__], &info);

  for (int i = 0; i < 2; i++) {
    const int count = count_edges(settings[i], &info, photo);
    fail_unless(count >= before[__i__][i] * 9 / 10, "%d of %d", count, before[__i__][i]);
  }
}
GST_END_TEST

typedef struct {
  double x, y, ground, step;
} Disc;

static double disc(int x, int y, gconstpointer data)
{
  const Disc *of = data;
  return of->ground + of->step * CLAMP(12.5 - hypot(x - of->x, y - of->y), 0, 1);
}

/* Wherever it lies among the sampled rows and pieces. Its outline has about 70 pixels. */
GST_START_TEST(a_small_object_on_a_flat_ground_is_not_taken_for_noise)
{
  static const struct {
    const char *settings, *format;
    double ground, step;
  } cases[] = {
      {"threshold-mode=auto", "GRAY8", 255, -255},
      {"threshold-mode=auto", "GRAY8", 0, 30},
      {"threshold-mode=auto blur=5", "GRAY8", 0, 60},
      {"threshold-mode=auto sigma=1", "GRAY8", 255, -255},
      {"threshold-mode=auto sigma=3 aperture=5", "GRAY8", 255, -60},
      {"auto-range=true", "GRAY16_LE", 29000, 300},
  };
  const GstVideoInfo info = video_info(cases[__i__].format, 320, 240, NULL);

  for (int shift = 0; shift < 16; shift++) {
    const Disc part = {100 + shift, 100 + shift * 7 % 16, cases[__i__].ground, cases[__i__].step};
    g_autoptr(GstBuffer) input = expose(&info, disc, &part, 0, 0);
    const int count = (int)report_once(cases[__i__].settings, &info, input).edge_pixels;

    fail_unless(count >= 64 && count <= 110, "%d edge pixels at shift %d", count, shift);
  }
}
GST_END_TEST

static double bar_code(int x, int y, gconstpointer unused)
{
  return x / 4 % 2 ? 235 : 16;
}

GST_START_TEST(a_fine_pattern_is_not_taken_for_noise)
{
  const GstVideoInfo info = video_info("GRAY8", 320, 240, NULL);
  g_autoptr(GstBuffer) input = expose(&info, bar_code, NULL, 2, 0);

  fail_unless_equals_int(count_edges(settings[__i__], &info, input), (320 / 4 - 1) * 240);
}
GST_END_TEST

static double floor_below_black(int x, int y, gconstpointer unused)
{
  return y < 430 ? -16 : 200;
}

GST_START_TEST(a_noisy_strip_in_a_flat_frame_has_only_its_outline)
{
  const GstVideoInfo info = video_info(__i__ ? "GRAY16_LE" : "GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) input = expose(&info, floor_below_black, NULL, 8, 0);
  const int count =
      (int)report_once(__i__ ? "auto-range=true" : "threshold-mode=auto", &info, input).edge_pixels;

  fail_unless(count >= 640 && count < 800, "%d edge pixels", count);
}
GST_END_TEST

GST_START_TEST(heavy_noise_has_hardly_any_edges)
{
  const GstVideoInfo info = video_info("GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) input = expose(&info, wall, NULL, 30, 0);

  fail_unless(count_edges(settings[__i__], &info, input) < 640 * 480 / 1000);
}
GST_END_TEST

/* The patch of snow in its corner is not the noise of the whole frame. */
GST_START_TEST(the_test_pattern_has_its_bars)
{
  GstHarness *source = gst_harness_new_parse(
      "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width=320,height=240 ! "
      "cannyedge threshold-mode=auto");
  const GstVideoInfo info = video_info("GRAY8", 320, 240, NULL);

  gst_harness_play(source);
  g_autoptr(GstBuffer) output = gst_harness_pull(source);
  const EkImage edges = frame_view(&info, output);
  int count = 0;
  for (int x = 0; x < info.width; x++)
    count += ref_get(&edges, 0, x, 50) == 255;
  fail_unless_equals_int(count, 6);
  gst_harness_teardown(source);
}
GST_END_TEST

GST_START_TEST(sensitivity_divides_the_thresholds)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo("coffee.png", &info);
  const Report usual = report_once("threshold-mode=auto", &info, photo);
  const Report more = report_once("threshold-mode=auto sensitivity=2", &info, photo);
  const Report fewer = report_once("threshold-mode=auto sensitivity=0.5", &info, photo);

  fail_unless(more.high == usual.high / 2 && fewer.high == usual.high * 2);
  fail_unless(more.edge_pixels > usual.edge_pixels && usual.edge_pixels > fewer.edge_pixels);

  GstHarness *rig = rig_new("cannyedge sensitivity=2 post-messages=true");
  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process(rig, photo));
  rig_expect_warning(rig, "sensitivity has no effect");
  fail_unless(report_on(rig, gst_buffer_ref(photo)).high == 150);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Ranges ======================================================================================= */

typedef struct {
  double ground, step;
  gboolean has_defects;
} Scene;

/* A square of 40 pixels. Its sensor may have hot and dead pixels, and a dead row and column. */
static double thermal(int x, int y, gconstpointer data)
{
  const Scene *scene = data;

  if (scene->has_defects && (x == 21 || y == 9 || (x * 7 + y * 131) % 499 == 0))
    return x % 2 ? -1 : -65535;
  return scene->ground + (x >= 60 && x < 100 && y >= 40 && y < 80 ? scene->step : 0);
}

static const Scene narrow_scenes[] = {{29500, 150, FALSE}, {100, 800, FALSE}};
static const char *const their_ranges[] = {"input-range=<29500,29650>", "input-range=<0,1023>"};

static void expect_outline(Report report)
{
  fail_unless(report.edge_pixels >= 150 && report.edge_pixels <= 175, "%d edge pixels",
              (int)report.edge_pixels);
}

GST_START_TEST(a_narrow_range_is_warned_of_once_and_can_be_named)
{
  const GstVideoInfo info = video_info(__i__ ? "GRAY16_LE" : "GRAY16_BE", 160, 120, NULL);
  g_autoptr(GstBuffer) input = expose(&info, thermal, &narrow_scenes[__i__], 0, 0);
  GstHarness *rig = rig_new("cannyedge");

  /* A camera may start with blank frames. */
  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  rig_expect_silence(rig);
  for (int frame = 0; frame < 100; frame++)
    gst_buffer_unref(rig_process(rig, input));
  rig_expect_warning(rig, "input-range", __i__ ? "<100,900>" : "<29500,29650>");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);

  const Report named = report_once(their_ranges[__i__], &info, input);
  const Report found = report_once("auto-range=true", &info, input);
  expect_outline(named);
  expect_outline(found);
  fail_unless_equals_int(named.range_high, __i__ ? 1023 : 29650);
  fail_unless_equals_int(found.range_low, (int)narrow_scenes[__i__].ground);
  fail_unless_equals_int(found.range_high - found.range_low, (int)narrow_scenes[__i__].step);
}
GST_END_TEST

GST_START_TEST(full_precision_needs_no_range)
{
  static const char *const precise[] = {"precision=full threshold-mode=auto",
                                        "sigma=1 low-threshold=0.5 high-threshold=1"};
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  g_autoptr(GstBuffer) input = expose(&info, thermal, narrow_scenes, 0, 0);

  expect_outline(report_once(precise[__i__], &info, input));
}
GST_END_TEST

GST_START_TEST(a_full_range_needs_no_setting)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  g_autoptr(GstBuffer) input = expose(&info, thermal, &(Scene){9000, 30000, FALSE}, 50, 0);
  const Report report = report_once("", &info, input);

  expect_outline(report);
  fail_unless(report.range_low == 0 && report.range_high == 65535);
}
GST_END_TEST

GST_START_TEST(defects_do_not_sway_the_range)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  g_autoptr(GstBuffer) input = expose(&info, thermal, &(Scene){29500, 600, TRUE}, 3, 0);
  const Report report = report_once("auto-range=true", &info, input);

  fail_unless(ABS(report.range_low - 29500) < 15 && ABS(report.range_high - 30100) < 15, "%d to %d",
              report.range_low, report.range_high);
}
GST_END_TEST

GST_START_TEST(noise_is_not_stretched_into_edges)
{
  static const double sigmas[] = {0, 0.2, 0.5, 2, 10, 100, 600};
  const GstVideoInfo info = video_info("GRAY16_LE", 320, 240, NULL);
  g_autoptr(GstBuffer) flat = expose(&info, thermal, &(Scene){29500, 0, FALSE}, sigmas[__i__], 1);
  g_autoptr(GstBuffer) warm =
      expose(&info, thermal, &(Scene){29500, 15 * sigmas[__i__] + 15, FALSE}, sigmas[__i__], 1);
  GstHarness *rig = rig_new("cannyedge auto-range=true smoothing=0.99 post-messages=true");

  fail_unless_equals_uint64(report_once("auto-range=true", &info, flat).edge_pixels, 0);
  fail_unless(report_once("auto-range=true threshold-mode=auto", &info, flat).edge_pixels <
              320 * 240 / 1000);
  expect_outline(report_once("auto-range=true", &info, warm));

  /* Nor when the range of a cleaner scene lingers. */
  rig_set_input(rig, &info);
  report_on(rig, expose(&info, thermal, &(Scene){29500, 0, FALSE}, 0, 0));
  fail_unless(report_on(rig, gst_buffer_ref(flat)).edge_pixels < 320 * 240 / 1000);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(smoothing_follows_slowly_and_starts_afresh)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  const GstVideoInfo other = video_info("GRAY16_LE", 160, 122, NULL);
  const Scene cold = {1000, 8000, FALSE}, hot = {5000, 8000, FALSE};
  GstHarness *rig = rig_new("cannyedge auto-range=true smoothing=0.75 post-messages=true");
  GstSegment segment;

  rig_set_input(rig, &info);
  fail_unless_equals_int(report_on(rig, expose(&info, thermal, &cold, 0, 0)).range_low, 1000);
  fail_unless_equals_int(report_on(rig, expose(&info, thermal, &hot, 0, 0)).range_low, 2000);
  fail_unless_equals_int(report_on(rig, expose(&info, thermal, &hot, 0, 0)).range_low, 2750);

  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(rig, gst_event_new_flush_start());
  gst_harness_push_event(rig, gst_event_new_flush_stop(TRUE));
  gst_harness_push_event(rig, gst_event_new_segment(&segment));
  fail_unless_equals_int(report_on(rig, expose(&info, thermal, &hot, 0, 0)).range_low, 5000);

  /* Downstream may ask for the same caps again, which is no new scene. */
  gst_harness_push_upstream_event(rig, gst_event_new_reconfigure());
  fail_unless_equals_int(report_on(rig, expose(&info, thermal, &cold, 0, 0)).range_low, 4000);
  rig_set_input(rig, &other);
  fail_unless_equals_int(report_on(rig, expose(&other, thermal, &cold, 0, 0)).range_low, 1000);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_camera_preset_smooths_thresholds)
{
  const GstVideoInfo info = video_info("GRAY8", 320, 240, NULL);
  g_autoptr(GstBuffer) calm = expose(&info, wall, NULL, 5, 0),
                       noisy = expose(&info, wall, NULL, 30, 0);
  const double from = report_once("threshold-mode=auto blur=5", &info, calm).high;
  const double to = report_once("threshold-mode=auto blur=5", &info, noisy).high;
  GstHarness *rig = rig_new("cannyedge post-messages=true");

  fail_unless(gst_preset_load_preset(GST_PRESET(rig->element), "camera"));
  rig_set_input(rig, &info);
  fail_unless(report_on(rig, gst_buffer_ref(calm)).high == from);
  fail_unless(fabs(report_on(rig, gst_buffer_ref(noisy)).high - (0.9 * from + 0.1 * to)) <= 1 &&
              to > 4 * from);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *cannyedge_automatic_suite(void)
{
  Suite *suite = suite_create("cannyedge-automatic");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_quarter_of_the_contrast_keeps_the_edge_count, 0,
                      G_N_ELEMENTS(photos));
  tcase_add_loop_test(tests, noise_of_one_level_has_no_edges, 0, G_N_ELEMENTS(settings));
  tcase_add_loop_test(tests, the_posted_thresholds_give_the_same_edges_by_hand, 0,
                      G_N_ELEMENTS(settings));
  tcase_add_loop_test(tests, a_noisy_wall_has_only_its_real_edges, 0, 3 * N_WALLS);
  tcase_add_loop_test(tests, a_dark_noisy_scene_keeps_its_edge_count, 0, 6);
  tcase_add_loop_test(tests, texture_is_not_taken_for_noise, 0, G_N_ELEMENTS(photos));
  tcase_add_loop_test(tests, a_small_object_on_a_flat_ground_is_not_taken_for_noise, 0, 6);
  tcase_add_loop_test(tests, a_fine_pattern_is_not_taken_for_noise, 0, G_N_ELEMENTS(settings));
  tcase_add_loop_test(tests, a_noisy_strip_in_a_flat_frame_has_only_its_outline, 0, 2);
  tcase_add_loop_test(tests, heavy_noise_has_hardly_any_edges, 0, G_N_ELEMENTS(settings));
  tcase_add_test(tests, the_test_pattern_has_its_bars);
  tcase_add_test(tests, sensitivity_divides_the_thresholds);
  tcase_add_loop_test(tests, a_narrow_range_is_warned_of_once_and_can_be_named, 0, 2);
  tcase_add_loop_test(tests, full_precision_needs_no_range, 0, 2);
  tcase_add_test(tests, a_full_range_needs_no_setting);
  tcase_add_test(tests, defects_do_not_sway_the_range);
  tcase_add_loop_test(tests, noise_is_not_stretched_into_edges, 0, 7);
  tcase_add_test(tests, smoothing_follows_slowly_and_starts_afresh);
  tcase_add_test(tests, the_camera_preset_smooths_thresholds);
  return suite;
}

GST_CHECK_MAIN(cannyedge_automatic)
