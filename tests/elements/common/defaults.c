/* The right picture with default settings, in numbers that were worked out beforehand. */
#include <math.h>

#include "rig.h"

#define PQ "colorimetry=bt2100-pq"

/* A flat input, and the first pixel of the result. */
static const struct {
  const char *element, *format, *fields;
  int input[4], output[4];
} pixels[] = {
    {"nonlinearfilter function=gradient", "I420", NULL, {90, 40, 200}, {16, 128, 128}},
    {"nonlinearfilter function=tophat components=luma",
     "YUY2",
     NULL,
     {90, 40, 200},
     {16, 128, 128}},
    {"nonlinearfilter function=blackhat",
     "I420",
     "colorimetry=1:4:0:0",
     {90, 40, 200},
     {0, 128, 128}},
    {"nonlinearfilter function=gradient", "I420_10LE", NULL, {400, 100, 900}, {64, 512, 512}},
    {"nonlinearfilter function=gradient", "AYUV", NULL, {90, 40, 200, 250}, {16, 128, 128, 250}},
    {"nonlinearfilter function=gradient", "RGBA", NULL, {90, 40, 200, 250}, {0, 0, 0, 250}},
    {"padborder left=2 border-color=0xff0000", "RGBA", NULL, {0}, {255, 0, 0, 255}},
    {"padborder left=2 border-color=0x80ff0000", "RGBA", NULL, {0}, {255, 0, 0, 128}},
    {"padborder left=2 border-color=0", "RGBA", NULL, {1, 1, 1, 1}, {0, 0, 0, 0}},
    {"padborder left=2 fill=white", "I420_10LE", PQ, {0}, {573, 512, 512}},
    {"padborder left=2 fill=white", "I420_10LE", "colorimetry=bt2100-hlg", {0}, {721, 512, 512}},
    {"padborder left=2", "I420_10LE", "colorimetry=bt2100-hlg", {0}, {64, 512, 512}},
    {"padborder left=2 fill=114 format=RGB", "I420_10LE", PQ, {0}, {114, 114, 114}},
    {"padborder format=RGB", "I420_10LE", "colorimetry=bt709", {502, 511, 511}, {127, 128, 127}},
    {"padborder format=GRAY8", "I420_10LE", NULL, {502, 0, 0}, {128}},
    {"padborder format=RGB", "GRAY16_LE", NULL, {0x00ff}, {1, 1, 1}},
    {"padborder format=RGB", "I420", "colorimetry=1:0:0:0", {16, 128, 128}, {16, 16, 16}},
    {"padborder format=RGB", "GRAY8", "colorimetry=2:4:7:1", {235}, {235, 235, 235}},
    {"padborder left=2", "GRAY8", "colorimetry=2:4:7:1", {235}, {0}},
};

static GstHarness *rig_for(const char *element, const char *format, int width, int height,
                           const char *fields)
{
  GstHarness *rig = rig_new("%s", element);
  g_autofree char *caps =
      g_strdup_printf("video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s%s", format, width,
                      height, fields ? "," : "", fields ? fields : "");

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  gst_harness_set_src_caps_str(rig, caps);
  return rig;
}

GST_START_TEST(a_flat_frame_gives_this_pixel)
{
  const GstVideoInfo info = video_info(pixels[__i__].format, 8, 4, NULL);
  GstHarness *rig =
      rig_for(pixels[__i__].element, pixels[__i__].format, 8, 4, pixels[__i__].fields);
  GstBuffer *input = frame_new(&info, 0);
  const EkImage in = frame_view(&info, input);

  for (int c = 0; c < in.format.n_components; c++)
    for (int y = 0; y < ref_height(&in, c); y++)
      for (int x = 0; x < ref_width(&in, c); x++)
        ref_set(&in, c, x, y, pixels[__i__].input[c]);

  g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage out = frame_view(&out_info, output);
  for (int c = 0; c < out.format.n_components; c++)
    fail_unless_equals_int(ref_get(&out, c, 0, 0), pixels[__i__].output[c]);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *settings;
  guint8 input[8], output[8];
} rows[] = {
    {"function=tophat threshold=20", {15, 15, 200, 15, 15, 35, 15, 15}, {0, 0, 185, 0, 0, 0, 0, 0}},
    {"function=open mask=110/", {0, 0, 0, 9, 9, 0, 0, 0}, {0, 0, 0, 9, 9, 0, 0, 0}},
    {"function=close mask=110/", {9, 9, 9, 0, 0, 9, 9, 9}, {9, 9, 9, 0, 0, 9, 9, 9}},
    {"percentile=90", {0, 0, 0, 9, 0, 0, 0, 0}, {0, 0, 9, 9, 9, 0, 0, 0}},
};

GST_START_TEST(a_row_is_filtered_to_this)
{
  g_autofree char *element = g_strconcat("nonlinearfilter ", rows[__i__].settings, NULL);
  GstHarness *rig = rig_for(element, "GRAY8", 8, 1, NULL);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, gst_buffer_new_memdup(rows[__i__].input, 8));

  fail_unless(gst_buffer_memcmp(output, 0, rows[__i__].output, 8) == 0);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Red beside blue, with a scratch of 14 levels. Taking the least or greatest U and V as well would
 * give green or magenta between them. */
static const guint8 red_and_blue[] = {81, 95, 81,  81,  41,  41,  41,  41,
                                      90, 90, 240, 240, 240, 240, 110, 110};

