/* Regions of interest that reach over the frame's edge, through every element. */
#include "rig.h"

static const struct {
  const char *element;
  EkRect from, to;
} moves[] = {
    {"padborder right=2", {-4, 10, 50, 50}, {0, 10, 46, 50}},
    {"padborder left=10", {-14, -3, 50, 50}, {0, 0, 46, 47}},
    {"padborder width=50 height=50 scale=fit", {-4, 80, 50, 50}, {0, 40, 23, 10}},
    {"padstack", {-4, 10, 50, 50}, {0, 10, 46, 50}},
    {"padstack", {10, -4, 50, 50}, {10, 0, 50, 46}},
    {"cropstack width=46 height=50 slots=1", {-4, 10, 50, 50}, {0, 0, 46, 50}},
    {"nonlinearfilter", {-4, 10, 50, 50}, {-4, 10, 50, 50}},
    {"cannyedge", {-4, 10, 50, 50}, {-4, 10, 50, 50}},
    {"totensor", {-4, 10, 50, 50}, {-4, 10, 50, 50}},
};

GST_START_TEST(a_region_over_the_edge_keeps_its_id_and_parameters)
{
  const GstVideoInfo info = video_info("RGB", 100, 100, NULL);
  const EkRect from = moves[__i__].from, to = moves[__i__].to;
  g_autoptr(GstBuffer) frame = frame_new(&info, 0);
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
      frame, "face", from.x, from.y, from.width, from.height);

  region->id = 7;
  gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("who"));
  g_autoptr(GstBuffer) result = rig_run_once(moves[__i__].element, &info, frame, NULL);
  region = gst_buffer_get_video_region_of_interest_meta_id(result, 7);
  fail_unless(region && gst_video_region_of_interest_meta_get_param(region, "who"));
  fail_unless((int)region->x == to.x && (int)region->y == to.y && (int)region->w == to.width &&
                  (int)region->h == to.height,
              "%ux%u at (%d, %d)", region->w, region->h, (int)region->x, (int)region->y);
}
GST_END_TEST

static const char *const turns[] = {"90r", "180", "horiz", "vert"};

GST_START_TEST(edge_points_do_not_outlive_a_turn)
{
  const GstVideoInfo info = video_info("I420", 16, 16, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  g_autofree char *flip = g_strconcat("videoflip video-direction=", turns[__i__], NULL);
  g_autoptr(GstBuffer) edges =
      rig_run_once("cannyedge edge-points=true output=mask", &info, frame, NULL);
  g_autoptr(GstBuffer) turned = rig_run_once(flip, &info, edges, NULL);

  fail_unless(gst_buffer_get_custom_meta(edges, "GstCannyEdgeMeta"));
  fail_if(gst_buffer_get_custom_meta(turned, "GstCannyEdgeMeta"));
}
GST_END_TEST

static Suite *regions_suite(void)
{
  Suite *suite = suite_create("regions");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_region_over_the_edge_keeps_its_id_and_parameters, 0,
                      G_N_ELEMENTS(moves));
  tcase_add_loop_test(tests, edge_points_do_not_outlive_a_turn, 0, G_N_ELEMENTS(turns));
  return suite;
}

GST_CHECK_MAIN(regions)
