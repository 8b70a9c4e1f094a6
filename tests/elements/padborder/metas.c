/* What follows the picture: metas downstream, and the pointer upstream. */
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "checks.h"

#define LETTERBOX "scale=fit width=640 height=640"

static GstBuffer *new_input(void)
{
  const GstVideoInfo info = video_info("GRAY8", 320, 180, NULL);

  return frame_new(&info, 0);
}

static GstBuffer *pad(const char *settings, GstBuffer *input)
{
  const GstVideoInfo info = video_info("GRAY8", 320, 180, NULL);
  GstHarness *rig = rig_new("padborder %s", settings);

  rig_set_input(rig, &info);
  GstBuffer *output = rig_process_owned(rig, input);
  gst_harness_teardown(rig);
  return output;
}

static const struct {
  const char *settings;
  EkRect from, to;
} moves[] = {
    {LETTERBOX, {10, 10, 20, 20}, {20, 160, 40, 40}},
    {LETTERBOX, {300, 170, 20, 10}, {600, 480, 40, 20}},
    {"scale=stretch width=640 height=90 format=RGB", {10, 10, 20, 20}, {20, 5, 40, 10}},
    {"scale=cover width=360 height=360", {100, 10, 20, 20}, {60, 20, 40, 40}},
    {"left=3 top=5", {300, 170, 20, 10}, {303, 175, 20, 10}},
    {"borders=<3,5,7,9>", {0, 0, 320, 180}, {3, 5, 320, 180}},
};

static void assert_moved(int index, EkRect actual)
{
  const EkRect to = moves[index].to;

  assert_rect(actual, to.x, to.y, to.width, to.height);
}

GST_START_TEST(regions_move_with_their_parameters)
{
  const EkRect from = moves[__i__].from;
  GstBuffer *input = new_input();
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
      input, "face", from.x, from.y, from.width, from.height);

  region->id = 7;
  region->parent_id = 3;
  gst_video_region_of_interest_meta_add_param(region, gst_structure_new_from_string("who,age=42"));
  g_autoptr(GstBuffer) output = pad(moves[__i__].settings, input);
  int age = 0;

  fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
                         1);
  region = gst_buffer_get_video_region_of_interest_meta_id(output, 7);
  assert_moved(__i__, (EkRect){region->x, region->y, region->w, region->h});
  fail_unless_equals_string(g_quark_to_string(region->roi_type), "face");
  fail_unless_equals_int(region->parent_id, 3);
  gst_structure_get_int(gst_video_region_of_interest_meta_get_param(region, "who"), "age", &age);
  fail_unless_equals_int(age, 42);
}
GST_END_TEST

GST_START_TEST(regions_stay_inside_the_frame)
{
  GstBuffer *input = new_input();

  gst_buffer_add_video_region_of_interest_meta(input, "all", 0, 0, G_MAXUINT, G_MAXUINT)->id = 1;
  gst_buffer_add_video_region_of_interest_meta(input, "point", 5, 5, 0, 0)->id = 2;
  gst_buffer_add_video_region_of_interest_meta(input, "outside", G_MAXUINT, 0, 1, 1)->id = 3;
  g_autoptr(GstBuffer) output = pad(LETTERBOX, input);
  const GstVideoRegionOfInterestMeta *all =
      gst_buffer_get_video_region_of_interest_meta_id(output, 1);

  assert_rect((EkRect){all->x, all->y, all->w, all->h}, 0, 140, 640, 500);
  fail_unless_equals_int(gst_buffer_get_video_region_of_interest_meta_id(output, 2)->y, 150);
  fail_if(gst_buffer_get_video_region_of_interest_meta_id(output, 3));
}
GST_END_TEST

static EkRect render_rectangle(GstVideoOverlayRectangle *rectangle)
{
  int x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
  return (EkRect){x, y, width, height};
}

