/* The real v4l2src, which has few buffers, before an encoder that holds some. */
#include "mock-camera.h"
#include "tap.h"

enum {
  N_FRAMES = 60
};

#define YOLO "width=64 height=64 scale=fit scale-like=opencv fill=114"
#define SMALL_CAMERA MOCK_CAMERA " num-buffers=60 ! video/x-raw,width=160"

/* The first holds a dozen frames, the second more than a camera can have, and the third does not
 * say that it holds any. */
static const char *const holders[] = {"x264enc speed-preset=veryfast threads=1", "x264enc",
                                      "queue min-threshold-buffers=12"};

static GstBuffer *camera_frame(const GstVideoInfo *info, guint sequence)
{
  guint8 *bytes = g_malloc(info->size);

  for (guint i = 0; i < info->size; i++)
    bytes[i] = mock_camera_byte(sequence, info->width, i);
  return gst_buffer_new_wrapped(bytes, info->size);
}

/* Frames `first` to `end` are what `element` makes of the camera's, with nothing beside it. */
static void expect_frames(const Tap *tap, guint first, guint end, const char *element, int width,
                          int height)
{
  const GstVideoInfo info = video_info("I420", width, height, NULL);

  for (guint i = first; i < end; i++) {
    g_autoptr(GstBuffer) input = camera_frame(&info, i);
    GstVideoInfo out_info = tap_info(tap, i);
    GstHarness *rig = rig_new("%s", element);
    g_autofree char *caps =
        g_strdup_printf("video/x-raw,format=%s", GST_VIDEO_INFO_NAME(&out_info));

    gst_harness_set_sink_caps_str(rig, caps);
    rig_set_input(rig, &info);
    g_autoptr(GstBuffer) expected = rig_process(rig, input);
    assert_frames_equal(&out_info, tap_frame(tap, i), expected);
    gst_harness_teardown(rig);
  }
}

static const char *const filters[] = {
    "cannyedge output=overlay",
    "cannyedge output=mask",
    "cannyedge",
    "nonlinearfilter radius=0",
    "nonlinearfilter components=alpha",
    "padborder",
    "padborder left=8 no-copy=true",
};

GST_START_TEST(every_frame_reaches_what_holds_frames)
{
  const char *filter = filters[__i__ / G_N_ELEMENTS(holders)];
  g_autoptr(Tap) tap = tap_new(SMALL_CAMERA " ! %s ! " TAP " ! %s ! fakesink", filter,
                               holders[__i__ % G_N_ELEMENTS(holders)]);

  tap_play(tap);
  fail_unless_equals_int(tap->samples->len, N_FRAMES);
  expect_frames(tap, 0, N_FRAMES, filter, 160, 120);
}
GST_END_TEST

/* Before, the setting, and after. */
static const char *const changes[][3] = {
    {"padborder left=8", "left=0", "padborder"},
    {"nonlinearfilter", "radius=0", "nonlinearfilter radius=0"},
    {"cannyedge", "output=overlay", "cannyedge output=overlay"},
};

enum {
  CHANGE_AT = 20
};

static int frames_seen;

