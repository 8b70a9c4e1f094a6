/* Each element behind stock producers. What it offers them must not change what they draw. */
#include <glib/gstdio.h>

#include "tap.h"

#define SOURCE(format, size)                                                                       \
  "videotestsrc num-buffers=4 pattern=ball background-color=0xff3060c0 ! "                         \
  "video/x-raw,format=" format "," size
#define SMALL(format) SOURCE(format, "width=176,height=120")
#define FIELDS(format) SOURCE(format, "width=720,height=576,interlace-mode=interleaved")
#define SCOPE(name)                                                                                \
  "audiotestsrc num-buffers=6 wave=saw ! " name " ! video/x-raw,width=176,height=120"

static const char *const elements[] = {
    "padborder left=8",
    "padborder borders=<8,6,8,2> border-mode=reflect",
    "padborder width=96 height=96 scale=fit",
    "cannyedge",
    "cannyedge output=overlay",
    "nonlinearfilter",
    "nonlinearfilter radius=0",
    "padstack multiple=32",
    "cropstack regions=tiles width=96 height=96",
    "padborder format=RGB ! totensor",
    "videoconvert ! totensor",
};

static const char *const producers[] = {
    FIELDS("YUY2") " ! deinterlace method=greedyh",
    FIELDS("YUY2") " ! deinterlace method=greedyl",
    FIELDS("YUY2") " ! deinterlace method=vfir",
    FIELDS("I420") " ! deinterlace method=linear",
    FIELDS("I420") " ! deinterlace method=yadif",
    SMALL("BGRA") " ! compositor sink_0::xpos=20 ! video/x-raw,format=BGRA",
    SMALL("I420") " ! compositor background=white sink_0::ypos=10",
    SMALL("I420") " ! textoverlay text=edgekit",
    SMALL("NV12") " ! timeoverlay",
    SCOPE("wavescope"),
    SCOPE("spectrascope"),
    SCOPE("spacescope"),
    SMALL("BGRx") " ! revtv",
    SMALL("BGRx") " ! revtv ! queue ! identity",
    SMALL("BGRx") " ! edgetv",
    SMALL("BGRx") " ! burn",
    SMALL("BGRx") " ! fisheye",
    SMALL("RGB") " ! coloreffects preset=sepia",
    SMALL("I420") " ! alpha alpha=0.5",
    SMALL("I420") " ! videorate ! video/x-raw,framerate=15/1",
    SMALL("I420") " ! tee ! queue",
    SMALL("I420") " ! input-selector",
    SMALL("I420") " ! vp8enc deadline=1 ! vp8dec",
    SMALL("I420") " ! x264enc threads=1 ! h264parse ! openh264dec",
    SMALL("I420") " ! theoraenc ! theoradec",
    SMALL("RGB") " ! pngenc ! pngdec",
    SMALL("RGB") " ! webpenc lossless=true ! webpdec",
};

/* The manual lists these as tested with no-copy. */
static const char *const stride_followers[] = {
    SMALL("I420"),
    SMALL("I420") " ! videoconvert ! video/x-raw,format=RGB",
    SMALL("NV12") " ! videoscale ! video/x-raw,width=90,height=60",
    SMALL("I420") " ! videoflip method=clockwise",
    SMALL("I420") " ! videobox left=-4 top=2",
    SMALL("I420") " ! gamma gamma=2",
    SMALL("I420") " ! videobalance contrast=1.5",
    SMALL("YUY2") " ! nonlinearfilter",
    SMALL("I420") " ! cannyedge output=overlay",
};

static void compare(const char *producer, const char *element)
{
  g_autoptr(Tap) direct = tap_new("%s ! %s ! " TAP " ! fakesink", producer, element);
  g_autoptr(Tap) shielded =
      tap_new("%s ! identity drop-allocation=true ! %s ! " TAP " ! fakesink", producer, element);

  tap_play(direct);
  tap_play(shielded);
  assert_taps_equal(direct, shielded);
}

static void compare_all(const char *producer)
{
  for (gsize i = 0; i < G_N_ELEMENTS(elements); i++)
    compare(producer, elements[i]);
}

GST_START_TEST(what_is_offered_changes_no_pixel)
{
  if (can_build(producers[__i__]))
    compare_all(producers[__i__]);
}
GST_END_TEST

GST_START_TEST(nor_does_no_copy_behind_those_that_follow_strides)
{
  compare(stride_followers[__i__], "padborder no-copy=true borders=<8,6,8,2> border-mode=reflect");
}
GST_END_TEST

