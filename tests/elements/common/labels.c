/* What caps, metas and queries say on the way in is followed, and on the way out is true. */
#include "rig.h"

static const char *const elements[] = {
    "cannyedge",
    "cannyedge output=overlay",
    "nonlinearfilter",
    "padborder left=4 top=4",
    "padborder width=32 height=32 scale=fit",
    "padstack multiple=32",
};

static GstBuffer *with_crop(const GstVideoInfo *stored, GstBuffer *whole, EkRect region)
{
  GstBuffer *buffer = frame_restride(stored, whole);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer);

  crop->x = region.x, crop->y = region.y, crop->width = region.width, crop->height = region.height;
  return buffer;
}

static void check_crop(const char *element, const char *format, const char *fields, int x, int y)
{
  const GstVideoInfo stored = video_info(format, 64, 48, fields),
                     info = video_info(format, 20, 12, fields);
  g_autoptr(GstBuffer) whole = frame_new_random(&stored, 1);
  g_autoptr(GstBuffer) region = frame_new(&info, 0);
  const EkImage from = frame_view(&stored, whole), to = frame_view(&info, region);
  GstVideoInfo out_info;

  for (int c = 0; c < to.format.n_components; c++)
    for (int row = 0; row < ref_height(&to, c); row++)
      for (int column = 0; column < ref_width(&to, c); column++)
        ref_set(&to, c, column, row,
                ref_get(&from, c, column + (x >> to.format.components[c].shift_x),
                        row + (y >> to.format.components[c].shift_y)));
  g_autoptr(GstBuffer) expected = rig_run_once(element, &info, region, &out_info);

  GstHarness *rig = rig_new("%s", element);
  gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_META_API_TYPE, NULL);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output =
      rig_process_owned(rig, with_crop(&stored, whole, (EkRect){x, y, 20, 12}));
  fail_if(gst_buffer_get_video_crop_meta(output));
  assert_frames_equal(&out_info, output, expected);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}

GST_START_TEST(a_crop_meta_shows_its_region)
{
  for (int f = 0; f < N_FORMATS; f++)
    check_crop(elements[__i__], format_name(f), NULL, 40, 30);
  check_crop(elements[__i__], "I420", NULL, 43, 35);
  check_crop(elements[__i__], "NV12", "interlace-mode=interleaved", 44, 36);
}
GST_END_TEST

GST_START_TEST(a_crop_that_cannot_be_followed_is_named)
{
  static const struct {
    const char *format, *fields;
    EkRect crop;
    const char *words;
  } cases[] = {
      {"RGB", NULL, {45, 0, 20, 12}, "outside its 64x48 frame"},
      {"RGB", NULL, {0, -1, 20, 12}, "outside its 64x48 frame"},
      {"YUY2", NULL, {1, 0, 20, 12}, "multiples of (2, 1)"},
      {"I420", "interlace-mode=interleaved", {0, 2, 20, 12}, "multiples of (1, 4)"},
  };
  const GstVideoInfo stored = video_info(cases[__i__].format, 64, 48, cases[__i__].fields);
  const GstVideoInfo info = video_info(cases[__i__].format, 20, 12, cases[__i__].fields);
  g_autoptr(GstBuffer) whole = frame_new(&stored, 0);
  GstHarness *rig = rig_new("nonlinearfilter");

  rig_set_input(rig, &info);
  rig_expect_refusal(rig, with_crop(&stored, whole, cases[__i__].crop));
  rig_expect_error(rig, "GstVideoCropMeta", cases[__i__].words);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_crop_within_the_caps_passes_through_a_filter)
{
  const GstVideoInfo info = video_info("GRAY8", 20, 12, NULL);
  g_autoptr(GstBuffer) whole = frame_new(&info, 0);
  GstHarness *rig = rig_new("%s", elements[__i__]);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output =
      rig_process_owned(rig, with_crop(&info, whole, (EkRect){2, 2, 8, 8}));
  fail_unless_equals_int(gst_buffer_get_video_crop_meta(output)->width, 8);
  gst_harness_teardown(rig);
}
GST_END_TEST

static GstStructure *output_caps(const char *element, const char *input, const char *downstream)
{
  g_autofree char *text = g_strconcat("video/x-raw,framerate=30/1,", input, NULL);
  GstCaps *caps = gst_caps_from_string(text);
  GstHarness *rig = rig_new("%s", element);
  GstVideoInfo info;

  fail_unless(gst_video_info_from_caps(&info, caps));
  if (downstream)
    gst_harness_set_sink_caps_str(rig, downstream);
  gst_harness_set_src_caps(rig, caps);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));

  g_autoptr(GstCaps) output = gst_pad_get_current_caps(rig->sinkpad);
  gst_harness_teardown(rig);
  return gst_structure_copy(gst_caps_get_structure(output, 0));
}

