/* Where the entries of a GstAnalyticsRelationMeta end up. Frames are 200x100. */
#include <gst/analytics/analytics.h>

#include "trip.h"

#define RELATE_TO GST_ANALYTICS_REL_TYPE_RELATE_TO
#define CONTAIN GST_ANALYTICS_REL_TYPE_CONTAIN
#define IS_PART_OF GST_ANALYTICS_REL_TYPE_IS_PART_OF

static GstAnalyticsRelationMeta *meta_of(GstBuffer *buffer)
{
  return gst_buffer_add_analytics_relation_meta(buffer);
}

static guint add_detection(GstBuffer *buffer, const char *label, EkRect box, float confidence)
{
  GstAnalyticsMtd added;

  gst_analytics_relation_meta_add_od_mtd(meta_of(buffer), g_quark_from_string(label), box.x, box.y,
                                         box.width, box.height, confidence, &added);
  return added.id;
}

static void relate(GstBuffer *buffer, GstAnalyticsRelTypes type, guint from, guint to)
{
  gst_analytics_relation_meta_set_relation(meta_of(buffer), type, from, to);
}

/* Of the entry `about`, unless that is negative. */
static void add_class(GstBuffer *buffer, const char *name, int about)
{
  GstAnalyticsMtd added;

  gst_analytics_relation_meta_add_one_cls_mtd(meta_of(buffer), 1, g_quark_from_string(name),
                                              &added);
  if (about >= 0)
    relate(buffer, RELATE_TO, about, added.id);
}

/* All entries and relations as text: "0 cat 1,2,3,4 0.5; 1 tabby; 0 to 1; ". */
static void expect_entries(GstBuffer *buffer, const char *expected)
{
  GstAnalyticsRelationMeta *meta = meta_of(buffer);
  const guint count = (guint)gst_analytics_relation_get_length(meta);
  g_autoptr(GString) text = g_string_new(NULL);

  for (GstAnalyticsMtd entry = {0, meta}; entry.id < count; entry.id++) {
    gfloat confidence;
    EkRect box;

    if (gst_analytics_mtd_get_mtd_type(&entry) == gst_analytics_cls_mtd_get_mtd_type()) {
      g_string_append_printf(text, "%u %s; ", entry.id,
                             g_quark_to_string(gst_analytics_cls_mtd_get_quark(&entry, 0)));
      continue;
    }
    gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence);
    g_string_append_printf(text, "%u %s %d,%d,%d,%d %g; ", entry.id,
                           g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry)), box.x,
                           box.y, box.width, box.height, confidence);
  }
  for (guint pair = 0; pair < count * count; pair++) {
    const guint type = gst_analytics_relation_meta_get_relation(meta, pair / count, pair % count);

    if (type)
      g_string_append_printf(text, "%u %s %u; ", pair / count,
                             type == RELATE_TO    ? "to"
                             : type == CONTAIN    ? "has"
                             : type == IS_PART_OF ? "in"
                                                  : "?",
                             pair % count);
  }
  fail_unless_equals_string(text->str, expected);
}

static const char *const letterboxes[] = {
    "padborder width=100 height=100 scale=fit attach-frames=true",
    "padborder width=100 height=100 scale=fit attach-frames=true ! totensor",
    "padstack width=100 height=100 attach-frames=true",
    "cropstack regions=tiles tile-width=200 width=100 height=100 attach-frames=true",
};

/* Several frames, since a buffer from a pool keeps its meta. */
GST_START_TEST(detections_come_back_with_their_relations_and_the_frames_own_keep_their_ids)
{
  g_autoptr(Trip) trip = trip_new(200, 100, letterboxes[__i__], "");

  for (int n = 0; n < 3; n++) {
    GstBuffer *frame = trip_frame(trip, n);

    add_class(frame, "garden", -1);
    add_class(frame, "red", (int)add_detection(frame, "car", (EkRect){21, 11, 39, 19}, 1));

    GstBuffer *result = trip_start(trip, frame);
    const guint car = __i__ == 3 ? 0 : 1;
    add_class(result, "lost", (int)add_detection(result, "bar", (EkRect){0, 0, 50, 20}, 1));

    const guint cat = add_detection(result, "cat", (EkRect){10, 30, 20, 10}, 0.5F);
    add_class(result, "tabby", (int)cat);
    add_class(result, "old", (int)car);
    relate(result, CONTAIN, car, cat);

    g_autoptr(GstBuffer) back = trip_finish(trip, result);
    expect_entries(back, "0 garden; 1 car 21,11,39,19 1; 2 red; 3 cat 20,10,40,20 0.5; 4 tabby; "
                         "5 old; 1 to 2; 1 has 3; 1 to 5; 3 to 4; ");
  }
}
GST_END_TEST

