/* The samples that padborder writes: modes, formats, colours and fields. */
#include "checks.h"

static void check_all_modes(const GstVideoInfo *info, GstBuffer *input, int left, int top,
                            int right, int bottom)
{
  GstHarness *rig =
      rig_new("padborder borders=<%d,%d,%d,%d> " SOME_VALUES, left, top, right, bottom);
  g_autoptr(GstBuffer) restrided = frame_restride(info, input);

  rig_set_input(rig, info);
  for (int i = 0; i < 2 * N_MODES; i++) {
    rig_set(rig, "border-mode=%d", i / 2);
    g_autoptr(GstBuffer) output = rig_process(rig, i % 2 ? restrided : input);

    assert_padded(rig, output, info, input, left, top, i / 2);
    assert_rect(meta_picture(output), left, top, info->width, info->height);
  }
  assert_output_size(rig, left + info->width + right, top + info->height + bottom);
  rig_expect_no_fault(rig);
  gst_harness_teardown(rig);
}

static void check_random_frame(const GstVideoInfo *info, int left, int top, int right, int bottom)
{
  g_autoptr(GstBuffer) input = frame_new_random(info, left);

  check_all_modes(info, input, left, top, right, bottom);
}

GST_START_TEST(every_format_and_mode_equals_the_reference)
{
  const GstVideoInfo even = video_info(format_name(__i__), 36, 8, NULL);
  const GstVideoInfo odd = video_info(format_name(__i__), 7, 5, NULL);
  const GstVideoInfo dot = video_info(format_name(__i__), 1, 1, NULL);

  check_random_frame(&even, 2, 4, 6, 8);
  check_random_frame(&even, 1, 1, 0, 0);
  check_random_frame(&odd, 17, 3, 22, 13);
  check_random_frame(&dot, 1, 1, 1, 1);
}
GST_END_TEST

GST_START_TEST(fields_are_padded_apart)
{
  /* At the last two heights, P010 and its kin lack a chroma row that the reference would use. */
  static const int heights[][2] = {{5, 6}, {7, 6}, {8, 3}, {8, 2}, {6, 4}};
  const int count = g_str_has_prefix(format_name(__i__), "P01") ? 3 : 5;

  for (int i = 0; i < count; i++) {
    const GstVideoInfo info =
        video_info(format_name(__i__), 9, heights[i][0], "interlace-mode=interleaved");
    check_random_frame(&info, 3, 4, 2, heights[i][1]);
  }
}
GST_END_TEST

