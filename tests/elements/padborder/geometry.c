/* Sizes and places: the properties, and caps in both directions. */
#include <gst/base/gstbasetransform.h>

#include "checks.h"

#define INTERLEAVED "interlace-mode=interleaved"

typedef struct {
  const char *format;
  int width, height;
  const char *fields;
} Input;

static GstHarness *rig_between(const Input *input, const char *settings, const char *downstream)
{
  GstHarness *rig = rig_new("padborder " SOME_VALUES " %s", settings);
  g_autofree char *caps = g_strdup_printf(
      "video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s%s", input->format, input->width,
      input->height, input->fields ? "," : "", input->fields ? input->fields : "");

  if (downstream)
    gst_harness_set_sink_caps_str(rig, downstream);
  gst_harness_set_src_caps_str(rig, caps);
  return rig;
}

#define CLASSIFY "width=224 height=224 scale=cover zoom=1.143 format=RGB"
#define SMALLEST "width=640 height=640 scale=fit multiple=32 trim=true format=RGB"
#define RAW "video/x-raw,"

/* clang-format off */
static const struct {
  Input input;
  const char *settings, *downstream;
  int width, height;
  EkRect picture;
} layouts[] = {
    {{"RGB", 640, 359, NULL}, "width=640 height=640", NULL, 640, 640, {0, 140, 640, 359}},
    {{"RGB", 101, 51, NULL}, "width=128 height=64", NULL, 128, 64, {13, 6, 101, 51}},
    {{"RGB", 100, 50, NULL}, "multiple=32", NULL, 128, 64, {14, 7, 100, 50}},
    {{"I420", 641, 481, NULL}, "multiple=2", NULL, 642, 482, {0, 0, 641, 481}},
    {{"RGB", 100, 50, NULL}, "width=110 multiple=32", NULL, 110, 64, {5, 7, 100, 50}},
    {{"RGB", 10, 10, NULL}, "width=30 height=30 left=4 bottom=2 halign=0 valign=1", NULL, 30, 30, {4, 18, 10, 10}},
    /* The share, not the border, is rounded down to the grid. */
    {{"I420", 10, 10, NULL}, "width=25 height=24 left=1", NULL, 25, 24, {7, 6, 10, 10}},
    {{"Y41B", 10, 10, NULL}, "width=24 height=24", NULL, 24, 24, {4, 7, 10, 10}},
    {{"YUY2", 10, 10, INTERLEAVED}, "height=24", NULL, 10, 24, {0, 6, 10, 10}},
    {{"NV12", 10, 8, INTERLEAVED}, "height=22", NULL, 10, 22, {0, 4, 10, 8}},

    {{"RGB", 40, 30, NULL}, "aspect-ratio=16/9", NULL, 54, 30, {7, 0, 40, 30}},
    {{"RGB", 40, 30, NULL}, "aspect-ratio=1/1 multiple=16", NULL, 48, 48, {4, 9, 40, 30}},
    {{"RGB", 40, 30, NULL}, "aspect-ratio=1/1 width=50", NULL, 50, 50, {5, 10, 40, 30}},
    {{"RGB", 40, 30, NULL}, "aspect-ratio=16/9 width=42", NULL, 42, 30, {1, 0, 40, 30}},
    {{"RGB", 20, 30, "pixel-aspect-ratio=2/1"}, "aspect-ratio=1/1", NULL, 20, 40, {0, 5, 20, 30}},

    {{"RGB", 40, 30, NULL}, "", RAW "width=64,height=64", 64, 64, {12, 17, 40, 30}},
    {{"RGB", 40, 30, NULL}, "left=2", RAW "width=[16,4096,16],height=[32,99]", 48, 32, {5, 1, 40, 30}},
    {{"RGB", 40, 30, NULL}, "left=2", RAW "width={100,20,44,60}", 44, 30, {3, 0, 40, 30}},
    {{"RGB", 40, 30, NULL}, "left=2", RAW "width=99,height=99;" RAW "width=50,height=32;" RAW "width=42,height=9", 50, 32, {6, 1, 40, 30}},
    {{"RGB", 40, 30, NULL}, "left=2", RAW "width=64,height=64;video/x-raw", 42, 30, {2, 0, 40, 30}},

    {{"RGB", 320, 180, NULL}, "scale=fit width=640 height=640", NULL, 640, 640, {0, 140, 640, 360}},
    {{"I420", 1920, 1080, NULL}, "scale=fit width=640 multiple=32", NULL, 640, 384, {0, 12, 640, 360}},
    {{"I420", 33, 17, NULL}, "scale=fit width=51 height=51 format=RGB", NULL, 51, 51, {0, 12, 51, 26}},
    {{"I420", 32, 18, NULL}, "scale=stretch width=51 height=51 left=1", NULL, 51, 51, {2, 0, 49, 51}},
    {{"RGB", 32, 18, NULL}, "scale=stretch height=50", NULL, 32, 50, {0, 0, 32, 50}},
    {{"RGB", 32, 18, NULL}, "scale=cover width=36 height=36", NULL, 36, 36, {-14, 0, 64, 36}},
    {{"RGB", 32, 18, NULL}, "scale=cover width=36 height=36 halign=1 right=4", NULL, 36, 36, {-32, 0, 64, 36}},
    {{"RGB", 32, 18, NULL}, "scale=cover width=36 height=36 zoom=0.5", NULL, 36, 36, {2, 9, 32, 18}},
    {{"I420", 30, 18, NULL}, "scale=cover width=21 height=21 halign=1", NULL, 21, 21, {-14, 0, 36, 22}},
    {{"GRAY8", 32768, 1, NULL}, "scale=cover width=64 height=64", NULL, 64, 64, {-1048544, 0, 2097152, 64}},
    /* torchvision's Resize(256) and CenterCrop(224) */
    {{"NV12", 640, 480, NULL}, CLASSIFY, NULL, 224, 224, {-58, -16, 341, 256}},
    {{"NV12", 1920, 1080, NULL}, CLASSIFY, NULL, 224, 224, {-116, -16, 455, 256}},
    {{"RGB", 333, 500, NULL}, CLASSIFY, NULL, 224, 224, {-16, -80, 256, 384}},
    {{"RGB", 451, 300, NULL}, CLASSIFY, NULL, 224, 224, {-80, -16, 384, 256}},
    /* Ultralytics' smallest rectangle */
    {{"NV12", 1280, 720, NULL}, SMALLEST, NULL, 640, 384, {0, 12, 640, 360}},
    {{"NV12", 810, 1080, NULL}, SMALLEST, NULL, 480, 640, {0, 0, 480, 640}},
    {{"RGB", 427, 640, NULL}, SMALLEST, NULL, 448, 640, {10, 0, 427, 640}},
    {{"RGB", 32, 18, NULL}, "scale=fit width=50 height=50 multiple=32 trim=true", NULL, 50, 32, {0, 2, 50, 28}},
    {{"I420", 32, 18, NULL}, "backdrop=true left=3 width=40", NULL, 40, 18, {6, 0, 32, 18}},
    {{"RGB", 32, 18, NULL}, "scale=down width=64 height=64", NULL, 64, 64, {16, 23, 32, 18}},
    {{"RGB", 30, 100, NULL}, "scale=down width=64 height=64", NULL, 64, 64, {22, 0, 19, 64}},
    {{"RGB", 32, 18, NULL}, "scale=fit width=68 left=1 right=3 top=5", NULL, 68, 41, {1, 5, 64, 36}},
    {{"RGB", 32, 18, NULL}, "scale=fit", RAW "width=64,height=64", 64, 64, {0, 14, 64, 36}},
    {{"RGB", 32, 18, NULL}, "scale=fit", RAW "height=9", 16, 9, {0, 0, 16, 9}},
    {{"RGB", 32, 18, NULL}, "scale=fit left=1", NULL, 33, 18, {1, 0, 32, 18}},
    {{"I420", 33, 17, NULL}, "scale=fit width=34 left=1", NULL, 34, 17, {1, 0, 33, 17}},
    {{"I420", 32, 18, NULL}, "scale=fit width=51 height=51 left=1", NULL, 51, 51, {2, 10, 48, 28}},
    {{"I420", 400, 2, NULL}, "scale=fit width=20 height=20", NULL, 20, 20, {0, 8, 20, 2}},
    {{"Y41B", 7, 100, NULL}, "scale=down height=99", NULL, 4, 99, {0, 0, 4, 99}},
    {{"NV12", 32, 20, INTERLEAVED}, "scale=fit width=16 height=22", NULL, 16, 22, {0, 4, 16, 12}},
    {{"RGB", 20, 20, "pixel-aspect-ratio=2/1"}, "scale=fit width=40 height=40", NULL, 40, 40, {0, 0, 40, 40}},
    {{"RGB", 20, 20, "pixel-aspect-ratio=2/1"}, "scale=fit width=40 height=40", RAW "pixel-aspect-ratio=1/1", 40, 40, {0, 10, 40, 20}},
    {{"RGB", 20, 20, "pixel-aspect-ratio=2/1"}, "scale=fit", RAW "pixel-aspect-ratio=1/1", 40, 20, {0, 0, 40, 20}},
    {{"RGB", 20, 20, "pixel-aspect-ratio=2/1"}, "scale=down", RAW "pixel-aspect-ratio=1/1", 20, 10, {0, 0, 20, 10}},
    {{"RGB", 20, 20, NULL}, "scale=fit width=40", RAW "pixel-aspect-ratio=[1/9,9/1]", 40, 40, {0, 0, 40, 40}},
};