GST_START_TEST(a_meta_that_was_dropped_on_the_way_hides_no_detection)
{
  g_autoptr(Trip) trip = trip_new(200, 100, letterboxes[__i__], "");
  GstBuffer *frame = trip_frame(trip, 0);

  add_detection(frame, "cat", (EkRect){100, 11, 39, 19}, 1);
  GstBuffer *result = trip_start(trip, frame);
  gst_buffer_remove_meta(result, (GstMeta *)meta_of(result));
  add_detection(result, "cat", (EkRect){10, 30, 20, 10}, 0.5F);

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_entries(back, "0 cat 100,11,39,19 1; 1 cat 20,10,40,20 0.5; ");
}
GST_END_TEST

/* With batches of one, a classifier relates its answer to nothing. */
GST_START_TEST(what_is_found_in_a_crop_is_related_to_its_detection)
{
  g_autoptr(Trip) trip =
      trip_new(200, 100, "cropstack width=20 height=20 slots=1 label=car attach-frames=true", "");
  GstBuffer *frame = trip_frame(trip, 0);

  add_detection(frame, "dog", (EkRect){150, 0, 40, 40}, 1);
  add_detection(frame, "car", (EkRect){0, 0, 40, 40}, 1);
  add_detection(frame, "car", (EkRect){100, 0, 40, 40}, 1);

  GstBuffer *earlier = trip_start(trip, frame), *later = trip_next(trip);
  add_class(earlier, "red", -1);
  const guint plate = add_detection(later, "plate", (EkRect){5, 5, 10, 5}, 1);
  relate(later, CONTAIN, plate, add_detection(later, "digit", (EkRect){5, 5, 2, 5}, 1));
  add_region(later, "mirror", 9, (EkRect){0, 0, 2, 2});
  trip_return(trip, earlier);

  g_autoptr(GstBuffer) back = trip_finish(trip, later);
  expect_entries(back, "0 dog 150,0,40,40 1; 1 car 0,0,40,40 1; 2 car 100,0,40,40 1; "
                       "3 plate 110,10,20,10 1; 4 digit 110,10,4,10 1; 5 red; "
                       "1 to 5; 2 has 3; 3 in 2; 3 has 4; ");
  fail_unless_equals_int(expect_region(back, 0, "mirror", 9, (EkRect){100, 0, 4, 4})->parent_id, 2);
}
GST_END_TEST

GST_START_TEST(merged_twins_keep_the_more_confident_ones_class_and_share_an_id)
{
  g_autoptr(Trip) trip =
      trip_new(200, 100, "cropstack regions=tiles width=120 height=100 attach-frames=true", "");
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));
  const EkRect boxes[] = {{90, 10, 30, 20}, {10, 110, 50, 20}};

  for (int i = 0; i < 2; i++) {
    const int id = (int)add_detection(result, "cat", boxes[i], i ? 0.75F : 0.5F);

    add_class(result, i ? "tabby" : "siamese", id);
    add_region(result, "cat", id, boxes[i]);
  }
  relate(result, CONTAIN, 0, add_detection(result, "ear", (EkRect){90, 10, 4, 4}, 1));

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_entries(back, "0 cat 90,10,50,20 0.75; 1 ear 90,10,4,4 1; 2 tabby; 0 has 1; 0 to 2; ");
  expect_region(back, 0, "cat", 0, (EkRect){90, 10, 50, 20});
  fail_unless_equals_int(count_regions(back), 1);
}
GST_END_TEST