/* A row of Y, U and V. */
static const struct {
  const char *settings;
  guint8 output[16];
} colored_rows[] = {
    {"function=dilate", {95, 95, 95, 81, 81, 41, 41, 41, 90, 90, 240, 240, 240, 240, 110, 110}},
    {"function=erode", {81, 81, 81, 41, 41, 41, 41, 41, 90, 90, 240, 240, 240, 240, 110, 110}},
    {"percentile=90", {95, 95, 95, 81, 81, 41, 41, 41, 90, 90, 240, 240, 240, 240, 110, 110}},
    {"function=tophat", {16, 30, 16, 16, 16, 16, 16, 16, 128, 128, 128, 128, 128, 128, 128, 128}},
};

GST_START_TEST(a_colored_row_is_filtered_to_this)
{
  g_autofree char *element = g_strconcat("nonlinearfilter ", colored_rows[__i__].settings, NULL);
  GstHarness *rig = rig_for(element, "Y42B", 8, 1, NULL);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, gst_buffer_new_memdup(red_and_blue, 16));

  fail_unless(gst_buffer_memcmp(output, 0, colored_rows[__i__].output, 16) == 0);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* BT.709 in real numbers. */
static double exact_level(const EkImage *yuv, int depth, gboolean is_full, int c, int x, int y)
{
  const double step = 1 << (depth - 8), largest = (1 << depth) - 1;
  double samples[3];

  for (int i = 0; i < 3; i++)
    samples[i] = (double)(ref_get(yuv, i, x >> yuv->format.components[i].shift_x,
                                  y >> yuv->format.components[i].shift_y) >>
                          yuv->format.shift);

  const double luma = is_full ? samples[0] / largest : (samples[0] / step - 16) / 219;
  const double blue = luma + 1.8556 * (samples[1] - 128 * step) / (is_full ? largest : 224 * step);
  const double red = luma + 1.5748 * (samples[2] - 128 * step) / (is_full ? largest : 224 * step);
  const double rgb[] = {red, (luma - 0.2126 * red - 0.0722 * blue) / 0.7152, blue};
  return 255 * CLAMP(rgb[c], 0, 1);
}

GST_START_TEST(all_bits_of_deep_video_count)
{
  const char *format = (const char *[]){"P010_10LE", "I420_12LE", "P016_LE"}[__i__ / 2];
  const gboolean is_full = __i__ % 2;
  const GstVideoInfo info = video_info(format, 96, 64, NULL);
  GstHarness *rig = rig_for("padborder format=RGB", format, 96, 64,
                            is_full ? "colorimetry=1:3:5:1" : "colorimetry=bt709");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) output = rig_process(rig, input);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage yuv = frame_view(&info, input), rgb = frame_view(&out_info, output);

  for (int c = 0; c < 3; c++) {
    double sum = 0, worst = 0;

    for (int i = 0; i < 96 * 64; i++) {
      const double error =
          (double)ref_get(&rgb, c, i % 96, i / 96) -
          exact_level(&yuv, (int)GST_VIDEO_INFO_COMP_DEPTH(&info, 0), is_full, c, i % 96, i / 96);
      sum += error;
      worst = fmax(worst, fabs(error));
    }
    fail_unless(worst < 0.6 && fabs(sum) < 0.1 * 96 * 64, "errors of up to %g, and %g in all",
                worst, sum);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(white_is_1_in_a_tensor)
{
  const char *format = __i__ ? "GRAY16_LE" : "GRAY8";
  const GstVideoInfo info = video_info(format, 4, 1, NULL);
  GstHarness *rig = rig_for("totensor", format, 4, 1, NULL);
  g_autoptr(GstBuffer) tensor = rig_process_owned(rig, frame_new(&info, 0xff));

  fail_unless(gst_buffer_memcmp(tensor, 0, &(float){1}, sizeof(float)) == 0);
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *element;
  int width, height, placed_height;
} fits[] = {
    {"padborder width=640 height=640 scale=fit", 1280, 853, 426},
    {"padborder width=640 height=640 scale=fit", 1280, 855, 428},
    {"padstack width=640 height=640", 1920, 1080, 360},
};

GST_START_TEST(a_picture_is_placed_whole_at_this_size)
{
  const GstVideoInfo info = video_info("GRAY8", fits[__i__].width, fits[__i__].height, NULL);
  GstHarness *rig = rig_for(fits[__i__].element, "GRAY8", info.width, info.height, NULL);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new(&info, 200));
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage out = frame_view(&out_info, output);

  fail_unless_equals_int(count_samples(&out, 0, 200), 640 * fits[__i__].placed_height);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *defaults_suite(void)
{
  Suite *suite = suite_create("defaults");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_flat_frame_gives_this_pixel, 0, G_N_ELEMENTS(pixels));
  tcase_add_loop_test(tests, a_row_is_filtered_to_this, 0, G_N_ELEMENTS(rows));
  tcase_add_loop_test(tests, a_colored_row_is_filtered_to_this, 0, G_N_ELEMENTS(colored_rows));
  tcase_add_loop_test(tests, all_bits_of_deep_video_count, 0, 6);
  tcase_add_loop_test(tests, white_is_1_in_a_tensor, 0, 2);
  tcase_add_loop_test(tests, a_picture_is_placed_whole_at_this_size, 0, G_N_ELEMENTS(fits));
  return suite;
}

GST_CHECK_MAIN(defaults)
