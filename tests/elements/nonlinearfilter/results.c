/* nonlinearfilter's pixels: every format and setting against the reference, and known cases. */
#include "rig.h"

static void expect_rank(GstHarness *rig, const GstVideoInfo *info, const EkRankParams *params)
{
  const int fields = GST_VIDEO_INFO_IS_INTERLACED(info) ? MIN(info->height, 2) : 1;
  g_autoptr(GstBuffer) input = frame_new_random(info, info->height);
  g_autoptr(GstBuffer) expected = frame_new(info, 0);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_restride(info, input));
  const EkImage frames[] = {frame_view(info, output), frame_view(info, expected),
                            frame_view(info, input)};

  for (int field = 0; field < fields; field++) {
    EkImage views[3];
    for (int i = 0; i < 3; i++)
      views[i] = fields == 2 ? ref_field(&frames[i], field) : frames[i];
    ref_rank_filter(&views[1], &views[2], params);
    assert_views_equal(&views[0], &views[1]);
  }
}

static GstHarness *rig_for(const GstVideoInfo *info, const char *settings)
{
  GstHarness *rig = rig_new("nonlinearfilter %s", settings);
  rig_set_input(rig, info);
  return rig;
}

GST_START_TEST(every_format_takes_every_setting_from_the_next_frame)
{
  static const guint8 mask[] = {1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1};
  const GstVideoInfo info = video_info(format_name(__i__), 21, 7, NULL);
  const guint32 most = (1U << GST_VIDEO_INFO_COMP_DEPTH(&info, 0)) - 1;
  GstHarness *rig = rig_for(&info, "border-value=300 percentile=30 components=all");
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);

  for (int i = 0; i < 20; i++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;

    params.percentile = (double[]){50, 0, 100, 30}[i % 4];
    params.border_mode = i % 5;
    params.border_color = (EkColor){{300, 300, 300, most}};
    params.radius = g_rand_int_range(random, 0, 5);
    params.pattern = g_rand_int_range(random, 0, 3);
    params.mask = g_rand_int_range(random, 0, 4) == 0 ? mask : NULL;
    params.mask_width = 5;
    params.mask_height = 3;
    g_object_set(rig->element, "function", i % 4, "border-mode", params.border_mode, "radius",
                 params.radius, "pattern", params.pattern, "mask",
                 params.mask ? "10011/01100/00001" : "", NULL);
    expect_rank(rig, &info, &params);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(every_format_takes_morphology_and_repair)
{
  static const char *const names[] = {"erode",  "open",     "close", "gradient",
                                      "tophat", "blackhat", "dilate"};
  const GstVideoInfo info = video_info(format_name(__i__), 21, 7, NULL);
  GstHarness *rig = rig_for(&info, "components=all");

  for (int i = 0; i < 21; i++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;

    params.morphology = i % 7 % 6;
    params.percentile = i % 7 ? 100 : 0;
    params.radius = i / 7;
    params.threshold = i % 2 ? 0 : 40;
    params.invalid_value = i % 3 ? -1 : 7;
    rig_set(rig, "function=%s radius=%d threshold=%u invalid-value=%d", names[i % 7], params.radius,
            params.threshold, params.invalid_value);
    expect_rank(rig, &info, &params);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* A fine line that stands 30 above its ground. */
static guint detail(int x, int y)
{
  return x == 5 ? 1030 : 1000;
}

static guint detail_with_hot_pixels(int x, int y)
{
  return x % 8 == 1 && y % 4 == 0 ? 4095 : detail(x, y);
}

/* Holes outnumber the rest, but for a patch too large to fill. */
static guint depths(int x, int y)
{
  return x >= 20 || x % 2 || y % 2 ? 0 : 700;
}

static guint filled_depths(int x, int y)
{
  return x >= 20 ? 0 : 700;
}

GST_START_TEST(sensors_are_repaired)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 40, 9, NULL);
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, __i__ ? depths : detail_with_hot_pixels);
  g_autoptr(GstBuffer) expected = frame_new_drawn(&info, __i__ ? filled_depths : detail);
  g_autoptr(GstBuffer) output =
      rig_run_once(__i__ ? "nonlinearfilter invalid-value=0" : "nonlinearfilter threshold=30",
                   &info, input, NULL);

  assert_frames_equal(&info, output, expected);
}
GST_END_TEST