GST_START_TEST(each_camera_gets_its_own_detections)
{
  const GstVideoInfo info = video_info("RGB", 200, 100, NULL);
  g_autoptr(Stack) stack = stack_new(2, "attach-frames=true");
  g_autoptr(Trip) trip = trip_new(200, 100, "identity", "");
  GstHarness *later = gst_harness_new_with_element(trip->back->element, NULL, "src_1");

  for (int input = 0; input < 2; input++) {
    g_autoptr(GstBuffer) frame = frame_new(&info, 0);
    const EkRect box = {10 * input, 0, 9, 9};

    add_region(frame, "own", (int)add_detection(frame, "own", box, 1), box);
    stack_set_input(stack, input, "RGB", 200, 100, NULL);
    stack_push(stack, input, frame, 0);
  }
  GstBuffer *batch = stack_pull(stack);
  add_class(batch, "tabby", (int)add_detection(batch, "cat", (EkRect){5, 150, 9, 9}, 1));
  add_class(batch, "old", 0);
  add_class(batch, "whose", -1);

  g_autoptr(GstBuffer) back = trip_finish(trip, batch);
  g_autoptr(GstBuffer) other = gst_harness_pull(later);
  expect_entries(back, "0 own 0,0,9,9 1; 1 old; 0 to 1; ");
  expect_entries(other, "0 own 10,0,9,9 1; 1 cat 5,50,9,9 1; 2 tabby; 1 to 2; ");
  fail_unless(count_regions(back) == 1 && count_regions(other) == 1);
  gst_harness_teardown(later);
}
GST_END_TEST

GST_START_TEST(an_attached_frame_stays_in_its_process)
{
  g_autoptr(Trip) trip = trip_new(200, 100, letterboxes[__i__], "");
  g_autoptr(GstBuffer) result = trip_start(trip, trip_frame(trip, 0));
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta(result, __i__ < 2 ? "GstPadBorderMeta" : "GstPadStackMeta");

  fail_unless(gst_meta_serialize_simple(&meta->meta, bytes) && bytes->len < 2000);
}
GST_END_TEST

#ifdef HAVE_TENSOR_META
GST_START_TEST(oriented_detections_and_masks_are_turned_back)
{
  static const guint8 seen[] = {1, 2, 3, 4, 5, 6, 7, 8}, stored[] = {4, 8, 3, 7, 2, 6, 1, 5};
  g_autoptr(Trip) trip =
      trip_new(200, 100, "padborder video-direction=90r left=10 attach-frames=true", "");
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));
  GstBuffer *mask = gst_buffer_new_memdup(seen, sizeof seen);
  GstAnalyticsMtd entry;
  gfloat angle, confidence;
  guint ids[] = {3}, width, height;
  EkRect box;

  gst_buffer_add_video_meta(mask, 0, GST_VIDEO_FORMAT_GRAY8, 4, 2);
  gst_analytics_relation_meta_add_oriented_od_mtd(meta_of(result), 1, 30, 40, 40, 20, 0.5F, 1,
                                                  &entry);
  gst_analytics_relation_meta_add_segmentation_mtd(
      meta_of(result), mask, GST_SEGMENTATION_TYPE_INSTANCE, 1, ids, 30, 40, 40, 20, &entry);

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  fail_unless_equals_int(gst_analytics_relation_get_length(meta_of(back)), 2);
  entry = (GstAnalyticsMtd){0, meta_of(back)};
  gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                             &angle, &confidence);
  assert_rect(box, (EkRect){30, 50, 40, 20});
  fail_unless(ABS(angle - (0.5 - G_PI / 2)) < 1e-5, "%f rad", angle);

  entry.id = 1;
  g_autoptr(GstBuffer) turned =
      gst_analytics_segmentation_mtd_get_mask(&entry, &box.x, &box.y, &width, &height);
  assert_rect((EkRect){box.x, box.y, (int)width, (int)height}, (EkRect){40, 40, 20, 40});
  for (gsize row = 0; row < 4; row++)
    fail_unless(gst_buffer_memcmp(turned, 4 * row, stored + 2 * row, 2) == 0);
}
GST_END_TEST
#endif

TCase *detection_tests(void)
{
  TCase *tests = tcase_create("detections");

  tcase_add_loop_test(tests,
                      detections_come_back_with_their_relations_and_the_frames_own_keep_their_ids,
                      0, G_N_ELEMENTS(letterboxes));
  tcase_add_loop_test(tests, a_meta_that_was_dropped_on_the_way_hides_no_detection, 0,
                      G_N_ELEMENTS(letterboxes));
  tcase_add_test(tests, what_is_found_in_a_crop_is_related_to_its_detection);
  tcase_add_test(tests, merged_twins_keep_the_more_confident_ones_class_and_share_an_id);
  tcase_add_test(tests, each_camera_gets_its_own_detections);
  tcase_add_loop_test(tests, an_attached_frame_stays_in_its_process, 0, G_N_ELEMENTS(letterboxes));
#ifdef HAVE_TENSOR_META
  tcase_add_test(tests, oriented_detections_and_masks_are_turned_back);
#endif
  return tests;
}
