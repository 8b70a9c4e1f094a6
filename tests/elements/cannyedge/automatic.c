/* threshold-mode=auto, on photos. */
#include "rig.h"

static const char *const photos[] = {"astronaut.png", "brick.png",  "camera.png",
                                     "chelsea.png",   "coffee.png", "rocket.jpg"};

static const char *const settings[] = {"", "blur=5", "norm=l2", "aperture=5", "aperture=7 norm=l2"};

static GstBuffer *load_photo(const char *name, GstVideoInfo *info)
{
  g_autofree char *launch = g_strdup_printf(
      "filesrc location=\"%s/%s\" ! %s ! videoconvert ! capsfilter caps=video/x-raw,format=GRAY8",
      g_getenv("EDGEKIT_PHOTOS"), name, g_str_has_suffix(name, "png") ? "pngdec" : "jpegdec");
  GstHarness *rig = gst_harness_new_parse(launch);

  gst_harness_play(rig);
  GstBuffer *photo = gst_harness_pull(rig);
  *info = rig_output_info(rig);
  gst_harness_teardown(rig);
  return photo;
}

static int count_edges(const char *setting, const GstVideoInfo *info, GstBuffer *input)
{
  g_autofree char *element = g_strconcat("cannyedge threshold-mode=auto ", setting, NULL);
  g_autoptr(GstBuffer) output = rig_run_once(element, info, input, NULL);
  const EkImage edges = frame_view(info, output);
  return count_samples(&edges, 0, 255);
}

GST_START_TEST(a_quarter_of_the_contrast_keeps_the_edge_count)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo(photos[__i__], &info);
  g_autoptr(GstBuffer) faint = frame_new(&info, 0);
  const EkImage from = frame_view(&info, photo), to = frame_view(&info, faint);

  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      ref_set(&to, 0, x, y, 96 + (ref_get(&from, 0, x, y) + 2) / 4);

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    const int original = count_edges(settings[i], &info, photo);
    const int reduced = count_edges(settings[i], &info, faint);

    fail_unless(original > info.width * info.height / 100 &&
                    4 * ABS(reduced - original) <= original,
                "%s %s: %d edge pixels became %d", photos[__i__], settings[i], original, reduced);
  }
}
GST_END_TEST

GST_START_TEST(noise_of_one_level_has_no_edges)
{
  const GstVideoInfo info = video_info("GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  const EkImage view = frame_view(&info, input);

  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      ref_set(&view, 0, x, y, 127 + ref_get(&view, 0, x, y) % 3);
  fail_unless_equals_int(count_edges(settings[__i__], &info, input), 0);
}
GST_END_TEST

GST_START_TEST(the_posted_thresholds_give_the_same_edges_by_hand)
{
  GstVideoInfo info;
  g_autoptr(GstBuffer) photo = load_photo("camera.png", &info);
  GstHarness *rig = rig_new("cannyedge threshold-mode=auto post-messages=true %s", settings[__i__]);
  double low = 0, high = 0;

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) automatic = rig_process(rig, photo);
  g_autoptr(GstMessage) message = rig_pop(rig, GST_MESSAGE_ELEMENT);
  fail_unless(gst_structure_get(gst_message_get_structure(message), "low-threshold", G_TYPE_DOUBLE,
                                &low, "high-threshold", G_TYPE_DOUBLE, &high, NULL));

  g_object_set(rig->element, "threshold-mode", 0, "low-threshold", low, "high-threshold", high,
               NULL);
  g_autoptr(GstBuffer) manual = rig_process(rig, photo);
  assert_frames_equal(&info, manual, automatic);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *cannyedge_automatic_suite(void)
{
  Suite *suite = suite_create("cannyedge-automatic");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_quarter_of_the_contrast_keeps_the_edge_count, 0,
                      G_N_ELEMENTS(photos));
  tcase_add_loop_test(tests, noise_of_one_level_has_no_edges, 0, G_N_ELEMENTS(settings));
  tcase_add_loop_test(tests, the_posted_thresholds_give_the_same_edges_by_hand, 0,
                      G_N_ELEMENTS(settings));
  return suite;
}

GST_CHECK_MAIN(cannyedge_automatic)