GST_START_TEST(an_invalid_value_that_no_sample_has_is_warned_of)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  GstHarness *rig = rig_for(&info, "invalid-value=65535");

  expect_rank(rig, &info, &(EkRankParams)EK_RANK_PARAMS_INIT);
  rig_expect_warning(rig, "invalid-value", "255");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_other_components_are_copied)
{
  const GstVideoInfo info = video_info(format_name(__i__), 9, 5, NULL);
  const unsigned bits[] = {15, 7, GST_VIDEO_INFO_IS_RGB(&info) ? 7 : 1,
                           GST_VIDEO_INFO_HAS_ALPHA(&info) ? 8 : 0};
  GstHarness *rig = rig_for(&info, "");
  EkRankParams params = EK_RANK_PARAMS_INIT;

  for (int i = 0; i < 4; i++) {
    rig_set(rig, "components=%s", (const char *[]){"all", "color", "luma", "alpha"}[i]);
    params.components = bits[i];
    expect_rank(rig, &info, &params);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(by_default_no_function_tints_or_hides_the_picture)
{
  const GstVideoInfo info = video_info(format_name(__i__), 21, 7, NULL);
  const gboolean is_yuv = GST_VIDEO_INFO_IS_YUV(&info);
  GstHarness *rig = rig_for(&info, "");

  for (int i = 0; i < 8; i++) {
    EkRankParams params = EK_RANK_PARAMS_INIT;

    params.percentile = (double[]){50, 90, 0}[MIN(i, 2)];
    params.morphology = MAX(i - 2, 0);
    params.components = i > 0 && is_yuv ? 1 + 8 : 15;
    if (params.morphology >= EK_MORPHOLOGY_GRADIENT) {
      params.components &= 7;
      params.black = is_yuv ? 16 << (GST_VIDEO_INFO_COMP_DEPTH(&info, 0) - 8) : 0;
      params.neutral = is_yuv ? 2 + 4 : 0;
    }
    rig_set(rig, "%s",
            (const char *[]){"radius=1", "percentile=90", "percentile=50 function=erode",
                             "function=open", "function=close", "function=gradient",
                             "function=tophat", "function=blackhat"}[i]);
    expect_rank(rig, &info, &params);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(interleaved_frames_go_field_by_field)
{
  const EkRankParams params = EK_RANK_PARAMS_INIT;

  for (int height = 1; height <= 8; height++) {
    const GstVideoInfo info =
        video_info(format_name(__i__), 7, height, "interlace-mode=interleaved");
    if (!has_room_for_fields(&info))
      continue;
    GstHarness *rig = rig_for(&info, "");
    expect_rank(rig, &info, &params);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(border_values_beat_border_value_which_beats_the_color)
{
  static const struct {
    const char *setting;
    EkColor color;
  } steps[] = {
      {"border-mode=constant", {{64, 512, 512}}},
      {"border-color=0xffffffff", {{940, 512, 512}}},
      {"border-value=5000", {{1023, 1023, 1023}}},
      {"border-values=<100,900,5000>", {{100, 900, 1023}}},
      {"border-values=<> border-value=-1", {{940, 512, 512}}},
  };
  const GstVideoInfo info = video_info("P010_10LE", 9, 5, NULL);
  GstHarness *rig = rig_for(&info, "");
  EkRankParams params = EK_RANK_PARAMS_INIT;

  params.border_mode = EK_BORDER_CONSTANT;
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    rig_set(rig, "%s", steps[i].setting);
    params.border_color = steps[i].color;
    expect_rank(rig, &info, &params);
  }

  rig_set(rig, "border-values=<1,2>");
  expect_rank(rig, &info, &params);
  rig_expect_warning(rig, "border-color has no effect");
  rig_expect_warning(rig, "border-value has no effect");
  rig_expect_warning(rig, "border-values", "2 of the 3", "P010_10LE", "stays");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(radius_0_passes_on_the_buffer_if_downstream_can_read_it)
{
  const GstVideoInfo info = video_info("I420", 9, 5, NULL);
  const gboolean peer_reads_meta = __i__;
  GstHarness *rig = rig_new("nonlinearfilter radius=0");
  g_autoptr(GstBuffer) plain = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) strided = frame_restride(&info, plain);

  if (peer_reads_meta)
    gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_META_API_TYPE, NULL);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) from_plain = rig_process(rig, plain);
  g_autoptr(GstBuffer) from_strided = rig_process(rig, strided);

  fail_unless(from_plain == plain);
  fail_unless_equals_int(from_strided == strided, peer_reads_meta);
  assert_frames_equal(&info, from_strided, plain);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Known cases ================================================================================== */

static void expect_picture(const GstVideoInfo *info, const char *element,
                           guint (*before)(int x, int y), guint (*after)(int x, int y))
{
  g_autoptr(GstBuffer) input = frame_new_drawn(info, before);
  g_autoptr(GstBuffer) expected = frame_new_drawn(info, after);
  g_autoptr(GstBuffer) output = rig_run_once(element, info, input, NULL);

  assert_frames_equal(info, output, expected);
}

static guint one_0100(int x, int y)
{
  return x == 4 && y == 4 ? 0x0100 : 0x00ff;
}

static guint nine_0100(int x, int y)
{
  return ABS(x - 4) <= 1 && ABS(y - 4) <= 1 ? 0x0100 : 0x00ff;
}

GST_START_TEST(big_endian_samples_compare_as_numbers)
{
  const GstVideoInfo info = video_info("GRAY16_BE", 9, 9, NULL);
  expect_picture(&info, "nonlinearfilter function=max", one_0100, nine_0100);
}
GST_END_TEST

static guint dot(int x, int y)
{
  return x == 32 && y == 32 ? 255 : 0;
}

GST_START_TEST(a_dot_dilates_to_the_disk)
{
  const int radius = (int[]){1, 2, 3, 7, 31}[__i__], side = 2 * radius + 1;
  const GstVideoInfo info = video_info("GRAY8", 65, 65, NULL);
  g_autofree char *element =
      g_strdup_printf("nonlinearfilter function=max pattern=disk radius=%d", radius);
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, dot);
  g_autoptr(GstBuffer) output = rig_run_once(element, &info, input, NULL);
  const EkImage view = frame_view(&info, output);

  /* The formula is its own transpose. */
  for (int dy = -32; dy <= 32; dy++)
    for (int dx = -32; dx <= 32; dx++)
      if (ref_get(&view, 0, 32 + dx, 32 + dy) != (4 * (dx * dx + dy * dy) <= side * side ? 255 : 0))
        ck_abort_msg("radius %d is wrong at (%d, %d)", radius, dx, dy);
}
GST_END_TEST

static guint flat(int x, int y)
{
  return 100;
}

static guint speckled_rim(int x, int y)
{
  const gboolean on_rim = x == 0 || x == 39 || y == 0 || y == 15;
  return on_rim && (x + y) % 4 == 0 ? (x + y) % 8 ? 255 : 0 : 100;
}

GST_START_TEST(the_median_cleans_the_outermost_rows)
{
  const GstVideoInfo info = video_info("GRAY8", 40, 16, NULL);
  expect_picture(&info, "nonlinearfilter", speckled_rim, flat);
}
GST_END_TEST

GST_START_TEST(a_flat_frame_stays_flat_at_the_largest_radius)
{
  const GstVideoInfo info = video_info(__i__ ? "GRAY16_LE" : "GRAY8", 70, 66, NULL);

  expect_picture(&info, "nonlinearfilter radius=31", flat, flat);
  expect_picture(&info, "nonlinearfilter radius=31 pattern=disk", flat, flat);
  expect_picture(&info, "nonlinearfilter radius=31 function=min", flat, flat);
}
GST_END_TEST

static guint two_fields(int x, int y)
{
  return y % 2 ? 50 : 200;
}

GST_START_TEST(the_median_keeps_the_fields_apart)
{
  const GstVideoInfo info = video_info("I420", 8, 4, "interlace-mode=interleaved");
  expect_picture(&info, "nonlinearfilter", two_fields, two_fields);
}
GST_END_TEST

static Suite *nonlinearfilter_results_suite(void)
{
  Suite *suite = suite_create("nonlinearfilter-results");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_takes_every_setting_from_the_next_frame, 0, N_FORMATS);
  tcase_add_loop_test(tests, every_format_takes_morphology_and_repair, 0, N_FORMATS);
  tcase_add_loop_test(tests, sensors_are_repaired, 0, 2);
  tcase_add_test(tests, an_invalid_value_that_no_sample_has_is_warned_of);
  tcase_add_loop_test(tests, the_other_components_are_copied, 0, N_FORMATS);
  tcase_add_loop_test(tests, by_default_no_function_tints_or_hides_the_picture, 0, N_FORMATS);
  tcase_add_loop_test(tests, interleaved_frames_go_field_by_field, 0, N_FORMATS);
  tcase_add_test(tests, border_values_beat_border_value_which_beats_the_color);
  tcase_add_loop_test(tests, radius_0_passes_on_the_buffer_if_downstream_can_read_it, 0, 2);
  tcase_add_test(tests, big_endian_samples_compare_as_numbers);
  tcase_add_loop_test(tests, a_dot_dilates_to_the_disk, 0, 5);
  tcase_add_test(tests, the_median_cleans_the_outermost_rows);
  tcase_add_loop_test(tests, a_flat_frame_stays_flat_at_the_largest_radius, 0, 2);
  tcase_add_test(tests, the_median_keeps_the_fields_apart);
  return suite;
}

GST_CHECK_MAIN(nonlinearfilter_results)