static const struct {
  Input input;
  const char *settings, *downstream, *words[3];
} misfits[] = {
    {{"RGB", 200, 50, NULL}, "width=128", NULL, {"200", "width=128", "scale"}},
    {{"RGB", 50, 200, NULL}, "height=204 top=8", NULL, {"208", "height=204", "scale"}},
    {{"RGB", 200, 50, NULL}, "", RAW "width=128", {"200", "128", "scale"}},
    {{"RGB", 20, 50, NULL}, "width=64", RAW "width=128", {"64", "128", "downstream"}},
    {{"RGB", 20, 50, NULL}, "scale=fit width=64 left=64", NULL, {"width=64", "borders of 64", "65"}},
    {{"RGB", 20, 20, "pixel-aspect-ratio=2/1"}, "", RAW "pixel-aspect-ratio=1/1", {"pixel-aspect-ratio", "2/1", "scale"}},
    {{"YUY2", 8, 8, INTERLEAVED}, "top=1", NULL, {"top=1", "fields", "multiple of 2"}},
    {{"I420", 8, 8, INTERLEAVED}, "top=2", NULL, {"top=2", "fields", "multiple of 4"}},
    {{"GRAY8", 8, 8, NULL}, "left=32761", NULL, {"32769", "32768", "width"}},
    {{"GRAY8", 8, 8, NULL}, "aspect-ratio=2147483647/1", NULL, {"32768", "width", "height"}},
    {{"GRAY8", 1, 32768, NULL}, "scale=fit width=32768", NULL, {"32768", "width", "height"}},
    {{"RGBA", 8, 8, NULL}, "width=32768 height=32768", NULL, {"32768x32768", "RGBA", "2 GiB"}},
};
/* clang-format on */