GST_START_TEST(overlays_move)
{
  const EkRect from = moves[__i__].from;
  const GstVideoInfo glyph_info = video_info("BGRA", 2, 2, NULL);
  g_autoptr(GstBuffer) glyph = frame_new(&glyph_info, 255);
  GstBuffer *input = new_input();

  gst_buffer_add_video_meta(glyph, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 2, 2);
  g_autoptr(GstVideoOverlayRectangle) rectangle = gst_video_overlay_rectangle_new_raw(
      glyph, from.x, from.y, from.width, from.height, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
  gst_video_overlay_rectangle_set_global_alpha(rectangle, 0.5F);
  g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);
  gst_buffer_add_video_overlay_composition_meta(input, overlay);

  g_autoptr(GstBuffer) output = pad(moves[__i__].settings, input);
  GstVideoOverlayRectangle *moved = gst_video_overlay_composition_get_rectangle(
      gst_buffer_get_video_overlay_composition_meta(output)->overlay, 0);

  fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE),
                         1);
  assert_moved(__i__, render_rectangle(moved));
  fail_unless_equals_float(gst_video_overlay_rectangle_get_global_alpha(moved), 0.5);
  assert_rect(render_rectangle(rectangle), from.x, from.y, from.width, from.height);
}
GST_END_TEST

#ifdef HAVE_ANALYTICS
GST_START_TEST(detections_move_with_their_relations)
{
  const EkRect from = moves[__i__].from;
  GstBuffer *input = new_input();
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(input);
  GstAnalyticsODMtd object;
  GstAnalyticsClsMtd label;

  gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("cat"), from.x, from.y,
                                         from.width, from.height, 0.75F, &object);
  gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("tabby"), &label);
  gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id,
                                           label.id);

  g_autoptr(GstBuffer) output = pad(moves[__i__].settings, input);
  EkRect box;
  float confidence;

  meta = gst_buffer_get_analytics_relation_meta(output);
  fail_unless(meta && gst_analytics_relation_meta_get_od_mtd(meta, object.id, &object));
  gst_analytics_od_mtd_get_location(&object, &box.x, &box.y, &box.width, &box.height, &confidence);
  assert_moved(__i__, box);
  fail_unless_equals_float(confidence, 0.75);
  fail_unless_equals_int(gst_analytics_relation_meta_get_relation(meta, object.id, label.id),
                         GST_ANALYTICS_REL_TYPE_RELATE_TO);
}
GST_END_TEST
#endif

GST_START_TEST(other_metas_and_times_pass)
{
  g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-ntp");
  GstBuffer *input = new_input();

  GST_BUFFER_PTS(input) = 5 * GST_SECOND;
  gst_buffer_add_reference_timestamp_meta(input, clock, 123, GST_CLOCK_TIME_NONE);
  gst_buffer_add_video_crop_meta(input);
  g_autoptr(GstBuffer) output = pad("left=2", input);

  fail_unless_equals_uint64(GST_BUFFER_PTS(output), 5 * GST_SECOND);
  fail_unless_equals_uint64(gst_buffer_get_reference_timestamp_meta(output, clock)->timestamp, 123);
  fail_if(gst_buffer_get_video_crop_meta(output));
}
GST_END_TEST

GST_START_TEST(upstream_is_never_asked_for_crop_metas)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  GstHarness *rig = rig_new("padborder left=%d", __i__);
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, FALSE);

  gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_CROP_META_API_TYPE, NULL);
  rig_set_input(rig, &info);
  fail_unless(gst_pad_peer_query(rig->srcpad, query));
  fail_unless(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
  fail_if(gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, NULL));
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *tail;
  EkRect picture;
} chains[] = {
    {"videoconvert ! video/x-raw,format=BGRx", {12, 8, 40, 16}},
    {"videoscale ! video/x-raw,width=32,height=16", {6, 4, 20, 8}},
    {"padborder left=3 top=1", {15, 9, 40, 16}},
    {"padborder scale=fit width=128 height=128", {24, 48, 80, 32}},
    {"padborder", {12, 8, 40, 16}},
    {"padborder format=RGB ! nonlinearfilter ! tee ! gamma gamma=2", {12, 8, 40, 16}},
};

GST_START_TEST(meta_follows_later_elements)
{
  g_autofree char *description =
      g_strdup_printf("videotestsrc num-buffers=2 ! video/x-raw,format=I420,width=40,height=16 "
                      "! padborder width=64 height=32 ! %s ! fakesink name=sink",
                      chains[__i__].tail);
  g_autoptr(GstSample) sample = play_to_sample(description);
  GstBuffer *output = gst_sample_get_buffer(sample);
  const EkRect expected = chains[__i__].picture;

  assert_rect(meta_picture(output), expected.x, expected.y, expected.width, expected.height);
  assert_meta_source(output, 40, 16);
  fail_unless_equals_int(gst_buffer_get_n_meta(output, gst_meta_get_info("GstPadBorderMeta")->api),
                         1);
}
GST_END_TEST

