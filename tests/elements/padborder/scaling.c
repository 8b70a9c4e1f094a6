/* Scaling and conversion, against the reference and against what a picture should look like. */
#include <math.h>

#include "checks.h"

#define FIT "padborder width=640 height=640 scale=fit"

static const struct {
  const char *settings;
  EkFilter filter;
} methods[] = {
    {"scale-like=pillow scale-method=cubic", EK_FILTER_CUBIC},
    {"scale-method=lanczos", EK_FILTER_LANCZOS},
    {"scale-method=nearest", EK_FILTER_NEAREST},
    {"scale-method=linear", EK_FILTER_LINEAR},
    {"scale-like=opencv", EK_FILTER_OPENCV_LINEAR},
    {"scale-method=nearest", EK_FILTER_OPENCV_NEAREST},
};

enum {
  N_METHODS = G_N_ELEMENTS(methods)
};

static const char *const outputs[] = {"RGB",  "BGR",  "RGBx", "BGRx", "RGBA",
                                      "BGRA", "RGBP", "BGRP", "GRAY8"};

static void assert_placed(GstHarness *rig, GstBuffer *output, const GstVideoInfo *info,
                          GstBuffer *input, EkRect window, const EkScaleParams *params)
{
  const GstVideoInfo out_info = rig_output_info(rig);
  g_autoptr(GstBuffer) expected = frame_new(&out_info, 0);
  const EkImage dst = frame_view(&out_info, expected);
  const EkRect to = gst_buffer_get_custom_meta(output, "GstPadBorderMeta")
                        ? meta_picture(output)
                        : (EkRect){0, 0, dst.width, dst.height};

  reference_placing(&dst, &out_info, info, input, (EkPicture){.to = to, .window = window}, params);
  assert_frames_equal(&out_info, output, expected);
}

/* Each method in turn, as a live change, with each border mode and with odd strides. */
static void check_methods(const GstVideoInfo *info, const char *settings, EkRect window)
{
  GstHarness *rig = rig_new("padborder " SOME_VALUES " %s", settings);
  g_autoptr(GstBuffer) input = frame_new_random(info, 1);
  g_autoptr(GstBuffer) restrided = frame_restride(info, input);

  rig_set_input(rig, info);
  for (int i = 0; i < N_METHODS; i++) {
    const EkScaleParams params = {methods[i].filter, i % N_MODES, border_params(0).color,
                                  strstr(settings, "backdrop") != NULL};

    rig_set(rig, "border-mode=%d %s", i % N_MODES, methods[i].settings);
    g_autoptr(GstBuffer) output = rig_process(rig, i % 2 ? restrided : input);
    assert_placed(rig, output, info, input, window, &params);
  }
  rig_expect_no_fault(rig);
  gst_harness_teardown(rig);
}

GST_START_TEST(every_format_scales)
{
  const GstVideoInfo wide = video_info(format_name(__i__), 45, 19, NULL);
  const GstVideoInfo tall =
      video_info(format_name(__i__), 8, 12, "colorimetry=bt601,chroma-site=cosited");
  const GstVideoInfo fields = video_info(format_name(__i__), 20, 24, "interlace-mode=interleaved");

  check_methods(&wide, "scale=fit width=27 height=23 left=1", (EkRect){0});
  check_methods(&wide, "scale=stretch width=27 height=23 bottom=2", (EkRect){0});
  check_methods(&wide, "scale=cover width=27 height=23 left=4 bottom=3", (EkRect){4, 0, 23, 20});
  check_methods(&tall, "scale=fit width=32 height=30 backdrop=true", (EkRect){0});
  check_methods(&fields, "scale=fit width=36 height=32", (EkRect){0});
}
GST_END_TEST