GST_START_TEST(picture_lies_where_it_should)
{
  const Input *in = &layouts[__i__].input;
  const EkRect picture = layouts[__i__].picture;
  const GstVideoInfo info = video_info(in->format, in->width, in->height, in->fields);
  GstHarness *rig = rig_between(in, layouts[__i__].settings, layouts[__i__].downstream);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) output = rig_process(rig, input);

  assert_output_size(rig, layouts[__i__].width, layouts[__i__].height);
  assert_rect(meta_picture(output), picture.x, picture.y, picture.width, picture.height);
  assert_meta_source(output, in->width, in->height);
  if (picture.width == in->width && picture.height == in->height &&
      !strstr(layouts[__i__].settings, "backdrop"))
    assert_padded(rig, output, &info, input, picture.x, picture.y, EK_BORDER_CONSTANT);
  rig_expect_no_fault(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(misfit_names_its_cause)
{
  const char *const *words = misfits[__i__].words;
  GstHarness *rig =
      rig_between(&misfits[__i__].input, misfits[__i__].settings, misfits[__i__].downstream);

  rig_expect_refusal(rig, gst_buffer_new());
  rig_expect_error(rig, words[0], words[1], words[2]);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(misfit_links)
{
  g_autofree char *error = NULL;

  stop_and_free(play("videotestsrc ! video/x-raw,width=200,height=50 ! padborder "
                     "! video/x-raw,width=128 ! fakesink",
                     &error));
  fail_unless(error && strstr(error, "200x50") && strstr(error, "128"), "%s", error);
}
GST_END_TEST

GST_START_TEST(nothing_to_add_is_passthrough)
{
  const GstVideoInfo info = video_info("I420", 640, 480, NULL);
  GstHarness *rig = rig_new("padborder multiple=32 scale=down width=640");
  g_autoptr(GstBuffer) input = frame_new(&info, 0);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process(rig, input);
  g_autoptr(GstCaps) in_caps = gst_pad_get_current_caps(rig->srcpad);
  g_autoptr(GstCaps) out_caps = gst_pad_get_current_caps(rig->sinkpad);

  fail_unless(output == input);
  fail_unless(gst_caps_is_equal(in_caps, out_caps));
  fail_unless(gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(rig->element)));
  fail_if(gst_buffer_get_custom_meta(output, "GstPadBorderMeta"));
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(source_delivers_the_exact_fit)
{
  static const char *const sources[] = {
      "videotestsrc num-buffers=1",
      "videotestsrc num-buffers=1 ! video/x-raw,width={320,700,620,600}",
      "videotestsrc num-buffers=1 ! padborder left=8",
  };
  g_autofree char *description = g_strdup_printf(
      "%s ! padborder left=10 right=10 ! video/x-raw,width=640 ! fakesink name=sink",
      sources[__i__]);
  g_autoptr(GstSample) sample = play_to_sample(description);
  const int earlier = strstr(sources[__i__], "padborder") ? 8 : 0;

  assert_rect(meta_picture(gst_sample_get_buffer(sample)), 10 + earlier, 0, 620 - earlier, 240);
}
GST_END_TEST

GST_START_TEST(a_source_that_can_choose_keeps_its_size_when_the_output_is_free)
{
  static const char *const sources[] = {
      "video/x-raw,width=100,height=50 ! videoscale",
      "video/x-raw,width=100,height=50 ! videoconvertscale ! queue",
      "video/x-raw,width=100,height=50;video/x-raw,width=64,height=64",
  };
  g_autofree char *description =
      g_strdup_printf("videotestsrc num-buffers=1 ! %s ! padborder multiple=32 halign=0 valign=0 "
                      "! videoconvert ! fakesink name=sink",
                      sources[__i__]);
  g_autoptr(GstSample) sample = play_to_sample(description);

  assert_rect(meta_picture(gst_sample_get_buffer(sample)), 0, 0, 100, 50);
}
GST_END_TEST

#define ANY_WIDTH "[1,2147483647]"

/* The widths that come out of a query, in order. */
static const struct {
  GstPadDirection from;
  const char *settings, *given, *offers[3];
} queries[] = {
    {GST_PAD_SRC, "left=20", "640", {"620", "[1,620]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20 width=640", ANY_WIDTH, {"620", "[1,620]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20 multiple=32", "650", {"620", "[1,620]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20", "{10,40,30}", {"{20,10}", "[1,20]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20", "[10,100]", {"[1,80]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=16", "[16,96,16]", {"[16,80,16]", "[1,80]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20", "[16,64,16]", {"{12,28,44}", "[1,44]", ANY_WIDTH}},
    {GST_PAD_SRC, "left=20", "20", {ANY_WIDTH}},
    {GST_PAD_SRC, "left=20 scale=fit", "640", {ANY_WIDTH}},
    {GST_PAD_SINK, "left=20", "620", {"640", ANY_WIDTH}},
    {GST_PAD_SINK, "left=20", ANY_WIDTH, {"[21,2147483647]", ANY_WIDTH}},
    {GST_PAD_SINK, "left=20", "2147483640", {ANY_WIDTH}},
    {GST_PAD_SINK, "left=4", "[8,32,8]", {"{12,20,28,36}", ANY_WIDTH}},
    {GST_PAD_SINK, "left=4 multiple=32", "[30,100]", {"[64,128,32]", ANY_WIDTH}},
    {GST_PAD_SINK, "left=4 multiple=32", "{10,20,30}", {"{32,64}", ANY_WIDTH}},
    {GST_PAD_SINK, "width=640", "[1,100]", {"640", ANY_WIDTH}},
};

static GstCaps *caps_of_width(const char *width)
{
  g_autofree char *text =
      g_strdup_printf("video/x-raw,format=RGB,width=%s,height=[1,2147483647],other=kept", width);

  return gst_caps_from_string(text);
}

static void assert_same_field(const GstStructure *actual, const GstStructure *expected,
                              const char *field)
{
  g_autofree char *text = gst_structure_to_string(actual);

  fail_unless(gst_value_compare(gst_structure_get_value(actual, field),
                                gst_structure_get_value(expected, field)) == GST_VALUE_EQUAL,
              "wrong %s in %s", field, text);
}

GST_START_TEST(offers_come_in_order)
{
  GstHarness *rig = rig_new("padborder %s", queries[__i__].settings);
  g_autoptr(GstCaps) given = caps_of_width(queries[__i__].given);
  g_autoptr(GstCaps) offers =
      GST_BASE_TRANSFORM_GET_CLASS(rig->element)
          ->transform_caps(GST_BASE_TRANSFORM(rig->element), queries[__i__].from, given, NULL);
  guint count = 0;

  for (; count < 3 && queries[__i__].offers[count]; count++) {
    g_autoptr(GstCaps) expected = caps_of_width(queries[__i__].offers[count]);

    assert_same_field(gst_caps_get_structure(offers, count), gst_caps_get_structure(expected, 0),
                      "width");
    assert_same_field(gst_caps_get_structure(offers, count), gst_caps_get_structure(expected, 0),
                      "other");
  }
  fail_unless_equals_int(gst_caps_get_size(offers), count);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* A camera lists its sizes as structures, and takes the first of the answer. */
GST_START_TEST(exact_fit_outranks_the_sources_order)
{
  GstHarness *rig = rig_new("padborder left=20");
  g_autoptr(GstCaps) camera =
      gst_caps_from_string(RAW "width=1280;" RAW "width=320;" RAW "width=160;" RAW "width=620");
  const int expected[] = {620, 320, 160, 1280};

  gst_harness_set_sink_caps_str(rig, RAW "format=YUY2,width=640,height=480");
  g_autoptr(GstCaps) answer = gst_pad_peer_query_caps(rig->srcpad, camera);
  guint seen = 0;

  for (guint i = 0; i < gst_caps_get_size(answer) && seen < G_N_ELEMENTS(expected); i++) {
    int width = 0;

    gst_structure_get_int(gst_caps_get_structure(answer, i), "width", &width);
    fail_unless(i > 0 || width == expected[0]);
    seen += width == expected[seen];
  }
  fail_unless_equals_int(seen, G_N_ELEMENTS(expected));
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *geometry_suite(void)
{
  Suite *suite = suite_create("padborder-geometry");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, picture_lies_where_it_should, 0, G_N_ELEMENTS(layouts));
  tcase_add_loop_test(tests, misfit_names_its_cause, 0, G_N_ELEMENTS(misfits));
  tcase_add_test(tests, misfit_links);
  tcase_add_test(tests, nothing_to_add_is_passthrough);
  tcase_add_loop_test(tests, source_delivers_the_exact_fit, 0, 3);
  tcase_add_loop_test(tests, a_source_that_can_choose_keeps_its_size_when_the_output_is_free, 0, 3);
  tcase_add_loop_test(tests, offers_come_in_order, 0, G_N_ELEMENTS(queries));
  tcase_add_test(tests, exact_fit_outranks_the_sources_order);
  return suite;
}

GST_CHECK_MAIN(geometry)