static GstPadProbeReturn change(GstPad *pad, GstPadProbeInfo *probe, gpointer setting)
{
  if (frames_seen++ == CHANGE_AT)
    set_properties(GST_PAD_PARENT(pad), "%s", (const char *)setting);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(so_it_does_after_a_change_that_sends_buffers_on)
{
  const char *const *row = changes[__i__ / G_N_ELEMENTS(holders)];
  g_autoptr(Tap) tap = tap_new(SMALL_CAMERA " ! %s name=subject ! " TAP " ! %s ! fakesink", row[0],
                               holders[__i__ % G_N_ELEMENTS(holders)]);
  g_autoptr(GstElement) subject = gst_bin_get_by_name(GST_BIN(tap->pipeline), "subject");

  frames_seen = 0;
  gst_pad_add_probe(subject->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, change, (gpointer)row[1],
                    NULL);
  tap_play(tap);
  fail_unless_equals_int(tap->samples->len, N_FRAMES);
  expect_frames(tap, 0, CHANGE_AT, row[0], 160, 120);
  expect_frames(tap, CHANGE_AT, N_FRAMES, row[2], 160, 120);
}
GST_END_TEST

GST_START_TEST(a_batch_of_one_camera_reaches_it_too)
{
  g_autoptr(Tap) tap =
      tap_new(SMALL_CAMERA " ! padstack missing=repeat ! " TAP " ! %s ! fakesink", holders[__i__]);

  tap_play(tap);
  fail_unless_equals_int(tap->samples->len, N_FRAMES);
  expect_frames(tap, 0, N_FRAMES, "identity", 160, 120);
}
GST_END_TEST

/* A filter passes the attached frames on, and tells upstream that it holds none. */
GST_START_TEST(attached_frames_never_starve_the_camera)
{
  static const char *const filters_between[] = {"identity", "totensor",
                                                "nonlinearfilter ! totensor",
                                                "videoconvert ! video/x-raw,format=BGR"};
  g_autoptr(Tap) tap = tap_new(
      SMALL_CAMERA " ! padstack format=RGB attach-frames=true ! %s ! queue "
                   "min-threshold-buffers=20 max-size-bytes=0 max-size-time=0 ! " TAP " ! fakesink",
      filters_between[__i__]);

  tap_play(tap);
  fail_unless_equals_int(tap->samples->len, N_FRAMES);
}
GST_END_TEST

GST_START_TEST(the_camera_picks_a_size_that_fits)
{
  static const char *const ways[] = {
      "padborder width=640 height=640",
      "videoconvert ! queue ! padborder width=640 height=640",
      "padborder ! video/x-raw,width=640,height=640",
  };
  g_autoptr(Tap) tap = tap_new(MOCK_CAMERA " num-buffers=2 ! %s ! " TAP " ! fakesink", ways[__i__]);

  tap_play(tap);
  expect_frames(tap, 0, 2, ways[0], 640, 480);
}
GST_END_TEST

GST_START_TEST(the_readmes_pipeline_finds_the_squares)
{
  g_autoptr(Tap) tap =
      tap_new(MOCK_CAMERA " num-buffers=3 ! nonlinearfilter ! cannyedge threshold-mode=auto ! " TAP
                          " ! videoconvert ! fakesink");

  tap_play(tap);
  const GstVideoInfo info = tap_info(tap, 2);
  const EkImage edges = frame_view(&info, tap_frame(tap, 2));
  /* A square of 16x16 has two sides of its own, less their corners. */
  const int per_square = count_samples(&edges, 0, 255) / (info.width * info.height / 256);
  fail_unless(per_square >= 26 && per_square <= 32, "%d edge pixels for each square", per_square);
  expect_frames(tap, 0, 3, "nonlinearfilter ! cannyedge threshold-mode=auto", info.width,
                info.height);
}
GST_END_TEST

GST_START_TEST(the_camera_feeds_totensor_alone)
{
  g_autoptr(Tap) one =
      tap_new(MOCK_CAMERA " num-buffers=3 ! totensor " YOLO " ! " TAP " ! fakesink");
  g_autoptr(Tap) two = NULL;

  tap_play(one);
  two = tap_new(MOCK_CAMERA " num-buffers=3 ! padborder " YOLO " format=RGB ! totensor ! " TAP
                            " ! fakesink");
  tap_play(two);
  fail_unless(one->samples->len == 3 && two->samples->len == 3);
  for (guint i = 0; i < 3; i++)
    assert_results_equal(gst_sample_get_caps(two->samples->pdata[i]),
                         gst_sample_get_buffer(one->samples->pdata[i]),
                         gst_sample_get_buffer(two->samples->pdata[i]));
}
GST_END_TEST

static Suite *camera_suite(void)
{
  Suite *suite = suite_create("camera");
  TCase *tests = tcase_create("general");
  const int n_holders = G_N_ELEMENTS(holders);

  suite_add_tcase(suite, tests);
  tcase_set_timeout(tests, 0);
  if (!can_build("v4l2src ! x264enc"))
    return suite;
  tcase_add_loop_test(tests, every_frame_reaches_what_holds_frames, 0,
                      G_N_ELEMENTS(filters) * n_holders);
  tcase_add_loop_test(tests, so_it_does_after_a_change_that_sends_buffers_on, 0,
                      G_N_ELEMENTS(changes) * n_holders);
  tcase_add_loop_test(tests, a_batch_of_one_camera_reaches_it_too, 0, n_holders);
  tcase_add_loop_test(tests, attached_frames_never_starve_the_camera, 0, 4);
  tcase_add_loop_test(tests, the_camera_picks_a_size_that_fits, 0, 3);
  tcase_add_test(tests, the_camera_feeds_totensor_alone);
  tcase_add_test(tests, the_readmes_pipeline_finds_the_squares);
  return suite;
}

GST_CHECK_MAIN(camera)
