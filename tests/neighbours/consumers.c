/* The elements before stock consumers: an encoder, a display beside a recording, and another
 * process. */
#include <glib/gstdio.h>

#include "file-allocator.h"
#include "tap.h"

#define SOURCE "videotestsrc num-buffers=45 pattern=smpte75 ! video/x-raw,width=64,height=48"

static const char *const to_encode[] = {
    "format=I420 ! cannyedge ! videoconvert",
    "format=I420 ! cannyedge",
    "format=NV12 ! cannyedge ! queue ! videoconvert",
    "format=YUY2 ! cannyedge ! videoconvert",
    "format=RGB ! cannyedge ! videoconvert",
    "format=I420 ! cannyedge output=magnitude ! videoconvert",
    "format=I420 ! cannyedge output=candidates ! videoconvert",
};

GST_START_TEST(edges_are_encoded_as_420)
{
  if (!can_build("x264enc"))
    return;
  g_autoptr(Tap) tap = tap_new(SOURCE ",%s ! " TAP " ! x264enc ! fakesink", to_encode[__i__]);

  tap_play(tap);
  const GstVideoFormatInfo *format = tap_info(tap, 0).finfo;
  fail_unless(format->w_sub[1] == 1 && format->h_sub[1] == 1, "it gets %s", format->name);
}
GST_END_TEST

GST_START_TEST(for_others_they_stay_grey)
{
  static const char *const consumers[] = {"videoconvert", "padborder left=2", "totensor",
                                          "videoconvert ! pngenc",
                                          "videoconvert ! video/x-raw,format=GRAY16_LE"};
  g_autoptr(Tap) tap = tap_new(SOURCE ",format=%s ! cannyedge ! " TAP " ! %s ! fakesink",
                               __i__ % 2 ? "RGB" : "I420", consumers[__i__ / 2]);

  tap_play(tap);
  fail_unless_equals_string(tap_info(tap, 0).finfo->name, "GRAY8");
}
GST_END_TEST

/* The display takes five frames' time for each. */
GST_START_TEST(a_late_display_costs_a_recording_no_frame)
{
  static const char *const filters[] = {"cannyedge", "nonlinearfilter", "padborder left=2",
                                        "totensor",  "padstack",        "cropstack regions=tiles"};
  g_autoptr(Tap) tap =
      tap_new(SOURCE ",framerate=1000/1 ! %s ! tee name=t ! queue ! " TAP " ! fakesink async=false "
                     "t. ! identity sleep-time=5000 ! fakesink sync=true qos=true",
              filters[__i__]);

  tap_play(tap);
  fail_unless_equals_int(tap->samples->len, 45);
}
GST_END_TEST

/* Another process ============================================================================== */

static const struct {
  const char *elements, *meta, *field;
} to_share[] = {
    {"padstack", "GstPadStackMeta", "slots"},
    {"padstack attach-frames=true", "GstPadStackMeta", "slots"},
    {"cropstack regions=tiles width=16 height=16", "GstPadStackMeta", "batch-count"},
    {"padstack attach-frames=true ! totensor", "GstPadStackMeta", "slots"},
    {"padborder left=4", "GstPadBorderMeta", "source-width"},
    {"padborder left=4 no-copy=true", "GstPadBorderMeta", "source-width"},
    {"cannyedge output=overlay edge-points=true high-threshold=50", "GstCannyEdgeMeta", "points"},
    {"nonlinearfilter radius=0", NULL, NULL},
};

GST_START_TEST(results_cross_a_socket_with_their_metas)
{
  if (!can_build("unixfdsink"))
    return;
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autoptr(Tap) expected =
      tap_new(SOURCE ",format=RGB ! %s ! " TAP " ! fakesink", to_share[__i__].elements);
  g_autoptr(Tap) sender = tap_new("videotestsrc is-live=true pattern=smpte75 ! "
                                  "video/x-raw,width=64,height=48,format=RGB ! %s ! "
                                  "unixfdsink name=sink socket-path=%s/socket",
                                  to_share[__i__].elements, folder);
  g_autoptr(Tap) receiver =
      tap_new("unixfdsrc socket-path=%s/socket num-buffers=1 ! " TAP " ! fakesink", folder);
  g_autofree char *socket = g_build_filename(folder, "socket", NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(sender->pipeline), "sink");

  pad_propose_files(sink->sinkpads->data);
  tap_play(expected);
  gst_element_set_state(sender->pipeline, GST_STATE_PLAYING);
  tap_play(receiver);
  gst_element_set_state(sender->pipeline, GST_STATE_NULL);
  g_remove(socket);
  g_rmdir(folder);

  GstBuffer *received = tap_frame(receiver, 0);
  g_autoptr(GBytes) bytes = bytes_of(received), expected_bytes = bytes_of(tap_frame(expected, 0));
  fail_unless(g_bytes_equal(bytes, expected_bytes));
  if (!to_share[__i__].meta)
    return;

  GstCustomMeta *meta = gst_buffer_get_custom_meta(received, to_share[__i__].meta);
  fail_unless(meta &&
              gst_structure_has_field(gst_custom_meta_get_structure(meta), to_share[__i__].field));
  g_autofree char *text = gst_structure_to_string(gst_custom_meta_get_structure(meta));
  fail_if(strstr(text, "sample"));
}
GST_END_TEST

/* A first scan makes every element's class, so this runs again in a process that finds the
 * registry made. */
GST_START_TEST(loading_the_plugin_registers_its_metas)
{
  if (g_getenv("EDGEKIT_RECEIVER")) {
    gst_object_unref(gst_plugin_load_by_name("edgekit"));
    fail_unless(gst_meta_get_info("GstPadBorderMeta") && gst_meta_get_info("GstPadStackMeta") &&
                gst_meta_get_info("GstCannyEdgeMeta"));
    return;
  }
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  const char *command[] = {"env", "EDGEKIT_RECEIVER=1", "GST_CHECKS=loading_the_plugin*", program,
                           NULL};
  int status = -1;

  g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
               NULL, NULL, NULL, &status, NULL);
  fail_unless_equals_int(status, 0);
}
GST_END_TEST

static Suite *consumers_suite(void)
{
  Suite *suite = suite_create("consumers");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_set_timeout(tests, 0);
  tcase_add_loop_test(tests, edges_are_encoded_as_420, 0, G_N_ELEMENTS(to_encode));
  tcase_add_loop_test(tests, for_others_they_stay_grey, 0, 10);
  tcase_add_loop_test(tests, a_late_display_costs_a_recording_no_frame, 0, 6);
  tcase_add_loop_test(tests, results_cross_a_socket_with_their_metas, 0, G_N_ELEMENTS(to_share));
  tcase_add_test(tests, loading_the_plugin_registers_its_metas);
  return suite;
}

GST_CHECK_MAIN(consumers)