static char *temporary_file(void)
{
  char *path = NULL;

  fail_unless(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
  return path;
}

/* From a file, since jpegenc reads the padding of its rows and never gives the same bytes twice. */
GST_START_TEST(a_phones_jpeg_is_read_within_its_buffer)
{
  g_autofree char *path = temporary_file();
  g_autoptr(Tap) writer =
      tap_new("videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=1080,height=1920 ! "
              "jpegenc ! filesink location=\"%s\"",
              path);
  g_autofree char *reader = g_strdup_printf("filesrc location=\"%s\" ! jpegdec", path);

  tap_play(writer);
  compare(reader, "padborder left=8 right=8");
  compare_all(reader);
  g_unlink(path);
}
GST_END_TEST

/* A proxy hands allocation queries to another pipeline, where nobody can see who draws. */
static Tap *play_through_proxy(const char *shield, const char *element)
{
  g_autoptr(Tap) far = tap_new(SMALL("BGRx") " ! revtv ! proxysink name=far");
  Tap *near = tap_new("proxysrc name=near ! %s ! %s ! " TAP " ! fakesink", shield, element);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(far->pipeline), "far");

  gst_child_proxy_set(GST_CHILD_PROXY(near->pipeline), "near::proxysink", sink, NULL);
  gst_element_set_state(near->pipeline, GST_STATE_PLAYING);
  gst_element_set_state(far->pipeline, GST_STATE_PLAYING);
  tap_play(near);
  return near;
}

GST_START_TEST(a_proxy_changes_no_pixel_either)
{
  g_autoptr(Tap) direct = play_through_proxy("identity", elements[__i__]);
  g_autoptr(Tap) shielded = play_through_proxy("identity drop-allocation=true", elements[__i__]);

  assert_taps_equal(direct, shielded);
}
GST_END_TEST

/* Subtitles ==================================================================================== */

static GstPadProbeReturn draw_overlays(GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);

  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST(playbins_subtitles_pass_by_the_filter)
{
  if (!can_build("textoverlay"))
    return;
  static const char *const filters[] = {"cannyedge", "cannyedge output=overlay", "nonlinearfilter",
                                        "padborder left=8"};
  g_autofree char *film = temporary_file(), *subtitles = temporary_file();
  g_autoptr(Tap) writer =
      tap_new("videotestsrc num-buffers=30 pattern=black ! video/x-raw,format=I420 ! matroskamux ! "
              "filesink location=\"%s\"",
              film);

  tap_play(writer);
  fail_unless(g_file_set_contents(
      subtitles,
      "1\n00:00:00,000 --> 00:00:09,000\nA file that is shorter than 128 bytes\n"
      "is not taken for subtitles, so here is a second line,\nand a third.\n\n",
      -1, NULL));

  g_autoptr(Tap) player = tap_new("playbin uri=file://%s suburi=file://%s video-filter=\"%s\"",
                                  film, subtitles, filters[__i__]);
  g_autoptr(GstElement) sink = gst_object_ref_sink(gst_element_factory_make("fakesink", NULL));
  g_autoptr(GstSample) sample = NULL;

  gst_pad_add_probe(sink->sinkpads->data,
                    GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, draw_overlays,
                    NULL, NULL);
  g_object_set(sink, "sync", TRUE, NULL);
  g_object_set(player->pipeline, "video-sink", sink, NULL);
  gst_element_set_state(player->pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(player->pipeline), 60 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless(end && GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS);
  g_object_get(sink, "last-sample", &sample, NULL);

  GstVideoInfo info;
  fail_unless(gst_video_info_from_caps(&info, gst_sample_get_caps(sample)));
  const EkImage shown = frame_view(&info, gst_sample_get_buffer(sample));
  fail_unless(gst_buffer_get_video_overlay_composition_meta(gst_sample_get_buffer(sample)) != NULL);
  fail_unless_equals_int(count_samples(&shown, 0, ref_get(&shown, 0, 0, 0)),
                         info.width * info.height);
  g_unlink(film);
  g_unlink(subtitles);
}
GST_END_TEST

GST_START_TEST(an_encoder_takes_the_size_that_an_aspect_ratio_gives)
{
  if (!can_build("x264enc"))
    return;
  g_autoptr(Tap) tap = tap_new(
      SOURCE("I420", "width=720,height=1280") " ! padborder aspect-ratio=4/3 ! " TAP
                                              " ! x264enc speed-preset=ultrafast ! fakesink");

  tap_play(tap);
  fail_unless_equals_int(tap_info(tap, 0).width, 1708);
}
GST_END_TEST

static Suite *producers_suite(void)
{
  Suite *suite = suite_create("producers");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_set_timeout(tests, 0);
  tcase_add_loop_test(tests, what_is_offered_changes_no_pixel, 0, G_N_ELEMENTS(producers));
  tcase_add_loop_test(tests, nor_does_no_copy_behind_those_that_follow_strides, 0,
                      G_N_ELEMENTS(stride_followers));
  tcase_add_test(tests, a_phones_jpeg_is_read_within_its_buffer);
  tcase_add_loop_test(tests, a_proxy_changes_no_pixel_either, 0, G_N_ELEMENTS(elements));
  tcase_add_loop_test(tests, playbins_subtitles_pass_by_the_filter, 0, 4);
  tcase_add_test(tests, an_encoder_takes_the_size_that_an_aspect_ratio_gives);
  return suite;
}

GST_CHECK_MAIN(producers)