GST_START_TEST(output_may_lack_its_last_chroma_row)
{
  const GstVideoInfo info = video_info("P010_10LE", 8, 8, "interlace-mode=interleaved");
  GstHarness *rig = rig_new("padborder bottom=4 border-mode=wrap");
  g_autoptr(GstBuffer) taller = process_random(rig, &info);
  const GstVideoInfo taller_info = rig_output_info(rig);

  rig_set(rig, "bottom=2");
  g_autoptr(GstBuffer) output = process_random(rig, &info);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage actual = frame_view(&out_info, output);
  EkImage expected = frame_view(&taller_info, taller);

  expected.height = 10;
  assert_views_equal(&actual, &expected);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(mixed_video_goes_by_the_flag)
{
  const GstVideoInfo info = video_info("NV12", 8, 8, "interlace-mode=mixed");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);

  check_all_modes(&info, input, 2, 4, 2, 4);
  GST_BUFFER_FLAG_SET(input, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  check_all_modes(&info, input, 2, 4, 2, 4);
}
GST_END_TEST

static void check_bytes(const char *settings, const GstVideoInfo *info, const guint8 *input,
                        const guint8 *expected, gsize expected_size)
{
  GstHarness *rig = rig_new("padborder %s", settings);

  rig_set_input(rig, info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, gst_buffer_new_memdup(input, info->size));
  gst_check_buffer_data(output, expected, expected_size);
  gst_harness_teardown(rig);
}

GST_START_TEST(red_and_green_on_blue)
{
#define BLUE 0, 0, 255
#define BLUE_ROW BLUE, BLUE, BLUE, BLUE
  const GstVideoInfo info = video_info("RGB", 2, 1, NULL);
  const guint8 input[8] = {255, 0, 0, 0, 255, 0};
  const guint8 expected[] = {BLUE_ROW, BLUE_ROW, BLUE, 255,  0,        0,
                             0,        255,      0,    BLUE, BLUE_ROW, BLUE_ROW};

  check_bytes("left=1 top=2 right=1 bottom=2 border-color=0xff0000ff", &info, input, expected,
              sizeof expected);
}
GST_END_TEST

GST_START_TEST(borders_wider_than_the_picture)
{
  static const struct {
    const char *settings;
    guint8 row[16];
  } cases[] = {
      {"left=6 right=6 border-mode=reflect", {3, 4, 4, 3, 2, 1, 1, 2, 3, 4, 4, 3, 2, 1, 1, 2}},
      {"left=6 right=6 border-mode=reflect101", {1, 2, 3, 4, 3, 2, 1, 2, 3, 4, 3, 2, 1, 2, 3, 4}},
      {"left=6 right=6 border-mode=wrap", {3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2}},
  };
  const GstVideoInfo row = video_info("GRAY8", 4, 1, NULL), narrow = video_info("RGB", 2, 2, NULL);

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    check_bytes(cases[i].settings, &row, (const guint8[]){1, 2, 3, 4}, cases[i].row, 16);
  check_random_frame(&narrow, 4096, 0, 4096, 0);
}
GST_END_TEST

GST_START_TEST(one_pixel_fills_every_border)
{
  const GstVideoInfo info = video_info("GRAY8", 1, 1, NULL);
  GstHarness *rig = rig_new("padborder borders=<1,1,1,1> border-mode=%d", __i__);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new(&info, 7));
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage view = frame_view(&out_info, output);
  fail_unless_equals_int(count_samples(&view, 0, 7), 9);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(odd_left_is_exact_in_luma)
{
  const GstVideoInfo info = video_info("YUY2", 2, 1, NULL);

  check_bytes("left=1 right=1 border-value=9", &info, (const guint8[]){1, 2, 3, 4},
              (const guint8[]){9, 2, 1, 4, 3, 9, 9, 9}, 8);
}
GST_END_TEST

GST_START_TEST(replicate_keeps_the_fields_apart)
{
  const GstVideoInfo info =
      video_info("GRAY8", 4, 4, "interlace-mode=interleaved,field-order=bottom-field-first");
  GstHarness *rig = rig_new("padborder top=2 bottom=3 border-mode=replicate");
  GstBuffer *input = frame_new(&info, 200);

  gst_buffer_memset(input, 4, 50, 4);
  gst_buffer_memset(input, 12, 50, 4);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage view = frame_view(&out_info, output);

  for (int y = 0; y < 9; y++)
    fail_unless_equals_int(ref_get(&view, 0, 0, y), y % 2 ? 50 : 200);
  fail_unless_equals_int(GST_VIDEO_INFO_FIELD_ORDER(&out_info),
                         GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The pool hands the same memory out again, with what the test has left in it. */
GST_START_TEST(old_contents_never_show)
{
  const GstVideoInfo info = video_info("I420", 7, 5, NULL);
  GstHarness *rig = rig_new("padborder borders=<1,1,1,1> " SOME_VALUES " border-mode=%d", __i__);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  const GstMemory *memory = NULL;

  rig_set_input(rig, &info);
  for (int i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) output = rig_process(rig, input);

    assert_padded(rig, output, &info, input, 1, 1, __i__);
    fail_unless(!memory || memory == gst_buffer_peek_memory(output, 0));
    memory = gst_buffer_peek_memory(output, 0);
    gst_buffer_memset(output, 0, i ? 0xff : 0, gst_buffer_get_size(output));
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

static void check_color(const GstVideoInfo *info, const char *settings, EkColor stored)
{
  GstHarness *rig = rig_new("padborder bottom=64 %s", settings);
  g_autoptr(GstBuffer) output = process_random(rig, info);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage view = frame_view(&out_info, output);
  g_autoptr(GstCaps) in_caps = gst_pad_get_current_caps(rig->srcpad);
  GstVideoInfo in_info;

  for (int c = 0; c < view.format.n_components; c++)
    fail_unless_equals_int(ref_get(&view, c, 0, ref_height(&view, c) - 1), stored.u[c]);
  fail_unless(gst_video_colorimetry_is_equal(&out_info.colorimetry, &info->colorimetry));
  fail_unless(gst_video_info_from_caps(&in_info, in_caps));
  fail_unless_equals_int(out_info.chroma_site, in_info.chroma_site);
  gst_harness_teardown(rig);
}

static const struct {
  const char *format, *fields, *settings;
  EkColor stored;
} colors[] = {
    {"NV12", NULL, "", {{16, 128, 128}}},
    {"NV12", "colorimetry=1:4:0:0", "", {{0, 128, 128}}},
    {"GRAY8", NULL, "", {{0}}},
    {"I420_10LE", NULL, "", {{64, 512, 512}}},
    {"P010_10LE", NULL, "", {{0x1000, 0x8000, 0x8000}}},
    {"I420", "colorimetry=bt601", "border-color=0xffff0000", {{81, 90, 240}}},
    {"I420", "colorimetry=bt709", "border-color=0xffff0000", {{63, 102, 240}}},
    {"RGB", NULL, "border-color=0xff727272", {{114, 114, 114}}},
    {"I420", NULL, "border-color=0xff727272", {{114, 128, 128}}},
    {"RGBA", NULL, "border-color=0x80010203", {{1, 2, 3, 0x80}}},
    {"A420", NULL, "border-color=0 border-value=300", {{255, 255, 255, 255}}},
    {"P010_10LE", NULL, "border-value=300", {{300 << 6, 300 << 6, 300 << 6}}},
    {"ARGB64", NULL, "border-values=<1,2,3,4>", {{1, 2, 3, 4}}},
    {"AYUV", NULL, "border-value=9 border-values=<1,2,3>", {{1, 2, 3, 255}}},
};

GST_START_TEST(colors_follow_the_stream)
{
  const GstVideoInfo info = video_info(colors[__i__].format, 4, 4, colors[__i__].fields);

  check_color(&info, colors[__i__].settings, colors[__i__].stored);
}
GST_END_TEST

GST_START_TEST(color_reaches_the_right_channels)
{
  for (int i = 0; i < N_FORMATS; i++) {
    const GstVideoInfo info = video_info(format_name(i), 4, 4, NULL);

    if (GST_VIDEO_INFO_IS_RGB(&info) && GST_VIDEO_INFO_COMP_DEPTH(&info, 0) == 8)
      check_color(&info, "border-color=0xff010203", (EkColor){{1, 2, 3, 255}});
  }
}
GST_END_TEST

/* Above 576 rows the default is BT.709. */
GST_START_TEST(default_colorimetry_survives_growing)
{
  const GstVideoInfo info = video_info("I420", 720, 576, NULL);

  fail_unless_equals_int(info.colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT601);
  check_color(&info, "border-color=0xffff0000", (EkColor){{81, 90, 240}});
}
GST_END_TEST

GST_START_TEST(threads_change_nothing)
{
  const GstVideoInfo info = video_info("NV12", 1279, 719, NULL);
  GstHarness *rig =
      rig_new("padborder borders=<33,65,32,64> " SOME_VALUES " border-mode=%d", __i__);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  const int counts[] = {0, 2, 7, 64};

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) alone = rig_process(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage expected = frame_view(&out_info, alone);

  for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
    rig_set(rig, "n-threads=%d", counts[i]);
    g_autoptr(GstBuffer) output = rig_process(rig, input);

    /* A width that leaves rows unpadded lets whole frames be compared. */
    fail_unless_equals_int(gst_buffer_memcmp(output, 0, expected.planes[0].data, out_info.size), 0);
    gst_buffer_memset(output, 0, 0, out_info.size);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(bad_input_is_an_error)
{
  const GstVideoInfo info = video_info("I420", 16, 16, NULL);
  GstHarness *rig = rig_new("padborder left=2");

  rig_set_input(rig, &info);
  rig_expect_refusal(rig, gst_buffer_new_allocate(NULL, info.size - 1, NULL));
  rig_expect_error(rig, "too small", "383", "384");

  GstBuffer *wide = frame_new(&info, 0);
  gst_buffer_add_video_meta(wide, 0, GST_VIDEO_FORMAT_I420, 16, 16)->stride[2] = 64;
  rig_expect_refusal(rig, wide);
  rig_expect_error(rig, "too small", "stride 64");
  gst_harness_teardown(rig);

  for (int i = 0; i < 2; i++) {
    rig = rig_new("padborder left=2 border-values=<1,2%s>", i ? ",3,4,5" : "");
    rig_set_input(rig, &info);
    rig_expect_refusal(rig, frame_new(&info, 0));
    rig_expect_error(rig, "border-values has", i ? "at most 4" : "2 of the 3");
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

static Suite *pixels_suite(void)
{
  Suite *suite = suite_create("padborder-pixels");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_and_mode_equals_the_reference, 0, N_FORMATS);
  tcase_add_loop_test(tests, fields_are_padded_apart, 0, N_FORMATS);
  tcase_add_test(tests, output_may_lack_its_last_chroma_row);
  tcase_add_test(tests, mixed_video_goes_by_the_flag);
  tcase_add_test(tests, red_and_green_on_blue);
  tcase_add_test(tests, borders_wider_than_the_picture);
  tcase_add_loop_test(tests, one_pixel_fills_every_border, EK_BORDER_REPLICATE, N_MODES);
  tcase_add_test(tests, odd_left_is_exact_in_luma);
  tcase_add_test(tests, replicate_keeps_the_fields_apart);
  tcase_add_loop_test(tests, old_contents_never_show, 0, N_MODES);
  tcase_add_loop_test(tests, colors_follow_the_stream, 0, G_N_ELEMENTS(colors));
  tcase_add_test(tests, color_reaches_the_right_channels);
  tcase_add_test(tests, default_colorimetry_survives_growing);
  tcase_add_loop_test(tests, threads_change_nothing, 0, N_MODES);
  tcase_add_test(tests, bad_input_is_an_error);
  return suite;
}

GST_CHECK_MAIN(pixels)
