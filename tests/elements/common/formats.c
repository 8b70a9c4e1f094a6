/* The plugin's description of each format, against the tests' table and against videoconvert. */
#include "common/color.h"
#include "rig.h"

GST_START_TEST(layout_equals_the_table)
{
  const GstVideoInfo info = video_info(format_name(__i__), 8, 8, NULL);
  const EkFormat actual = gst_ek_format(info.finfo), expected = format_layout(format_name(__i__));

  fail_unless_equals_int(actual.type, expected.type);
  fail_unless_equals_int(actual.depth, expected.depth);
  fail_unless_equals_int(actual.shift, expected.shift);
  fail_unless_equals_int(actual.rgb, expected.rgb);
  fail_unless_equals_int(actual.n_components, expected.n_components);
  fail_unless(memcmp(actual.components, expected.components, sizeof actual.components) == 0, "%s",
              format_name(__i__));
}
GST_END_TEST

/* Unpacking to four full planes of 16 bits only repeats samples, and their bits. */
GST_START_TEST(table_equals_videoconvert)
{
  const GstVideoInfo info = video_info(format_name(__i__), 14, 6, NULL);
  const gboolean rgb = GST_VIDEO_INFO_IS_RGB(&info);
  GstHarness *rig = rig_new("videoconvert dither=none chroma-mode=none matrix-mode=none");
  g_autoptr(GstBuffer) input = frame_new_random(&info, __i__);

  gst_harness_set_sink_caps_str(rig,
                                rgb ? "video/x-raw,format=ARGB64" : "video/x-raw,format=AYUV64");
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process(rig, input);

  const GstVideoInfo wide_info = rig_output_info(rig);
  const EkImage view = frame_view(&info, input), wide = frame_view(&wide_info, output);
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS(&info); c++) {
    const EkComponent *component = &view.format.components[c];
    for (int i = 0; i < info.width * info.height; i++) {
      const int x = i % info.width, y = i / info.width;
      const guint64 sample =
          ref_get(&view, (int)c, x >> component->shift_x, y >> component->shift_y);
      if (sample >> view.format.shift != ref_get(&wide, (int)c, x, y) >> (16 - view.format.depth))
        ck_abort_msg("%s: component %u differs at (%d, %d)", format_name(__i__), c, x, y);
    }
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(templates_have_the_formats_of_the_table)
{
  g_autoptr(GstCaps) caps = gst_ek_template_caps(FALSE);
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");

  fail_unless_equals_int(gst_value_list_get_size(formats), N_FORMATS);
  for (int i = 0; i < N_FORMATS; i++) {
    const GstVideoInfo info = video_info(format_name(i), 8, 8, NULL);
    g_autoptr(GstCaps) one = gst_video_info_to_caps(&info);
    fail_unless(gst_caps_is_subset(one, caps), "%s", format_name(i));
  }
}
GST_END_TEST

static const struct {
  const char *format, *fields;
  guint32 argb;
  EkColor expected;
} colors[] = {
    {"NV12", NULL, 0xff000000, {{16, 128, 128, 255}}},
    {"NV12", "colorimetry=1:4:0:0", 0xff000000, {{0, 128, 128, 255}}},
    {"NV12", "colorimetry=1:4:0:0", 0xffff0000, {{76, 85, 255, 255}}},
    {"I420_10LE", NULL, 0xff000000, {{64, 512, 512, 1023}}},
    {"I420_10LE", NULL, 0xffffffff, {{940, 512, 512, 1023}}},
    {"I420", "colorimetry=bt601", 0xffff0000, {{81, 90, 240, 255}}},
    {"I420", "colorimetry=bt709", 0xffff0000, {{63, 102, 240, 255}}},
    {"I420", NULL, 0xff727272, {{114, 128, 128, 255}}},
    {"A420", NULL, 0x40ffffff, {{235, 128, 128, 0x40}}},
    {"GRAY8", NULL, 0xff000000, {{0, 128, 128, 255}}},
    {"GRAY16_BE", NULL, 0xffffffff, {{65535, 32768, 32768, 65535}}},
    {"BGRx", NULL, 0x00010203, {{1, 2, 3, 255}}},
    {"RGB", "colorimetry=2:1:0:0", 0xffff0000, {{235, 16, 16, 255}}},
    {"ARGB64", NULL, 0x80010203, {{0x0101, 0x0202, 0x0303, 0x8080}}},
};

GST_START_TEST(colors_follow_matrix_range_and_depth)
{
  const GstVideoInfo info = video_info(colors[__i__].format, 8, 8, colors[__i__].fields);
  const EkColor color = gst_ek_color_from_argb(&info, colors[__i__].argb);

  for (int c = 0; c < 4; c++)
    fail_unless_equals_int(color.u[c], colors[__i__].expected.u[c]);
}
GST_END_TEST

#define RAW(format, fields) "video/x-raw,width=8,height=8,format=" format "," fields

static const struct {
  const char *caps;
  GstBufferFlags flags;
  EkMeaning expected;
} meanings[] = {
    {RAW("A420", "colorimetry=bt601,chroma-site=jpeg"), 0, {0}},
    {RAW("A420", "colorimetry=1:3:0:0,chroma-site=mpeg2"),
     0,
     {EK_MATRIX_BT709, EK_YUV_FULL, .chroma_site = EK_CHROMA_LEFT}},
    {RAW("P010_10LE", "colorimetry=bt2100-pq,chroma-site=cosited"),
     0,
     {EK_MATRIX_BT2020, .transfer = EK_TRANSFER_PQ, EK_CHROMA_TOP_LEFT, EK_ALPHA_NONE}},
    {RAW("AYUV64", "colorimetry=bt2100-hlg,chroma-site=v-cosited"),
     0,
     {EK_MATRIX_BT2020, .transfer = EK_TRANSFER_HLG, EK_CHROMA_TOP}},
    {RAW("AYUV", "colorimetry=smpte240m,chroma-site=none,interlace-mode=interleaved"),
     0,
     {EK_MATRIX_SMPTE240M, .fields = EK_FIELDS_INTERLEAVED}},
    {RAW("AYUV", "colorimetry=2:2:0:0,chroma-site=none,interlace-mode=mixed"),
     0,
     {.matrix = EK_MATRIX_FCC}},
    {RAW("RGBx", "interlace-mode=mixed"),
     (GstBufferFlags)GST_VIDEO_BUFFER_FLAG_INTERLACED,
     {.range = EK_YUV_FULL, .alpha = EK_ALPHA_NONE, .fields = EK_FIELDS_INTERLEAVED}},
    {RAW("RGBA", "alpha-mode=premultiplied"),
     0,
     {.range = EK_YUV_FULL, .alpha = EK_ALPHA_PREMULTIPLIED}},
    {"video/x-bayer,width=8,height=8,format=grbg12be",
     0,
     {.range = EK_YUV_FULL, .alpha = EK_ALPHA_NONE, .bayer = EK_BAYER_GRBG}},
};

GST_START_TEST(meaning_follows_caps_and_flags)
{
  g_autoptr(GstCaps) caps = gst_caps_from_string(meanings[__i__].caps);
  g_autoptr(GstBuffer) buffer = gst_buffer_new();
  GstVideoInfo info;

  GST_BUFFER_FLAG_SET(buffer, meanings[__i__].flags);
  fail_unless(gst_ek_parse_caps(&info, caps));
  const EkImage image = gst_ek_describe_frame(&info, buffer);
  fail_unless(memcmp(&image.meaning, &meanings[__i__].expected, sizeof image.meaning) == 0, "%s",
              meanings[__i__].caps);
}
GST_END_TEST

static Suite *formats_suite(void)
{
  Suite *suite = suite_create("formats");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, layout_equals_the_table, 0, N_FORMATS);
  tcase_add_loop_test(tests, table_equals_videoconvert, 0, N_FORMATS);
  tcase_add_test(tests, templates_have_the_formats_of_the_table);
  tcase_add_loop_test(tests, colors_follow_matrix_range_and_depth, 0, G_N_ELEMENTS(colors));
  tcase_add_loop_test(tests, meaning_follows_caps_and_flags, 0, G_N_ELEMENTS(meanings));
  return suite;
}

GST_CHECK_MAIN(formats)