/* The manual's code takes a meta that is missing, or of another frame size, as a sign of
 * this. */
GST_START_TEST(a_meta_that_is_wrong_shows_it)
{
  static const struct {
    const char *tail;
    int x; /* if the element can move the meta; none can describe a flip */
  } tails[] = {{"videoflip video-direction=horiz", -1},
               {"videoflip video-direction=90r", -1},
               {"videocrop left=8", -4},
               {"videocrop left=8 ! videoconvert", -4}};
  g_autofree char *description =
      g_strdup_printf("videotestsrc num-buffers=2 ! video/x-raw,width=40,height=16 ! "
                      "padborder left=4 width=64 height=64 scale=fit ! %s ! fakesink name=sink",
                      tails[__i__].tail);
  g_autoptr(GstSample) sample = play_to_sample(description);
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta(gst_sample_get_buffer(sample), "GstPadBorderMeta");
  int claimed = 0, width = 0;

  fail_unless(gst_structure_get_int(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "width",
                                    &width));
  fail_unless(!meta ||
              gst_structure_get_int(gst_custom_meta_get_structure(meta), "frame-width", &claimed));
  if (claimed == width)
    fail_unless_equals_int(meta_picture(gst_sample_get_buffer(sample)).x, tails[__i__].x);
}
GST_END_TEST

static GstEvent *last_upstream_event(GstHarness *rig)
{
  GstEvent *last = NULL;

  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig));)
    gst_event_take(&last, event);
  return last;
}

GST_START_TEST(pointer_travels_in_the_pictures_coordinates)
{
  static const struct {
    const char *settings;
    double x, y;
  } clicks[] = {{"left=4", 6, 10},
                {LETTERBOX, 5, -65},
                {"", 10, 10},
                {"scale=stretch width=640 height=90", 5, 20},
                {"scale=cover width=360 height=360", 75, 5}};
  const GstVideoInfo info = video_info("GRAY8", 320, 180, NULL);
  GstHarness *rig = rig_new("padborder %s", clicks[__i__].settings);
  double x = 0, y = 0;

  rig_set_input(rig, &info);
  gst_harness_push_upstream_event(
      rig, gst_navigation_event_new_mouse_button_press(1, 10, 10, GST_NAVIGATION_MODIFIER_NONE));
  g_autoptr(GstEvent) click = last_upstream_event(rig);
  fail_unless(gst_navigation_event_get_coordinates(click, &x, &y));
  fail_unless_equals_float(x, clicks[__i__].x);
  fail_unless_equals_float(y, clicks[__i__].y);

  gst_harness_push_upstream_event(
      rig, gst_navigation_event_new_key_press("a", GST_NAVIGATION_MODIFIER_NONE));
  g_autoptr(GstEvent) key = last_upstream_event(rig);
  fail_unless_equals_int(gst_navigation_event_get_type(key), GST_NAVIGATION_EVENT_KEY_PRESS);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *metas_suite(void)
{
  Suite *suite = suite_create("padborder-metas");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, regions_move_with_their_parameters, 0, G_N_ELEMENTS(moves));
  tcase_add_test(tests, regions_stay_inside_the_frame);
  tcase_add_loop_test(tests, overlays_move, 0, G_N_ELEMENTS(moves));
#ifdef HAVE_ANALYTICS
  tcase_add_loop_test(tests, detections_move_with_their_relations, 0, G_N_ELEMENTS(moves));
#endif
  tcase_add_test(tests, other_metas_and_times_pass);
  tcase_add_loop_test(tests, upstream_is_never_asked_for_crop_metas, 0, 2);
  tcase_add_loop_test(tests, meta_follows_later_elements, 0, G_N_ELEMENTS(chains));
  tcase_add_loop_test(tests, a_meta_that_is_wrong_shows_it, 0, 4);
  tcase_add_loop_test(tests, pointer_travels_in_the_pictures_coordinates, 0, 5);
  return suite;
}

GST_CHECK_MAIN(metas)