GST_START_TEST(stereo_stays_only_where_its_views_do)
{
  static const char *const cases[][3] = {
      {"padborder left=8", "side-by-side", "mono"},
      {"padborder left=8 right=8", "side-by-side", "mono"},
      {"padborder top=8", "side-by-side", "side-by-side"},
      {"padborder width=32 height=32 scale=fit", "side-by-side", "side-by-side"},
      {"padborder top=8", "top-bottom", "mono"},
      {"padborder left=8", "top-bottom", "top-bottom"},
      {"padborder top=1", "row-interleaved", "mono"},
      {"padborder", "checkerboard", "checkerboard"},
      {"padborder left=8", "left", "left"},
      {"padborder video-direction=180", "side-by-side", "mono"},
      {"padstack", "top-bottom", "mono"},
      {"cannyedge", "side-by-side", "side-by-side"},
  };
  g_autofree char *input =
      g_strconcat("format=RGB,width=64,height=16,multiview-mode=", cases[__i__][1], NULL);
  g_autoptr(GstStructure) output = output_caps(cases[__i__][0], input, NULL);

  fail_unless_equals_string(gst_structure_get_string(output, "multiview-mode"), cases[__i__][2]);
}
GST_END_TEST

GST_START_TEST(what_is_drawn_anew_has_no_mastering_display)
{
  static const char *const cases[][2] = {
      {"cannyedge", "video/x-raw,format=GRAY8"},
      {"cannyedge", "video/x-raw,format=P010_10LE"},
      {"cannyedge output=magnitude", NULL},
      {"cannyedge output=overlay", NULL},
  };
  g_autoptr(GstStructure) output = output_caps(
      cases[__i__][0],
      "format=P010_10LE,width=16,height=16,colorimetry=bt2100-pq,content-light-level=(string)1000:"
      "400,"
      "mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:10000000:1",
      cases[__i__][1]);
  const gboolean shows_input = strstr(cases[__i__][0], "overlay") != NULL;

  fail_unless_equals_int(gst_structure_has_field(output, "mastering-display-info"), shows_input);
  fail_unless_equals_int(gst_structure_has_field(output, "content-light-level"), shows_input);
}
GST_END_TEST

GST_START_TEST(sizes_that_we_choose_lie_on_the_grid)
{
  static const struct {
    const char *element, *format, *downstream;
    int width;
  } cases[] = {
      {"padborder aspect-ratio=4/3", "I420", NULL, 1708},
      {"padborder aspect-ratio=4/3", "RGB", NULL, 1707},
      {"padborder aspect-ratio=4/3", "I420", "video/x-raw,width=1707", 1707},
      {"padborder aspect-ratio=4/3", "I420", "video/x-raw,width=1707; video/x-raw,width=1708",
       1708},
      {"padborder aspect-ratio=4/3 multiple=3", "I420", NULL, 1710},
      {"padborder", "Y41B", "video/x-raw,width=[801,900]", 804},
      {"padborder left=1", "I420", NULL, 721},
  };
  g_autofree char *input = g_strconcat("width=720,height=1280,format=", cases[__i__].format, NULL);
  g_autoptr(GstStructure) output =
      output_caps(cases[__i__].element, input, cases[__i__].downstream);
  int width = 0;

  gst_structure_get_int(output, "width", &width);
  fail_unless_equals_int(width, cases[__i__].width);
}
GST_END_TEST

/* It runs first, as the application would. */
GST_START_TEST(an_application_may_register_the_metas_itself)
{
  static const char *no_tags[] = {NULL};
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  g_autoptr(GstBuffer) input = frame_new(&info, 0);
  int x = 0;

  fail_unless(gst_meta_register_custom("GstPadBorderMeta", no_tags, NULL, NULL, NULL) != NULL);
  fail_unless(gst_meta_register_custom("GstPadStackMeta", no_tags, NULL, NULL, NULL) != NULL);
  g_autoptr(GstBuffer) batch = rig_run_once("padstack", &info, input, NULL);
  fail_unless(gst_buffer_get_custom_meta(batch, "GstPadStackMeta") != NULL);

  g_autoptr(GstBuffer) padded =
      rig_run_once("padborder left=4 ! padborder left=8", &info, input, NULL);
  GstCustomMeta *meta = gst_buffer_get_custom_meta(padded, "GstPadBorderMeta");
  fail_unless_equals_int(gst_buffer_get_n_meta(padded, meta->meta.info->api), 1);
  fail_unless(gst_structure_get_int(gst_custom_meta_get_structure(meta), "x", &x) && x == 12);
}
GST_END_TEST

static Suite *labels_suite(void)
{
  Suite *suite = suite_create("labels");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, an_application_may_register_the_metas_itself);
  tcase_add_loop_test(tests, a_crop_meta_shows_its_region, 0, G_N_ELEMENTS(elements));
  tcase_add_loop_test(tests, a_crop_that_cannot_be_followed_is_named, 0, 4);
  tcase_add_loop_test(tests, a_crop_within_the_caps_passes_through_a_filter, 0, 3);
  tcase_add_loop_test(tests, stereo_stays_only_where_its_views_do, 0, 12);
  tcase_add_loop_test(tests, what_is_drawn_anew_has_no_mastering_display, 0, 4);
  tcase_add_loop_test(tests, sizes_that_we_choose_lie_on_the_grid, 0, 7);
  return suite;
}

GST_CHECK_MAIN(labels)