GST_START_TEST(every_format_converts_to_each)
{
  static const char *const looks[] = {NULL, "interlace-mode=interleaved", "colorimetry=bt709",
                                      "colorimetry=1:4:0:0", "colorimetry=bt2020"};
  const GstVideoFormatInfo *format =
      gst_video_format_get_info(gst_video_format_from_string(format_name(__i__)));

  for (guint i = 0; i < G_N_ELEMENTS(outputs); i++) {
    const GstVideoInfo info = video_info(
        format->name, 21, 12, looks[(i + __i__) % (GST_VIDEO_FORMAT_INFO_IS_YUV(format) ? 5 : 2)]);
    g_autofree char *name = i % 2 ? g_ascii_strdown(outputs[i], -1) : g_strdup(outputs[i]);
    g_autofree char *settings = g_strdup_printf("format=%s %s", name,
                                                (i + __i__) % 3 ? "scale=fit width=15 height=14"
                                                : i % 2         ? "left=1"
                                                                : "");

    check_methods(&info, settings, (EkRect){0});
  }
}
GST_END_TEST

GST_START_TEST(converted_frames_are_labelled_full_range)
{
  const GstVideoInfo info = video_info("P010_10LE", 16, 8, "colorimetry=bt2020-10");
  GstHarness *rig = rig_new("padborder format=%s", outputs[__i__]);
  g_autoptr(GstBuffer) output = process_random(rig, &info);
  const GstVideoInfo out_info = rig_output_info(rig);

  fail_unless_equals_string(GST_VIDEO_INFO_NAME(&out_info), outputs[__i__]);
  fail_unless_equals_int(out_info.colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
  fail_unless_equals_int(out_info.colorimetry.transfer, GST_VIDEO_TRANSFER_BT2020_10);
  fail_unless_equals_int(out_info.colorimetry.primaries, GST_VIDEO_COLOR_PRIMARIES_BT2020);
  fail_if(gst_buffer_get_custom_meta(output, "GstPadBorderMeta"));
  gst_harness_teardown(rig);
}
GST_END_TEST

/* videoconvert rounds otherwise, but it shows a wrong matrix, range or order of channels. */
GST_START_TEST(colours_come_back_from_yuv)
{
  static const char *const looks[] = {"bt601", "bt709", "bt2020", "1:4:0:0", "1:3:0:0"};
  g_autofree char *pipeline = g_strdup_printf(
      "videotestsrc pattern=solid-color foreground-color=0xffc86432 num-buffers=1 ! "
      "video/x-raw,format=RGB ! videoconvert ! video/x-raw,format=Y444,colorimetry=%s ! "
      "padborder format=BGRx ! fakesink name=sink",
      looks[__i__]);
  g_autoptr(GstSample) sample = play_to_sample(pipeline);
  guint8 bytes[4];

  gst_buffer_extract(gst_sample_get_buffer(sample), 0, bytes, 4);
  fail_unless(abs(bytes[2] - 200) <= 3 && abs(bytes[1] - 100) <= 3 && abs(bytes[0] - 50) <= 3,
              "%s gives %d, %d, %d", looks[__i__], bytes[2], bytes[1], bytes[0]);
  fail_unless_equals_int(bytes[3], 255);
}
GST_END_TEST

GST_START_TEST(the_format_changes_while_playing)
{
  const GstVideoInfo info = video_info("NV12", 32, 18, NULL);
  const EkScaleParams params = {EK_FILTER_LINEAR, .border_color = border_params(0).color};
  GstHarness *rig = rig_new("padborder scale=fit width=20 height=20 " SOME_VALUES);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  static const char *const steps[][2] = {
      {"RGB", "RGB"}, {"gray8", "GRAY8"}, {"I420", "GRAY8"}, {"", "NV12"}};

  gst_buffer_unref(process_random(rig, &info));
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_object_set(rig->element, "format", steps[i][0], NULL);
    g_autoptr(GstBuffer) output = rig_process(rig, input);

    fail_unless_equals_string(rig_output_info(rig).finfo->name, steps[i][1]);
    assert_placed(rig, output, &info, input, (EkRect){0}, &params);
  }
  rig_expect_warning(rig, "I420", "RGB, BGR");
  rig_expect_no_fault(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(what_cannot_be_done_is_named)
{
  static const char *const cases[][2] = {
      {"padborder format=NV12 ! video/x-raw,format=NV12", "RGBP, BGRP or GRAY8"},
      {"padstack format=rbg", "\"rbg\""},
      {"padborder format=RGB ! video/x-raw,format=I420", "RGB"},
      {FIT " scale-like=opencv scale-method=cubic", "nearest or linear"},
      {"padstack scale=fit scale-like=opencv scale-method=lanczos", "nearest or linear"},
  };
  g_autofree char *description =
      g_strdup_printf("videotestsrc num-buffers=1 ! %s ! fakesink", cases[__i__][0]);
  g_autofree char *error = NULL;

  stop_and_free(play(description, &error));
  fail_unless(error && strstr(error, cases[__i__][1]), "%s: %s", description, error);
}
GST_END_TEST

/* What a picture should look like ============================================================== */

typedef struct {
  GstVideoInfo info;
  GstBuffer *buffer;
  EkImage view;
} Result;

static void result_clear(Result *result)
{
  gst_buffer_unref(result->buffer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

/* Of a frame whose component c is sample(c, x, y). */
static Result scaled(const char *element, GstVideoInfo info, guint (*sample)(int c, int x, int y))
{
  g_autoptr(GstBuffer) input = frame_new(&info, 0);
  const EkImage view = frame_view(&info, input);
  Result result;

  for (int c = 0; c < view.format.n_components; c++)
    for (int y = 0; y < ref_height(&view, c); y++)
      for (int x = 0; x < ref_width(&view, c); x++)
        ref_set(&view, c, x, y, sample(c, x, y));
  result.buffer = rig_run_once(element, &info, input, &result.info);
  result.view = frame_view(&result.info, result.buffer);
  return result;
}

static guint level;

static guint flat(int c, int x, int y)
{
  return c == 3 ? 255 : level;
}

GST_START_TEST(flat_pictures_stay_flat)
{
  static const struct {
    const char *format;
    int width, height;
    const char *element;
    guint level;
  } cases[] = {
      {"I420", 2560, 1440, "padborder scale=fit width=512", 128},
      {"RGBA", 1920, 1080, "padborder scale=fit width=640 scale-method=cubic", 200},
      {"RGBA", 1920, 1080, "padborder scale=fit width=640 scale-method=lanczos", 200},
      {"GRAY16_LE", 160, 120, "padborder scale=fit width=640", 0},
      {"GRAY16_BE", 160, 120, "padstack scale=fit width=640 scale-method=lanczos", 65535},
  };

  level = cases[__i__].level;
  g_auto(Result) result =
      scaled(cases[__i__].element,
             video_info(cases[__i__].format, cases[__i__].width, cases[__i__].height, NULL), flat);
  for (int c = 0; c < result.view.format.n_components; c++)
    fail_unless_equals_int(count_samples(&result.view, c, flat(c, 0, 0)),
                           ref_width(&result.view, c) * ref_height(&result.view, c));
}
GST_END_TEST

static guint blob(double distance)
{
  return (guint)lround(200 * exp(-distance * distance / 18));
}

/* In pixels from the first sample's left edge, over the columns from `start` up to `end`. */
static double centre_of(const EkImage *view, int c, int start, int end)
{
  double mass = 0, moment = 0;

  for (int x = start; x < end; x++) {
    mass += (double)ref_get(view, c, x, 2);
    moment += (double)ref_get(view, c, x, 2) * (x + 0.5);
  }
  return moment / mass;
}

static guint two_blobs(int c, int x, int y)
{
  return blob(x + 0.5 - 16) + blob(x + 0.5 - 144);
}

static const char *const smooth_methods[] = {"scale-method=linear", "scale-method=cubic",
                                             "scale-method=lanczos", "scale-like=opencv"};

GST_START_TEST(blobs_stay_in_place)
{
  g_autofree char *element =
      g_strdup_printf("padborder scale=fit width=640 %s", smooth_methods[__i__]);
  g_auto(Result) result = scaled(element, video_info("GRAY8", 160, 120, NULL), two_blobs);

  fail_unless(fabs(centre_of(&result.view, 0, 0, 320) - 64) < 0.1);
  fail_unless(fabs(centre_of(&result.view, 0, 320, 640) - 576) < 0.1);
}
GST_END_TEST

/* Chroma sample x lies on pixel 2 x. */
static guint left_sited_blob(int c, int x, int y)
{
  return blob((c ? 2 * x : x) - 30);
}

GST_START_TEST(sited_chroma_stays_on_its_luma)
{
  g_autofree char *element =
      g_strdup_printf("padborder scale=fit width=256 %s", smooth_methods[__i__]);
  GstVideoInfo info = video_info("I420", 64, 16, NULL);

  info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2; /* it is sent with no colorimetry */
  g_auto(Result) result = scaled(element, info, left_sited_blob);
  const double luma = centre_of(&result.view, 0, 0, 256) - 0.5;
  const double chroma = 2 * (centre_of(&result.view, 1, 0, 128) - 0.5);

  fail_unless_equals_int(result.info.chroma_site, GST_VIDEO_CHROMA_SITE_MPEG2);
  fail_unless(fabs(luma - chroma) < 0.1, "luma at %g, chroma at %g", luma, chroma);
}
GST_END_TEST

static guint ramp(int c, int x, int y)
{
  return 100 * y;
}

GST_START_TEST(an_interlaced_ramp_has_even_steps)
{
  g_autofree char *element =
      g_strdup_printf("padborder scale=stretch height=1080 %s", __i__ ? "scale-like=opencv" : "");
  g_auto(Result) result =
      scaled(element, video_info("GRAY16_LE", 4, 576, "interlace-mode=interleaved"), ramp);

  for (int y = 4; y < 1076; y++) {
    const double step =
        (double)ref_get(&result.view, 0, 0, y) - (double)ref_get(&result.view, 0, 0, y - 1);
    fail_unless(fabs(step - 100 * 576 / 1080.0) < 1, "row %d steps by %g", y, step);
  }
}
GST_END_TEST

static guint fields_of_200_and_50(int c, int x, int y)
{
  return y % 2 ? 50 : 200;
}

GST_START_TEST(fields_are_scaled_apart)
{
  static const char *const formats[] = {"I420", "NV12", "YUY2", "RGB", "GRAY8"};
  const GstVideoInfo info =
      video_info(formats[__i__], 32, 23 + __i__, "interlace-mode=interleaved");
  g_auto(Result) result = scaled("padborder scale=fit width=20 height=24 border-mode=replicate",
                                 info, fields_of_200_and_50);

  for (int c = 0; c < result.view.format.n_components; c++)
    for (int y = 0; y < ref_height(&result.view, c); y++)
      fail_unless_equals_int(ref_get(&result.view, c, 3, y), fields_of_200_and_50(c, 3, y));
}
GST_END_TEST

static EkColor white, clear;

static guint white_on_clear(int c, int x, int y)
{
  return (x >= 8 ? &white : &clear)->u[c];
}

/* Luma is full range here, since Pillow's rounding keeps only 255 exactly. */
GST_START_TEST(white_on_transparent_black_has_no_fringe)
{
  static const char *const formats[] = {"RGBA", "ARGB", "GBRA",  "RGBA64_LE",
                                        "AYUV", "A420", "AYUV64"};
  const GstVideoInfo info = video_info(formats[__i__], 32, 8, NULL);
  const guint most = (1U << info.finfo->bits) - 1, is_yuv = GST_VIDEO_INFO_IS_YUV(&info);
  int fringe = 0;

  white = (EkColor){{most, is_yuv ? most / 2 + 1 : most, is_yuv ? most / 2 + 1 : most, most}};
  clear = (EkColor){{0, is_yuv * white.u[1], is_yuv * white.u[2], 0}};
  g_auto(Result) result = scaled("padborder scale=fit width=212", info, white_on_clear);
  for (int x = 0; x < 212; x++) {
    const guint alpha = ref_get(&result.view, 3, x, 0);

    fringe += alpha > 0 && alpha < most;
    for (int c = 0; alpha && c < 3; c++)
      fail_unless_equals_int(ref_get(&result.view, c, x >> info.finfo->w_sub[c], 0), white.u[c]);
  }
  fail_unless(fringe > 4);
}
GST_END_TEST

GST_START_TEST(premultiplied_colours_are_scaled_as_they_are)
{
  const GstVideoInfo plain = video_info("RGBx", 20, 10, NULL),
                     info = video_info("RGBA", 20, 10, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&plain, 1);
  GstVideoInfo out_info;
  g_autoptr(GstBuffer) expected =
      rig_run_once("padborder scale=fit width=14", &plain, input, &out_info);
  GstHarness *rig = rig_new("padborder scale=fit width=14");
  GstCaps *caps = gst_video_info_to_caps(&info);

  gst_caps_set_simple(caps, "alpha-mode", G_TYPE_STRING, "premultiplied", NULL);
  gst_harness_set_src_caps(rig, caps);
  g_autoptr(GstBuffer) output = rig_process(rig, input);
  const GstVideoInfo own_info = rig_output_info(rig);
  const EkImage actual = frame_view(&own_info, output), right = frame_view(&out_info, expected);
  assert_views_equal(&actual, &right);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(threads_change_nothing)
{
  const GstVideoInfo info = video_info("I420", 720 * 3, 486, NULL);
  GstHarness *rig = rig_new("padborder scale=fit height=480 scale-method=cubic");
  g_autoptr(GstBuffer) alone = process_random(rig, &info);
  const GstVideoInfo out_info = rig_output_info(rig);

  rig_set(rig, "n-threads=2");
  g_autoptr(GstBuffer) together = process_random(rig, &info);
  assert_frames_equal(&out_info, together, alone);
  gst_harness_teardown(rig);
}
GST_END_TEST

static int phase;

static guint fine_stripes(int c, int x, int y)
{
  return (x + y + phase) % 5 < 2 ? 255 : 0;
}

/* Stripes that move by a pixel would flicker in a backdrop that skipped any samples. */
GST_START_TEST(the_backdrop_does_not_shimmer)
{
  for (phase = 0; phase < 5; phase++) {
    g_auto(Result) result =
        scaled("padborder width=640 height=360 scale=fit scale-like=opencv backdrop=true",
               video_info("GRAY8", 540, 960, NULL), fine_stripes);
    for (int y = 0; y < 360; y += 7)
      for (int x = 0; x < meta_picture(result.buffer).x; x += 5)
        fail_unless(abs((int)ref_get(&result.view, 0, x, y) - 102) <= 1);
  }
}
GST_END_TEST

GST_START_TEST(the_usual_letterbox_works_as_typed)
{
  g_autoptr(GstSample) sample =
      play_to_sample("videotestsrc num-buffers=1 ! " FIT
                     " scale-like=opencv format=RGB fill=114 ! fakesink name=sink");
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
  tcase_add_loop_test(tests, every_format_scales, 0, N_FORMATS);
  tcase_add_loop_test(tests, every_format_converts_to_each, 0, N_FORMATS);
  tcase_add_loop_test(tests, converted_frames_are_labelled_full_range, 0, G_N_ELEMENTS(outputs));
  tcase_add_loop_test(tests, colours_come_back_from_yuv, 0, 5);
  tcase_add_test(tests, the_format_changes_while_playing);
  tcase_add_loop_test(tests, what_cannot_be_done_is_named, 0, 5);
  tcase_add_loop_test(tests, flat_pictures_stay_flat, 0, 5);
  tcase_add_loop_test(tests, blobs_stay_in_place, 0, G_N_ELEMENTS(smooth_methods));
  tcase_add_loop_test(tests, sited_chroma_stays_on_its_luma, 0, G_N_ELEMENTS(smooth_methods));
  tcase_add_loop_test(tests, an_interlaced_ramp_has_even_steps, 0, 2);
  tcase_add_loop_test(tests, fields_are_scaled_apart, 0, 5);
  tcase_add_loop_test(tests, white_on_transparent_black_has_no_fringe, 0, 7);
  tcase_add_test(tests, premultiplied_colours_are_scaled_as_they_are);
  tcase_add_test(tests, threads_change_nothing);
  tcase_add_test(tests, the_backdrop_does_not_shimmer);
  tcase_add_test(tests, the_usual_letterbox_works_as_typed);
  return suite;
}

GST_CHECK_MAIN(scaling)
